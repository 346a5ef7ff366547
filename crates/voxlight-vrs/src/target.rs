//! The pictures that passes write.

use voxlight_plan::{Module, Texture};

/// WGSL fixes a storage texture's format, so each kernel that writes `written` has two variants.
pub(crate) static HALF_TARGET: Module =
    Module::new("var written: texture_storage_2d<rgba16float, write>;");
pub(crate) static FULL_TARGET: Module =
    Module::new("var written: texture_storage_2d<rgba32float, write>;");

/// Pixels along each side of a workgroup that writes a picture.
pub(crate) const PICTURE_GROUP: u32 = 16;

/// A texture of the picture's size for a pass to write, by its format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Half floats.
    Rgba16Float(Texture),
    /// Full floats.
    Rgba32Float(Texture),
}

impl Target {
    /// The texture, and the one of two variants, half and full, that writes it.
    pub(crate) fn choose<T>(self, [half, full]: &[T; 2]) -> (Texture, &T) {
        match self {
            Self::Rgba16Float(texture) => (texture, half),
            Self::Rgba32Float(texture) => (texture, full),
        }
    }
}
