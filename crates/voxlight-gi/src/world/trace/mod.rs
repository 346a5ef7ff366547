//! WGSL that follows rays through the clipmap's links.

use voxlight_plan::{Module, wgsl};

static EDGES: Module = wgsl!("edges.wgsl");
static EMPTY_BOX: Module = wgsl!("empty_box.wgsl");
static HIT: Module = wgsl!("hit.wgsl");
pub(crate) static NODES: Module = wgsl!("nodes.wgsl");
pub(crate) static PASSAGE: Module = wgsl!("passage.wgsl");
pub(crate) static RAY: Module = wgsl!("ray.wgsl");
pub(crate) static RAY_QUEUE: Module = wgsl!("ray_queue.wgsl");
static SIDES: Module = wgsl!("sides.wgsl");
