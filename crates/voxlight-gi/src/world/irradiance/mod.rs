//! A probe at the corner of every brick, for lighting points that are in no G-buffer.

use glam::UVec2;
use voxlight_plan::{
    Binding, Buffer, Format, Groups, Kernel, Module, Plan, Texture, TextureDesc, shared_struct,
    wgsl,
};

use super::clipmap::{BRICK_CELLS, Clipmap};
use crate::math::Trend;

const GRID_RAYS: u32 = 32;
const GRID_FACES: u32 = 6;
/// A probe's texels for a frame's rays: its faces, then its signal.
const TRACED_TEXELS: u32 = GRID_FACES + 1;
/// Probes in one row of a texture.
const GRID_ROW: u32 = 256;
const BLEND_THREADS: u32 = 64;

shared_struct! {
    struct GridParams {
        probes: u32,
        dirty_bricks: u32,
        frame: u32,
        /// A bit for each level whose probes are all traced, since some are new.
        scrolled_levels: u32,
    }
}

static GRID: Module = wgsl!("grid.wgsl");
static VISIBILITY: Module = wgsl!("visibility.wgsl");
static TRACING: Module = wgsl!("trace.wgsl");
static BLENDING: Module = wgsl!("blend.wgsl");
static FIND_VISIBILITY: Kernel = Kernel::new("find_grid_visibility", &VISIBILITY).with_long_tail();
static TRACE: Kernel = Kernel::new("trace_grid", &TRACING);
static BLEND: Kernel = Kernel::new("blend_grid", &BLENDING);
pub(crate) const KERNELS: &[&Kernel] = &[&FIND_VISIBILITY, &TRACE, &BLEND];

/// WGSL that lights any point, in a compute or fragment shader, with no tracing:
/// `irradiance_at(position, normal) -> vec3f`.
///
/// The result is that of [`Lighting::diffuse`](crate::Lighting::diffuse), but not exposed. `position`
/// is relative to [`Gi::reference`](crate::Gi::reference). A zero `normal` gives the mean over all
/// directions, for particles and fog. Bind [`Gi::bindings`](crate::Gi::bindings), and set
/// [`Settings::irradiance`](crate::Settings::irradiance).
///
/// Within a voxel of a wall, the side is that which the focus of [`Gi::update`](crate::Gi::update)
/// sees. For a camera that is elsewhere, call `irradiance_seen(position, normal, to_viewer)`.
pub static IRRADIANCE: Module = wgsl!("irradiance.wgsl");
/// The same for [`Lighting::specular`](crate::Lighting::specular):
/// `glossy_at(position, normal, to_viewer, roughness) -> vec3f`. It traces a ray, and binds eight
/// storage buffers.
pub static GLOSSY: Module = wgsl!("glossy.wgsl");

pub(crate) struct ProbeGrid {
    probes: u32,
    /// Six sums of light and weight for each probe.
    light: Buffer,
    /// A byte for each cell: the corners of its brick that its middle node can see.
    visibility: Buffer,
    trends: Buffer,
    /// Tracing has no storage buffer to spare, so its results and each probe's history are textures.
    traced: Texture,
    histories: Texture,
    texture_bytes: u64,
}

impl ProbeGrid {
    pub fn new(plan: &mut Plan, clipmap: &Clipmap) -> Self {
        let probes = clipmap.brick_count();
        let size = UVec2::new(GRID_ROW, probes.div_ceil(GRID_ROW));
        let traced = TextureDesc::image(size * UVec2::new(TRACED_TEXELS, 1), Format::Rgba32Float);
        let histories = TextureDesc::image(size, Format::R32Float);
        Self {
            probes,
            light: plan.create_buffer("grid_light", u64::from(probes * GRID_FACES) * 16),
            visibility: plan.create_buffer("grid_visibility", u64::from(probes * BRICK_CELLS)),
            trends: plan
                .create_buffer("grid_trends", u64::from(probes) * size_of::<Trend>() as u64),
            traced: plan.create_texture("grid_traced", traced),
            histories: plan.create_texture("grid_histories", histories),
            texture_bytes: traced.bytes() + histories.bytes(),
        }
    }

    /// Makes room for a level that `clipmap` has gained.
    pub fn fit(&mut self, plan: &mut Plan, clipmap: &Clipmap) {
        let old = std::mem::replace(self, Self::new(plan, clipmap));
        for (old, new) in old.buffers().into_iter().zip(self.buffers()) {
            plan.copy_buffer(old, 0..old.size(), new, 0);
        }
        old.free(plan);
    }

    /// Reads the voxels, the lights and the radiance cache as of `frame`, and writes the grid.
    pub fn update(&self, plan: &mut Plan, world: &[Binding], clipmap: &Clipmap, frame: u32) {
        let params = GridParams {
            probes: self.probes,
            dirty_bricks: clipmap.batch.bricks.len() as u32,
            frame,
            scrolled_levels: clipmap.batch.scrolled_levels,
        };
        plan.pass("gi.grid.visibility");
        (plan.dispatch(&FIND_VISIBILITY).params(&params).bind_all(world))
            .run(Groups::folded(params.dirty_bricks));
        plan.pass("gi.grid.trace");
        (plan.dispatch(&TRACE).params(&params).bind_all(world))
            .bind("histories", self.histories)
            .bind("traced_out", self.traced)
            .run(Groups::folded(self.probes));
        plan.pass("gi.grid.blend");
        (plan.dispatch(&BLEND).params(&params).bind_all(world))
            .bind("traced", self.traced)
            .bind("trends", self.trends)
            .bind("histories_out", self.histories)
            .run(Groups::folded(self.probes.div_ceil(BLEND_THREADS)));
    }

    pub fn bindings(&self) -> [Binding; 2] {
        [("grid_light", self.light.into()), ("grid_visibility", self.visibility.into())]
    }

    fn buffers(&self) -> [Buffer; 3] {
        [self.light, self.visibility, self.trends]
    }

    pub fn bytes(&self) -> u64 {
        self.buffers().into_iter().map(Buffer::size).sum::<u64>() + self.texture_bytes
    }

    pub fn free(self, plan: &mut Plan) {
        self.buffers().into_iter().for_each(|buffer| plan.free(buffer));
        plan.free(self.traced);
        plan.free(self.histories);
    }
}
