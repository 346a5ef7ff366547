//! Exact distance at any points, and the points of a training set.

use std::sync::Mutex;

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use voxlight::glam::DVec3;
use voxlight::scene::PointDistances;
use voxlight::voxel::{self, Field, Sampling};

use crate::arrays::{Column, Rows, rows, to_column, to_rows};
use crate::device::{detached, free, lost_readback, with_maker};
use crate::error::{Result, unsigned};
use crate::grid::Placement;
use crate::source::{Fit, Prepared, Purpose, Source};

#[pyclass(frozen, module = "voxlight._native")]
pub struct PointSearch {
    mesh: Prepared,
    /// It holds `None` only while it is dropped. Its lock is taken after the device's.
    search: Mutex<Option<voxel::PointSearch>>,
}

#[pymethods]
impl PointSearch {
    #[staticmethod]
    fn of_mesh(
        py: Python<'_>,
        source: Source<'_>,
        fit: Fit,
        unsigned: bool,
        thickness: f64,
    ) -> Result<(Placement, Self)> {
        let mesh = source.prepare(py, &fit, Purpose::Distances(Field { unsigned, thickness }))?;
        let search = detached(py, || with_maker(|maker| Ok(maker.search(&mesh.triangles)?)))?;
        Ok((Placement::new(py, &mesh), Self { mesh, search: Some(search).into() }))
    }

    /// Distance, nearest point and face.
    fn closest(
        &self,
        py: Python<'_>,
        points: PyReadonlyArray2<'_, f64>,
    ) -> Result<(Column<f32>, Rows<f64>, Column<i32>)> {
        let points: &[DVec3] = bytemuck::cast_slice(rows::<_, 3>("points", &points)?);
        let PointDistances { distances, nearest, faces } = detached(py, || {
            with_maker(|maker| {
                let mut held = self.search.lock().map_err(|_| lost_readback())?;
                Ok(maker.closest_in(held.as_mut().ok_or_else(lost_readback)?, points)?)
            })
        })?;
        let nearest = to_rows::<_, 3>(py, bytemuck::cast_vec(nearest))?;
        Ok((to_column(py, distances), nearest, to_column(py, bytemuck::cast_vec(faces))))
    }

    /// The counts are of points on the surface, near it and in the grid's box.
    fn sample(
        &self,
        py: Python<'_>,
        counts: [i64; 3],
        spread: f64,
        seed: u64,
    ) -> Result<Rows<f64>> {
        let [surface, near, volume] =
            counts.map(|it| unsigned("a count", it).map(|it| it as usize));
        let sampling = Sampling { surface: surface?, near: near?, volume: volume?, spread, seed };
        let Prepared { triangles, layout, .. } = &self.mesh;
        let points = detached(py, || Ok(sampling.points(triangles, layout.bounds())?))?;
        to_rows::<_, 3>(py, bytemuck::cast_vec(points))
    }
}

impl Drop for PointSearch {
    fn drop(&mut self) {
        if let Some(search) = self.search.get_mut().ok().and_then(Option::take) {
            free(|plan| search.free(plan));
        }
    }
}
