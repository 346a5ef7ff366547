//! Turns triangles into voxel grids on the GPU.

pub mod pool;
mod walk;

pub use walk::{WALK, WalkList};
