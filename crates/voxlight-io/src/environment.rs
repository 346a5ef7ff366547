//! Reads pictures of a whole sky.

use std::io::Cursor;
use std::path::Path;

use glam::{UVec2, Vec3};
use image::ImageDecoder;

use crate::budget::Budget;
use crate::error::Locate;
use crate::image::check_sides;
use crate::input::Input;
use crate::{Cause, Result, input};

/// What an infinite pixel becomes: the largest half float, which a sun overflows in many files.
const BRIGHTEST: f32 = 65504.0;

/// An equirectangular picture of the radiance from every direction.
#[derive(Clone, Debug, PartialEq)]
pub struct Environment {
    /// Width and height, both at least 1.
    pub size: UVec2,
    /// Linear RGB, top row first. Every value is finite and not negative.
    pub pixels: Vec<Vec3>,
}

/// Reads a Radiance `.hdr` or an `.exr` file.
pub fn read_environment(path: impl AsRef<Path>) -> Result<Environment> {
    type Reader = fn(&Input) -> Result<Environment, Cause>;
    let path = path.as_ref();
    let readers: [(_, Reader); 2] = [("hdr", read_hdr), ("exr", read_exr)];
    let (reader, input) = input::read(path, &readers).in_file(path)?;
    let mut environment = reader(&input).in_file(path)?;
    for pixel in &mut environment.pixels {
        *pixel = pixel.map(|value| if value == f32::INFINITY { BRIGHTEST } else { value.max(0.0) });
    }
    Ok(environment)
}

fn check_size(size: UVec2, stored: usize) -> Result<(), Cause> {
    check_sides(size)?;
    Budget::for_images(stored).spend(size.element_product() as usize, size_of::<Vec3>())
}

fn black(size: UVec2) -> Environment {
    Environment { size, pixels: bytemuck::zeroed_vec(size.element_product() as usize) }
}

fn read_hdr(Input { bytes, stored }: &Input) -> Result<Environment, Cause> {
    let decoder = image::codecs::hdr::HdrDecoder::new_nonstrict(bytes.as_slice())?;
    check_size(decoder.dimensions().into(), *stored)?;
    let mut environment = black(decoder.dimensions().into());
    decoder.read_image(bytemuck::cast_slice_mut(&mut environment.pixels))?;
    Ok(environment)
}

fn read_exr(Input { bytes, stored }: &Input) -> Result<Environment, Cause> {
    use exr::prelude::{MetaData, ReadChannels, ReadLayers, Vec2};
    let side = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
    let size = |Vec2(width, height)| UVec2::new(side(width), side(height));
    // The crate's callback cannot fail, so every layer's size is checked first.
    for header in MetaData::read_from_buffered(bytes.as_slice(), false)?.headers {
        check_size(size(header.layer_size), *stored)?;
    }
    let layers = exr::prelude::read().no_deep_data().largest_resolution_level().rgb_channels(
        |area, _| black(size(area)),
        |image, Vec2(x, y), rgb: (f32, f32, f32)| {
            image.pixels[y * image.size.x as usize + x] = rgb.into()
        },
    );
    let image = layers.first_valid_layer().all_attributes().from_buffered(Cursor::new(bytes))?;
    Ok(image.layer_data.channel_data.pixels)
}
