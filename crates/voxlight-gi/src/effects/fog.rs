//! Fog, integrated along each pixel's own line of sight, so that no light gets in from behind a wall.

use glam::{DVec3, UVec2, UVec3, Vec3};
use voxlight_plan::{
    Binding, Format, Groups, Kernel, Module, Plan, Sampler, Shared, Texture, TextureDesc,
    shared_struct,
};
use voxlight_scene::{BitGrid, Bounds};
use voxlight_vrs::{EVERY_PIXEL, LISTED_PIXELS, SampledKernel};

use super::stage::{Slot, Stage, Tracer, Work};
use super::{Fog, FogShape, Job};
use crate::error::{Error, require};
use crate::gather::{HISTORY, PROBES};
use crate::lights::LIGHTS;
use crate::{IRRADIANCE, Lighting};

const MAX_GRID_SIDE: u32 = 512;
const WIDE_TILE: u32 = 16;
const EXPAND_TILE: u32 = 4;

shared_struct! {
    /// Positions are relative to the camera.
    pub(crate) struct FogParams {
        albedo: Vec3,
        density: f32,
        grid_least: Vec3,
        anisotropy: f32,
        /// Zero with no grid.
        grid_size: Vec3,
        reach: f32,
        base: f32,
        /// The logarithm of the density falls by this for each metre of height.
        thinning: f32,
        padding: UVec2,
    }
}

shared_struct! {
    struct ExpandParams {
        dims: UVec3,
        row_words: u32,
    }
}

static MEDIUM: Module = Module::new(include_str!("medium.wgsl"));
static MODULE: Module = Module::new(include_str!("fog.wgsl"))
    .imports(&[&MEDIUM, &PROBES, &HISTORY])
    .constants(&[("WIDE_TILE", WIDE_TILE)]);
static FULL: Module = Module::new("").imports(&[&MODULE, &EVERY_PIXEL]);
static SPARSE: Module = Module::new("").imports(&[&MODULE, &LISTED_PIXELS]);
static TRACING: Module =
    Module::new(include_str!("fog_trace.wgsl")).imports(&[&MODULE, &LIGHTS, &EVERY_PIXEL]);
static WITH_INDIRECT: Module =
    Module::new("fn ambient_light(at: vec3f) -> vec3f { return irradiance_at(at, vec3f()); }")
        .imports(&[&TRACING, &IRRADIANCE]);
static WITHOUT_INDIRECT: Module =
    Module::new("fn ambient_light(at: vec3f) -> vec3f { return vec3f(); }").imports(&[&TRACING]);
static EXPANDING: Module = Module::new(include_str!("fog_grid.wgsl"))
    .structs(&[ExpandParams::LAYOUT])
    .constants(&[("EXPAND_TILE", EXPAND_TILE)]);
pub(crate) static TRACE: Kernel = Kernel::new("trace_fog", &WITH_INDIRECT);
pub(crate) static TRACE_DIRECT: Kernel = Kernel::new("trace_fog", &WITHOUT_INDIRECT);
pub(crate) static FILTER: Kernel = Kernel::new("filter_fog", &FULL);
pub(crate) static RESOLVE: SampledKernel = SampledKernel {
    every_pixel: Kernel::new("resolve_fog_widely", &FULL),
    listed: Kernel::new("resolve_fog", &SPARSE),
};
pub(crate) static EXPAND: Kernel = Kernel::new("expand_fog_grid", &EXPANDING);

/// A volume of smoke or mist.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FogGrid {
    /// Any filterable 3D texture, such as a simulation's. Its first channel scales the density.
    pub texture: Texture,
    /// The box that it fills.
    pub bounds: Bounds,
}

impl FogGrid {
    /// Fog in each voxel that is set. Free its texture through `plan` when it is no longer used.
    pub fn from_voxels(plan: &mut Plan, voxels: &BitGrid) -> Result<Self, Error> {
        let (layout, row_words) = (voxels.layout, voxels.row_words() as u32);
        let dims = layout.dims;
        let fits = dims.min_element() > 0 && dims.max_element() <= MAX_GRID_SIDE;
        require(fits, "a grid of fog must have 1 to 512 voxels on each side")?;
        let complete = voxels.words.len() == (row_words * dims.y * dims.z) as usize;
        require(complete, "the grid's words do not match its size")?;
        let words = plan.create_buffer_from("fog_voxels", &voxels.words);
        let texture =
            plan.create_texture("fog_grid", TextureDesc::volume(dims, 1, Format::Rgba8Unorm));
        (plan.dispatch(&EXPAND).params(&ExpandParams { dims, row_words }))
            .bind("words", words)
            .bind("grid_out", texture)
            .run(Groups::volume(dims, EXPAND_TILE));
        plan.free(words);
        let max = layout.origin + dims.as_dvec3() * layout.voxel_size;
        Ok(Self { texture, bounds: Bounds { min: layout.origin, max } })
    }
}

impl FogParams {
    fn new(fog: &Fog, camera: DVec3) -> Self {
        let &Fog { density, albedo, anisotropy, reach, .. } = fog;
        let uniform = Self { albedo, density, anisotropy, reach, ..bytemuck::Zeroable::zeroed() };
        match fog.shape {
            FogShape::Uniform => uniform,
            FogShape::Height { base, falloff } => {
                Self { base: (base - camera.y) as f32, thinning: falloff.recip(), ..uniform }
            }
            FogShape::Grid(FogGrid { bounds, .. }) => Self {
                grid_least: (bounds.min - camera).as_vec3(),
                grid_size: bounds.size().as_vec3(),
                ..uniform
            },
        }
    }
}

pub(super) fn prepare(
    stage: &mut Stage,
    plan: &mut Plan,
    job: &Job,
    lighting: &mut Lighting,
) -> Option<Work> {
    let effects = &job.frame.effects;
    let Some(fog) = &effects.fog else {
        stage.free(plan);
        return None;
    };
    let (mut params, probes) =
        job.grid(effects.rows - effects.rows / 3, stage.most_kept(effects.fog != job.earlier.fog));
    // Its history is that of its probes, so they stay put.
    params.probe_offset = UVec2::splat(params.probe_spacing / 2);
    params.effects.fog = FogParams::new(fog, job.frame.world_from_view.translation);
    let slots = [
        Slot::new("fog", "fog_out", job.frame.size, Format::Rgba16Float),
        Slot::new("earlier_glow", "glow_out", probes, Format::Rgba32Float).remembered(&params),
        Slot::new("traced", "traced_out", probes, Format::Rgba32Float),
        Slot::volume("no_grid", Format::Rgba8Unorm),
    ];
    stage.begin(plan, &slots);
    let grid = if let FogShape::Grid(grid) = fog.shape { grid.texture } else { stage.written(3) };
    let own: [Binding; 3] = [
        ("glow", stage.written(1).into()),
        ("fog_grid", grid.into()),
        ("fog_sampler", Sampler::LinearClamp.into()),
    ];
    lighting.fog = Some(stage.written(0));
    let trace = Tracer::Plain(if fog.indirect { &TRACE } else { &TRACE_DIRECT });
    Some(Work {
        own: Some(own),
        wide_tile: Some(WIDE_TILE),
        ..Work::new(params, trace, &FILTER, &RESOLVE)
    })
}
