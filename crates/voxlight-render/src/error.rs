//! What can stop a picture.

use glam::UVec2;
use voxlight_scene::{MeshError, PoseError};

/// A scene or size that cannot be rendered, or a failure of the device.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Global illumination refused the scene or its settings.
    #[error(transparent)]
    Gi(#[from] voxlight_gi::Error),
    /// The rates' options are out of range.
    #[error(transparent)]
    Rates(#[from] voxlight_vrs::Error),
    /// The device or the back end failed.
    #[error(transparent)]
    Backend(#[from] voxlight_wgpu::Error),
    /// The mesh at this index is inconsistent.
    #[error("mesh {0}: {1}")]
    Mesh(usize, MeshError),
    /// The instance at this index names a mesh or material that the scene lacks.
    #[error("instance {0} names a mesh or material that the scene does not have")]
    Instance(usize),
    /// A pose is for an instance that the scene lacks.
    #[error("there is a pose for instance {0}, which the scene does not have")]
    StrayPose(usize),
    /// The pose of the instance at this index does not suit its mesh.
    #[error("instance {0}: {1}")]
    Pose(usize, PoseError),
    /// A skinned or morphed mesh is malformed, or there is no room for it.
    #[error(transparent)]
    Rig(#[from] voxlight_voxel::pool::PoolError),
    /// A texture's size and texels disagree.
    #[error("a texture is empty, or its size does not match its texels")]
    Image,
    /// The picture is empty or past the device's limit.
    #[error("cannot render {}x{} pixels: each side must be from 1 to {limit}", size.x, size.y)]
    Size {
        /// What was asked for.
        size: UVec2,
        /// The most pixels a side.
        limit: u32,
    },
    /// The sky's image is past the device's limit.
    #[error("the sky is {}x{} pixels, but this device allows {limit} a side", size.x, size.y)]
    SkySize {
        /// The image's size.
        size: UVec2,
        /// The most pixels a side.
        limit: u32,
    },
    /// The scene's meshes do not fit in one of the device's buffers.
    #[error("the scene's meshes have {needed} triangles, but this device holds {limit}")]
    Triangles {
        /// Triangles in all meshes, each mesh counted once and again for each pose.
        needed: u64,
        /// The most that fit.
        limit: u64,
    },
    /// The scene lacks the camera that was asked for.
    #[error("there is no camera {index}; the last is {last}")]
    Camera {
        /// What was asked for.
        index: usize,
        /// The highest index that has a camera.
        last: usize,
    },
    /// An update added or removed something that it cannot follow.
    #[error("the scene's meshes or instances are not those that the renderer was made with")]
    Restructured,
}
