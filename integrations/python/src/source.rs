//! A mesh as Python hands it over, and the grid to put it in.

use std::ffi::CString;
use std::path::{Path, PathBuf};

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use voxlight::glam::DVec3;
use voxlight::io::{Asset, LoadOptions};
use voxlight::scene::{Bounds, GridLayout, Scene};
use voxlight::voxel::{Field, GridFit, GridSize, Needs, Triangles, UnitCube};

use crate::device::detached;
use crate::error::{Result, invalid, unsigned};
use crate::part::Part;

#[derive(FromPyObject)]
pub enum Source<'py> {
    File(PathBuf),
    Parts(Vec<Part<'py>>),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Fit {
    resolution: i64,
    voxel_size: Option<f64>,
    bounds: Option<[f64; 6]>,
    cubic: bool,
    padding: i64,
    unit_cube: bool,
    /// `None` for the rest pose.
    time: Option<f64>,
}

#[derive(Clone, Copy)]
pub enum Purpose {
    Voxels(Needs),
    Distances(Field),
}

/// A mesh that is ready for the device, and its grid.
pub struct Prepared {
    pub triangles: Triangles,
    pub layout: GridLayout,
    pub unit_cube: Option<UnitCube>,
}

impl Source<'_> {
    /// The scene as it is at `seconds`, or at rest. What the reader left out becomes warnings.
    pub fn load(
        &self,
        py: Python<'_>,
        seconds: Option<f64>,
        options: LoadOptions,
        focus: Option<Bounds>,
    ) -> Result<Scene> {
        let parts = match self {
            Self::File(path) => return load_file(py, path, seconds, options, focus),
            Self::Parts(parts) => parts,
        };
        let mut scene = Scene::default();
        parts.iter().try_for_each(|part| part.scene(py, focus).map(|it| scene.append(it)))?;
        if scene.triangle_count() == 0 {
            return Err(invalid("the mesh has no triangles"));
        }
        Ok(scene)
    }

    pub fn prepare(&self, py: Python<'_>, fit: &Fit, purpose: Purpose) -> Result<Prepared> {
        let (mut grid, is_in_cube) = (fit.grid()?, fit.unit_cube);
        let (images, thickness) = match purpose {
            Purpose::Voxels(needs) => (needs.attributes, 0.0),
            Purpose::Distances(field) => (false, field.thickness),
        };
        let mut scene = self.load(py, fit.time, LoadOptions { images }, grid.bounds)?;
        let prepared = detached(py, move || {
            let unit_cube = is_in_cube.then(|| UnitCube::fit(&mut scene, &mut grid, thickness));
            let unit_cube = unit_cube.transpose()?;
            let triangles = match purpose {
                Purpose::Voxels(needs) => Triangles::near(&scene, needs, grid.bounds)?,
                Purpose::Distances(field) => Triangles::for_field(&scene, field, grid.bounds)?,
            };
            Ok(Prepared { layout: grid.layout(triangles.bounds())?, triangles, unit_cube })
        })?;
        prepared.triangles.warnings().iter().try_for_each(|line| warn(py, line))?;
        Ok(prepared)
    }
}

fn load_file(
    py: Python<'_>,
    path: &Path,
    seconds: Option<f64>,
    options: LoadOptions,
    focus: Option<Bounds>,
) -> Result<Scene> {
    if !seconds.is_none_or(f64::is_finite) {
        return Err(invalid("time must be finite"));
    }
    let asset = detached(py, || {
        let mut asset = Asset::load_near(path, options, focus)?;
        match seconds {
            Some(seconds) => asset.pose(seconds),
            None => asset.rest(),
        }
        Ok(asset)
    })?;
    asset.warnings().iter().try_for_each(|line| warn(py, line))?;
    if asset.scene().triangle_count() == 0 {
        return Err(invalid(format!("{}: it has no triangles", path.display())));
    }
    Ok(asset.into_scene())
}

pub fn warn(py: Python<'_>, line: &str) -> Result<()> {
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
