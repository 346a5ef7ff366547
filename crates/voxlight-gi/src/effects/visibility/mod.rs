//! Ambient occlusion and soft shadows, which share their probes and passes.

use bytemuck::Zeroable;
use glam::{DVec3, UVec2, Vec3};
use voxlight_plan::{Buffer, Format, Groups, Kernel, Module, Plan, Texture, shared_struct, wgsl};
use voxlight_vrs::{SampledKernel, sampled_kernel};

use super::Effect;
use crate::frame::{Lighting, MAX_SHADOWS, SizedLight};
use crate::screen::{
    Allocator, ChangeDetector, History, PackedProbe, Screen, TILE, Targets, ViewParams,
};

/// Rays for shadows lie below those for occlusion.
const STACKED: UVec2 = UVec2::new(1, 2);

shared_struct! {
    /// A ball, relative to the camera. A distant light is one at a distance of 1 from every point.
    pub(crate) struct ShadowParams {
        centre: Vec3,
        radius: f32,
        /// 1 for a ball that has a place.
        is_local: f32,
        is_used: u32,
        padding: UVec2,
    }
}

shared_struct! {
    struct VisibilityParams {
        view: ViewParams,
        shadows: [ShadowParams; MAX_SHADOWS],
        has_occlusion: u32,
        occlusion_radius: f32,
        /// Channels up to the last that has a light.
        shadow_count: u32,
        rays: u32,
    }
}

static VISIBILITY: Module = wgsl!("visibility.wgsl");
static TRACING: Module = wgsl!("trace.wgsl");
static FILTERING: Module = wgsl!("filter.wgsl");
static RESOLVING: Module = wgsl!("resolve.wgsl");
static TRACE: SampledKernel = sampled_kernel!("trace_visibility", TRACING).with_long_tail();
static FILTER: Kernel = Kernel::new("filter_visibility", &FILTERING);
static RESOLVE: SampledKernel = sampled_kernel!("resolve_visibility", RESOLVING);
static KERNELS: &[&Kernel] =
    &[&TRACE.every_pixel, &TRACE.listed, &FILTER, &RESOLVE.every_pixel, &RESOLVE.listed];

impl ShadowParams {
    fn new(light: SizedLight, camera: DVec3) -> Self {
        let (centre, radius, is_local) = match light {
            SizedLight::Distant { direction, angular_radius } => {
                (-direction.normalize(), angular_radius.sin(), 0.0)
            }
            SizedLight::Sphere { centre, radius } => ((centre - camera).as_vec3(), radius, 1.0),
        };
        Self { centre, radius, is_local, is_used: 1, padding: UVec2::ZERO }
    }
}

impl VisibilityParams {
    fn new(screen: &Screen, mut view: ViewParams) -> Self {
        let (effects, camera) = (&screen.frame.effects, screen.frame.world_from_view.translation);
        // A channel that has just gained its light has no history.
        let gained = |(now, then): (&Option<_>, Option<_>)| now.is_some() && then.is_none();
        if screen.previous.is_some_and(|previous| {
            effects.shadows.iter().zip(previous.effects.shadows).any(gained)
        }) {
            view.has_history = 0;
        }
        // Shares of rays have no exposure.
        view.exposure_change = 1.0;
        let shadow = |light| ShadowParams::new(light, camera);
        Self {
            view,
            shadows: effects.shadows.map(|light| light.map_or(Zeroable::zeroed(), shadow)),
            has_occlusion: effects.occlusion.is_some().into(),
            occlusion_radius: effects.occlusion.unwrap_or_default(),
            shadow_count: effects
                .shadows
                .iter()
                .rposition(Option::is_some)
                .map_or(0, |last| last as u32 + 1),
            rays: effects.rays,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Shape {
    size: UVec2,
    probes: UVec2,
    has_occlusion: bool,
    has_shadows: bool,
    keeps_history: bool,
}

#[derive(Debug)]
struct Textures {
    surfaces: Texture,
    traced: Texture,
    changes: ChangeDetector,
    filtered: Buffer,
    occlusion: History<Texture>,
    shadows: History<Texture>,
    weights: History<Texture>,
}

impl Textures {
    fn new(new: &mut Allocator, screen: &Screen, shape: Shape) -> Self {
        let mut result = |label, is_wanted: bool, format| {
            new.history(label, is_wanted.then_some(shape.size), format, shape.keeps_history)
        };
        Self {
            occlusion: result("occlusion", shape.has_occlusion, Format::Rgba16Float),
            shadows: result("shadows", shape.has_shadows, Format::Rgba16Float),
            weights: result("visibility_weights", shape.keeps_history, Format::R32Float),
            surfaces: new.image("visibility_surfaces", shape.probes, Format::Rgba32Uint),
            traced: new.image("traced_visibility", shape.probes * STACKED, Format::Rgba16Float),
            changes: ChangeDetector::new(new, screen, shape.probes),
            filtered: new.buffer("filtered_visibility", shape.probes, size_of::<PackedProbe>()),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Visibility(Targets<Shape, Textures>);

impl Effect for Visibility {
    fn kernels(&self) -> &'static [&'static Kernel] {
        KERNELS
    }

    fn plan(&mut self, plan: &mut Plan, screen: &Screen, lighting: &mut Lighting) {
        let effects = &screen.frame.effects;
        let (has_occlusion, has_shadows) =
            (effects.occlusion.is_some(), effects.shadows.iter().any(Option::is_some));
        if !has_occlusion && !has_shadows {
            return self.free(plan);
        }
        let (view, probes) = screen.probe_grid(effects.rows, 1, size_of::<PackedProbe>());
        let shape = Shape {
            size: screen.frame.size,
            probes,
            has_occlusion,
            has_shadows,
            keeps_history: screen.keeps_history(),
        };
        let textures = self.0.fit(plan, shape, |new| Textures::new(new, screen, shape));
        let (params, sequence) = (VisibilityParams::new(screen, view), view.sequence);
        plan.pass("fx.visibility.trace");
        (screen.dispatch_sampled(plan, &TRACE).params(&params))
            .bind("surfaces_out", textures.surfaces)
            .bind("traced_out", textures.traced)
            .bind_all(&textures.changes.input())
            .run(Groups::image(view.probes * STACKED, TILE));
        plan.pass("fx.visibility.changes");
        textures.changes.detect(plan, screen, params.view);
        plan.pass("fx.visibility.filter");
        (screen.dispatch(plan, &FILTER).params(&params))
            .bind("probe_surfaces", textures.surfaces)
            .bind("traced", textures.traced)
            .bind_all(&textures.changes.output())
            .bind("filtered_probes", textures.filtered)
            .run(Groups::image(view.probes, TILE));
        plan.pass("fx.visibility.resolve");
        (screen.dispatch_sampled(plan, &RESOLVE).params(&params))
            .bind("filtered_probes", textures.filtered)
            .bind_all(&textures.changes.output())
            .bind("previous_occlusion", textures.occlusion.previous(sequence))
            .bind("previous_shadows", textures.shadows.previous(sequence))
            .bind("previous_weights", textures.weights.previous(sequence))
            .bind("occlusion_out", textures.occlusion.current(sequence))
            .bind("shadows_out", textures.shadows.current(sequence))
            .bind("weights_out", textures.weights.current(sequence))
            .run(screen.pixels());
        lighting.occlusion = has_occlusion.then(|| textures.occlusion.current(sequence));
        lighting.shadows = has_shadows.then(|| textures.shadows.current(sequence));
    }

    fn bytes(&self) -> u64 {
        self.0.bytes()
    }

    fn free(&mut self, plan: &mut Plan) {
        self.0.free(plan);
    }
}
