//! Grids as NumPy arrays, indexed `[x, y, z]` in C order.

use std::io::Write;

use voxlight_scene::{DistanceGrid, VoxelGrid};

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
    let dims = grid.bits.layout.dims;
    npy::write_header(output, npy::BOOL, &dims.to_array(), None)?;
    let spread: [[u8; 8]; 256] =
        std::array::from_fn(|byte| std::array::from_fn(|bit| (byte >> bit & 1) as u8));
    let mut bools = Vec::new();
    Ok(bit_rows(&grid.bits, Along::Z, |x, y, row| {
        if y == 0 {
            progress(x as f64 / f64::from(dims.x));
        }
        bools.clear();
        bools.extend(bytemuck::cast_slice(row).iter().map(|&byte: &u8| spread[usize::from(byte)]));
        output.write_all(&bools.as_flattened()[..dims.z as usize])
    })?)
}

pub(super) fn write_distances(
    output: &mut Output,
    grid: &DistanceGrid,
    progress: Progress,
) -> Result<(), Cause> {
    npy::write_header(output, npy::FLOAT32, &grid.layout.dims.to_array(), None)?;
    Ok(distance_rows(grid, |x, y, row| {
        if y == 0 {
            progress(x as f64 / f64::from(grid.layout.dims.x));
        }
        output.write_all(bytemuck::cast_slice(row))
    })?)
}
