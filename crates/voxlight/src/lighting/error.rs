//! What can go wrong in lighting a frame.

/// A failure of [`Voxlight`](crate::Voxlight).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A request was refused. The next frame can go on.
    #[error(transparent)]
    Gi(#[from] voxlight_gi::Error),
    /// One of the host's textures cannot be read. The next frame can go on.
    #[error("the texture for {0:?} {1}")]
    Texture(Input, TextureFault),
    /// The device failed, or a kernel did. To go on, make the `Voxlight` anew.
    #[error(transparent)]
    Backend(#[from] voxlight_wgpu::Error),
}

/// A texture of a [`ViewInput`](crate::ViewInput).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are those of the fields")]
pub enum Input {
    Depth,
    Normals,
    Motion,
    LastPicture,
    Metal,
    FogGrid,
}

/// What is wrong with a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum TextureFault {
    #[error("lacks the usage TEXTURE_BINDING")]
    NotBindable,
    #[error("is multisampled: resolve it first")]
    Multisampled,
    #[error("holds integers, and not floats")]
    NotFloat,
    #[error("is not of the depth's size, or as a fog grid not 3D")]
    Shape,
}
