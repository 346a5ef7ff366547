//! Radiance's picture format.

use std::io::Read;

use glam::{UVec2, Vec2Swizzles, Vec3};
use image::ImageDecoder;
use image::codecs::hdr::HdrDecoder;

use super::{Environment, black, check_size};
use crate::Cause;
use crate::input::Input;

/// One half of the resolution line, such as `-Y 512`.
#[derive(Clone, Copy)]
struct Run {
    axis: usize,
    /// Whether it runs leftward or upward.
    is_reversed: bool,
    length: u32,
}

pub(super) fn read(Input { bytes, stored }: &Input) -> Result<Environment, Cause> {
    let (header, [lines, along], data) =
        split(bytes).ok_or_else(|| Cause::invalid("it has no header that ends in a resolution"))?;
    check_size(UVec2::new(along.length, lines.length), *stored)?;
    // The decoder knows only the usual order.
    let usual = format!("-Y {} +X {}\n", lines.length, along.length);
    let decoder = HdrDecoder::new_nonstrict(header.chain(usual.as_bytes()).chain(data))?;
    // The values have been multiplied by both.
    let metadata = decoder.metadata();
    let gain =
        metadata.exposure.unwrap_or(1.0) * metadata.color_correction.map_or(Vec3::ONE, Vec3::from);
    let mut sky = black(UVec2::new(along.length, lines.length));
    decoder.read_image(bytemuck::cast_slice_mut(&mut sky.pixels))?;
    if gain != Vec3::ONE && gain.is_finite() && gain.min_element() > 0.0 {
        sky.pixels.iter_mut().for_each(|pixel| *pixel /= gain);
    }
    let is_usual = lines.axis == 1 && !lines.is_reversed && !along.is_reversed;
    Ok(if is_usual { sky } else { upright(&sky, [lines, along]) })
}

/// The header, the resolution line and the scanlines.
fn split(bytes: &[u8]) -> Option<(&[u8], [Run; 2], &[u8])> {
    let (header, rest) =
        bytes.split_at(bytes.array_windows().position(|pair| pair == b"\n\n")? + 2);
    let (line, data) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
    let mut words = str::from_utf8(line).ok()?.split_ascii_whitespace();
    let mut run = || {
        let (axis, is_reversed) = match words.next()? {
            "+X" => (0, false),
            "-X" => (0, true),
            "-Y" => (1, false),
            "+Y" => (1, true),
            _ => return None,
        };
        Some(Run { axis, is_reversed, length: words.next()?.parse().ok()? })
    };
    let runs = [run()?, run()?];
    (runs[0].axis != runs[1].axis).then_some((header, runs, data))
}

fn upright(stored: &Environment, runs: [Run; 2]) -> Environment {
    let mut sky = black(if runs[0].axis == 1 { stored.size } else { stored.size.yx() });
    for (index, &pixel) in (0..).zip(&stored.pixels) {
        let mut at = UVec2::ZERO;
        for (run, step) in runs.iter().zip([index / stored.size.x, index % stored.size.x]) {
            at[run.axis] = if run.is_reversed { run.length - 1 - step } else { step };
        }
        sky.pixels[(at.y * sky.size.x + at.x) as usize] = pixel;
    }
    sky
}
