//! Voxels, distances on a grid, and watertight meshes.

use std::path::PathBuf;

use numpy::{Element, PyArray1, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use voxlight::glam::{DVec3, UVec3};
use voxlight::io::{Draft, check_band_path, check_output, write_distance_array, write_voxel_array};
use voxlight::scene::{BandGrid, GridLayout, VoxelGrid};
use voxlight::voxel::{self, Field, Fill, MeshReport, Needs, REMESH_BAND, Thickness};

use crate::arrays::{Column, Rows, to_column, to_rows};
use crate::device::{detached, with_maker};
use crate::error::{Result, choose, invalid};
use crate::source::{Fit, Prepared, Purpose, Source, warn};

/// The fields of the class `Grid`.
#[derive(IntoPyObject)]
pub struct Placement {
    dims: (u32, u32, u32),
    origin: Column<f64>,
    voxel_size: f64,
    centre: Column<f64>,
    scale: f64,
    triangles: u64,
    skipped_triangles: u64,
    flipped_triangles: u64,
    open_edges: u64,
}

/// Each set voxel's index, colour and normal.
type Attributes = (Rows<i32>, Rows<u8>, Rows<f32>);
type Dense<T> = Py<PyArray3<T>>;

impl Placement {
    pub fn new(py: Python<'_>, Prepared { triangles: mesh, layout, unit_cube }: &Prepared) -> Self {
        let (centre, scale) = unit_cube.map_or((DVec3::ZERO, 1.0), |it| (it.centre, it.scale));
        let MeshReport { triangles, skipped_triangles, flipped_triangles, open_edges } =
            mesh.report();
        Self {
            dims: layout.dims.into(),
            origin: PyArray1::from_slice(py, &layout.origin.to_array()).unbind(),
            voxel_size: layout.voxel_size,
            centre: PyArray1::from_slice(py, &centre.to_array()).unbind(),
            scale,
            triangles,
            skipped_triangles,
            flipped_triangles,
            open_edges,
        }
    }
}

#[pyfunction]
pub fn voxelize(
    py: Python<'_>,
    source: Source<'_>,
    fit: Fit,
    fill: &str,
    thin: bool,
    attributes: bool,
) -> Result<(Placement, Dense<u8>, Option<Attributes>)> {
    let thickness = if thin { Thickness::Thin } else { Thickness::Conservative };
    let fills = [
        ("surface", Fill::Surface(thickness)),
        ("solid", Fill::Solid(thickness)),
        ("centres", Fill::Inside),
    ];
    let fill = choose("fill", fill, &fills)?;
    let needs = Needs { inside: fill.needs_inside(), attributes };
    let mesh = source.prepare(py, &fit, Purpose::Voxels(needs))?;
    let (occupancy, grid) = filled(py, mesh.layout, |bytes| {
        let grid = with_maker(|maker| Ok(maker.voxelize(&mesh.triangles, mesh.layout, fill)?))?;
        write_voxel_array(bytes, &grid.bits, |_| {}).map_err(invalid)?;
        Ok(grid)
    })?;
    let attributes = attributes.then(|| list_voxels(py, grid)).transpose()?;
    Ok((Placement::new(py, &mesh), occupancy, attributes))
}

#[pyfunction]
pub fn distance(
    py: Python<'_>,
    source: Source<'_>,
    fit: Fit,
    unsigned: bool,
    thickness: f64,
    band: Option<f64>,
) -> Result<(Placement, Dense<f32>)> {
    let mesh = source.prepare(py, &fit, Purpose::Distances(Field { unsigned, thickness }))?;
    let (distances, inside) = filled(py, mesh.layout, |bytes| {
        let grid = with_maker(|maker| match band {
            Some(band) => Ok(maker.truncated_distance(&mesh.triangles, mesh.layout, band)?),
            None => Ok(maker.distance(&mesh.triangles, mesh.layout)?),
        })?;
        write_distance_array(bytes, &grid, |_| {}).map_err(invalid)?;
        Ok(grid.distances.iter().filter(|&&distance| distance < 0.0).count() as u64)
    })?;
    warn_if_thin(py, &mesh, inside)?;
    Ok((Placement::new(py, &mesh), distances))
}

/// The voxels' indices and distances, and the band's half-width in the mesh's units.
#[pyfunction]
pub fn band(
    py: Python<'_>,
    source: Source<'_>,
    fit: Fit,
    unsigned: bool,
    thickness: f64,
    band: f64,
    output: Option<PathBuf>,
) -> Result<(Placement, Rows<i32>, Column<f32>, f32)> {
    output.iter().try_for_each(|path| check_band_path(path).and_then(|()| check_output(path)))?;
    let mesh = source.prepare(py, &fit, Purpose::Distances(Field { unsigned, thickness }))?;
    let (indices, distances, inside, band) = detached(py, || {
        let grid = band_of(&mesh, band)?;
        output.iter().try_for_each(|path| Draft::band(path, &grid, |_| {})?.commit())?;
        let count = grid.count() as usize;
        let mut rows = (Vec::with_capacity(count), Vec::with_capacity(count));
        grid.for_each_voxel(|voxel, it| rows.extend([(voxel.as_ivec3().to_array(), it)]));
        Ok((rows.0, rows.1, grid.count_inside(), grid.band))
    })?;
    warn_if_thin(py, &mesh, inside)?;
    Ok((Placement::new(py, &mesh), to_rows(py, indices)?, to_column(py, distances), band))
}

/// Vertices and faces.
#[pyfunction]
pub fn remesh(
    py: Python<'_>,
    source: Source<'_>,
    fit: Fit,
    unsigned: bool,
    thickness: f64,
) -> Result<(Placement, Rows<f64>, Rows<i32>)> {
    let mesh = source.prepare(py, &fit, Purpose::Distances(Field { unsigned, thickness }))?;
    let (vertices, faces) = detached(py, || {
        let mut scene = voxel::remesh(&band_of(&mesh, REMESH_BAND.into())?);
        let (closed, place) = (scene.meshes.remove(0), scene.instances[0].transform);
        let vertices = closed.positions.iter().map(|&it| place.transform_point3(it.into()).into());
        Ok((vertices.collect(), bytemuck::cast_vec(closed.triangles)))
    })?;
    Ok((Placement::new(py, &mesh), to_rows::<_, 3>(py, vertices)?, to_rows::<_, 3>(py, faces)?))
}

fn band_of(mesh: &Prepared, band: f64) -> Result<BandGrid> {
    with_maker(|maker| Ok(maker.band(&mesh.triangles, mesh.layout, band)?))
}

fn warn_if_thin(py: Python<'_>, mesh: &Prepared, inside: u64) -> Result<()> {
    mesh.triangles.thinness_warning(mesh.layout, inside).map_or(Ok(()), |line| warn(py, &line))
}

/// An array whose bytes `fill` writes. It comes from `numpy.empty`, which raises `MemoryError`
/// before any work on the device, and asks the system for large pages.
fn filled<T: Element + bytemuck::Pod, R: Send>(
    py: Python<'_>,
    layout: GridLayout,
    fill: impl FnOnce(&mut [u8]) -> Result<R> + Send,
) -> Result<(Dense<T>, R)> {
    let arguments = (layout.dims.to_array(), numpy::dtype::<T>(py));
    let array = py.import("numpy")?.call_method1("empty", arguments)?;
    let array = array.cast_into::<PyArray3<T>>().map_err(PyErr::from)?;
    let mut items = array.readwrite();
    let bytes = bytemuck::cast_slice_mut(items.as_slice_mut().map_err(invalid)?);
    let rest = detached(py, || fill(bytes))?;
    Ok((array.unbind(), rest))
}

/// In NumPy's order, with z running fastest.
fn list_voxels(
    py: Python<'_>,
    VoxelGrid { bits, colors, normals }: VoxelGrid,
) -> Result<Attributes> {
    let (indices, colors, normals) = py.detach(|| {
        // A counting sort by column. Each column's voxels are in order already.
        let dims = bits.layout.dims.as_usizevec3();
        let column = |voxel: UVec3| voxel.x as usize * dims.y + voxel.y as usize;
        let mut next = vec![0; dims.x * dims.y];
        bits.voxels().for_each(|voxel| next[column(voxel)] += 1);
        let count = next.iter_mut().fold(0, |start, it| start + std::mem::replace(it, start));
        let mut rows = (vec![[0; 3]; count], vec![[0; 4]; count], vec![[0.0; 3]; count]);
        for ((voxel, color), normal) in bits.voxels().zip(colors).zip(normals) {
            let row = next[column(voxel)];
            (rows.0[row], rows.1[row], rows.2[row]) =
                (voxel.as_ivec3().into(), color, normal.into());
            next[column(voxel)] += 1;
        }
        rows
    });
    Ok((to_rows(py, indices)?, to_rows(py, colors)?, to_rows(py, normals)?))
}
