//! Reflections on smooth surfaces: a ray from nearly every pixel, lit from the screen where it can be.

use glam::UVec2;
use voxlight_brdf::FORMULAS;
use voxlight_plan::{Binding, Format, Kernel, Module, Plan};
use voxlight_vrs::{SampledKernel, sampled_kernel};

use super::Job;
use super::stage::{Slot, Stage, Tracer, Work};
use crate::Lighting;
use crate::gather::{GLOSSY, HISTORY, PROBES};

/// Percentages of roughness. A dielectric reflects so little that a blur shows only when it is smoother.
const SHARP_DIELECTRIC: u32 = 35;
const SHARP_METAL: u32 = 55;

/// Whether [`Effects::reflections`](crate::Effects::reflections) does anything for such a material.
pub fn is_sharpened(roughness: f32, metallic: f32) -> bool {
    100.0 * roughness < SHARP_DIELECTRIC as f32 + metallic * (SHARP_METAL - SHARP_DIELECTRIC) as f32
}

static SCREEN_RAY: Module = Module::new(include_str!("screen_ray.wgsl")).imports(&[&HISTORY]);
static MODULE: Module = Module::new(include_str!("reflections.wgsl"))
    .imports(&[&PROBES, &GLOSSY, &SCREEN_RAY, &FORMULAS])
    .constants(&[("SHARP_DIELECTRIC", SHARP_DIELECTRIC), ("SHARP_METAL", SHARP_METAL)]);
pub(crate) static TRACE: SampledKernel = sampled_kernel!("trace_reflections", MODULE);
pub(crate) static FILTER: Kernel = Kernel::new("filter_reflections", RESOLVE.every_pixel.module);
pub(crate) static RESOLVE: SampledKernel = sampled_kernel!("resolve_reflections", MODULE);

/// Replaces the blurred specular light of the probes that gather indirect light.
pub(super) fn prepare(
    stage: &mut Stage,
    plan: &mut Plan,
    job: &Job,
    lighting: &mut Lighting,
) -> Option<Work> {
    let Some((picture, blurred)) = job.frame.effects.reflections.zip(lighting.specular) else {
        stage.free(plan);
        return None;
    };
    let (mut params, probes) = job.grid(job.frame.effects.rows.saturating_mul(2), 1.0);
    params.effects.clip_from_position = job.frame.clip_from_position().as_mat4();
    params.effects.has_metal = picture.metal.is_some().into();
    params.effects.picture_scale = params.exposure / picture.exposure;
    let slots = [
        Slot::new("earlier_sharp", "sharp_out", job.frame.size, Format::Rgba16Float)
            .remembered(&params),
        Slot::new("probe_surfaces", "surfaces_out", probes, Format::Rgba32Uint),
        Slot::new("traced", "traced_out", probes, Format::Rgba16Float),
        Slot::new("filtered", "filtered_out", probes, Format::Rgba16Float),
        Slot::new("no_metal", "no_metal", UVec2::ONE, Format::Rgba8Unorm),
    ];
    stage.begin(plan, &slots);
    let own: [Binding; 3] = [
        ("earlier_picture", picture.color.into()),
        ("metal", picture.metal.unwrap_or(stage.written(4)).into()),
        ("blurred", blurred.into()),
    ];
    lighting.specular = Some(stage.written(0));
    Some(Work { own: Some(own), ..Work::new(params, Tracer::Sampled(&TRACE), &FILTER, &RESOLVE) })
}
