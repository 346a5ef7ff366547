//! A band as NumPy arrays, with a row for each of its voxels.

use std::io::Write;

use voxlight_scene::BandGrid;

use super::Progress;
use crate::Cause;
use crate::container::npy::{FLOAT32, FLOAT64, INT32};
use crate::container::npz::Archive;
use crate::output::Output;

pub(super) fn write(output: &mut Output, grid: &BandGrid, progress: Progress) -> Result<(), Cause> {
    let (layout, count, mut archive) = (grid.layout, grid.count(), Archive::new(output));
    let mut distances = Vec::with_capacity(count as usize);
    archive.add_with("indices", INT32, &[count, 3], |array| {
        let mut written = Ok(());
        grid.for_each_voxel(|voxel, distance| {
            distances.push(distance);
            if written.is_ok() {
                written = array.write_all(bytemuck::bytes_of(&voxel));
            }
            if distances.len().is_multiple_of(1 << 20) {
                progress(0.9 * distances.len() as f64 / count as f64);
            }
        });
        written
    })?;
    archive.add("distances", FLOAT32, &[count], &distances)?;
    archive.add("dims", INT32, &[3], &[layout.dims])?;
    archive.add("origin", FLOAT64, &[3], &[layout.origin])?;
    archive.add("voxel_size", FLOAT64, &[], &[layout.voxel_size])?;
    archive.add("band", FLOAT32, &[], &[grid.band])?;
    Ok(archive.finish()?)
}
