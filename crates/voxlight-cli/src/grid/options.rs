//! The options that place a grid.

use clap::{Args, value_parser};
use voxlight::glam::DVec3;
use voxlight::scene::Bounds;
use voxlight::voxel::{GridFit, GridSize};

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
    /// Add this many voxels on every side
    #[arg(long, value_name = "N", default_value_t = 0)]
    padding: u32,
    /// Pose the file's animation at this time
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, allow_negative_numbers = true, value_parser = finite)]
    pub time: f64,
    /// Do the GPU's work this many times and report the median
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=100_000))]
    pub repeat: u32,
}

impl GridOptions {
    pub fn fit(&self) -> GridFit {
        let size =
            self.voxel_size.map_or(GridSize::Resolution(self.resolution), GridSize::VoxelSize);
        GridFit { size, bounds: self.bounds, cubic: self.cubic, padding: self.padding }
    }
}

fn positive(text: &str) -> Result<f64, &'static str> {
    Some(finite(text)?).filter(|&value| value > 0.0).ok_or("it must be above 0")
}

fn bounds(text: &str) -> Result<Bounds, &'static str> {
    let numbers: Vec<_> = text.split(',').map(finite).collect::<Result<_, _>>()?;
    let [x0, y0, z0, x1, y1, z1] = numbers[..] else { return Err("expected six numbers") };
    let bounds = Bounds { min: DVec3::new(x0, y0, z0), max: DVec3::new(x1, y1, z1) };
    let ordered = !bounds.is_empty() && bounds.min != bounds.max;
    ordered.then_some(bounds).ok_or("the least corner comes first, then the greatest")
}
