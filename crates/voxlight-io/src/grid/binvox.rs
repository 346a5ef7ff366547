//! Patrick Min's binvox: runs of voxels in a cube, with y running fastest, then z, then x.

use std::io::{self, Write};
use std::ops::Range;

use glam::{DVec3, UVec3, Vec3Swizzles};
use voxlight_scene::{BitGrid, GridLayout, VoxelGrid};

use super::transpose::{Along, bit_rows};
use super::{Progress, triple};
use crate::Cause;
use crate::budget::Budget;
use crate::error::fail;
use crate::input::Input;
use crate::output::Output;
use crate::text::Text;

/// An empty cube of this side already takes 4 GiB.
pub(super) const MAX_SIDE: u32 = 8192;

/// Readers disagree on other shapes, so the grid is padded to a cube on its far sides.
pub(super) fn write(
    output: &mut Output,
    grid: &VoxelGrid,
    progress: Progress,
) -> Result<(), Cause> {
    let layout = grid.bits.layout;
    let side = u64::from(layout.dims.max_element());
    let (origin, scale) = (triple(layout.origin), layout.voxel_size * side as f64);
    write!(
        output,
        "#binvox 1\ndim {side} {side} {side}\ntranslate {origin}\nscale {scale}\ndata\n"
    )?;
    // The latest set voxels, which the next ones may yet extend.
    let mut run = 0..0;
    bit_rows(&grid.bits, Along::Y, |x, z, row| {
        if z == 0 {
            progress(x as f64 / f64::from(layout.dims.x));
        }
        let row_start = (x as u64 * side + z as u64) * side;
        for (word_start, &(mut word)) in (row_start..).step_by(32).zip(row) {
            while word != 0 {
                let skipped = word.trailing_zeros();
                let start = word_start + u64::from(skipped);
                if start != run.end {
                    write_runs(output, &run, start)?;
                    run.start = start;
                }
                run.end = start + u64::from((word >> skipped).trailing_ones());
                // The carry clears the lowest run of ones.
                word &= word.wrapping_add(1 << skipped);
            }
        }
        Ok(())
    })?;
    Ok(write_runs(output, &run, side.pow(3))?)
}

/// Writes the voxels in `set`, and empty ones from there up to `end`.
fn write_runs(output: &mut Output, set: &Range<u64>, end: u64) -> io::Result<()> {
    for (value, mut count) in [(1, set.end - set.start), (0, end - set.end)] {
        while count > 0 {
            let length = count.min(255);
            output.write_all(&[value, length as u8])?;
            count -= length;
        }
    }
    Ok(())
}

pub(crate) fn read(Input { bytes, stored }: &Input) -> Result<VoxelGrid, Cause> {
    if !bytes.starts_with(b"#binvox") {
        fail!(Invalid, "it does not start with \"#binvox\"");
    }
    let (layout, data) = Text::parse(bytes, |text| Ok((read_header(text)?, text.after_line())))?;
    let (dims, runs) = (layout.dims, data.as_chunks().0);
    let found: u64 = runs.iter().map(|&[_, count]| u64::from(count)).sum();
    let expected = dims.as_u64vec3().element_product();
    if found != expected {
        fail!(Invalid, "the file is truncated or miscounted: it has {found} of {expected} voxels");
    }
    Budget::for_geometry(*stored).spend(
        dims.as_usizevec3().map(|side| side.next_multiple_of(32)).element_product() / 8,
        2,
    )?;

    // First a grid in the file's own order, which is then turned.
    let mut turned = BitGrid::empty(GridLayout { dims: dims.yzx(), ..layout });
    let (row_words, height) = (turned.row_words(), dims.y as usize);
    let mut position = 0;
    for &[value, count] in runs {
        let end = position + usize::from(count);
        while value != 0 && position < end {
            let (row, y) = (position / height, position % height);
            let length = (end - position).min(height - y).min(32 - y % 32);
            turned.words[row * row_words + y / 32] |= u32::MAX >> (32 - length) << (y % 32);
            position += length;
        }
        position = end;
    }
    let mut bits = BitGrid::empty(layout);
    bit_rows(&turned, Along::Z, |y, z, row| {
        bits.words[(z * height + y) * row.len()..][..row.len()].copy_from_slice(row);
        Ok(())
    })?;
    Ok(VoxelGrid { bits, colors: Vec::new(), normals: Vec::new() })
}

fn read_header(text: &mut Text) -> Result<GridLayout, Cause> {
    let (mut dims, mut origin, mut scale) = (UVec3::ZERO, DVec3::ZERO, 1.0);
    loop {
        if !text.seek_word() {
            return Err(text.expected("\"data\""));
        }
        match text.word() {
            b"dim" => dims = UVec3::new(text.unsigned()?, text.unsigned()?, text.unsigned()?),
            b"translate" => origin = text.numbers()?.into(),
            b"scale" => scale = text.number()?,
            b"data" => break,
            _ => {}
        }
        text.skip_line();
    }
    let layout = GridLayout { dims, origin, voxel_size: scale / f64::from(dims.max_element()) };
    super::GridFormat::Binvox.check(&layout)?;
    if dims.y != dims.z {
        fail!(Unsupported, "its last two sizes differ, and writers disagree on which is y");
    }
    Ok(layout)
}
