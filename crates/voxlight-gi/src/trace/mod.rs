//! WGSL that follows rays through the clipmap's links.

pub(crate) mod voxel_view;

use voxlight_plan::Module;

use crate::voxels::RECORDS;

pub(crate) static NODES: Module = Module::new(include_str!("nodes.wgsl")).imports(&[&RECORDS]);
pub(crate) static RAY: Module = Module::new(include_str!("ray.wgsl")).imports(&[&NODES]);
