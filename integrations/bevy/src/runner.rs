//! Runs plans on Bevy's device.

use std::sync::mpsc::{Receiver, Sender, channel};

use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use bevy::render::diagnostic::DiagnosticsRecorder;
use bevy::render::renderer::{
    PendingCommandBuffers, RenderDevice, RenderGraphSystems, RenderQueue,
};
use bevy::render::{GpuResourceAppExt, RenderApp};
use voxlight::backend::{Backend, Profiler};
use voxlight::plan::Plan;

use crate::diagnostics::Timings;
use crate::or_warn;
use crate::scene::Illumination;

pub(crate) fn plugin(app: &mut App) {
    let (sender, receiver) = channel();
    let between = end_frame.after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit);
    app.insert_resource(Outbox(sender.clone()))
        .sub_app_mut(RenderApp)
        .insert_resource(Outbox(sender))
        .insert_resource(Inbox(SyncCell::new(receiver)))
        .init_gpu_resource::<Runner>()
        .add_systems(RenderGraph, between);
}

/// Takes plans, from either world, to run at the end of a frame.
#[derive(Resource, Clone)]
pub(crate) struct Outbox(Sender<Plan>);

impl Outbox {
    pub fn send(&self, plan: Plan) {
        // It fails only when the renderer has gone, and all that the plan names with it.
        _ = self.0.send(plan);
    }
}

#[derive(Resource)]
struct Inbox(SyncCell<Receiver<Plan>>);

#[derive(Resource)]
pub(crate) struct Runner {
    pub backend: Backend,
    pub is_capable: bool,
    device: wgpu::Device,
}

impl FromWorld for Runner {
    fn from_world(world: &mut World) -> Self {
        let device = world.resource::<RenderDevice>().wgpu_device().clone();
        let (has, needs) = (device.limits(), wgpu::Limits::default());
        let is_capable = [
            |limits: &wgpu::Limits| limits.max_compute_invocations_per_workgroup,
            |limits: &wgpu::Limits| limits.max_storage_buffers_per_shader_stage,
            |limits: &wgpu::Limits| limits.max_storage_textures_per_shader_stage,
        ]
        .iter()
        .all(|limit| limit(&has) >= limit(&needs));
        if !is_capable {
            warn!("voxlight is off: it needs compute shaders within WebGPU's default limits");
        }
        Self { backend: Backend::new(&device), is_capable, device }
    }
}

impl Runner {
    /// An encoder apart from Bevy's, so that finishing it counts as the plugin's time.
    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device
            .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("voxlight") })
    }
}

/// Runs what no camera has, and collects the frame's times.
fn end_frame(
    mut runner: ResMut<Runner>,
    mut inbox: ResMut<Inbox>,
    mut illumination: ResMut<Illumination>,
    mut pending: ResMut<PendingCommandBuffers>,
    (queue, recorder): (Res<RenderQueue>, Option<Res<DiagnosticsRecorder>>),
    timings: Res<Timings>,
) {
    let (runner, stopwatch) = (&mut *runner, timings.stopwatch());
    let (mut encoder, is_capable) = (None, runner.is_capable);
    for mut plan in inbox.0.get().try_iter().filter(|_| is_capable) {
        let encoder = encoder.get_or_insert_with(|| runner.encoder());
        or_warn!(runner.backend.record(&mut plan, encoder), "Voxel work was lost");
    }
    pending.push(encoder.map(wgpu::CommandEncoder::finish));
    pending.push(illumination.has_leftovers().then(|| illumination.record(runner, &timings)));
    drop(stopwatch);

    if recorder.is_some() && runner.backend.profiler.is_none() {
        runner.backend.profiler = Profiler::new(&runner.device, &queue);
    }
    let Runner { backend, device, .. } = runner;
    timings.end_frame(backend.profiler.as_mut().and_then(|profiler| {
        let mut encoder = device.create_command_encoder(&default());
        profiler.end_frame(&mut encoder);
        pending.push([encoder.finish()]);
        std::iter::from_fn(|| profiler.take_frame()).last()
    }));
}
