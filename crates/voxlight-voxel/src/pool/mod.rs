//! GPU copies of a changing scene, packed so that one dispatch can reach all of it.

mod atlas;
mod density;
mod finish;
mod geometry;
mod glow;
mod heap;
mod images;
mod instance;
mod live;
mod mesh;
mod patches;
mod poser;
mod resample;
mod room;
mod upload;

pub use atlas::{ATLAS, Atlas, AtlasMaterial};
pub use geometry::{GEOMETRY, GeometryPool};
pub(crate) use geometry::{POSE_VERTICES, REFIT_CLUSTERS, SCATTER_RECORDS};
pub use instance::{FarPoint, Placement, PooledInstance};
pub use live::TextureSlot;
pub(crate) use live::{COPY_LIVE, MIPMAP_LIVE};
pub use mesh::{CLUSTER_TRIANGLES, PackedMesh, PooledMesh};
pub use patches::{NO_PATCHES, PATCHES, Patches};
pub use poser::{POSE, POSE_THREADS, PoseBatch, Posed, Poser, Rig};
pub use room::Room;

/// The kernels that the pools plan.
pub static KERNELS: [&voxlight_plan::Kernel; 5] =
    [&SCATTER_RECORDS, &POSE_VERTICES, &REFIT_CLUSTERS, &COPY_LIVE, &MIPMAP_LIVE];

/// Why something cannot go into a pool.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PoolError {
    /// The mesh is malformed.
    #[error(transparent)]
    Mesh(#[from] voxlight_scene::MeshError),
    /// The pose does not suit the mesh.
    #[error(transparent)]
    Pose(#[from] voxlight_scene::PoseError),
    /// An image has no texels, or not as many as its size says.
    #[error("an image's size does not match its texels")]
    ImageSize,
    /// The pool would outgrow the device's largest buffer.
    #[error(
        "the {pool} would need more than the {limit} bytes that this device allows in a buffer"
    )]
    Full {
        /// Which pool.
        pool: &'static str,
        /// The device's limit.
        limit: u64,
    },
}
