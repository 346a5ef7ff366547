//! Real-time global illumination from voxels.
//!
//! Give a [`Gi`] the scene. Each frame call [`Gi::update`], then [`Gi::gather`] for each [`View`],
//! and hand [`Gi::plan`] to a back end.

mod bake;
mod clipmap;
mod content;
mod effects;
mod error;
mod gather;
mod gi;
mod irradiance;
mod lights;
mod math;
mod pyramid;
mod relighting;
mod settings;
mod settling;
mod trace;
mod volume;
mod voxels;

use voxels::passes;
use voxlight_plan::Kernel;

pub use bake::{BakeError, Baked, Baker};
pub use content::{InstanceId, LightId, MaterialId, MeshId, SceneIds};
pub use effects::{
    Effects, Fog, FogGrid, FogShape, MAX_SHADOWS, ScreenLight, SizedLight, is_sharpened,
};
pub use error::Error;
pub use gather::{Frame, Lighting, MotionVectors, View};
pub use gi::{Gi, Stats};
pub use irradiance::IRRADIANCE;
pub use lights::{EQUIRECTANGULAR, PUNCTUAL, PunctualLight, Sky};
pub use math::SAMPLING;
pub use pyramid::CONE;
pub use settings::{Cones, Gather, Quality, Revoxelize, Settings, VoxelSize};
pub use settling::SETTLING_FRAMES;
pub use trace::voxel_view::{VoxelColors, VoxelView};

/// Every kernel in this crate.
pub static KERNELS: &[&Kernel] = &[
    &passes::CLEAR_BRICKS,
    &passes::CULL_CLUSTERS,
    &passes::WALK_CLUSTERS,
    &passes::WALK_LISTED,
    &passes::LINK_FRAGMENTS,
    &passes::LINK_AGAIN,
    &passes::BUILD_SURFELS,
    &passes::FIND_SKIPS,
    &passes::PAINT_FRAGMENTS,
    &passes::PAINT_AGAIN,
    &lights::CHOOSE_SURFELS,
    &lights::LIGHT_SURFELS,
    &bake::BAKED_LINKS,
    &bake::BAKED_PAINT,
    &irradiance::FIND_GRID_SIGHT,
    &irradiance::TRACE_GRID,
    &irradiance::BLEND_GRID,
    &pyramid::PYRAMID_BASE,
    &pyramid::PYRAMID_REDUCE,
    &gather::passes::NORMALS_FROM_DEPTH.every_pixel,
    &gather::passes::NORMALS_FROM_DEPTH.listed,
    &gather::passes::PLACE_PROBES.every_pixel,
    &gather::passes::PLACE_PROBES.listed,
    &gather::passes::TRACE_PROBES,
    &gather::passes::SAMPLE_LIGHTS,
    &gather::passes::SUM_PROBES,
    &gather::passes::FILTER_NEAR,
    &gather::passes::FILTER_FAR,
    &gather::passes::RESOLVE.every_pixel,
    &gather::passes::RESOLVE.listed,
    &gather::passes::TRACE_CONES.every_pixel,
    &gather::passes::TRACE_CONES.listed,
    &gather::passes::LOOK_UP_GRID.every_pixel,
    &gather::passes::LOOK_UP_GRID.listed,
    &effects::visibility::TRACE.every_pixel,
    &effects::visibility::TRACE.listed,
    &effects::visibility::FILTER,
    &effects::visibility::RESOLVE.every_pixel,
    &effects::visibility::RESOLVE.listed,
    &effects::fog::TRACE,
    &effects::fog::TRACE_DIRECT,
    &effects::fog::FILTER,
    &effects::fog::RESOLVE.every_pixel,
    &effects::fog::RESOLVE.listed,
    &effects::fog::EXPAND,
    &effects::reflections::TRACE.every_pixel,
    &effects::reflections::TRACE.listed,
    &effects::reflections::FILTER,
    &effects::reflections::RESOLVE.every_pixel,
    &effects::reflections::RESOLVE.listed,
    &trace::voxel_view::DRAW_VOXELS,
];
