//! Each camera's share: from its prepass to a texture that Bevy's shaders read.

mod backdrop;
mod froxels;
mod order;
mod overlay;
mod passes;
mod rates;
mod shared;

use bevy::camera::MainPassResolutionOverride;
use bevy::core_pipeline::core_3d::Transparent3d;
use bevy::core_pipeline::prepass::ViewPrepassTextures;
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::ecs::query::QueryData;
use bevy::pbr::{ScreenSpaceTransmission, Transmissive3d};
use bevy::prelude::*;
use bevy::render::camera::{ExtractedCamera, TemporalJitter};
use bevy::render::render_phase::ViewSortedRenderPhases;
use bevy::render::renderer::{RenderContext, RenderDevice, ViewQuery};
use bevy::render::sync_world::RenderEntity;
use bevy::render::view::{ExtractedView, ViewTarget};
use bevy::render::{Extract, Render, RenderApp, RenderSystems};
use voxlight::backend::Backend;
use voxlight::gi::{self, Effects, Fog, Frame, Gi, Lighting, VoxelColors, VoxelView};
use voxlight::plan::{Kernel, Plan};
use voxlight::vrs::Coverage;

use self::backdrop::Backdrop;
pub(crate) use self::order::{BetweenPasses, finish};
use self::passes::{Extras, Overlay, Targets};
use self::rates::Sampling;
pub(crate) use self::shared::Shared;
use crate::diagnostics::Timings;
use crate::runner::{Kernels, Runner};
use crate::scene::{self, Illumination, Phase};
use crate::{
    Voxlight, VoxlightDebug, VoxlightFog, VoxlightOcclusion, VoxlightRates, VoxlightReflections,
    VoxlightSettings, or_warn,
};

pub(crate) fn plugin(app: &mut App) {
    use Core3dSystems::{EarlyPostProcess, MainPass, Prepass};
    let passes = (
        gather.after(Prepass).before(MainPass),
        (keep_picture, overlay::draw::<false>, backdrop::fill).chain().in_set(BetweenPasses),
        overlay::draw::<true>.after(MainPass).before(EarlyPostProcess),
    );
    app.add_plugins(overlay::plugin)
        .sub_app_mut(RenderApp)
        .add_systems(Render, prepare.after(scene::prepare).in_set(RenderSystems::PrepareResources))
        .add_systems(Core3d, passes);
}

pub(crate) fn kernels() -> impl Iterator<Item = &'static Kernel> {
    passes::kernels().chain(froxels::KERNELS)
}

/// What a camera's components ask for.
#[derive(Clone, Copy, Default)]
struct Request {
    camera: Voxlight,
    /// All but reflections.
    effects: Effects,
    reflections: bool,
    rates: Option<VoxlightRates>,
    debug: VoxlightDebug,
}

impl Request {
    fn is_debug(&self) -> bool {
        self.debug != VoxlightDebug::Off
    }
}

#[derive(Default)]
pub(crate) struct LitView {
    request: Request,
    history: gi::View,
    pub targets: Option<Targets>,
    pub backdrop: Option<Backdrop>,
    sampling: Option<Sampling>,
    /// Whether this frame has transparent or transmissive surfaces, and whether any has had them.
    needs_froxels: bool,
    keeps_froxels: bool,
    transmits: bool,
    /// The pixels that this frame has lit, if it has.
    lit: Option<Coverage>,
    has_overlay: bool,
}

impl LitView {
    /// Forgets earlier frames.
    fn cut(&mut self) {
        self.history.reset();
        self.sampling.iter_mut().for_each(Sampling::reset);
    }

    /// Releases its GPU memory, and keeps what its camera asks for.
    pub fn free(&mut self, plan: &mut Plan) {
        self.history.free(plan);
        self.targets.take().into_iter().for_each(|targets| targets.free(plan));
        self.sampling.take().into_iter().for_each(|sampling| sampling.free(plan));
        self.backdrop = None;
    }
}

