//! Turns triangles into voxel grids on the GPU.
//!
//! | To | Use |
//! |---|---|
//! | Voxelize a scene, or measure distance to it | [`Triangles`], then [`GpuMesh`], then [`Voxelizer`] on a [`GridFit`]'s layout |
//! | Dig, build, mesh and collide | [`Volume`] |
//! | Write a voxelizing kernel of your own | [`WALK`], and the [`pool`]s for scenes that change |

mod error;
mod fit;
mod mesh;
mod pieces;
pub mod pool;
mod scratch;
mod volume;
mod voxelize;
mod walk;

use voxlight_plan::{Kernel, Module};

pub use error::VoxelError;
pub use fit::{GridFit, GridSize, MAX_SIDE, MAX_VOXELS};
pub use mesh::{GpuMesh, MAX_TRIANGLES, MeshReport, Needs, Triangles};
pub use volume::{Answers, Hit, MeshStyle, Probe, Region, RegionMesh, Shape, Sweep, Volume};
pub use voxelize::{Attributes, Fill, Slab, Thickness, Voxelizer};
pub use walk::{WALK, WalkList};

/// WGSL for `linear_from_srgb` and `srgb_from_linear`.
pub static SRGB: Module = Module::new(include_str!("srgb.wgsl"));

/// Every kernel in this crate.
pub static KERNELS: &[&Kernel] = &[
    &pool::SCATTER_RECORDS,
    &pool::POSE_VERTICES,
    &pool::REFIT_CLUSTERS,
    &voxelize::surface::CONSERVATIVE.first,
    &voxelize::surface::CONSERVATIVE.listed,
    &voxelize::surface::DENSE,
    &voxelize::surface::THIN.first,
    &voxelize::surface::THIN.listed,
    &voxelize::inside::CROSSINGS.first,
    &voxelize::inside::CROSSINGS.listed,
    &voxelize::inside::SUM_X,
    &voxelize::inside::SUM_Y,
    &voxelize::inside::ELECT,
    &voxelize::attributes::SUM.first,
    &voxelize::attributes::SUM.listed,
    &voxelize::attributes::AVERAGE,
    &voxelize::distance::BAND.first,
    &voxelize::distance::BAND.listed,
    &voxelize::distance::SEED,
    &voxelize::distance::FLOOD,
    &voxelize::distance::WRITE,
    &volume::edit::CLEAR,
    &volume::edit::WITH_CUBOID,
    &volume::edit::WITH_DISTANCES,
    &volume::mesher::PLACE,
    &volume::mesher::JOIN,
    &volume::query::PROBE,
    &volume::query::SWEEP,
];
