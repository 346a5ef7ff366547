//! MagicaVoxel's format. Its z is up: glTF's (x, y, z) is its (x, −z, y).
//!
//! A model holds at most 256³ voxels. A transform node places the model's pivot, which is the
//! voxel corner at half its size, rounded down.

mod palette;
mod read;
mod write;

use glam::{IVec3, UVec3, Vec3Swizzles};

pub(crate) use read::read;
pub(super) use write::write;

/// MagicaVoxel's world runs from −1000 to 999.
pub(super) const MAX_SIDE: u32 = 2000;

const MODEL_SIDE: u32 = 256;

/// Attributes of the root node, which say where the grid sits in the mesh's space.
const DIMS_KEY: &str = "voxlight.dims";
const ORIGIN_KEY: &str = "voxlight.origin";
const VOXEL_SIZE_KEY: &str = "voxlight.voxel_size";

/// The least corner of a grid that is centred in the file's world.
fn centred_corner(dims: UVec3) -> IVec3 {
    -(dims.xzy() / 2).as_ivec3()
}
