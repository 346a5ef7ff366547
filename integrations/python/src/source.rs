//! A mesh as Python hands it over, and the grid to put it in.

use std::ffi::CString;
use std::path::{Path, PathBuf};

use numpy::PyReadonlyArray2;
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use voxlight::glam::DVec3;
use voxlight::io::{Asset, LoadOptions, scene_from_arrays};
use voxlight::scene::{Bounds, GridLayout, Scene};
use voxlight::voxel::{GridFit, GridSize, Needs, Triangles};

use crate::arrays::rows;
use crate::device::detached;
use crate::error::{Result, invalid, unsigned};

#[derive(FromPyObject)]
pub enum Source<'py> {
    /// Vertices, faces and any colours.
    Arrays(
        PyReadonlyArray2<'py, f64>,
        PyReadonlyArray2<'py, i64>,
        Option<PyReadonlyArray2<'py, u8>>,
    ),
    File(PathBuf),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Fit {
    resolution: i64,
    voxel_size: Option<f64>,
    bounds: Option<[f64; 6]>,
    cubic: bool,
    padding: i64,
    time: f64,
}

impl Source<'_> {
    /// The scene as it is at `seconds`. What the reader left out becomes warnings.
    pub fn load(&self, py: Python<'_>, seconds: f64, options: LoadOptions) -> Result<Scene> {
        match self {
            Self::File(path) => load_file(py, path, seconds, options),
            Self::Arrays(vertices, faces, colors) => {
                let (vertices, faces) = (rows("vertices", vertices)?, rows("faces", faces)?);
                let colors =
                    colors.as_ref().map_or(Ok(&[][..]), |colors| rows("colors", colors))?;
                detached(py, || load_arrays(vertices, faces, colors))
            }
        }
    }

    pub fn prepare(
        &self,
        py: Python<'_>,
        fit: &Fit,
        needs: Needs,
    ) -> Result<(Triangles, GridLayout)> {
        let grid = fit.grid()?;
        let scene = self.load(py, fit.time, LoadOptions { images: needs.attributes })?;
        let triangles = detached(py, move || Ok(Triangles::new(&scene, needs)?))?;
        if triangles.report().open_edges > 0 {
            warn(py, "the mesh is open, so its inside is an estimate")?;
        }
        let layout = grid.layout(triangles.bounds())?;
        Ok((triangles, layout))
    }
}

fn load_file(py: Python<'_>, path: &Path, seconds: f64, options: LoadOptions) -> Result<Scene> {
    if !seconds.is_finite() {
        return Err(invalid("time must be finite"));
    }
    let asset = detached(py, || {
        let mut asset = Asset::load_with(path, options)?;
        asset.pose(seconds);
        Ok(asset)
    })?;
    asset.warnings().iter().try_for_each(|line| warn(py, line))?;
    if asset.scene().triangle_count() == 0 {
        return Err(invalid(format!("{}: it has no triangles", path.display())));
    }
    Ok(asset.into_scene())
}

fn load_arrays(vertices: &[[f64; 3]], faces: &[[i64; 3]], colors: &[[u8; 4]]) -> Result<Scene> {
    if faces.is_empty() {
        return Err(invalid("the mesh has no triangles"));
    }
    if let Some(index) = faces.as_flattened().iter().find(|&&index| u32::try_from(index).is_err()) {
        return Err(invalid(format!("a triangle uses vertex {index}, which is out of range")));
    }
    let positions = vertices.iter().copied().map(DVec3::from).collect();
    let triangles = faces.iter().map(|face| face.map(|index| index as u32)).collect();
    scene_from_arrays(positions, triangles, colors).map_err(invalid)
}

fn warn(py: Python<'_>, line: &str) -> Result<()> {
    /// The caller of the package's own Python function.
    const STACK_LEVEL: i32 = 2;
    let line = CString::new(line).map_err(invalid)?;
    Ok(PyErr::warn(py, &py.get_type::<PyUserWarning>(), &line, STACK_LEVEL)?)
}

impl Fit {
    fn grid(&self) -> Result<GridFit> {
        let resolution = GridSize::Resolution(unsigned("resolution", self.resolution)?);
        let corners = |six: [f64; 6]| Bounds {
            min: DVec3::from_slice(&six),
            max: DVec3::from_slice(&six[3..]),
        };
        Ok(GridFit {
            size: self.voxel_size.map_or(resolution, GridSize::VoxelSize),
            bounds: self.bounds.map(corners),
            cubic: self.cubic,
            padding: unsigned("padding", self.padding)?,
        })
    }
}
