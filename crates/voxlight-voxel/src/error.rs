//! Why a mesh cannot be voxelized, or a volume used.

use glam::DVec3;

use crate::pool::PoolError;
use crate::{MAX_SIDE, MAX_TRIANGLES};

/// A failure to plan voxel work.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum VoxelError {
    /// A mesh is malformed.
    #[error(transparent)]
    Mesh(#[from] voxlight_scene::MeshError),
    /// The materials do not fit an atlas.
    #[error(transparent)]
    Pool(#[from] PoolError),
    /// An instance names a mesh or a material that the scene lacks.
    #[error("instance {0} names a mesh or a material that is not in the scene")]
    Instance(usize),
    /// The scene is past [`MAX_TRIANGLES`].
    #[error("the scene has {0} triangles with its instances; the limit is {MAX_TRIANGLES}")]
    TooManyTriangles(u64),
    /// There is nothing to fit a grid to.
    #[error("there is no triangle with an area to voxelize")]
    NoTriangles,
    /// An argument is out of range. The text says what it has to be.
    #[error("{0}")]
    Invalid(&'static str),
    /// The mesh was prepared without the named one of its [`Needs`](crate::Needs).
    #[error("the mesh was prepared without `Needs::{0}`")]
    NotPrepared(&'static str),
    /// The grid is past [`MAX_SIDE`] or [`MAX_VOXELS`](crate::MAX_VOXELS).
    #[error(
        "a {:.0} × {:.0} × {:.0} grid would need {} at one bit a voxel; the limits are {MAX_SIDE} \
         voxels a side and 8192³ in all",
        .0.x, .0.y, .0.z, size(.0.element_product() / 8.0)
    )]
    GridTooLarge(DVec3),
    /// Something that cannot be split needs more memory than there is.
    #[error("{what} would need {}, but {} is available", size(*needed as f64), size(*limit as f64))]
    Memory {
        /// What needs it, and where.
        what: &'static str,
        /// Bytes needed.
        needed: u64,
        /// Bytes available.
        limit: u64,
    },
    /// The system refused an allocation.
    #[error("{what} would need {}, which this process may not allocate", size(*needed as f64))]
    Allocation {
        /// What needs it, and where.
        what: &'static str,
        /// Bytes needed.
        needed: u64,
    },
}

impl VoxelError {
    /// Refuses `what` if the bytes that it needs are past the limit.
    pub fn check_memory(what: &'static str, needed: u64, limit: u64) -> Result<(), Self> {
        if needed > limit { Err(Self::Memory { what, needed, limit }) } else { Ok(()) }
    }
}

fn size(bytes: f64) -> bytesize::ByteSize {
    bytesize::ByteSize(bytes as u64)
}
