//! Runs the walker over a mesh. Surface, solid, distance and colour each supply the hooks.

use std::ops::Range;

use bytemuck::Pod;
use glam::{IVec3, Vec3};
use voxlight_plan::{Binding, FOLD, Groups, Kernel, Module, Plan, shared_struct, wgsl};
use voxlight_scene::GridLayout;

use crate::mesh::Batch;
use crate::mesh::stretch::{Runs, Workload};
use crate::{GpuMesh, WALK, WalkList};

const SCATTER_THREADS: u32 = 128;

// These steer speed and never results. They were measured on scans, machined parts and buildings.
/// Runs for each thread that a batch's median triangle starts with.
const TYPICAL_RUNS: f32 = 16.0;
/// A batch with fewer threads than this shares its triangles out further, down to `LEAST_RUNS`.
const BUSY_THREADS: f32 = 1e6;
const LEAST_RUNS: f32 = 2.0;
const MOST_FIRST_LANES: u32 = 64;
/// If no thread gets more runs than this, waiting for it is quicker than a second dispatch.
const UNLISTED_RUNS: f32 = 512.0;
/// The walker's rules of the same names, when there is a second dispatch.
const OWN_RUNS: f32 = 24.0;
const LANE_RUNS: f32 = 4.0;
/// More runs than any triangle has.
const NEVER_LISTED: f32 = 1e30;

shared_struct! {
    pub(super) struct Scatter {
        /// The grid's origin, relative to the mesh's anchor.
        origin: Vec3,
        /// Voxels in one of the mesh's units.
        scale: f32,
        dims: IVec3,
        /// A coordinate this close to a voxel border, in voxels, is on it.
        tie: f32,
        first_slice: i32,
        last_slice: i32,
        /// The triangles to walk, of those in the batch.
        first_triangle: u32,
        end_triangle: u32,
        /// Each triangle starts with 2 to this power of threads.
        lane_bits: u32,
        own_runs: f32,
        lane_runs: f32,
        padding: u32,
    }
}

impl Scatter {
    /// Whether its triangles are alike enough in size for one dispatch to do everything.
    pub(super) fn is_even(&self) -> bool {
        self.own_runs == NEVER_LISTED
    }
}

pub(super) static BATCH: Module = wgsl!("batch.wgsl");
pub(super) static SCATTER: Module = wgsl!("scatter.wgsl");

/// The two kernels of a module that imports [`SCATTER`].
pub(crate) struct ScatterKernels {
    pub first: Kernel,
    pub listed: Kernel,
}

impl ScatterKernels {
    pub(super) const fn new(module: &'static Module) -> Self {
        Self {
            first: Kernel::new("scatter_triangles", module),
            listed: Kernel::new("walk_listed", module),
        }
    }
}

/// Some z slices of a grid, and the mesh that goes into them.
#[derive(Clone)]
pub(super) struct Target<'a> {
    pub mesh: &'a GpuMesh,
    pub layout: GridLayout,
    pub slices: Range<u32>,
}

impl Target<'_> {
    pub fn rows(&self) -> u64 {
        u64::from(self.layout.dims.y) * self.slices.len() as u64
    }

    pub fn row_words(&self) -> u32 {
        self.layout.dims.x.div_ceil(32)
    }
}

/// Which of a mesh's triangles are walked.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Faces {
    Surface,
    /// Those that wind round the inside. Lines go through the whole mesh, so those outside the
    /// target count too.
    Winding,
    /// Those that distance is measured to, from as far as `reach` voxels.
    Boundary {
        reach: f32,
    },
}

/// One use of the walker.
pub(super) struct Pass<'a> {
    pub kernels: &'static ScatterKernels,
    pub bindings: &'a [Binding],
    pub faces: Faces,
    /// It steers speed, never results.
    pub runs: Runs,
}

