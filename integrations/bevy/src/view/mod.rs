//! Each camera's share: from its prepass to a texture that Bevy's shaders read.

mod fog;
mod passes;
mod rates;

use bevy::camera::MainPassResolutionOverride;
use bevy::core_pipeline::prepass::ViewPrepassTextures;
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::render::camera::{ExtractedCamera, TemporalJitter};
use bevy::render::renderer::{RenderContext, RenderDevice, ViewQuery};
use bevy::render::sync_world::RenderEntity;
use bevy::render::view::{ExtractedView, ViewTarget};
use bevy::render::{Extract, Render, RenderApp, RenderSystems};
use voxlight::backend::Backend;
use voxlight::gi::{self, Effects, Frame, Gi};
use voxlight::plan::Plan;
use voxlight::vrs::Coverage;

use self::passes::{Extras, Targets};
use self::rates::Sampling;
use crate::diagnostics::Timings;
use crate::runner::Runner;
use crate::scene::{self, Illumination};
use crate::{
    Voxlight, VoxlightFog, VoxlightOcclusion, VoxlightRates, VoxlightReflections, VoxlightSettings,
    or_warn,
};

pub(crate) fn plugin(app: &mut App) {
    use Core3dSystems::{EarlyPostProcess, MainPass, Prepass};
    let after_main_pass =
        (keep_picture, fog::draw).chain().after(MainPass).before(EarlyPostProcess);
    app.add_plugins(fog::plugin)
        .sub_app_mut(RenderApp)
        .add_systems(Render, prepare.after(scene::prepare).in_set(RenderSystems::PrepareResources))
        .add_systems(Core3d, (gather.after(Prepass).before(MainPass), after_main_pass));
}

/// What a camera's components ask for.
#[derive(Clone, Copy, Default)]
struct Request {
    camera: Voxlight,
    /// All but reflections.
    effects: Effects,
    reflections: bool,
    rates: Option<VoxlightRates>,
}

#[derive(Default)]
pub(crate) struct LitView {
    request: Request,
    history: gi::View,
    pub targets: Option<Targets>,
    sampling: Option<Sampling>,
    /// The pixels that this frame has lit, if it has.
    lit: Option<Coverage>,
    has_fog: bool,
}

impl LitView {
    /// Releases its GPU memory, and keeps what its camera asks for.
    pub fn free(&mut self, plan: &mut Plan) {
        self.history.free(plan);
        self.targets.take().into_iter().for_each(|targets| targets.free(plan));
        self.sampling.take().into_iter().for_each(|sampling| sampling.free(plan));
    }
}

#[derive(QueryData)]
pub(crate) struct MainCamera {
    entity: RenderEntity,
    camera: &'static Camera,
    voxlight: &'static Voxlight,
    reflections: Has<VoxlightReflections>,
    occlusion: Option<&'static VoxlightOcclusion>,
    fog: Option<&'static VoxlightFog>,
    rates: Option<&'static VoxlightRates>,
}

pub(crate) fn follow(
    mut illumination: ResMut<Illumination>,
    cameras: Extract<Query<MainCamera, With<Camera3d>>>,
    settings: Extract<Res<VoxlightSettings>>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let Some(scene) = &mut illumination.scene else { return };
    let active = || cameras.iter().filter(|it| it.camera.is_active);
    for (_, mut gone) in scene.views.extract_if(|&entity, _| active().all(|it| it.entity != entity))
    {
        gone.free(scene.gi.plan());
    }
    for camera in active() {
        let view = scene.views.entry(camera.entity).or_default();
        if view.request.camera != *camera.voxlight {
            view.history.reset();
            view.sampling.iter_mut().for_each(Sampling::reset);
            scene.gi.request_revoxelize();
        }
        let can_reflect = scene.settings.keeps_history();
        if camera.reflections && !can_reflect {
            warn_once!("VoxlightReflections does nothing: it needs rays with screen history");
        }
        view.request = Request {
            camera: *camera.voxlight,
            effects: Effects {
                occlusion: camera.occlusion.map(|occlusion| occlusion.radius),
                fog: camera.fog.map(|&fog| fog.into()),
                rows: settings.effect_rows,
                rays: settings.effect_rays,
                ..default()
            },
            reflections: camera.reflections && can_reflect,
            rates: camera.rates.copied(),
        };
    }
}

#[derive(QueryData)]
pub(crate) struct Lens {
    view: &'static ExtractedView,
    camera: &'static ExtractedCamera,
    jitter: Option<&'static TemporalJitter>,
    resolution: Option<&'static MainPassResolutionOverride>,
}

impl LensItem<'_, '_> {
    /// The part of the target that the main pass fills.
    fn origin(&self) -> UVec2 {
        self.view.viewport.xy()
    }

    fn size(&self) -> UVec2 {
        self.resolution.map_or(self.view.viewport.zw(), |resolution| resolution.0)
    }

