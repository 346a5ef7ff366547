//! From a scene to triangles in GPU memory.

mod gpu;
mod numbers;
mod repair;
pub(crate) mod stretch;
mod triangles;

pub use gpu::GpuMesh;
pub(crate) use gpu::{Batch, VertexLook};
pub use triangles::{MAX_TRIANGLES, MeshReport, Needs, Triangles};
