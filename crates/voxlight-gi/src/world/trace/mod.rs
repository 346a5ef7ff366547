//! WGSL that follows rays through the clipmap's links.

use voxlight_plan::{Module, wgsl};

pub(crate) static NODES: Module = wgsl!("nodes.wgsl");
pub(crate) static PASSAGE: Module = wgsl!("passage.wgsl");
pub(crate) static RAY: Module = wgsl!("ray.wgsl");
