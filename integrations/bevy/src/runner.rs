//! Runs plans on Bevy's device.

use std::sync::mpsc::{Receiver, Sender, channel};

use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use bevy::render::diagnostic::DiagnosticsRecorder;
use bevy::render::renderer::{
    PendingCommandBuffers, RenderDevice, RenderGraphSystems, RenderQueue,
};
use bevy::render::{GpuResourceAppExt, RenderApp, RenderPlugin};
use voxlight::backend::{Backend, PassTime, Profiler};
use voxlight::plan::{Kernel, Plan};
use voxlight::{gi, vrs};

use crate::diagnostics::Timings;
use crate::scene::{self, Illumination};
use crate::{or_warn, view};

pub(crate) fn plugin(app: &mut App) {
    if app.get_added_plugins::<RenderPlugin>().iter().any(|it| it.synchronous_pipeline_compilation)
    {
        app.sub_app_mut(RenderApp).insert_resource(Synchronous);
    }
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

/// The app has asked Bevy to wait for its pipelines. So the plugin waits for its kernels and tasks
/// too, and what a frame shows does not depend on the machine's speed.
#[derive(Resource)]
pub(crate) struct Synchronous;

#[derive(Clone, Copy)]
pub(crate) enum Kernels {
    Lighting,
    /// What shading rates need beside those.
    Rates,
}

impl Kernels {
    fn list(self) -> Vec<&'static Kernel> {
        match self {
            Self::Lighting => gi::kernels().chain(scene::KERNELS).chain(view::kernels()).collect(),
            Self::Rates => gi::KERNELS.iter().chain(vrs::KERNELS).copied().collect(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum WarmUp {
    Cold,
    Started,
    Done,
}

#[derive(Resource)]
pub(crate) struct Runner {
    pub backend: Backend,
    is_capable: bool,
    /// For each of [`Kernels`].
    warm_ups: [WarmUp; 2],
    pub device: wgpu::Device,
}

impl FromWorld for Runner {
    fn from_world(world: &mut World) -> Self {
        let device = world.resource::<RenderDevice>().wgpu_device().clone();
        let is_synchronous = world.contains_resource::<Synchronous>();
        let warm_ups = [if is_synchronous { WarmUp::Done } else { WarmUp::Cold }; 2];
        Self { backend: Backend::new(&device), is_capable: is_capable(&device), warm_ups, device }
    }
}

pub(crate) fn is_capable(device: &wgpu::Device) -> bool {
    let (has, needs) = (device.limits(), wgpu::Limits::default());
    [
        |limits: &wgpu::Limits| limits.max_compute_invocations_per_workgroup,
        |limits: &wgpu::Limits| limits.max_storage_buffers_per_shader_stage,
        |limits: &wgpu::Limits| limits.max_storage_textures_per_shader_stage,
    ]
    .iter()
    .all(|limit| limit(&has) >= limit(&needs))
}

impl Runner {
    /// Whether these kernels are ready. The first call starts compiling them in the background.
    pub fn is_ready(&mut self, kernels: Kernels) -> bool {
        let state = &mut self.warm_ups[kernels as usize];
        if *state == WarmUp::Cold {
            self.backend.warm_up(kernels.list());
            *state = WarmUp::Started;
        }
        if *state == WarmUp::Started && self.backend.is_warm() {
            *state = WarmUp::Done;
        }
        *state == WarmUp::Done
    }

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
    pending.push(illumination.end_frame(runner, &timings));
    drop(stopwatch);

    let budgeted =
        illumination.scene.as_mut().filter(|scene| scene.gi.settings().time_budget.is_some());
    if (recorder.is_some() || budgeted.is_some()) && runner.backend.profiler.is_none() {
        runner.backend.profiler = Profiler::new(&runner.device, &queue);
    }
    let Runner { backend, device, .. } = runner;
    let passes = backend.profiler.as_mut().and_then(|profiler| {
        let mut encoder = device.create_command_encoder(&default());
        profiler.end_frame(&mut encoder);
        pending.push([encoder.finish()]);
        std::iter::from_fn(|| profiler.take_frame()).last()
    });
    match (budgeted, &passes) {
        (Some(_), _) if backend.profiler.is_none() => {
            warn_once!("The time budget is ignored: this device has no timestamps");
        }
        (Some(scene), Some(passes)) if !passes.is_empty() => {
            scene.gi.report_time(passes.iter().map(PassTime::ms).sum::<f64>() as f32);
        }
        _ => {}
    }
    timings.end_frame(passes);
}
