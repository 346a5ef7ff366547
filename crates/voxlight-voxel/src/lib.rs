//! Turns triangles into voxel grids on the GPU.

mod walk;

pub use walk::{WALK, WalkList};
