//! The voxels whose centre is inside a mesh.
//!
//! The generalized winding number (Jacobson 2013) at a point is the mean, over all directions, of
//! the signed number of faces that a ray crosses. For a closed mesh every direction agrees, so one
//! is enough. For any other the six axis directions stand for all, and a centre is inside if their
//! mean is over a half, of either sign.

use voxlight_plan::{Buffer, FOLD, Groups, Kernel, Module, Plan, Shared, shared_struct, wgsl};

use super::scatter::{Faces, Pass, SCATTER, Scatter, ScatterKernels, Target};
use super::{STEP_BYTES, Voxelizer};
use crate::GpuMesh;
use crate::mesh::stretch::Runs;

const SUM_THREADS: u32 = 64;

shared_struct! {
    struct CrossingParams {
        scatter: Scatter,
        axis: u32,
        both_ways: u32,
        is_wide: u32,
        padding: u32,
    }
}

shared_struct! {
    struct SumParams {
        row_words: u32,
        rows: u32,
        slices: u32,
        threshold: u32,
        positive: u32,
        last_word_mask: u32,
        axis: u32,
    }
}

static CROSSINGS_MODULE: Module = wgsl!("crossings.wgsl");
static SUM_PARAMS: Module = Module::new("")
    .imports(&[&FOLD])
    .structs(&[SumParams::LAYOUT])
    .constants(&[("SUM_THREADS", SUM_THREADS)]);
static SUMS: Module = wgsl!("inside.wgsl");
static WIDE_SUMS: Module = wgsl!("wide_votes.wgsl");
pub(crate) static CROSSINGS: ScatterKernels = ScatterKernels::new(&CROSSINGS_MODULE);
pub(crate) static SUM_X: Kernel = Kernel::new("sum_votes_x", &SUMS);
pub(crate) static SUM_Y: Kernel = Kernel::new("sum_votes_y", &SUMS);
pub(crate) static ELECT: Kernel = Kernel::new("elect_inside", &SUMS);
pub(crate) static SUM_WIDE: Kernel = Kernel::new("sum_wide_votes", &WIDE_SUMS);
pub(crate) static ELECT_WIDE: Kernel = Kernel::new("elect_by_wide_votes", &WIDE_SUMS);

/// Whether a voxel's votes may overflow a byte. Each layer gets one, or six in an open mesh.
fn needs_wide_votes(mesh: &GpuMesh) -> bool {
    mesh.winding.layers > if mesh.winding.closed { 60 } else { 20 }
}

/// Bytes of working memory for a row of `voxels`.
pub(super) fn vote_bytes(mesh: &GpuMesh, voxels: u32) -> u64 {
    u64::from(voxels.next_multiple_of(32)) * if needs_wide_votes(mesh) { 4 } else { 1 }
}

impl Voxelizer {
    /// The slab's inside, or a buffer with anything in it if the mesh has none.
    pub(super) fn signs(&mut self, plan: &mut Plan, target: &Target<'_>) -> Buffer {
        let bytes = 4 * target.rows() * u64::from(target.row_words());
        let bits = self.bits.get(plan, "voxel bits", bytes);
        if target.mesh.needs.inside {
            self.write_inside(plan, target, bits);
        }
        bits
    }

    /// Writes every word of the slab in `bits`.
    pub(super) fn write_inside(&mut self, plan: &mut Plan, target: &Target<'_>, bits: Buffer) {
        let (dims, row_words) = (target.layout.dims, target.row_words());
        let (winding, is_wide) = (target.mesh.winding, needs_wide_votes(target.mesh));
        let bytes = target.rows() * vote_bytes(target.mesh, dims.x);
        plan.foresee(bytes as f32 / STEP_BYTES);
        let votes = self.votes.filled(plan, "inside votes", bytes, 0);
        let bindings = &[("votes", votes.into()), ("summed_votes", votes.into())];
        let slices = target.slices.len() as u32;
        let sum = |plan: &mut Plan, kernel, axis, threads: u32| {
            let params = SumParams {
                row_words,
                rows: dims.y,
                slices,
                threshold: winding.threshold() as u32,
                positive: winding.positive.into(),
                last_word_mask: u32::MAX >> (32 * row_words - dims.x),
                axis,
            };
            plan.foresee(2.0 * bytes as f32 / STEP_BYTES);
            let dispatch = plan.dispatch(kernel).params(&params).bind_all(bindings);
            dispatch.bind("bits", bits).run(Groups::folded(threads.div_ceil(SUM_THREADS)));
        };
        let sums = [
            (0, &SUM_X, dims.y * slices, 1),
            (1, &SUM_Y, 2 * row_words * slices, 16),
            (2, &ELECT, row_words * dims.y, 32),
        ];
        let first_axis = if winding.closed { 2 } else { 0 };
        for (axis, kernel, threads, thread_lines) in sums.into_iter().skip(first_axis) {
            let runs = Runs([1.0, 0.0, 0.25]);
            let pass = Pass { kernels: &CROSSINGS, bindings, faces: Faces::Winding, runs };
            self.scatterer.run(plan, target, pass, |scatter| CrossingParams {
                scatter,
                axis,
                both_ways: (!winding.closed).into(),
                is_wide: is_wide.into(),
                padding: 0,
            });
            match is_wide {
                true => sum(plan, &SUM_WIDE, axis, threads * thread_lines),
                false => sum(plan, kernel, axis, threads),
            }
        }
        if is_wide {
            sum(plan, &ELECT_WIDE, 0, row_words * dims.y * slices);
        }
    }
}
