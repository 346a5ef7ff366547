//! Decodes textures and writes pictures.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use glam::UVec2;
use image::{ImageDecoder, ImageEncoder};
use rayon::prelude::*;
use voxlight_scene::Image;

use crate::budget::Budget;
use crate::error::{Locate, fail};
use crate::output::write_file;
use crate::{Cause, Result, basis, input};

/// The longest side of an image that is read, and of a texture on most GPUs.
const MAX_SIDE: u32 = 16384;

/// A format for pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageFormat {
    /// Eight-bit sRGB; see [`write_png`].
    Png,
    /// Linear floats; see [`write_exr`].
    Exr,
}

impl ImageFormat {
    /// The format that the extension names, in either case.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        input::format_of(path, &[("png", Self::Png), ("exr", Self::Exr)]).in_file(path)
    }
}

/// Reads a PNG, JPEG, WebP, TGA, BMP or Basis Universal KTX2 picture as eight-bit RGBA.
pub fn read_image(path: impl AsRef<Path>) -> Result<Image> {
    let read = || {
        let formats = ["png", "jpg", "jpeg", "webp", "tga", "bmp", "ktx2"].map(|name| (name, ()));
        let ((), input) = input::read(path.as_ref(), &formats)?;
        let decoded = decode_all(&[&input.bytes], &Budget::for_images(input.stored))?.remove(0)?;
        Ok::<_, Cause>(Arc::unwrap_or_clone(decoded))
    };
    read().in_file(path.as_ref())
}

/// Writes sRGB pixels, top row first, as an RGB PNG. The fourth byte of each is ignored.
pub fn write_png(path: impl AsRef<Path>, size: UVec2, pixels: &[[u8; 4]]) -> Result<()> {
    write_file(path.as_ref(), |output| {
        check_pixel_count(size, pixels.len())?;
        let rgb: Vec<_> = pixels.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
        let encoder = image::codecs::png::PngEncoder::new(output);
        Ok(encoder.write_image(
            rgb.as_flattened(),
            size.x,
            size.y,
            image::ColorType::Rgb8.into(),
        )?)
    })
}

/// Writes linear pixels, top row first, as an EXR with 32-bit R, G and B channels. The fourth
/// value of each is ignored.
pub fn write_exr(path: impl AsRef<Path>, size: UVec2, pixels: &[[f32; 4]]) -> Result<()> {
    use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage};
    write_file(path.as_ref(), |output| {
        check_pixel_count(size, pixels.len())?;
        let (width, height) = (size.x as usize, size.y as usize);
        let channels = SpecificChannels::rgb(|Vec2(x, y): Vec2<usize>| {
            let [r, g, b, _] = pixels[y * width + x];
            (r, g, b)
        });
        let image =
            Image::from_encoded_channels((width, height), Encoding::SMALL_LOSSLESS, channels);
        Ok(image.write().to_unbuffered(output)?)
    })
}

fn check_pixel_count(size: UVec2, count: usize) -> Result<(), Cause> {
    if count == 0 || size.as_u64vec2().element_product() != count as u64 {
        fail!(Invalid, "{count} pixels do not make a {}×{} image", size.x, size.y);
    }
    Ok(())
}

/// Decodes images in parallel, after checking all their sizes. Entries that are the same slice are
/// decoded once.
pub(crate) fn decode_all(
    encoded: &[&[u8]],
    budget: &Budget,
) -> Result<Vec<Result<Arc<Image>, Cause>>, Cause> {
    let distinct: HashMap<_, _> = encoded.iter().map(|&bytes| (address(bytes), bytes)).collect();

    for (size, texel_size) in distinct.values().filter_map(|bytes| measure(bytes).ok()) {
        budget.spend(size.element_product() as usize, texel_size).within("its images")?;
    }
    let decoded: HashMap<_, _> =
        distinct.into_par_iter().map(|(key, bytes)| (key, decode(bytes).map(Arc::new))).collect();
    let copy = |cause: &Cause| match cause {
        Cause::Unsupported(reason) => Cause::Unsupported(reason.clone()),
        _ => Cause::invalid(cause),
    };
    let share = |&bytes| decoded[&address(bytes)].as_ref().cloned().map_err(copy);
    Ok(encoded.iter().map(share).collect())
}

fn address(bytes: &[u8]) -> (usize, usize) {
    (bytes.as_ptr().addr(), bytes.len())
}

/// The texel of `image` at the place that `texel` has in an image of `size`.
pub(crate) fn texel_at(image: &Image, texel: UVec2, size: UVec2) -> [u8; 4] {
    let at = (2 * texel + 1) * image.size / (2 * size);
    image.texels[(at.y * image.size.x + at.x) as usize]
}

/// An image's size, and the bytes that decoding takes for a texel.
fn measure(bytes: &[u8]) -> Result<(UVec2, usize), Cause> {
    if basis::is_ktx2(bytes) {
        return Ok((basis::size(bytes)?, 5));
    }
    let decoder = decoder(bytes)?;
    Ok((decoder.dimensions().into(), decoder.color_type().bytes_per_pixel().max(4).into()))
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, Cause> {
    // TGA alone has no signature.
    let reader = image::ImageReader::with_format(Cursor::new(bytes), image::ImageFormat::Tga);
    let reader = reader.with_guessed_format()?;
    let is_jpeg = reader.format() == Some(image::ImageFormat::Jpeg);
    let decoder = reader.into_decoder()?;
    let size = decoder.dimensions().into();
    check_sides(size)?;
    if is_jpeg && !is_whole_jpeg(bytes, size) {
        fail!(Invalid, "the JPEG is truncated");
    }
    Ok(decoder)
}

/// The decoder would make up what is missing.
fn is_whole_jpeg(bytes: &[u8], size: UVec2) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // The segments before the scan are skipped, since one may hold a whole thumbnail.
    let mut rest = &bytes[2..];
    while let [0xff, marker @ ..=0xfe, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    // A block of 8×8 takes at least a bit.
    size.element_product() as usize / 512 <= rest.len()
        && rest.array_windows().rev().any(|&pair| pair == END_OF_IMAGE)
}

pub(crate) fn check_sides(size: UVec2) -> Result<(), Cause> {
    if size.min_element() == 0 || size.max_element() > MAX_SIDE {
        fail!(TooLarge, "the image is {}×{}; a side must be 1 to {MAX_SIDE}", size.x, size.y);
    }
    Ok(())
}

fn decode(bytes: &[u8]) -> Result<Image, Cause> {
    if basis::is_ktx2(bytes) {
        return basis::decode(bytes);
    }
    let rgba = image::DynamicImage::from_decoder(decoder(bytes)?)?.into_rgba8();
    let size = rgba.dimensions().into();
    let texels = bytemuck::try_cast_vec(rgba.into_raw())
        .unwrap_or_else(|(_, bytes)| bytemuck::pod_collect_to_vec(&bytes));
    Ok(Image { size, texels })
}

impl From<image::ImageError> for Cause {
    fn from(error: image::ImageError) -> Self {
        match error {
            image::ImageError::IoError(error) => Self::Io(error),
            image::ImageError::Unsupported(_) => Self::Unsupported(error.to_string()),
            _ => Self::invalid(error),
        }
    }
}

impl From<exr::error::Error> for Cause {
    fn from(error: exr::error::Error) -> Self {
        match error {
            exr::error::Error::Io(error) => Self::Io(error),
            _ => Self::invalid(error),
        }
    }
}
