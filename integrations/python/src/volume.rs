//! Point queries, ray casts and sphere sweeps.

use std::sync::Mutex;

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use voxlight::glam::DVec3;
use voxlight::plan::Plan;
use voxlight::voxel::{self, Answers, Field, GpuMesh, Shape, Sweep, VoxelError};

use crate::arrays::{Column, Rows, rows, to_column, to_rows};
use crate::device::{detached, free, lost_readback, with_maker};
use crate::error::Result;
use crate::grid::Placement;
use crate::source::{Fit, Purpose, Source};

/// Queries in one dispatch, whose buffers then fit every device.
const BATCH: usize = 1 << 20;

/// It holds `None` only while it is dropped. Its lock is taken after the device's.
#[pyclass(frozen, module = "voxlight._native")]
pub struct Volume(Mutex<Option<voxel::Volume>>);

#[pymethods]
impl Volume {
    #[staticmethod]
    fn of_mesh(py: Python<'_>, source: Source<'_>, fit: Fit) -> Result<(Placement, Self)> {
        let prepared = source.prepare(py, &fit, Purpose::Distances(Field::default()))?;
        let (triangles, layout) = (&prepared.triangles, prepared.layout);
        let diagonal = layout.dims.as_dvec3().length() * layout.voxel_size;
        let volume = detached(py, || {
            with_maker(|maker| {
                let (gpu, mut plan) = (maker.gpu_mut(), Plan::new());
                let capabilities = gpu.backend.capabilities();
                let mesh = GpuMesh::new(&mut plan, capabilities, triangles)?;
                let mut volume = voxel::Volume::new(&mut plan, capabilities, layout, diagonal)?;
                volume.add(&mut plan, Shape::Mesh { mesh: &mesh, offset: DVec3::ZERO })?;
                volume.release_scratch(&mut plan);
                mesh.free(&mut plan);
                gpu.run(&mut plan)?;
                Ok(volume)
            })
        })?;
        Ok((Placement::new(py, &prepared), Self(Some(volume).into())))
    }

    /// Occupancy, distance and gradient.
    fn probe(
        &self,
        py: Python<'_>,
        points: PyReadonlyArray2<'_, f64>,
    ) -> Result<(Column<bool>, Column<f64>, Rows<f32>)> {
        let points = rows::<_, 3>("points", &points)?;
        let (occupied, distances, gradients) = self.ask(
            py,
            points,
            |volume, plan, points| {
                volume.probe(plan, &points.iter().copied().map(DVec3::from).collect::<Vec<_>>())
            },
            |probe| (probe.occupied, probe.distance, probe.gradient.to_array()),
        )?;
        Ok((to_column(py, occupied), to_column(py, distances), to_rows(py, gradients)?))
    }

    /// Each row is a start, a direction, a length and a radius. Returns hit, distance and normal.
    fn sweep(
        &self,
        py: Python<'_>,
        sweeps: PyReadonlyArray2<'_, f64>,
    ) -> Result<(Column<bool>, Column<f64>, Rows<f32>)> {
        let sweep = |row: &[f64; 8]| Sweep {
            start: DVec3::from_slice(row),
            direction: DVec3::from_slice(&row[3..]),
            length: row[6],
            radius: row[7],
        };
        let (hits, distances, normals) = self.ask(
            py,
            rows("sweeps", &sweeps)?,
            |volume, plan, rows| volume.sweep(plan, &rows.iter().map(sweep).collect::<Vec<_>>()),
            |hit| {
                hit.map_or((false, f64::INFINITY, [0.0; 3]), |hit| {
                    (true, hit.distance, hit.normal.into())
                })
            },
        )?;
        Ok((to_column(py, hits), to_column(py, distances), to_rows(py, normals)?))
    }
}

type Columns = (Vec<bool>, Vec<f64>, Vec<[f32; 3]>);

impl Volume {
    fn ask<Q: Sync, A>(
        &self,
        py: Python<'_>,
        questions: &[Q],
        ask: impl Fn(&mut voxel::Volume, &mut Plan, &[Q]) -> Result<Answers<A>, VoxelError> + Sync,
        columns_of: impl Fn(A) -> (bool, f64, [f32; 3]) + Sync,
    ) -> Result<Columns> {
        detached(py, || {
            let mut columns = Columns::default();
            for batch in questions.chunks(BATCH) {
                let answers = with_maker(|maker| {
                    let (mut held, mut plan) =
                        (self.0.lock().map_err(|_| lost_readback())?, Plan::new());
                    let answers = ask(held.as_mut().ok_or_else(lost_readback)?, &mut plan, batch)?;
                    maker.gpu_mut().run(&mut plan)?;
                    Ok(answers)
                })?;
                columns
                    .extend(answers.get().ok_or_else(lost_readback)?.into_iter().map(&columns_of));
            }
            Ok(columns)
        })
    }
}

impl Drop for Volume {
    fn drop(&mut self) {
        if let Some(volume) = self.0.get_mut().ok().and_then(Option::take) {
            free(|plan| volume.free(plan));
        }
    }
}
