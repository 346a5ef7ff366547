//! Why the plugin left drawing at full rate.

use voxlight_vrs::Obstacle;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("Unity has given the plugin no device")]
    NoDevice,
    #[error("the graphics API is not Direct3D 12")]
    OtherApi,
    #[error("this version of Unity gives plugins no access to its command list")]
    OldUnity,
    #[error("Unity was recording no command list")]
    NotRecording,
    #[error("the rate texture has not been created")]
    NoTexture,
    #[error("the rate texture must be 2D, with one slice, one mip level and one sample")]
    TextureShape,
    #[error("{}", .0.iter().map(Obstacle::to_string).collect::<Vec<_>>().join("\n"))]
    Obstacles(Vec<Obstacle>),
    #[error("Direct3D 12 failed with {0}")]
    Direct3d(windows::core::HRESULT),
}

impl From<windows::core::Error> for Error {
    fn from(error: windows::core::Error) -> Self {
        Self::Direct3d(error.code())
    }
}
