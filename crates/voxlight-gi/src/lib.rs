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
mod settings;
mod settling;
mod trace;
mod volume;
mod voxels;

use voxels::passes;
use voxlight_plan::Kernel;

pub use bake::{BakeError, Baked, Baker};
pub use content::{InstanceId, MaterialId, MeshId, SceneIds};
pub use effects::{
    Effects, Fog, FogGrid, FogShape, MAX_SHADOWS, ScreenLight, SizedLight, is_sharpened,
};
pub use error::Error;
pub use gather::{Frame, Lighting, View};
pub use gi::{Gi, Stats};
pub use irradiance::IRRADIANCE;
pub use lights::{EQUIRECTANGULAR, PUNCTUAL, PunctualLight, Sky};
pub use pyramid::CONE;
pub use settings::{Cones, Gather, Quality, Revoxelize, Settings, VoxelSize};
pub use settling::SETTLING_FRAMES;

/// Every kernel in this crate.
pub static KERNELS: &[&Kernel] = &[
    &passes::CLEAR_BRICKS,
    &passes::CULL_CLUSTERS,
    &passes::LIST_WALK[0],
    &passes::LIST_WALK[1],
    &passes::LINK_FRAGMENTS,
    &passes::LINKS_WALK[0],
    &passes::LINKS_WALK[1],
    &passes::BUILD_SURFELS,
    &passes::FIND_SKIPS,
    &passes::PAINT_FRAGMENTS,
    &passes::PAINT_WALK[0],
    &passes::PAINT_WALK[1],
    &lights::CHOOSE_SURFELS,
    &lights::LIGHT_SURFELS,
    &bake::BAKED_LINKS,
    &bake::BAKED_PAINT,
    &irradiance::FIND_GRID_SIGHT,
    &irradiance::TRACE_GRID,
    &irradiance::BLEND_GRID,
    &pyramid::PYRAMID_BASE,
    &pyramid::PYRAMID_REDUCE,
    &gather::NORMALS_FROM_DEPTH,
    &gather::PLACE_PROBES,
    &gather::TRACE_PROBES,
    &gather::FILTER_NEAR,
    &gather::FILTER_FAR,
    &gather::RESOLVE,
    &gather::TRACE_CONES,
    &gather::LOOK_UP_GRID,
    &effects::visibility::TRACE,
    &effects::visibility::FILTER,
    &effects::visibility::RESOLVE,
    &effects::fog::TRACE,
    &effects::fog::TRACE_DIRECT,
    &effects::fog::FILTER,
    &effects::fog::RESOLVE,
    &effects::fog::EXPAND,
    &effects::reflections::TRACE,
    &effects::reflections::FILTER,
    &effects::reflections::RESOLVE,
];
