//! What a command makes of a mesh.

use std::path::Path;

use anyhow::{Result, bail};
use serde_json::{Value, json};
use voxlight::io::{self, GridFormat};
use voxlight::voxel::{Fill, REMESH_BAND, Thickness};

use super::sdf::FieldOptions;
use crate::arguments::has_extension;

/// In voxels, as is usual for a level set.
const DEFAULT_BAND: f64 = 3.0;

#[derive(Clone, Copy)]
pub enum Request<'a> {
    Voxels(Fill),
    Field(&'a FieldOptions),
}

/// A request, and the kind of file that it goes to. Lengths are in voxels.
#[derive(Clone, Copy)]
pub enum Product {
    /// Voxels that go to no file are only counted.
    Voxels(Fill, Option<GridFormat>),
    Dense {
        cut_off: Option<f64>,
        format: GridFormat,
    },
    /// A level set has to hold its whole band, whatever the mesh's bounds.
    Band {
        width: f64,
        is_level_set: bool,
    },
    Mesh,
    Points,
}

impl Request<'_> {
    /// An error is wrong usage.
    pub fn product(self, output: Option<&Path>) -> Result<Product> {
        let options = match self {
            Self::Voxels(fill) => {
                return Ok(Product::Voxels(fill, output.map(GridFormat::for_voxels).transpose()?));
            }
            Self::Field(options) => options,
        };
        let band = |is_level_set| Product::Band {
            width: options.band.unwrap_or(DEFAULT_BAND),
            is_level_set,
        };
        let dense = |format| Product::Dense { cut_off: options.band, format };
        let Some(path) = output else {
            return Ok(match options.band {
                _ if options.points.are_asked_for() => Product::Points,
                Some(_) => band(false),
                None => dense(GridFormat::Npy),
            });
        };
        if options.points.are_asked_for() {
            if !io::check_points_path(path)? && options.points.are_drawn() {
                bail!(
                    "{}: points that are drawn need a .npz, which holds them too",
                    path.display()
                );
            }
            Ok(Product::Points)
        } else if let Ok(format) = GridFormat::for_distances(path) {
            Ok(dense(format))
        } else if io::check_band_path(path).is_ok() {
            Ok(band(has_extension(path, "vdb")))
        } else if io::check_mesh_path(path).is_ok() {
            Ok(Product::Mesh)
        } else {
            let known = ".ktx2 .npy .vdb .npz .obj .ply .stl .glb";
            bail!("{}: unsupported file type; the name must end in one of {known}", path.display())
        }
    }

    /// Adds what a result depends on.
    pub fn describe(self, options: &mut Value) {
        let fill = match self {
            Self::Voxels(Fill::Inside) => "centres",
            Self::Voxels(Fill::Surface(Thickness::Conservative)) => "surface",
            Self::Voxels(Fill::Surface(Thickness::Thin)) => "thin surface",
            Self::Voxels(Fill::Solid(Thickness::Conservative)) => "solid",
            Self::Voxels(Fill::Solid(Thickness::Thin)) => "thin solid",
            Self::Field(field) => return field.describe(options),
        };
        (options["command"], options["fill"]) = (json!("voxelize"), json!(fill));
    }
}

impl Product {
    /// The voxels that it needs around the mesh.
    pub fn padding(self) -> u32 {
        match self {
            Self::Band { width, is_level_set: true } => width.ceil() as u32,
            Self::Mesh => REMESH_BAND,
            _ => 0,
        }
    }

    pub fn grid_format(self) -> Option<GridFormat> {
        match self {
            Self::Voxels(_, format) => format,
            Self::Dense { format, .. } => Some(format),
            _ => None,
        }
    }
}
