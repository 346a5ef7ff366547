//! The voxels that a surface passes through.

use glam::{UVec2, UVec3};
use voxlight_plan::{Buffer, Groups, Kernel, Module, Plan, shared_struct, wgsl};

use super::Voxelizer;
use super::scatter::{Faces, Pass, SCATTER, Scatter, ScatterKernels, Target};
use crate::mesh::stretch::Runs;

const DENSE_THREADS: u32 = 128;
/// Triangles that each thread sorts out.
const DENSE_ROUNDS: u32 = 2;
/// In workgroups: how far apart in the mesh two that start together are.
const DENSE_STRIDE: u32 = 8;

/// Which voxels stand for a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Thickness {
    /// Every voxel that it passes through. Use this for collision and occlusion.
    #[default]
    Conservative,
    /// Only enough to stop steps from face to face: a little over half as many.
    Thin,
}

shared_struct! {
    struct SurfaceParams {
        scatter: Scatter,
        /// For the dense kernel: the surface's vertices, and how many each workgroup sets.
        vertices: u32,
        group_vertices: u32,
        padding: UVec2,
    }
}

static SURFACE: Module = wgsl!("surface.wgsl");
static CONSERVATIVE_SURFACE: Module = Module::new("const THIN = false;").imports(&[&SURFACE]);
static THIN_SURFACE: Module = Module::new("const THIN = true;").imports(&[&SURFACE]);
static DENSE_SURFACE: Module = wgsl!("dense.wgsl");
pub(crate) static CONSERVATIVE: ScatterKernels = ScatterKernels::new(&CONSERVATIVE_SURFACE);
pub(crate) static THIN: ScatterKernels = ScatterKernels::new(&THIN_SURFACE);
pub(crate) static DENSE: Kernel = Kernel::new("scatter_dense_triangles", &DENSE_SURFACE);

impl Voxelizer {
    pub(super) fn add_surface(
        &mut self,
        plan: &mut Plan,
        target: &Target<'_>,
        thickness: Thickness,
        bits: Buffer,
    ) {
        let kernels = match thickness {
            Thickness::Conservative => &CONSERVATIVE,
            Thickness::Thin => &THIN,
        };
        let runs = Runs([1.0, 1.5, 1.0 / 6.0]);
        let pass =
            Pass { kernels, bindings: &[("bits", bits.into())], faces: Faces::Surface, runs };
        for batch in &target.mesh.batches {
            let pieces = pass.pieces(batch, pass.scatter(target, batch));
            let groups = batch.surface.div_ceil(DENSE_THREADS * DENSE_ROUNDS);
            let tiny = batch.typical_width < target.layout.voxel_size as f32;
            let dense = thickness == Thickness::Conservative && tiny && pieces.len() == 1;
            for (scatter, steps) in pieces {
                let params = SurfaceParams {
                    scatter,
                    vertices: batch.surface_vertices,
                    group_vertices: batch.surface_vertices.div_ceil(groups.max(1)),
                    padding: UVec2::ZERO,
                };
                plan.foresee(steps);
                if dense && scatter.is_even() {
                    let groups = UVec3::new(groups.div_ceil(DENSE_STRIDE), DENSE_STRIDE, 1);
                    let dispatch = plan.dispatch(&DENSE).params(&params).bind("bits", bits);
                    dispatch.bind_all(&batch.bindings()).run(Groups::Direct(groups));
                } else {
                    self.scatterer.run_piece(plan, &pass, batch, scatter, &params);
                }
            }
        }
    }
}
