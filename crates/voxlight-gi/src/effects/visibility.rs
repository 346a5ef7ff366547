//! Ambient occlusion and soft shadows, which share their probes and passes.

use bytemuck::Zeroable;
use glam::{DVec3, UVec2, Vec3};
use voxlight_plan::{Format, Kernel, Module, Plan, shared_struct};
use voxlight_vrs::{EVERY_PIXEL, SampledKernel, sampled_kernel};

use super::stage::{Slot, Stage, Tracer, Work};
use super::{Job, SizedLight};
use crate::Lighting;
use crate::gather::{FILTERED, HISTORY, NEARBY, PROBES, PackedProbe};
use crate::trace::RAY;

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

static VISIBILITY: Module =
    Module::new(include_str!("visibility.wgsl")).imports(&[&PROBES, &HISTORY]);
static TRACING: Module =
    Module::new(include_str!("visibility_trace.wgsl")).imports(&[&VISIBILITY, &RAY]);
static FILTERING: Module = Module::new(include_str!("visibility_filter.wgsl")).imports(&[
    &VISIBILITY,
    &FILTERED,
    &EVERY_PIXEL,
]);
static RESOLVING: Module =
    Module::new(include_str!("visibility_resolve.wgsl")).imports(&[&VISIBILITY, &NEARBY]);
pub(crate) static TRACE: SampledKernel = sampled_kernel!("trace_visibility", TRACING);
pub(crate) static FILTER: Kernel = Kernel::new("filter_visibility", &FILTERING);
pub(crate) static RESOLVE: SampledKernel = sampled_kernel!("resolve_visibility", RESOLVING);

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

pub(super) fn prepare(
    stage: &mut Stage,
    plan: &mut Plan,
    job: &Job,
    lighting: &mut Lighting,
) -> Option<Work> {
    let effects = &job.frame.effects;
    let last_shadow = effects.shadows.iter().rposition(Option::is_some);
    let (occlusion, shadows) = (effects.occlusion.is_some(), last_shadow.is_some());
    if !occlusion && !shadows {
        stage.free(plan);
        return None;
    }
    let changed =
        (effects.occlusion, effects.shadows) != (job.earlier.occlusion, job.earlier.shadows);
    // A channel that has just gained its light has no history.
    let gained = effects
        .shadows
        .iter()
        .zip(job.earlier.shadows)
        .any(|(now, then)| now.is_some() && then.is_none());
    let most_kept = stage.most_kept(changed) * f32::from(!gained);
    let (mut params, probes) = job.grid(effects.rows, most_kept);
    let camera = job.frame.world_from_view.translation;
    let shadow = |light| ShadowParams::new(light, camera);
    params.effects.shadows = effects.shadows.map(|light| light.map_or(Zeroable::zeroed(), shadow));
    params.effects.shadow_count = last_shadow.map_or(0, |last| last as u32 + 1);
    params.effects.occlusion_radius = effects.occlusion.unwrap_or(0.0);

    let result = |read, written, wanted: bool, format| {
        let size = if wanted { job.frame.size } else { UVec2::ONE };
        Slot::new(read, written, size, format).remembered(&params)
    };
    let slots = [
        result("earlier_occlusion", "occlusion_out", occlusion, Format::Rgba16Float),
        result("earlier_shadows", "shadows_out", shadows, Format::Rgba16Float),
        result("earlier_weights", "weights_out", params.remembered != 0, Format::R32Float),
        Slot::new("probe_surfaces", "surfaces_out", probes, Format::Rgba32Uint),
        Slot::new("traced", "traced_out", probes * STACKED, Format::Rgba16Float),
    ];
    stage.begin(plan, &slots);
    stage.keep_buffer(
        plan,
        "filtered_probes",
        probes.as_u64vec2().element_product() * size_of::<PackedProbe>() as u64,
    );
    lighting.occlusion = occlusion.then(|| stage.written(0));
    lighting.shadows = shadows.then(|| stage.written(1));
    let work = Work::new(params, Tracer::Sampled(&TRACE), &FILTER, &RESOLVE);
    Some(Work { traced: params.probes * STACKED, ..work })
}
