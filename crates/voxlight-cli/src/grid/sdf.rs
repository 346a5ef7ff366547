//! `voxlight sdf`: meshes to distances, on a grid or at points, and to watertight meshes.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use voxlight::glam::DVec3;
use voxlight::io::read_points;
use voxlight::voxel::{Field, MAX_BAND, Sampling};

use super::options::positive;
use super::product::Request;
use crate::arguments::within;
use crate::report::Report;

const FORMATS: &str =
    "dense .npy or .ktx2, sparse .vdb or .npz, or watertight .ply, .obj, .stl or .glb";

#[derive(clap::Args)]
#[command(mut_arg("output", |arg| arg.help(super::output_help(FORMATS))))]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    shared: super::Args,
    #[command(flatten)]
    field: FieldOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Field")]
pub struct FieldOptions {
    /// Keep only this many voxels on each side of the surface [default for .vdb and .npz: 3]
    #[arg(long, value_name = "VOXELS", conflicts_with = "PointOptions", value_parser = within(0.01, MAX_BAND))]
    pub band: Option<f64>,
    /// Measure to every triangle, with nothing inside
    #[arg(long)]
    unsigned: bool,
    /// Make each face a wall this thick, in the mesh's units. Open parts then enclose nothing
    #[arg(long, value_name = "T", allow_negative_numbers = true, value_parser = positive)]
    thickness: Option<f64>,
    #[command(flatten)]
    pub points: PointOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Exact distance at points, in place of a grid (OUT is a .npz)")]
pub struct PointOptions {
    /// A .npy array of shape (n, 3)
    #[arg(long = "points", value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// Draw this many points on the surface
    #[arg(long, value_name = "N")]
    on_surface: Option<u32>,
    /// Draw this many near it
    #[arg(long, value_name = "N")]
    near_surface: Option<u32>,
    /// Draw this many in the grid's box
    #[arg(long, value_name = "N")]
    in_volume: Option<u32>,
    /// The deviation of those near it, as a share of the mesh's longest side [default: 0.01]
    #[arg(long, value_name = "SHARE", requires = "near_surface", value_parser = positive)]
    spread: Option<f64>,
    /// Draw other points [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The file's points and their checksum, once they have been read.
    #[arg(skip)]
    pub given: (Vec<DVec3>, u32),
}

pub fn run(mut args: Args, as_json: bool) -> Result<Report> {
    if let Some(path) = &args.field.points.file {
        args.shared.output.iter().try_for_each(|it| crate::arguments::check_distinct(it, path))?;
        let points = read_points(path)?;
        let checksum = crc32fast::hash(bytemuck::cast_slice(&points));
        args.field.points.given = (points, checksum);
    }
    super::run(&args.shared, Request::Field(&args.field), as_json)
}

impl FieldOptions {
    pub fn field(&self) -> Field {
        Field { unsigned: self.unsigned, thickness: self.thickness.unwrap_or(0.0) }
    }

    pub fn describe(&self, options: &mut Value) {
        let Sampling { surface, near, volume, spread, seed } = self.points.sampling();
        options["command"] = json!("sdf");
        options["band"] = json!(self.band);
        options["unsigned"] = json!(self.unsigned);
        options["thickness"] = json!(self.thickness);
        options["points"] = json!(self.points.file.as_ref().map(|_| self.points.given.1));
        let samples = json!([surface, near, volume, spread, seed]);
        options["samples"] = json!(self.points.are_drawn().then_some(samples));
    }
}

impl PointOptions {
    pub fn are_drawn(&self) -> bool {
        self.on_surface.or(self.near_surface).or(self.in_volume).is_some()
    }

    pub fn are_asked_for(&self) -> bool {
        self.file.is_some() || self.are_drawn()
    }

    pub fn sampling(&self) -> Sampling {
        let [surface, near, volume] =
            [self.on_surface, self.near_surface, self.in_volume].map(|it| it.unwrap_or(0) as usize);
        let Sampling { spread, seed, .. } = Sampling::default();
        let (spread, seed) = (self.spread.unwrap_or(spread), self.seed.unwrap_or(seed));
        Sampling { surface, near, volume, spread, seed }
    }
}
