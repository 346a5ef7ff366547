//! Builds each kernel's pipeline once, ahead of time on other threads or else at its first use.

#![cfg_attr(
    target_family = "wasm",
    allow(clippy::arc_with_non_send_sync, reason = "elsewhere the jobs go to threads")
)]

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};

use rustc_hash::FxHashMap;
use voxlight_plan::{Command, Kernel, Plan};

use crate::Error;
use crate::census::Functions;
use crate::pipeline::Pipeline;
use crate::transfer::lock;

/// Whichever thread comes to it first builds it, and any other waits for that.
struct Job {
    kernel: &'static Kernel,
    device: wgpu::Device,
    cache: Option<wgpu::PipelineCache>,
    counted: Option<Functions>,
    built: OnceLock<Result<Pipeline, String>>,
}

impl Job {
    fn run(&self) -> Result<&Pipeline, Error> {
        let build = || Pipeline::new(&self.device, self.cache.as_ref(), self.kernel, self.counted);
        let fail =
            |reason: &String| Error::Kernel { kernel: self.kernel.name, reason: reason.clone() };
        self.built.get_or_init(build).as_ref().map_err(fail)
    }
}

/// The jobs that no thread has taken.
#[derive(Clone, Default)]
struct Backlog(Arc<Mutex<VecDeque<Arc<Job>>>>);

impl Backlog {
    /// False if there was none. A failure is kept for the kernel's first use.
    fn run_one(&self) -> bool {
        let job = lock(&self.0).pop_front();
        job.inspect(|job| _ = job.run()).is_some()
    }

    #[cfg(not(target_family = "wasm"))]
    fn spawn(&self) -> Option<JoinHandle<()>> {
        let backlog = self.clone();
        let named = thread::Builder::new().name("voxlight compiler".into());
        named.spawn(move || while backlog.run_one() {}).ok()
    }

    #[cfg(target_family = "wasm")]
    fn spawn(&self) -> Option<JoinHandle<()>> {
        None
    }
}

pub(crate) struct Compiler {
    pub cache: Option<wgpu::PipelineCache>,
    /// Has its kernels count their work, and their calls of these.
    pub counted: Option<Functions>,
    device: wgpu::Device,
    jobs: FxHashMap<usize, Arc<Job>>,
    backlog: Backlog,
    threads: Vec<JoinHandle<()>>,
}

impl Compiler {
    pub fn new(device: &wgpu::Device) -> Self {
        let (cache, counted, jobs, backlog, threads) = Default::default();
        Self { cache, counted, device: device.clone(), jobs, backlog, threads }
    }

    /// Starts on those of `kernels` that are new, and leaves the host `spared` of the cores.
    pub fn start(&mut self, kernels: impl IntoIterator<Item = &'static Kernel>, spared: f32) {
        let known = self.jobs.len();
        for kernel in kernels {
            self.jobs.entry(kernel.address()).or_insert_with(|| {
                let (device, cache, counted) =
                    (self.device.clone(), self.cache.clone(), self.counted);
                let job = Arc::new(Job { kernel, device, cache, counted, built: OnceLock::new() });
                lock(&self.backlog.0).push_back(job.clone());
                job
            });
        }
        if self.jobs.len() > known {
            let cores = thread::available_parallelism().map_or(1, usize::from);
            let count = (cores as f32 * (1.0 - spared)).ceil() as usize;
            self.threads.retain(|thread| !thread.is_finished());
            self.threads.extend(
                (0..count.min(self.jobs.len() - known)).filter_map(|_| self.backlog.spawn()),
            );
        }
    }

    /// Where there are no threads, each call builds one pipeline.
    pub fn is_idle(&self) -> bool {
        self.threads.iter().all(JoinHandle::is_finished) && !self.backlog.run_one()
    }

    pub fn finish(&mut self) {
        while self.backlog.run_one() {}
        // A panic comes again at the kernel's first use, on the host's thread.
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }

    /// Waits for the pipelines that `plan` needs.
    pub fn prepare(&mut self, plan: &Plan) -> Result<(), Error> {
        let mut kernels = plan.commands().iter().filter_map(|command| match command {
            Command::Dispatch(dispatch) => Some(dispatch.kernel),
            _ => None,
        });
        self.start(kernels.clone(), 0.0);
        kernels.try_for_each(|kernel| self.get(kernel).map(drop))
    }

    /// The pipeline of a kernel that has been started.
    pub fn get(&self, kernel: &'static Kernel) -> Result<&Pipeline, Error> {
        self.jobs[&kernel.address()].run()
    }
}

impl Drop for Compiler {
    /// Drivers crash if the process ends while a thread is inside them.
    fn drop(&mut self) {
        lock(&self.backlog.0).clear();
        self.finish();
    }
}
