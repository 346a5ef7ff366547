//! The voxel kernels against plain CPU references.

mod reference;
mod walk;
