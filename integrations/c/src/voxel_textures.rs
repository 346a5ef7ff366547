//! A world's voxels as 3D textures, for the host's own shaders and particles.

use voxlight::gi::VoxelTextures;

use crate::boundary::{VxStatus, create, destroy, give, handle, input};
use crate::context::VxContext;
use crate::gi::{VxGi, attempt};
use crate::math::{VxBounds, VxDVec3};
use crate::queue::Owned;

/// 3D textures that follow the voxels of one world.
pub struct VxVoxelTextures(Owned<VoxelTextures>);

/// A cube of texels, each of which describes the nearest surface in the cube, on the side that faces
/// it. The textures last as long as their `VxVoxelTextures`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VxVoxelCube {
    /// Where it is.
    pub bounds: VxBounds,
    /// Bytes: linear albedo, and in alpha 1 where the surface is in or beside the texel.
    pub albedo: u32,
    /// Bytes: half the normal plus a half, and the same alpha.
    pub normals: u32,
    /// Half floats, in sides of the cube: the distance, with no sign, and the way to the nearest point.
    pub distance: u32,
}

/// Textures with 2 to 256 texels a side, at 24 bytes each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_voxel_textures_create(
    context: *mut VxContext,
    side: u32,
    textures: *mut *mut VxVoxelTextures,
) -> VxStatus {
    create(textures, || {
        let VxContext(shared) = handle(context)?;
        let made = VoxelTextures::new(&mut shared.plan(), side)?;
        Ok(VxVoxelTextures(Owned::new(shared, made, VoxelTextures::free)))
    })
}

/// Destroys them. The next list frees their resources.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_voxel_textures_destroy(textures: *mut VxVoxelTextures) {
    destroy(textures);
}

/// Brings them up to date after an update of the world, for a cube of about `size` metres or more
/// around `centre`. It plans nothing if neither the cube nor the voxels have changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_voxel_textures_update(
    textures: *mut VxVoxelTextures,
    gi: *mut VxGi,
    centre: *const VxDVec3,
    size: f64,
    cube: *mut VxVoxelCube,
) -> VxStatus {
    give(cube, || {
        let (VxVoxelTextures(owned), centre) = (handle(textures)?, input(centre)?.into());
        owned.shared.require_same(&handle(gi)?.shared)?;
        let mut textures = owned.get_mut();
        let bounds = attempt(gi, |gi| textures.update(gi, centre, size))?;
        let mut queue = owned.shared.queue();
        Ok(VxVoxelCube {
            bounds: bounds.into(),
            albedo: queue.number(Some(textures.albedo))?,
            normals: queue.number(Some(textures.normals))?,
            distance: queue.number(Some(textures.distance))?,
        })
    })
}