    fn clip_from_view(&self) -> Mat4 {
        let mut projection = self.view.clip_from_view;
        if let Some(jitter) = self.jitter {
            jitter.jitter_projection(&mut projection, self.size().as_vec2());
        }
        projection
    }
}

/// Gives each view textures of its size, before Bevy binds one of them.
pub(crate) fn prepare(
    mut illumination: ResMut<Illumination>,
    mut runner: ResMut<Runner>,
    lenses: Query<Lens>,
    device: Res<RenderDevice>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let Some(scene) = &mut illumination.scene else { return };
    let plan = scene.gi.plan();
    for (&entity, view) in &mut scene.views {
        (view.lit, view.has_fog) = (None, false);
        let size = lenses.get(entity).ok().filter(|_| scene.is_lit).map(|lens| lens.size());
        if view.targets.as_ref().map(|targets| targets.size) != size {
            view.free(plan);
            view.targets = size.map(|size| Targets::new(plan, size));
        }
        let with_fog = view.request.effects.fog.is_some();
        if let Some(targets) = &mut view.targets
            && !targets.fit_published(&device, &mut runner.backend, with_fog)
        {
            warn_once!("A camera has no global illumination: it is too large for this device");
            view.free(plan);
        }
    }
}

/// Lights the current camera.
fn gather(
    view: ViewQuery<(Lens, &ViewPrepassTextures)>,
    mut illumination: ResMut<Illumination>,
    mut runner: ResMut<Runner>,
    mut context: RenderContext,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let (entity, (lens, prepass)) = (view.entity(), view.into_inner());
    let Some(scene) = illumination.scene.as_mut().filter(|scene| scene.is_lit) else { return };
    let Some(view) = scene.views.get_mut(&entity) else { return };
    let world = (&mut scene.gi, &mut scene.viewpoints, scene.exposure);
    view.lit = view.plan(world, &mut runner.backend, &lens, prepass);
    context.add_command_buffer(illumination.record(&mut runner, &timings));
}

impl LitView {
    fn plan(
        &mut self,
        (gi, viewpoints, exposure): (&mut Gi, &mut Vec<gi::Viewpoint>, f32),
        backend: &mut Backend,
        lens: &LensItem,
        prepass: &ViewPrepassTextures,
    ) -> Option<Coverage> {
        let Request { effects, reflections, rates, .. } = self.request;
        let targets = self.targets.as_mut()?;
        let Extras { motion, has_metal } =
            targets.read_prepass(gi.plan(), backend, prepass, lens.origin(), reflections)?;
        let world_from_view = lens.view.world_from_view.affine().as_daffine3();
        let mut frame =
            Frame::new(targets.size, targets.depth, world_from_view, lens.clip_from_view());
        (frame.normals, frame.motion) = (Some(targets.normals), motion);
        let samples = Sampling::update(&mut self.sampling, gi.plan(), rates, &frame);
        frame.samples = or_warn!(samples, "Shading rates are off").flatten();

        scene::update_voxels(gi, viewpoints);
        let effects = Effects { reflections: targets.screen_light(has_metal), ..effects };
        let lighting = gi.gather(&mut self.history, &Frame { effects, ..frame });
        let lighting = or_warn!(lighting, "A camera's effects are off").or_else(|| {
            or_warn!(gi.gather(&mut self.history, &frame), "A camera has no global illumination")
        })?;
        let coverage = frame.samples.map_or(Coverage::EveryPixel(frame.size), Coverage::Listed);
        targets.publish(gi.plan(), &lighting, coverage, lens.camera.exposure / exposure);
        self.has_fog = lighting.fog.is_some();
        Some(coverage)
    }
}

/// Keeps the current camera's picture, for the next frame's reflections and rates.
fn keep_picture(
    view: ViewQuery<(Lens, &ViewTarget)>,
    mut illumination: ResMut<Illumination>,
    mut runner: ResMut<Runner>,
    mut context: RenderContext,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let (entity, (lens, target)) = (view.entity(), view.into_inner());
    let Some(scene) = illumination.scene.as_mut().filter(|scene| scene.is_lit) else { return };
    let Some(LitView { request, targets: Some(targets), sampling, lit: Some(coverage), .. }) =
        scene.views.get_mut(&entity)
    else {
        return;
    };
    let plan = scene.gi.plan();
    let seen = request.reflections.then_some((*coverage, lens.camera.exposure));
    let whole = sampling.as_ref().and_then(Sampling::picture);
    if seen.is_some() || whole.is_some() {
        runner.backend.import_texture(targets.main, target.main_texture_view());
    }
    targets.keep_for_reflections(plan, lens.origin(), seen);
    if let Some(whole) = whole {
        targets.copy_picture(plan, lens.origin(), Coverage::EveryPixel(targets.size), whole);
    }
    if !plan.commands().is_empty() {
        context.add_command_buffer(illumination.record(&mut runner, &timings));
    }
}
