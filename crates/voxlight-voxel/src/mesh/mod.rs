//! From a scene to triangles in GPU memory.

mod boundary;
mod contact;
mod gpu;
mod numbers;
mod random;
mod repair;
mod samples;
mod sets;
pub(crate) mod stretch;
pub(crate) mod tree;
mod triangles;

pub use gpu::GpuMesh;
pub(crate) use gpu::{Batch, VertexLook};
pub(crate) use repair::Winding;
pub use samples::Sampling;
pub use triangles::{Field, MAX_TRIANGLES, MeshReport, Needs, Triangles};