impl Pass<'_> {
    pub fn scatter(&self, target: &Target<'_>, batch: &Batch) -> Scatter {
        let Target { mesh, layout, slices } = target;
        let origin = layout.origin - mesh.anchor;
        let scale = layout.voxel_size.recip() as f32;
        let reach = origin.abs().max_element() as f32 * scale + layout.dims.max_element() as f32;
        let typical = self.runs.at(batch.typical_width * scale);
        let to_keep_busy = (BUSY_THREADS / batch.capped as f32).min(typical / LEAST_RUNS);
        let lanes = (typical / TYPICAL_RUNS).max(to_keep_busy) as u32;
        let lane_bits = lanes.clamp(1, MOST_FIRST_LANES).ilog2();
        let longest = self.runs.at(batch.greatest_width * scale) / (1 << lane_bits) as f32;
        Scatter {
            origin: origin.as_vec3(),
            scale,
            dims: layout.dims.as_ivec3(),
            // Positions, the origin, their difference and its product each round once.
            tie: (1.5 * f32::EPSILON * reach).min(0.2),
            first_slice: slices.start as i32,
            last_slice: slices.end as i32 - 1,
            first_triangle: if self.faces == Faces::Winding { batch.sheets } else { 0 },
            end_triangle: if self.faces == Faces::Winding { batch.capped } else { batch.surface },
            lane_bits,
            own_runs: if longest > UNLISTED_RUNS { OWN_RUNS } else { NEVER_LISTED },
            lane_runs: LANE_RUNS,
            padding: 0,
        }
    }

    /// `whole` in pieces that each fit a submission, with their steps.
    pub fn pieces(&self, batch: &Batch, whole: Scatter) -> Vec<(Scatter, f32)> {
        let margin = match self.faces {
            Faces::Surface => 4.0,
            Faces::Winding => f32::INFINITY,
            Faces::Boundary { reach } => reach,
        };
        let in_mesh =
            |voxel: IVec3, margin| whole.origin + (voxel.as_vec3() + margin) / whole.scale;
        let workload = Workload {
            runs: self.runs,
            scale: whole.scale,
            min: in_mesh(IVec3::Z * whole.first_slice, -margin),
            max: in_mesh(whole.dims.with_z(whole.last_slice + 1), margin),
            size: whole.dims.with_z(whole.last_slice + 1 - whole.first_slice).as_vec3(),
        };
        let piece = |(triangles, steps): (Range<u32>, f32)| {
            let first_triangle = triangles.start.max(whole.first_triangle);
            let piece = Scatter { first_triangle, end_triangle: triangles.end, ..whole };
            (first_triangle < triangles.end).then_some((piece, steps))
        };
        let pieces = workload.pieces(&batch.stretches, whole.end_triangle);
        pieces.0.into_iter().filter_map(piece).collect()
    }
}

/// Keeps the walker's list.
#[derive(Debug, Default)]
pub(super) struct Scatterer {
    list: Option<(WalkList, u32)>,
}

impl Scatterer {
    /// Walks the whole mesh. `params` wraps a batch's `Scatter` in the kernels' own parameters.
    pub fn run<P: Pod>(
        &mut self,
        plan: &mut Plan,
        target: &Target<'_>,
        pass: Pass<'_>,
        params: impl Fn(Scatter) -> P,
    ) {
        let batches = match pass.faces {
            Faces::Boundary { .. } => &target.mesh.boundary,
            _ => &target.mesh.batches,
        };
        batches.iter().for_each(|batch| self.run_batch(plan, target, &pass, batch, &params));
    }

    pub fn run_batch<P: Pod>(
        &mut self,
        plan: &mut Plan,
        target: &Target<'_>,
        pass: &Pass<'_>,
        batch: &Batch,
        params: impl Fn(Scatter) -> P,
    ) {
        for (piece, steps) in pass.pieces(batch, pass.scatter(target, batch)) {
            plan.foresee(steps);
            self.run_piece(plan, pass, batch, piece, &params(piece));
        }
    }

    pub fn run_piece<P: Pod>(
        &mut self,
        plan: &mut Plan,
        pass: &Pass<'_>,
        batch: &Batch,
        scatter: Scatter,
        params: &P,
    ) {
        let triangles = scatter.end_triangle - scatter.first_triangle;
        let list = self.list(plan, if scatter.is_even() { 0 } else { scatter.end_triangle });
        let run = |plan: &mut Plan, kernel, groups| {
            let dispatch = plan.dispatch(kernel).params(params).bind_all(pass.bindings);
            dispatch.bind_all(&batch.bindings()).bind_all(&list.bindings()).run(groups);
        };
        let threads = triangles << scatter.lane_bits;
        let first = Groups::folded(threads.div_ceil(SCATTER_THREADS));
        if scatter.is_even() {
            run(plan, &pass.kernels.first, first);
        } else {
            list.reset(plan);
            run(plan, &pass.kernels.first, first);
            run(plan, &pass.kernels.listed, WalkList::GROUPS);
        }
    }

    /// A list with room for every triangle.
    fn list(&mut self, plan: &mut Plan, triangles: u32) -> &WalkList {
        if self.list.as_ref().is_some_and(|&(_, capacity)| capacity < triangles) {
            self.free(plan);
        }
        // Room for a few triangles is not room for the teams that they need if all are large.
        let capacity = triangles.max(1 << 16);
        &self.list.get_or_insert_with(|| (WalkList::new(plan, capacity), capacity)).0
    }

    pub fn free(&mut self, plan: &mut Plan) {
        if let Some((list, _)) = self.list.take() {
            list.free(plan);
        }
    }
}
