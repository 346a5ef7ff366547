//! A device of voxlight's own, for tools and tests that have no engine around them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use voxlight_plan::Plan;

use crate::census::{Census, Work};
use crate::compiler::Compiler;
use crate::{Backend, DeviceFault, Error, health};

/// The instance that [`adapters`] looks in. A program with a window makes its surface on one of these.
pub fn instance() -> wgpu::Instance {
    // Kernels write their own indirect arguments within limits; checking them costs a dispatch each.
    let flags = wgpu::InstanceFlags::empty();
    let desc = wgpu::InstanceDescriptor {
        flags,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    wgpu::Instance::new(desc.with_env())
}

/// Every adapter on the machine, best first. `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` narrow it.
pub fn adapters() -> Vec<wgpu::Adapter> {
    adapters_of(&instance())
}

/// As [`adapters`], in an instance of the caller's.
pub fn adapters_of(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let wanted = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
    adapters.retain(|adapter| adapter.get_info().name.to_lowercase().contains(&wanted));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    });
    adapters
}

fn best_adapter() -> Result<wgpu::Adapter, Error> {
    adapters().into_iter().next().ok_or(Error::NoAdapter)
}

/// An open device with a back end on it. Device errors come back from [`Gpu::wait`].
pub struct Gpu {
    /// The adapter that was chosen.
    pub adapter: wgpu::Adapter,
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    /// The back end that runs plans on it.
    pub backend: Backend,
    first_failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the best adapter, with its own limits and every feature that voxlight can use.
    pub fn open() -> Result<Self, Error> {
        Self::open_on(best_adapter()?)
    }

    /// As [`Self::open`], on any one of the [`adapters`].
    pub fn open_on(adapter: wgpu::Adapter) -> Result<Self, Error> {
        Self::open_with(adapter, wgpu::Features::SUBGROUP, wgpu::Adapter::limits)
    }

    /// Opens the best adapter with wgpu's default limits and only timestamps: the least that
    /// voxlight runs on.
    pub fn open_portable() -> Result<Self, Error> {
        Self::open_with(best_adapter()?, wgpu::Features::empty(), |_| wgpu::Limits::default())
    }

    fn open_with(
        adapter: wgpu::Adapter,
        features: wgpu::Features,
        limits: fn(&wgpu::Adapter) -> wgpu::Limits,
    ) -> Result<Self, Error> {
        let (device, queue) =
            pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
                label: Some("voxlight"),
                required_features: (features | wgpu::Features::TIMESTAMP_QUERY)
                    & adapter.features(),
                required_limits: limits(&adapter),
                ..Default::default()
            }))?;
        let first_failure = Arc::new(OnceLock::new());
        let failure = first_failure.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            failure
                .get_or_init(|| error.to_string().split_whitespace().collect::<Vec<_>>().join(" "));
        }));
        Ok(Self { backend: Backend::new(&device), adapter, device, queue, first_failure })
    }

    /// Submits `plan` without waiting for it. It is one frame to the profiler, if there is one.
    pub fn submit(&mut self, plan: &mut Plan) -> Result<(), Error> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for part in self.backend.record_in_parts(plan, &mut encoder)? {
            self.queue.submit([part]);
        }
        self.submit_encoder(encoder).map(drop)
    }

    /// As [`Self::submit`], for an encoder that holds recorded plans and passes of the caller's own.
    pub fn submit_encoder(
        &mut self,
        mut encoder: wgpu::CommandEncoder,
    ) -> Result<wgpu::SubmissionIndex, Error> {
        if let Some(profiler) = &mut self.backend.profiler {
            profiler.end_frame(&mut encoder);
        }
        let submission = self.queue.submit([encoder.finish()]);
        self.check().map(|()| submission)
    }

    /// Waits for all submitted work, after which its readbacks and times have arrived.
    pub fn wait(&self) -> Result<(), Error> {
        self.wait_for(None)
    }

    /// Waits for one submission and those before it, or for all if it is `None`.
    pub fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<(), Error> {
        self.check()?;
        let wait = wgpu::PollType::Wait { submission_index, timeout: None };
        // wgpu panics if the driver gives the device up during the wait.
        let polled = catch_unwind(AssertUnwindSafe(|| self.device.poll(wait)));
        self.check()?;
        let polled = polled.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        polled.map(drop).map_err(|error| DeviceFault::Other(error.to_string()).into())
    }

    /// Submits `plan` and waits for it.
    pub fn run(&mut self, plan: &mut Plan) -> Result<(), Error> {
        self.submit(plan)?;
        self.wait()
    }

    /// As [`Self::run`], for work that is no frame: the profiler does not see it.
    pub fn run_untimed(&mut self, plan: &mut Plan) -> Result<(), Error> {
        let profiler = self.backend.profiler.take();
        let ran = self.run(plan);
        self.backend.profiler = profiler;
        ran
    }

    /// What each dispatch of `job` does, with its calls of these WGSL functions. Its kernels are
    /// compiled again to count that, run far more slowly, and take one more storage buffer.
    pub fn count_work<E: From<Error>>(
        &mut self,
        functions: &'static [&'static str],
        job: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<Vec<Work>, E> {
        let (mut compiler, mut census) =
            (Compiler::new(&self.device), Some(Census::new(functions)));
        compiler.counted = Some(functions);
        self.backend.swap_kernels(&mut compiler, &mut census);
        let done = job(self);
        self.backend.swap_kernels(&mut compiler, &mut census);
        let works = census.map(|census| census.collect(|plan| self.run_untimed(plan)));
        done?;
        Ok(works.transpose()?.unwrap_or_default())
    }

    fn check(&self) -> Result<(), Error> {
        health::check_alive(&self.device)?;
        self.first_failure
            .get()
            .map_or(Ok(()), |reason| Err(DeviceFault::Other(reason.clone()).into()))
    }
}
