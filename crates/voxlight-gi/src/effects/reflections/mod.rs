//! Reflections on smooth surfaces: a ray from nearly every pixel, lit from the screen where it can be.

use glam::UVec2;
use voxlight_plan::{Format, Groups, Kernel, Module, Plan, Texture, wgsl};
use voxlight_vrs::{SampledKernel, sampled_kernel};

use super::Effect;
use crate::error::{Error, require};
use crate::frame::{Frame, Lighting};
use crate::screen::{History, Screen, ScreenParams, TILE, Targets};
use crate::settings::Settings;

/// Percentages of roughness. A dielectric reflects so little that a blur shows only when it is smoother.
const SHARP_DIELECTRIC: u32 = 35;
const SHARP_METAL: u32 = 55;

/// Whether [`Effects::sharpen`](crate::Effects::sharpen) does anything for such a material.
pub fn is_sharpened(roughness: f32, metallic: f32) -> bool {
    100.0 * roughness < SHARP_DIELECTRIC as f32 + metallic * (SHARP_METAL - SHARP_DIELECTRIC) as f32
}

static SCREEN_RAY: Module = wgsl!("screen_ray.wgsl");
static SHARPNESS: Module = wgsl!("sharpness.wgsl");
static TRACING: Module = wgsl!("trace.wgsl");
static FILTERING: Module = wgsl!("filter.wgsl");
/// It is a tenth quicker for having no code to pass sheets.
static OPAQUE: Module = Module::new(
    "fn trace_glossy(start: RayStart, end: vec3f) -> Passage { return Passage(trace_ray(start, end), vec3f(1.0)); }",
)
.imports(&[&TRACING]);
static WITH_SHEETS: Module = Module::new(
    "fn trace_glossy(start: RayStart, end: vec3f) -> Passage { return trace_passage(start, end, true); }",
)
.imports(&[&TRACING]);
static TRACE: SampledKernel = sampled_kernel!("trace_reflections", OPAQUE);
static TRACE_SHEETS: SampledKernel = sampled_kernel!("trace_reflections", WITH_SHEETS);
static FILTER: Kernel = Kernel::new("filter_reflections", RESOLVE.every_pixel.module);
static RESOLVE: SampledKernel = sampled_kernel!("resolve_reflections", FILTERING);
static KERNELS: &[&Kernel] = &[
    &TRACE.every_pixel,
    &TRACE.listed,
    &TRACE_SHEETS.every_pixel,
    &TRACE_SHEETS.listed,
    &FILTER,
    &RESOLVE.every_pixel,
    &RESOLVE.listed,
];

#[derive(Debug)]
struct Textures {
    surfaces: Texture,
    traced: Texture,
    filtered: Texture,
    sharp: History<Texture>,
}

/// Replaces the blurred specular light of the probes that gather indirect light, whose history's
/// length it shares. Its textures are by the sizes of the view and of its probes.
#[derive(Debug, Default)]
pub(super) struct Reflections(Targets<[UVec2; 2], Textures>);

impl Effect for Reflections {
    fn kernels(&self) -> &'static [&'static Kernel] {
        KERNELS
    }

    fn check(&self, frame: &Frame, settings: &Settings) -> Result<(), Error> {
        require(
            frame.effects.reflections.is_none() || settings.keeps_history(),
            "the last picture is of use only to rays with history",
        )
    }

    fn plan(&mut self, plan: &mut Plan, screen: &Screen, lighting: &mut Lighting) {
        let frame = screen.frame;
        let is_wanted = frame.effects.sharpen && screen.settings.can_sharpen_reflections();
        let Some(blurred) = lighting.specular.filter(|_| is_wanted) else {
            return self.free(plan);
        };
        let (view, probes) = screen.probe_grid(frame.effects.rows.saturating_mul(2), 1, 0);
        let textures = self.0.fit(plan, [frame.size, probes], |new| Textures {
            surfaces: new.image("reflection_surfaces", probes, Format::Rgba32Uint),
            traced: new.image("traced_reflections", probes, Format::Rgba16Float),
            filtered: new.image("filtered_reflections", probes, Format::Rgba16Float),
            sharp: new.history("sharp_reflections", Some(frame.size), Format::Rgba16Float, true),
        });
        let params = ScreenParams { view };
        let sharp = textures.sharp.current(view.sequence);
        plan.pass("gi.reflections.trace");
        let trace = if screen.has_sheets { &TRACE_SHEETS } else { &TRACE };
        (screen.dispatch_sampled(plan, trace).params(&params))
            .bind("surfaces_out", textures.surfaces)
            .bind("traced_out", textures.traced)
            .run(Groups::image(view.probes, TILE));
        plan.pass("gi.reflections.filter");
        (screen.dispatch(plan, &FILTER).params(&params))
            .bind("probe_surfaces", textures.surfaces)
            .bind("traced", textures.traced)
            .bind("filtered_out", textures.filtered)
            .run(Groups::image(view.probes, TILE));
        plan.pass("gi.reflections.resolve");
        (screen.dispatch_sampled(plan, &RESOLVE).params(&params))
            .bind("blurred", blurred)
            .bind("probe_surfaces", textures.surfaces)
            .bind("filtered", textures.filtered)
            .bind("previous_sharp", textures.sharp.previous(view.sequence))
            .bind("sharp_out", sharp)
            .run(screen.pixels());
        lighting.specular = Some(sharp);
    }

    fn bytes(&self) -> u64 {
        self.0.bytes()
    }

    fn free(&mut self, plan: &mut Plan) {
        self.0.free(plan);
    }
}