#[derive(QueryData)]
pub(crate) struct MainCamera {
    entity: RenderEntity,
    voxlight: &'static Voxlight,
    reflections: Has<VoxlightReflections>,
    occlusion: Option<&'static VoxlightOcclusion>,
    fog: Option<&'static VoxlightFog>,
    rates: Option<&'static VoxlightRates>,
    debug: Option<&'static VoxlightDebug>,
}

pub(crate) fn follow(
    mut illumination: ResMut<Illumination>,
    cameras: Extract<Query<MainCamera, With<Camera3d>>>,
    settings: Extract<Res<VoxlightSettings>>,
    mut runner: ResMut<Runner>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let Some(scene) = &mut illumination.scene else { return };
    let active = || cameras.iter_many(&scene.cameras.lit);
    for (_, mut gone) in scene.views.extract_if(|&entity, _| active().all(|it| it.entity != entity))
    {
        gone.free(scene.gi.plan());
    }
    for camera in active() {
        let view = scene.views.entry(camera.entity).or_default();
        if view.request.camera != *camera.voxlight {
            view.cut();
            scene.gi.request_revoxelize();
        }
        let can_reflect = scene.gi.settings().keeps_history();
        if camera.reflections && !can_reflect {
            warn_once!("VoxlightReflections does nothing: it needs rays with screen history");
        }
        let debug = camera.debug.copied().unwrap_or_default();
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
            rates: camera
                .rates
                .copied()
                .filter(|_| debug == VoxlightDebug::Off && runner.is_ready(Kernels::Rates)),
            debug,
        };
    }
}

#[derive(QueryData)]
pub(crate) struct Lens {
    view: &'static ExtractedView,
    camera: &'static ExtractedCamera,
    jitter: Option<&'static TemporalJitter>,
    resolution: Option<&'static MainPassResolutionOverride>,
    transmission: Option<&'static ScreenSpaceTransmission>,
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

type LatePhases<'w> = (
    Res<'w, ViewSortedRenderPhases<Transmissive3d>>,
    Res<'w, ViewSortedRenderPhases<Transparent3d>>,
);

