//! Reflections on smooth surfaces: a ray from nearly every pixel, lit from the screen where it can be.

use glam::{Mat4, UVec2};
use voxlight_plan::{Format, Groups, Kernel, Module, Plan, Texture, shared_struct, wgsl};
use voxlight_vrs::{SampledKernel, sampled_kernel};

use super::Effect;
use crate::error::{Error, require};
use crate::frame::{Frame, Lighting};
use crate::screen::{History, Screen, TILE, Targets, ViewParams};
use crate::settings::Settings;

/// Percentages of roughness. A dielectric reflects so little that a blur shows only when it is smoother.
const SHARP_DIELECTRIC: u32 = 35;
const SHARP_METAL: u32 = 55;

/// Whether [`Effects::reflections`](crate::Effects::reflections) does anything for such a material.
pub fn is_sharpened(roughness: f32, metallic: f32) -> bool {
    100.0 * roughness < SHARP_DIELECTRIC as f32 + metallic * (SHARP_METAL - SHARP_DIELECTRIC) as f32
}

shared_struct! {
    struct ReflectionParams {
        view: ViewParams,
        clip_from_position: Mat4,
        /// From the previous picture to this frame's exposure.
        picture_scale: f32,
        has_metal: u32,
        padding: UVec2,
    }
}

static SCREEN_RAY: Module = wgsl!("screen_ray.wgsl");
static MODULE: Module = wgsl!("reflections.wgsl");
/// It is a tenth quicker for having no code to pass sheets.
static OPAQUE: Module = Module::new(
    "fn trace_glossy(start: RayStart, end: vec3f) -> Passage { return Passage(trace_ray(start, end), vec3f(1.0)); }",
)
.imports(&[&MODULE]);
static WITH_SHEETS: Module = Module::new(
    "fn trace_glossy(start: RayStart, end: vec3f) -> Passage { return trace_passage(start, end, true); }",
)
.imports(&[&MODULE]);
static TRACE: SampledKernel = sampled_kernel!("trace_reflections", OPAQUE);
static TRACE_SHEETS: SampledKernel = sampled_kernel!("trace_reflections", WITH_SHEETS);
static FILTER: Kernel = Kernel::new("filter_reflections", RESOLVE.every_pixel.module);
static RESOLVE: SampledKernel = sampled_kernel!("resolve_reflections", OPAQUE);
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
    no_metal: Texture,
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
        let is_possible = settings.can_sharpen_reflections() && frame.normals.is_some();
        require(
            frame.effects.reflections.is_none() || is_possible,
            "sharp reflections need normals, Settings::reflections, and rays with history",
        )
    }

    fn plan(&mut self, plan: &mut Plan, screen: &Screen, lighting: &mut Lighting) {
        let frame = screen.frame;
        let Some((picture, blurred)) = frame.effects.reflections.zip(lighting.specular) else {
            return self.free(plan);
        };
        let (view, probes) = screen.probe_grid(frame.effects.rows.saturating_mul(2), 1, 0);
        let textures = self.0.fit(plan, [frame.size, probes], |new| Textures {
            surfaces: new.image("reflection_surfaces", probes, Format::Rgba32Uint),
            traced: new.image("traced_reflections", probes, Format::Rgba16Float),
            filtered: new.image("filtered_reflections", probes, Format::Rgba16Float),
            sharp: new.history("sharp_reflections", Some(frame.size), Format::Rgba16Float, true),
            no_metal: new.image("no_metal", None, Format::Rgba8Unorm),
        });
        let params = ReflectionParams {
            view,
            clip_from_position: frame.clip_from_position().as_mat4(),
            picture_scale: view.exposure / picture.exposure,
            has_metal: picture.metal.is_some().into(),
            padding: UVec2::ZERO,
        };
        let metal = picture.metal.unwrap_or(textures.no_metal);
        let sharp = textures.sharp.current(view.sequence);
        plan.pass("gi.reflections.trace");
        let trace = if screen.has_sheets { &TRACE_SHEETS } else { &TRACE };
        (screen.dispatch_sampled(plan, trace).params(&params))
            .bind("previous_picture", picture.color)
            .bind("metal", metal)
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
            .bind("metal", metal)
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
