//! Grids as NumPy arrays, indexed `[x, y, z]` in C order.

use std::io::{self, Write};

use voxlight_scene::{BitGrid, DistanceGrid, VoxelGrid};

use super::Progress;
use super::transpose::{Along, bit_rows, distance_rows};
use crate::Cause;
use crate::container::npy;
use crate::output::Output;

pub(super) fn write_voxels(
    output: &mut Output,
    grid: &VoxelGrid,
    progress: Progress,
) -> Result<(), Cause> {
    npy::write_header(output, npy::BOOL, &grid.bits.layout.dims.to_array(), None)?;
    Ok(write_voxel_array(output, &grid.bits, progress)?)
}

/// Writes a byte of 0 or 1 for each voxel, with z running fastest, then y: a C array `[x][y][z]`.
pub fn write_voxel_array(
    mut output: impl Write,
    bits: &BitGrid,
    mut progress: impl FnMut(f64),
) -> io::Result<()> {
    let dims = bits.layout.dims;
    let spread: [[u8; 8]; 256] =
        std::array::from_fn(|byte| std::array::from_fn(|bit| (byte >> bit & 1) as u8));
    let mut bools = Vec::new();
    bit_rows(bits, Along::Z, |x, y, row| {
        if y == 0 {
            progress(x as f64 / f64::from(dims.x));
        }
        bools.clear();
        bools.extend(bytemuck::cast_slice(row).iter().map(|&byte: &u8| spread[usize::from(byte)]));
        output.write_all(&bools.as_flattened()[..dims.z as usize])
    })
}

pub(super) fn write_distances(
    output: &mut Output,
    grid: &DistanceGrid,
    progress: Progress,
) -> Result<(), Cause> {
    npy::write_header(output, npy::FLOAT32, &grid.layout.dims.to_array(), None)?;
    Ok(write_distance_array(output, grid, progress)?)
}

/// As [`write_voxel_array`], with an `f32` for each voxel.
pub fn write_distance_array(
    mut output: impl Write,
    grid: &DistanceGrid,
    mut progress: impl FnMut(f64),
) -> io::Result<()> {
    distance_rows(grid, |x, y, row| {
        if y == 0 {
            progress(x as f64 / f64::from(grid.layout.dims.x));
        }
        output.write_all(bytemuck::cast_slice(row))
    })
}
