//! Reflections on smooth surfaces: a ray from nearly every pixel, lit from the screen where it can be.

use voxlight_plan::{Binding, Format, Kernel, Module, Plan, Texture};

use super::Job;
use super::stage::{Slot, Stage};
use crate::gather::{GLOSSY, HISTORY, PROBES};

const SHARPENED_PERCENT: u32 = 55;
/// Surfaces this rough or rougher gain nothing from [`Effects::reflections`](crate::Effects::reflections).
pub const SHARPENED_ROUGHNESS: f32 = SHARPENED_PERCENT as f32 / 100.0;

static SCREEN_RAY: Module = Module::new(include_str!("screen_ray.wgsl")).imports(&[&HISTORY]);
static MODULE: Module = Module::new(include_str!("reflections.wgsl"))
    .imports(&[&PROBES, &GLOSSY, &SCREEN_RAY])
    .constants(&[("SHARPENED_PERCENT", SHARPENED_PERCENT)]);
pub(crate) static TRACE: Kernel = Kernel::new("trace_reflections", &MODULE);
pub(crate) static RESOLVE: Kernel = Kernel::new("resolve_reflections", &MODULE);

/// `blurred` is the specular light of the probes that gather indirect light.
pub(super) fn plan(
    stage: &mut Stage,
    plan: &mut Plan,
    job: &Job,
    blurred: Option<Texture>,
) -> Option<Texture> {
    let Some((picture, blurred)) = job.frame.effects.reflections.zip(blurred) else {
        stage.free(plan);
        return None;
    };
    let (mut params, probes) = job.grid(job.frame.effects.rows.saturating_mul(2), false);
    params.effects.clip_from_position = params.position_from_clip.as_dmat4().inverse().as_mat4();
    params.effects.picture_scale = params.exposure / picture.exposure;
    let slots = [
        Slot::new("earlier_sharp", "sharp_out", job.frame.size, Format::Rgba16Float)
            .remembered(&params),
        Slot::new("probe_surfaces", "surfaces_out", probes, Format::Rgba32Uint),
        Slot::new("traced", "traced_out", probes, Format::Rgba16Float),
    ];
    stage.begin(plan, &slots);
    let own: [Binding; 2] =
        [("earlier_picture", picture.color.into()), ("blurred", blurred.into())];
    let inputs = (&params, &[job.world.bindings, job.screen, &own][..]);
    plan.pass("gi.reflect");
    stage.run(plan, &TRACE, inputs, params.probes);
    plan.pass("gi.sharpen");
    stage.run(plan, &RESOLVE, inputs, params.viewport);
    Some(stage.written(0))
}
