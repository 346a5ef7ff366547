//! Voxels and signed distances.

use numpy::{Element, PyArray1, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use voxlight::io::{write_distance_array, write_voxel_array};
use voxlight::scene::{GridLayout, VoxelGrid};
use voxlight::voxel::{Fill, MeshReport, Needs, Thickness, Triangles};

use crate::arrays::{Column, Rows, to_rows};
use crate::device::{detached, with_maker};
use crate::error::{Result, choose, invalid};
use crate::source::{Fit, Source};

/// The fields of the class `Grid`.
#[derive(IntoPyObject)]
pub struct Placement {
    dims: (u32, u32, u32),
    origin: Column<f64>,
    voxel_size: f64,
    triangles: u64,
    skipped_triangles: u64,
    flipped_triangles: u64,
    open_edges: u64,
}

/// Each set voxel's index, colour and normal.
type Attributes = (Rows<i32>, Rows<u8>, Rows<f32>);
type Dense<T> = Py<PyArray3<T>>;

impl Placement {
    pub fn new(py: Python<'_>, mesh: &Triangles, layout: GridLayout) -> Self {
        let MeshReport { triangles, skipped_triangles, flipped_triangles, open_edges } =
            mesh.report();
        Self {
            dims: layout.dims.into(),
            origin: PyArray1::from_slice(py, &layout.origin.to_array()).unbind(),
            voxel_size: layout.voxel_size,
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
    let (triangles, layout) = source.prepare(py, &fit, needs)?;
    let (occupancy, grid) = filled(py, layout, |bytes| {
        let grid = with_maker(|maker| Ok(maker.voxelize(&triangles, layout, fill)?))?;
        write_voxel_array(bytes, &grid.bits, |_| {}).map_err(invalid)?;
        Ok(grid)
    })?;
    let attributes = attributes.then(|| list_voxels(py, grid)).transpose()?;
    Ok((Placement::new(py, &triangles, layout), occupancy, attributes))
}

#[pyfunction]
pub fn distance(py: Python<'_>, source: Source<'_>, fit: Fit) -> Result<(Placement, Dense<f32>)> {
    let (triangles, layout) =
        source.prepare(py, &fit, Needs { inside: true, attributes: false })?;
    let (distances, ()) = filled(py, layout, |bytes| {
        let grid = with_maker(|maker| Ok(maker.distance(&triangles, layout)?))?;
        write_distance_array(bytes, &grid, |_| {}).map_err(invalid)
    })?;
    Ok((Placement::new(py, &triangles, layout), distances))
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

fn list_voxels(
    py: Python<'_>,
    VoxelGrid { bits, colors, normals }: VoxelGrid,
) -> Result<Attributes> {
    let indices = py.detach(|| bits.voxels().map(|voxel| voxel.as_ivec3().into()).collect());
    let normals = bytemuck::cast_vec::<_, [f32; 3]>(normals);
    Ok((to_rows::<_, 3>(py, indices)?, to_rows(py, colors)?, to_rows(py, normals)?))
}
