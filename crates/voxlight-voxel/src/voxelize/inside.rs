//! The voxels whose centre is inside a mesh.
//!
//! The generalized winding number (Jacobson 2013) at a point is the mean, over all directions, of
//! the signed number of faces that a ray crosses. For a closed mesh every direction agrees, so one
//! is enough. For any other the six axis directions stand for all, and a centre is inside if their
//! mean is at least a half, of either sign.

use glam::UVec2;
use voxlight_plan::{Buffer, FOLD, Groups, Kernel, Module, Plan, Shared, shared_struct};

use super::scatter::{Pass, SCATTER, Scatter, ScatterKernels, Target};
use super::{STEP_BYTES, Voxelizer};
use crate::mesh::stretch::Runs;

const SUM_THREADS: u32 = 64;
/// Bytes of working memory for each word of bits.
pub(super) const VOTE_BYTES: u64 = 32;

shared_struct! {
    struct CrossingParams {
        scatter: Scatter,
        axis: u32,
        both_ways: u32,
        padding: UVec2,
    }
}

shared_struct! {
    struct SumParams {
        row_words: u32,
        rows: u32,
        slices: u32,
        threshold: u32,
        last_word_mask: u32,
    }
}

static CROSSINGS_MODULE: Module = Module::new(include_str!("crossings.wgsl"))
    .imports(&[&SCATTER])
    .structs(&[CrossingParams::LAYOUT]);
static SUMS: Module = Module::new(include_str!("inside.wgsl"))
    .imports(&[&FOLD])
    .structs(&[SumParams::LAYOUT])
    .constants(&[("SUM_THREADS", SUM_THREADS)]);
pub(crate) static CROSSINGS: ScatterKernels = ScatterKernels::new(&CROSSINGS_MODULE);
pub(crate) static SUM_X: Kernel = Kernel::new("sum_votes_x", &SUMS);
pub(crate) static SUM_Y: Kernel = Kernel::new("sum_votes_y", &SUMS);
pub(crate) static ELECT: Kernel = Kernel::new("elect_inside", &SUMS);

impl Voxelizer {
    /// Writes every word of the slab in `bits`.
    pub(super) fn write_inside(&mut self, plan: &mut Plan, target: &Target<'_>, bits: Buffer) {
        let (dims, row_words) = (target.layout.dims, target.row_words());
        let bytes = target.rows() * u64::from(row_words) * VOTE_BYTES;
        plan.foresee(bytes as f32 / STEP_BYTES);
        let votes = self.votes.filled(plan, "inside votes", bytes, 0);
        let bindings = &[("votes", votes.into()), ("summed_votes", votes.into())];
        let open = !target.mesh.closed;
        let slices = target.slices.len() as u32;
        let params = SumParams {
            row_words,
            rows: dims.y,
            slices,
            threshold: if open { 3 } else { 1 },
            last_word_mask: u32::MAX >> (32 * row_words - dims.x),
        };
        let sums = [
            (0, &SUM_X, dims.y * slices),
            (1, &SUM_Y, 2 * row_words * slices),
            (2, &ELECT, row_words * dims.y),
        ];
        for (axis, sum, threads) in sums.into_iter().skip(if open { 0 } else { 2 }) {
            let runs = Runs([1.0, 0.0, 0.25]);
            let pass = Pass { kernels: &CROSSINGS, bindings, with_caps: true, runs };
            self.scatterer.run(plan, target, pass, |scatter| CrossingParams {
                scatter,
                axis,
                both_ways: open.into(),
                padding: UVec2::ZERO,
            });
            plan.foresee(2.0 * bytes as f32 / STEP_BYTES);
            let dispatch = plan.dispatch(sum).params(&params).bind_all(bindings).bind("bits", bits);
            dispatch.run(Groups::folded(threads.div_ceil(SUM_THREADS)));
        }
    }
}
