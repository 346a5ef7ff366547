//! Turns triangles into voxel grids on the GPU.
//!
//! | To | Use |
//! |---|---|
//! | Voxelize a scene, or measure distance to it | [`Triangles`], then [`GpuMesh`], then [`Voxelizer`] on a [`GridFit`]'s layout |
//! | Measure distance at any points | [`Triangles`], then [`PointSearch`] |
//! | Make any mesh watertight | [`Voxelizer::band`], then [`remesh`] |
//! | Dig, build, mesh and collide | [`Volume`] |
//! | Write a voxelizing kernel of your own | [`WALK`], and the [`pool`]s for scenes that change |

mod error;
mod fit;
mod mesh;
mod pieces;
pub mod pool;
mod remesh;
mod scratch;
mod search;
mod unit_cube;
mod volume;
mod voxelize;
mod walk;

use voxlight_plan::{Kernel, Module, wgsl};

pub use error::VoxelError;
pub use fit::{GridFit, GridSize, MAX_SIDE, MAX_VOXELS};
pub use mesh::{Field, GpuMesh, MAX_TRIANGLES, MeshReport, Needs, Sampling, Triangles};
pub use remesh::{REMESH_BAND, remesh};
pub use search::{Closest, PointSearch};
pub use unit_cube::UnitCube;
pub use volume::{Answers, Hit, MeshStyle, Probe, Region, RegionMesh, Shape, Sweep, Volume};
pub use voxelize::{Attributes, Fill, MAX_BAND, Slab, Thickness, Voxelizer};
pub use walk::{WALK, WalkList};

/// WGSL for `linear_from_srgb` and `srgb_from_linear`.
pub static SRGB: Module = wgsl!("srgb.wgsl");

static NEAREST: Module = wgsl!("nearest.wgsl");

/// Every kernel in this crate.
pub static KERNELS: &[&Kernel] = &[
    &pool::SCATTER_RECORDS,
    &pool::POSE_VERTICES,
    &pool::REFIT_CLUSTERS,
    &pool::COPY_LIVE,
    &pool::MIPMAP_LIVE,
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
    &voxelize::inside::SUM_WIDE,
    &voxelize::inside::ELECT_WIDE,
    &voxelize::attributes::SUM.first,
    &voxelize::attributes::SUM.listed,
    &voxelize::attributes::AVERAGE,
    &voxelize::distance::BAND.first,
    &voxelize::distance::BAND.listed,
    &voxelize::distance::SEED,
    &voxelize::distance::FLOOD,
    &voxelize::distance::WRITE,
    &voxelize::distance::ASK_FOR_FACE,
    &voxelize::distance::SEED_FACE,
    &voxelize::bricks::COUNT.first,
    &voxelize::bricks::COUNT.listed,
    &voxelize::bricks::FILL.first,
    &voxelize::bricks::FILL.listed,
    &voxelize::bricks::PLACE,
    &voxelize::bricks::OPEN,
    &voxelize::bricks::MEASURE,
    &voxelize::bricks::FINISH,
    &search::FIND_CLOSEST,
    &search::SETTLE_CLOSEST,
    &search::COUNT_VOTES,
    &volume::edit::CLEAR,
    &volume::edit::WITH_CUBOID,
    &volume::edit::WITH_DISTANCES,
    &volume::mesher::PLACE,
    &volume::mesher::JOIN,
    &volume::query::PROBE,
    &volume::query::SWEEP,
];
