//! Reflections on smooth surfaces: a ray from every few pixels, lit from the screen where it can be.

use glam::{UVec2, Vec2};
use voxlight_plan::{
    Binding, Buffer, Format, Groups, Kernel, Module, Plan, Texture, shared_struct, wgsl,
};
use voxlight_vrs::{SampledKernel, sampled_kernel};

use super::probes::PlacedProbes;
use crate::screen::{Screen, TILE, Targets, ViewParams};

/// Percentages of roughness. A dielectric reflects so little that a blur shows only when it is smoother.
const SHARP_DIELECTRIC: u32 = 35;
const SHARP_METAL: u32 = 55;

/// Whether [`Effects::sharpen`](crate::Effects::sharpen) does anything for such a material.
pub fn is_sharpened(roughness: f32, metallic: f32) -> bool {
    100.0 * roughness < SHARP_DIELECTRIC as f32 + metallic * (SHARP_METAL - SHARP_DIELECTRIC) as f32
}

shared_struct! {
    struct ReflectionParams {
        view: ViewParams,
        /// The `last_probe` and `probe_spacing` of the blend shares.
        last_share: Vec2,
        share_spacing: u32,
        /// Frames count their lists in turn, so that each can reset the other's counts.
        turn: u32,
    }
}

/// Threads of a workgroup that takes listed probes.
const LIST_THREADS: u32 = 64;

shared_struct! {
    /// Two of these come before the list of probes on smooth surfaces.
    struct ListCounts {
        /// They dispatch a thread for each.
        groups: [u32; 3],
        listed: u32,
    }
}

shared_struct! {
    /// `Reflection` in `records.wgsl`.
    struct PackedReflection {
        node: u32,
        face: u32,
        direction: u32,
        light: u32,
        tint: u32,
    }
}

pub(super) static GRID: Module = wgsl!("grid.wgsl");
static RECORDS: Module = wgsl!("records.wgsl");
static PLACING: Module = wgsl!("place.wgsl");
static LISTED: Module = wgsl!("listed.wgsl");
static SCREEN_RAY: Module = wgsl!("screen_ray.wgsl");
static PROBING: Module = wgsl!("probing.wgsl");
pub(super) static SHARPNESS: Module = wgsl!("sharpness.wgsl");
static TRACING: Module = wgsl!("trace.wgsl");
static SHADING: Module = wgsl!("shade.wgsl");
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
static PLACE: SampledKernel = sampled_kernel!("place_reflections", PLACING);
static TRACE: SampledKernel = sampled_kernel!("trace_reflections", OPAQUE).with_long_tail();
static TRACE_SHEETS: SampledKernel =
    sampled_kernel!("trace_reflections", WITH_SHEETS).with_long_tail();
static SHADE: Kernel = Kernel::new("shade_reflections", &SHADING);
static FILTER: Kernel = Kernel::new("filter_reflections", &FILTERING);
pub(super) const KERNELS: &[&Kernel] = &[
    &PLACE.every_pixel,
    &PLACE.listed,
    &TRACE.every_pixel,
    &TRACE.listed,
    &TRACE_SHEETS.every_pixel,
    &TRACE_SHEETS.listed,
    &SHADE,
    &FILTER,
];

#[derive(Debug)]
pub(super) struct Textures {
    surfaces: Texture,
    list: Buffer,
    rays: Buffer,
    traced: Texture,
    filtered: Texture,
}

/// A frame's probes on smooth surfaces, ready for pixels to read.
pub(super) struct FilteredReflections {
    pub view: ViewParams,
    pub bindings: [Binding; 2],
}

#[derive(Debug, Default)]
pub(super) struct Reflections {
    /// By the number of probes.
    pub targets: Targets<UVec2, Textures>,
}

impl Reflections {
    /// Traces and filters them, if the frame asks for that.
    pub fn plan(
        &mut self,
        plan: &mut Plan,
        screen: &Screen,
        blurred: &PlacedProbes,
    ) -> Option<FilteredReflections> {
        let frame = &screen.frame;
        if !(frame.effects.sharpen && screen.has_reflections() && screen.keeps_history()) {
            self.targets.free(plan);
            return None;
        }
        let (view, probes) = screen.probe_grid(
            frame.effects.rows.saturating_mul(2),
            1,
            size_of::<PackedReflection>(),
        );
        let textures = self.targets.fit(plan, probes, |new| Textures {
            surfaces: new.image("smooth_surfaces", probes, Format::Rg32Uint),
            // A row to spare holds the counts.
            list: new.buffer("smooth_probes", probes + UVec2::new(4, 1), size_of::<u32>()),
            rays: new.buffer("reflections", probes, size_of::<PackedReflection>()),
            traced: new.image("traced_reflections", probes, Format::Rgba16Float),
            filtered: new.image("filtered_reflections", probes, Format::Rgba16Float),
        });
        let (tiles, blend_shares) = blurred.blend_shares();
        let (share_spacing, last_share) = (tiles.probe_spacing, tiles.last_probe);
        let turn = view.sequence % 2;
        let params = ReflectionParams { view, last_share, share_spacing, turn };
        let listed =
            Groups::Indirect(textures.list, u64::from(turn) * size_of::<ListCounts>() as u64);
        plan.pass("gi.reflections.place");
        (screen.dispatch_sampled(plan, &PLACE).params(&params))
            .bind_all(&blend_shares)
            .bind("surfaces_out", textures.surfaces)
            .bind("smooth_probes", textures.list)
            .run(Groups::image(view.probes, TILE));
        plan.pass("gi.reflections.trace");
        let trace = if screen.has_sheets { &TRACE_SHEETS } else { &TRACE };
        (screen.dispatch_sampled(plan, trace).params(&params))
            .bind("smooth_probes", textures.list)
            .bind("reflections", textures.rays)
            .run(listed);
        plan.pass("gi.reflections.shade");
        (screen.dispatch(plan, &SHADE).params(&params))
            .bind("smooth_probes", textures.list)
            .bind("reflections", textures.rays)
            .bind("traced_out", textures.traced)
            .run(listed);
        plan.pass("gi.reflections.filter");
        (screen.dispatch(plan, &FILTER).params(&params))
            .bind("smooth_surfaces", textures.surfaces)
            .bind("traced", textures.traced)
            .bind("filtered_out", textures.filtered)
            .bind("smooth_probes", textures.list)
            .run(listed);
        let bindings = [
            ("smooth_surfaces", textures.surfaces.into()),
            ("filtered_reflections", textures.filtered.into()),
        ];
        Some(FilteredReflections { view, bindings })
    }
}
