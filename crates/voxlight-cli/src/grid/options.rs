//! The options that place a grid.

use clap::{Args, value_parser};
use serde_json::{Value, json};
use voxlight::glam::DVec3;
use voxlight::scene::Bounds;
use voxlight::voxel::{GridFit, GridSize};

use super::product::{Product, Request};
use crate::arguments::finite;

#[derive(Args)]
#[command(next_help_heading = "Grid")]
pub struct GridOptions {
    /// Voxels along the longest side
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = value_parser!(u32).range(1..))]
    resolution: u32,
    /// The side of a voxel in the mesh's units, in place of --resolution
    #[arg(long, value_name = "S", conflicts_with = "resolution", allow_negative_numbers = true, value_parser = positive)]
    voxel_size: Option<f64>,
    /// The box to cover [default: the mesh's]
    #[arg(long, value_name = "X0,Y0,Z0,X1,Y1,Z1", allow_hyphen_values = true, value_parser = bounds)]
    bounds: Option<Bounds>,
    /// Centre the mesh in a cubic grid
    #[arg(long)]
    cubic: bool,
    /// Add this many voxels on every side [default: 0, or what a .vdb or a mesh needs]
    #[arg(long, value_name = "N")]
    padding: Option<u32>,
    /// Scale the mesh into the cube from -0.5 to 0.5, with the padding inside the resolution
    #[arg(long, conflicts_with = "voxel_size")]
    pub unit_cube: bool,
    /// Pose the file's animation at this time
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, allow_negative_numbers = true, value_parser = finite)]
    pub time: f64,
    /// Play no animation
    #[arg(long, conflicts_with = "time")]
    pub rest_pose: bool,
    /// Do the GPU's work this many times and report the median
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=100_000))]
    pub repeat: u32,
}

impl GridOptions {
    pub fn fit(&self, product: Product) -> GridFit {
        let size =
            self.voxel_size.map_or(GridSize::Resolution(self.resolution), GridSize::VoxelSize);
        let needed = if self.bounds.is_none() { product.padding() } else { 0 };
        let padding = self.padding.unwrap_or(needed);
        GridFit { size, bounds: self.bounds, cubic: self.cubic, padding }
    }

    /// All that a result depends on, besides its mesh and its format.
    pub fn describe(&self, request: Request<'_>) -> Value {
        let mut options = json!({
            "resolution": self.voxel_size.is_none().then_some(self.resolution),
            "voxel_size": self.voxel_size,
            "bounds": self.bounds.map(|it| [it.min.to_array(), it.max.to_array()]),
            "cubic": self.cubic,
            "padding": self.padding,
            "unit_cube": self.unit_cube,
            "time": (self.time != 0.0).then_some(self.time),
            "rest_pose": self.rest_pose,
        });
        request.describe(&mut options);
        // So that an option that a later version adds changes nothing until it is used.
        if let Value::Object(options) = &mut options {
            options.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false)));
        }
        options
    }
}

pub fn positive(text: &str) -> Result<f64, &'static str> {
    Some(finite(text)?).filter(|&value| value > 0.0).ok_or("it must be above 0")
}

fn bounds(text: &str) -> Result<Bounds, &'static str> {
    let numbers: Vec<_> = text.split(',').map(finite).collect::<Result<_, _>>()?;
    let [x0, y0, z0, x1, y1, z1] = numbers[..] else { return Err("expected six numbers") };
    let bounds = Bounds { min: DVec3::new(x0, y0, z0), max: DVec3::new(x1, y1, z1) };
    let ordered = !bounds.is_empty() && bounds.min != bounds.max;
    ordered.then_some(bounds).ok_or("the least corner comes first, then the greatest")
}
