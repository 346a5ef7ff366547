//! Writes the small images of raw bytes that steer shading rates.

use std::io::Write;
use std::path::Path;

use glam::UVec2;
use image::{ExtendedColorType, ImageEncoder};

use crate::container::{ktx2::Texture, npy};
use crate::error::{Locate, fail};
use crate::output::write_file;
use crate::{Cause, Result, check_output, input};

/// Texels, top row first.
#[derive(Clone, Copy, Debug)]
pub enum ByteMap<'a> {
    /// A rate image: `R8_UINT`, a grey PNG, or `[row, column]`.
    Rates(&'a [u8]),
    /// A fragment density map: `R8G8_UNORM`, the red and green of a PNG, or `[row, column, axis]`.
    Densities(&'a [[u8; 2]]),
}

#[derive(Clone, Copy)]
enum Container {
    Png,
    Ktx2,
    Npy,
}

fn container(path: &Path) -> Result<Container, Cause> {
    let formats = [("png", Container::Png), ("ktx2", Container::Ktx2), ("npy", Container::Npy)];
    input::format_of(path, &formats)
}

/// Checks that [`write_byte_map`] could write `path`, so that a caller can fail early.
pub fn check_byte_map_path(path: impl AsRef<Path>) -> Result<()> {
    container(path.as_ref()).in_file(path.as_ref())?;
    check_output(path)
}

/// Writes `size` texels as PNG, KTX2 or `.npy`, each byte as it is.
pub fn write_byte_map(path: impl AsRef<Path>, size: UVec2, map: ByteMap) -> Result<()> {
    let (bytes, format, shape) = match map {
        ByteMap::Rates(codes) => (codes, ktx2::Format::R8_UINT, &[size.y, size.x][..]),
        ByteMap::Densities(pairs) => {
            (pairs.as_flattened(), ktx2::Format::R8G8_UNORM, &[size.y, size.x, 2][..])
        }
    };
    write_file(path.as_ref(), |output| {
        let needed: u128 = shape.iter().copied().map(u128::from).product();
        if bytes.is_empty() || bytes.len() as u128 != needed {
            fail!(Invalid, "{} bytes do not make a {}×{} image", bytes.len(), size.x, size.y);
        }
        match container(path.as_ref())? {
            Container::Npy => npy::write_header(output, npy::UINT8, shape, None)?,
            Container::Ktx2 => {
                let metadata = [("KTXorientation", "rd".into())].into();
                let size = size.extend(0);
                Texture { format, premultiplied: false, size, levels: 1, metadata }
                    .write_header(output)?;
            }
            Container::Png => {
                let (texels, color) = match map {
                    ByteMap::Rates(codes) => (codes.to_vec(), ExtendedColorType::L8),
                    ByteMap::Densities(pairs) => (
                        pairs.iter().flat_map(|&[x, y]| [x, y, 0]).collect(),
                        ExtendedColorType::Rgb8,
                    ),
                };
                let encoder = image::codecs::png::PngEncoder::new(output);
                return Ok(encoder.write_image(&texels, size.x, size.y, color)?);
            }
        }
        Ok(output.write_all(bytes)?)
    })
}
