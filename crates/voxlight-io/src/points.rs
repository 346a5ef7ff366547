//! Points to measure at, and what was measured there, as NumPy's files.

use std::io::Write;
use std::path::Path;

use glam::DVec3;
use voxlight_scene::PointDistances;

use crate::container::npy::{self, FLOAT32, FLOAT64, INT32};
use crate::container::npz::Archive;
use crate::error::{Locate, fail};
use crate::output::Draft;
use crate::{Cause, Result, input};

/// Reads a `.npy` array of `float32` or `float64` whose last axis has x, y and z.
pub fn read_points(path: impl AsRef<Path>) -> Result<Vec<DVec3>> {
    let input = input::read(path.as_ref(), &[("npy", ())]);
    input.and_then(|((), input)| points_of(&input.bytes)).in_file(path.as_ref())
}

fn points_of(bytes: &[u8]) -> Result<Vec<DVec3>, Cause> {
    let npy::Array { dtype, is_fortran, shape, data } = npy::read(bytes)?;
    let (size, value): (usize, fn(&[u8]) -> f64) = match dtype.as_str() {
        FLOAT32 => (4, |bytes| bytemuck::pod_read_unaligned::<f32>(bytes).into()),
        FLOAT64 => (8, bytemuck::pod_read_unaligned),
        _ => fail!(Unsupported, "points must be little-endian float32 or float64, not {dtype}"),
    };
    if shape.last() != Some(&3) || is_fortran && shape.len() > 2 {
        fail!(Invalid, "points must have the shape (n, 3), not {shape:?}");
    }
    if shape.iter().try_fold(size, |bytes, &length| bytes.checked_mul(length)) != Some(data.len()) {
        fail!(Invalid, "the file is truncated, or has more data than its header counts");
    }
    let count = data.len() / size / 3;
    let place =
        |row: usize, axis: usize| if is_fortran { axis * count + row } else { 3 * row + axis };
    let point = |row| [0, 1, 2].map(|axis| value(&data[size * place(row, axis)..][..size])).into();
    Ok((0..count).map(point).collect())
}

/// Refuses a name that [`Draft::points`] has no format for, and says whether its format holds the
/// points too.
pub fn check_points_path(path: impl AsRef<Path>) -> Result<bool> {
    input::format_of(path.as_ref(), &[("npz", true), ("npy", false)]).in_file(path.as_ref())
}

impl Draft {
    /// `.npz` gets `points`, `distances`, `nearest` and `faces`; `.npy` the distances alone.
    pub fn points(
        path: impl AsRef<Path>,
        points: &[DVec3],
        found: &PointDistances,
    ) -> Result<Self> {
        let (is_archive, count) = (check_points_path(&path)?, points.len() as u64);
        Self::new(path.as_ref(), |output| {
            let PointDistances { distances, nearest, faces } = found;
            if [distances.len(), nearest.len(), faces.len()] != [points.len(); 3] {
                fail!(Invalid, "there is not one answer for each point");
            }
            if !is_archive {
                npy::write_header(output, FLOAT32, &[count], None)?;
                return Ok(output.write_all(bytemuck::cast_slice(distances))?);
            }
            let mut archive = Archive::new(output);
            archive.add("points", FLOAT64, &[count, 3], points)?;
            archive.add("distances", FLOAT32, &[count], distances)?;
            archive.add("nearest", FLOAT64, &[count, 3], nearest)?;
            archive.add("faces", INT32, &[count], faces)?;
            Ok(archive.finish()?)
        })
    }
}