/// Gives each view textures of its size, before Bevy binds one of them.
pub(crate) fn prepare(
    mut illumination: ResMut<Illumination>,
    mut runner: ResMut<Runner>,
    lenses: Query<Lens>,
    (transmissive, transparent): LatePhases,
    device: Res<RenderDevice>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let Some(scene) = &mut illumination.scene else { return };
    let plan = scene.gi.plan();
    for (&entity, view) in &mut scene.views {
        (view.lit, view.has_overlay, view.needs_froxels) = (None, false, false);
        let lens = lenses.get(entity).ok().filter(|_| !matches!(scene.phase, Phase::Loading));
        let size = lens.as_ref().map(LensItem::size);
        if view.targets.as_ref().map(|targets| targets.size) != size {
            view.free(plan);
            view.targets = size.map(|size| Targets::new(plan, size));
            view.keeps_froxels = false;
        }
        let Some((lens, targets)) = lens.zip(view.targets.as_mut()) else { continue };

        let key = &lens.view.retained_view_entity;
        view.transmits = transmissive.get(key).is_some_and(|phase| !phase.items.is_empty());
        let blends = transparent.get(key).is_some_and(|phase| !phase.items.is_empty());
        view.needs_froxels = (view.transmits || blends) && froxels::fit(targets.size);
        view.keeps_froxels |= view.needs_froxels;
        let with_overlay = view.request.effects.fog.is_some() || view.request.is_debug();
        if !targets.fit_published(&device, &mut runner.backend, with_overlay, view.keeps_froxels) {
            warn_once!("A camera has no global illumination: it is too large for this device");
            view.free(plan);
        } else if view.transmits && view.needs_froxels {
            Backdrop::fit(&mut view.backdrop, &device, &lens);
        }
    }
    // The probe grid then stays, so that fog and transparent surfaces find it lit when they come back.
    let has_lit_fog = |view: &LitView| view.request.effects.fog.is_some_and(|fog| fog.indirect);
    if scene.views.values().any(|view| view.needs_froxels || has_lit_fog(view)) {
        scene.gi.set_needs_irradiance(true);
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
    let Some(scene) = &mut illumination.scene else { return };
    let is_lit = match scene.phase {
        Phase::Loading | Phase::Allocating(_) | Phase::Priming => return,
        Phase::Rehearsing => false,
        Phase::Lit => true,
    };
    let Some(view) = scene.views.get_mut(&entity) else { return };
    let world = (&mut scene.gi, &mut scene.viewpoints, scene.exposure);
    let coverage = view.plan(world, &mut runner.backend, &lens, prepass);
    if is_lit {
        view.lit = coverage;
        context.add_command_buffer(illumination.record(&mut runner, &timings));
    } else {
        // The plan will run on a later frame's prepass, which does not match its camera.
        view.cut();
        view.has_overlay = false;
    }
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
        let fog = effects.fog.map(|fog| Fog { at_any_depth: self.keeps_froxels, ..fog });
        let effects = Effects { reflections: targets.screen_light(has_metal), fog, ..effects };
        let lighting = gi.gather(&mut self.history, &Frame { effects, ..frame });
        let lighting = or_warn!(lighting, "A camera's effects are off").or_else(|| {
            or_warn!(gi.gather(&mut self.history, &frame), "A camera has no global illumination")
        })?;
        let coverage = frame.samples.map_or(Coverage::EveryPixel(frame.size), Coverage::Listed);
        let overlay = overlay_of(self.request.debug, gi, targets, &frame, &lighting);
        let scale = lens.camera.exposure / exposure;
        targets.publish(gi.plan(), (&lighting, overlay), coverage, scale);
        if self.needs_froxels {
            let fog = lighting.fog_volume.zip(fog).map(|(volume, fog)| (volume, fog.reach));
            froxels::plan(gi, &frame, fog, [lens.camera.exposure, scale], targets.froxels());
        }
        self.has_overlay = overlay.is_some();
        Some(coverage)
    }
}

fn overlay_of(
    debug: VoxlightDebug,
    gi: &mut Gi,
    targets: &mut Targets,
    frame: &Frame,
    lighting: &Lighting,
) -> Option<Overlay> {
    let (colors, overlay) = match debug {
        VoxlightDebug::Off => (None, lighting.fog.map(Overlay::Fog)),
        VoxlightDebug::Diffuse => (None, Some(Overlay::Light(lighting.diffuse))),
        VoxlightDebug::Specular => (None, lighting.specular.map(Overlay::Light)),
        VoxlightDebug::Voxels => (Some(VoxelColors::Albedo), None),
        VoxlightDebug::Levels => (Some(VoxelColors::Level), None),
        VoxlightDebug::Radiance => (Some(VoxelColors::Radiance), None),
    };
    let Some((picture, colors)) = targets.voxels(gi.plan(), colors.is_some()).zip(colors) else {
        return overlay;
    };
    let (mut plan, camera) =
        (std::mem::take(gi.plan()), (frame.world_from_view, frame.clip_from_view));
    let drawn =
        VoxelView { colors, ..default() }.draw(&mut plan, gi, camera, (picture, frame.size));
    *gi.plan() = plan;
    or_warn!(drawn, "The voxels are not shown").map(|()| Overlay::Colors(picture))
}

/// Keeps the current camera's opaque picture, for the next frame's reflections and rates.
fn keep_picture(
    view: ViewQuery<(Lens, &ViewTarget)>,
    mut illumination: ResMut<Illumination>,
    mut runner: ResMut<Runner>,
    mut context: RenderContext,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let (entity, (lens, target)) = (view.entity(), view.into_inner());
    let Some(scene) = illumination.scene.as_mut().filter(|scene| scene.is_lit()) else { return };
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
