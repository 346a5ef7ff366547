//! Reads pictures of a whole sky.

mod exr;
mod hdr;

use std::path::Path;

use glam::{UVec2, Vec3};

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
    let readers: [(_, Reader); 2] = [("hdr", hdr::read), ("exr", exr::read)];
    let (reader, input) = input::read(path, &readers).in_file(path)?;
    let mut environment = reader(&input).in_file(path)?;
    for pixel in &mut environment.pixels {
        *pixel = pixel.map(finite);
    }
    Ok(environment)
}

fn finite(value: f32) -> f32 {
    if value == f32::INFINITY { BRIGHTEST } else { value.max(0.0) }
}

fn check_size(size: UVec2, stored: usize) -> Result<(), Cause> {
    check_sides(size)?;
    Budget::for_images(stored).spend(size.element_product() as usize, size_of::<Vec3>())
}

fn black(size: UVec2) -> Environment {
    Environment { size, pixels: bytemuck::zeroed_vec(size.element_product() as usize) }
}
