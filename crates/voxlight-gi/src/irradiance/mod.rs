//! A probe at the corner of every brick, for lighting points that are in no G-buffer.

use glam::UVec2;
use voxlight_plan::{
    Binding, Buffer, FOLD, Format, Groups, Kernel, Module, Plan, Shared, Texture, TextureDesc,
    shared_struct,
};

use crate::clipmap::{BRICK_CELLS, Clipmap};
use crate::lights::LIGHTS;
use crate::math::SAMPLING;
use crate::settling::Settling;
use crate::trace::{NODES, RAY};

const GRID_RAYS: u32 = 32;
const GRID_FACES: u32 = 6;
/// Probes in one row of the texture that takes a frame's rays.
const GRID_ROW: u32 = 256;
const BLEND_THREADS: u32 = 64;

shared_struct! {
    struct GridParams {
        /// Bricks in the batch, or probes in the clipmap.
        count: u32,
        frame: u32,
        /// The share of earlier light that is kept.
        kept: f32,
        /// The probes to trace, and a bit for each level whose others are traced too.
        first_due: u32,
        end_due: u32,
        scrolled_levels: u32,
        /// The probe of the first workgroup that traces.
        first_traced: u32,
        padding: u32,
    }
}

static GRID: Module = Module::new("var<uniform> params: GridParams;")
    .imports(&[&FOLD])
    .structs(&[GridParams::LAYOUT])
    .constants(&[
        ("GRID_RAYS", GRID_RAYS),
        ("GRID_ROW", GRID_ROW),
        ("BLEND_THREADS", BLEND_THREADS),
    ]);
static SIGHT: Module = Module::new(include_str!("sight.wgsl")).imports(&[&GRID, &RAY]);
static UPDATE: Module = Module::new(include_str!("update.wgsl")).imports(&[&GRID, &LIGHTS]);
pub(crate) static FIND_GRID_SIGHT: Kernel = Kernel::new("find_grid_sight", &SIGHT);
pub(crate) static TRACE_GRID: Kernel = Kernel::new("trace_grid", &UPDATE);
pub(crate) static BLEND_GRID: Kernel = Kernel::new("blend_grid", &UPDATE);

/// WGSL that lights any point, in a compute or fragment shader, with no tracing:
/// `irradiance_at(position, normal) -> vec3f`.
///
/// The result is that of [`Lighting::diffuse`](crate::Lighting::diffuse), but not exposed. `position`
/// is relative to [`Gi::reference`](crate::Gi::reference). A zero `normal` gives the mean over all
/// directions, for particles and fog. Bind [`Gi::bindings`](crate::Gi::bindings), and set
/// [`Settings::irradiance`](crate::Settings::irradiance).
pub static IRRADIANCE: Module =
    Module::new(include_str!("irradiance.wgsl")).imports(&[&NODES, &SAMPLING]);

#[derive(Clone, Copy)]
pub(crate) enum GridStep {
    FindSight,
    Trace,
    Blend,
}

pub(crate) struct ProbeGrid {
    probes: u32,
    /// Six sums of light and weight for each probe.
    light: Buffer,
    /// A byte for each cell: the corners of its brick that its middle node can see.
    sight: Buffer,
    traced: (Texture, TextureDesc),
}

impl ProbeGrid {
    pub fn new(plan: &mut Plan, clipmap: &Clipmap) -> Self {
        let probes = clipmap.brick_count();
        let size = UVec2::new(GRID_FACES * GRID_ROW, probes.div_ceil(GRID_ROW));
        let desc = TextureDesc::image(size, Format::Rgba32Float);
        Self {
            probes,
            light: plan.create_buffer("grid_light", u64::from(probes * GRID_FACES) * 16),
            sight: plan.create_buffer("grid_sight", u64::from(probes * BRICK_CELLS)),
            traced: (plan.create_texture("grid_traced", desc), desc),
        }
    }

    /// Makes room for a level that `clipmap` has gained.
    pub fn fit(&mut self, plan: &mut Plan, clipmap: &Clipmap) {
        let old = std::mem::replace(self, Self::new(plan, clipmap));
        plan.copy_buffer(old.light, 0..old.light.size(), self.light, 0);
        plan.copy_buffer(old.sight, 0..old.sight.size(), self.sight, 0);
        old.free(plan);
    }

    /// One step of following the batch that was just voxelized, and of adding a frame's rays: with
    /// `in_turns`, to as large a share of the probes as of the surfels.
    pub fn update(
        &self,
        plan: &mut Plan,
        step: GridStep,
        world: &[Binding],
        (clipmap, settling): (&Clipmap, &Settling),
        in_turns: bool,
    ) {
        let period = if in_turns { settling.relight_period() } else { 1 };
        let (share, turn) = (self.probes.div_ceil(period), settling.frame() % period);
        let (first_traced, traced) = if clipmap.batch.scrolled_levels == 0 {
            (turn * share, share)
        } else {
            (0, self.probes)
        };
        let dirty = clipmap.batch.bricks.len() as u32;
        let (kernel, count, groups) = match step {
            GridStep::FindSight => (&FIND_GRID_SIGHT, dirty, dirty),
            GridStep::Trace => (&TRACE_GRID, self.probes, traced),
            GridStep::Blend => {
                (&BLEND_GRID, self.probes, (self.probes * GRID_FACES).div_ceil(BLEND_THREADS))
            }
        };
        let params = GridParams {
            count,
            frame: settling.frame() / period,
            kept: 1.0 - settling.averaged_frames().recip(),
            first_due: turn * share,
            end_due: (turn + 1) * share,
            scrolled_levels: clipmap.batch.scrolled_levels,
            first_traced,
            padding: 0,
        };
        (plan.dispatch(kernel).params(&params).bind_all(world))
            .bind("traced_out", self.traced.0)
            .bind("traced", self.traced.0)
            .run(Groups::folded(groups));
    }

    pub fn bindings(&self) -> [Binding; 2] {
        [("grid_light", self.light.into()), ("grid_sight", self.sight.into())]
    }

    pub fn bytes(&self) -> u64 {
        self.light.size() + self.sight.size() + self.traced.1.bytes()
    }

    pub fn free(self, plan: &mut Plan) {
        self.bindings().into_iter().for_each(|(_, buffer)| plan.free(buffer));
        plan.free(self.traced.0);
    }
}
