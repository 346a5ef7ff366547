//! Makes and records a plan on Bevy's task pool, so that no frame waits for its allocations and uploads.

use bevy::render::renderer::PendingCommandBuffers;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use voxlight::backend::{Backend, Error};
use voxlight::plan::Plan;

use crate::diagnostics::Timings;
use crate::runner::Runner;

pub(crate) struct Background<T>(Task<Result<(T, Backend, wgpu::CommandBuffer), Error>>);

impl<T: Send + 'static> Background<T> {
    /// The plan may name only what it creates.
    pub fn start(
        runner: &Runner,
        timings: &Timings,
        work: impl FnOnce() -> (Plan, T) + Send + 'static,
    ) -> Self {
        let (device, timings) = (runner.device.clone(), timings.clone());
        Self(AsyncComputeTaskPool::get().spawn(async move {
            let _stopwatch = timings.background_stopwatch();
            let (mut plan, output) = work();
            let mut backend = Backend::new(&device);
            let mut encoder = device.create_command_encoder(&Default::default());
            backend.record(&mut plan, &mut encoder)?;
            Ok((output, backend, encoder.finish()))
        }))
    }

    /// `None` until it is done. From then on the frame's plans can use what its own has created.
    pub fn finish(
        &mut self,
        runner: &mut Runner,
        pending: &mut PendingCommandBuffers,
    ) -> Option<Result<T, Error>> {
        Some(check_ready(&mut self.0)?.map(|(output, backend, commands)| {
            runner.backend.adopt(backend);
            pending.push([commands]);
            output
        }))
    }
}
