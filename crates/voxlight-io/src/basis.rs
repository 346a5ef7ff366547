//! Decodes Basis Universal textures in KTX2.

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use glam::UVec2;
use voxlight_scene::Image;

use crate::Cause;
use crate::error::fail;
use crate::image::check_sides;

pub(crate) fn is_ktx2(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xabKTX 20\xbb")
}

/// Checks what the header claims, before the transcoder allocates by it.
pub(crate) fn size(bytes: &[u8]) -> Result<UVec2, Cause> {
    let reader = ktx2::Reader::new(bytes).map_err(Cause::invalid)?;
    let header = reader.header();
    if header.format.is_some() {
        fail!(Unsupported, "of KTX2 textures, only Basis Universal ones are read");
    }
    if header.pixel_depth > 1 || header.layer_count > 1 || header.face_count > 1 {
        fail!(Unsupported, "the texture is a volume, an array or a cube");
    }
    let size = UVec2::new(header.pixel_width, header.pixel_height);
    check_sides(size)?;
    // A block of 4×4 takes at most 16 bytes.
    let most = u64::from((size + 3).element_product());
    if reader.levels().any(|level| level.uncompressed_byte_length > most) {
        fail!(Invalid, "a level claims more bytes than its texels take");
    }
    Ok(size)
}

/// The largest mip.
pub(crate) fn decode(bytes: &[u8]) -> Result<Image, Cause> {
    let size = size(bytes)?;
    let mut texels = vec![[0; 4]; size.element_product() as usize];
    let transcode = |texture: Transcoder| {
        texture.transcode_into(
            0,
            TargetFormat::Rgba32,
            DecodeFlags::NONE,
            texels.as_flattened_mut(),
        )
    };
    match Transcoder::new(bytes).and_then(transcode) {
        Ok(_) => Ok(Image { size, texels }),
        Err(basisu::Error::InvalidData | basisu::Error::Truncated) => {
            fail!(Invalid, "the Basis Universal data is damaged")
        }
        Err(_) => {
            fail!(Unsupported, "it is not a still Basis Universal texture of low dynamic range")
        }
    }
}
