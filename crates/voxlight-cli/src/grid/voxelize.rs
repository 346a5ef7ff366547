//! `voxlight voxelize`: meshes to voxels.

use anyhow::Result;
use voxlight::voxel::{Fill, Thickness};

use super::product::Request;
use crate::report::Report;

#[derive(clap::Args)]
#[command(mut_arg("output", |arg| arg.help(super::output_help(".vox, .binvox, .ktx2, .npy or .glb"))))]
#[group(skip)]
pub struct Args {
    /// Fill the inside too
    #[arg(long)]
    solid: bool,
    /// Keep only the voxels whose centre is inside
    #[arg(long, conflicts_with = "thin")]
    centres: bool,
    /// A thinner surface, which has gaps only between diagonal neighbours
    #[arg(long)]
    thin: bool,
    #[command(flatten)]
    shared: super::Args,
}

pub fn run(args: &Args, as_json: bool) -> Result<Report> {
    let thickness = if args.thin { Thickness::Thin } else { Thickness::Conservative };
    let fill = match (args.centres, args.solid) {
        (true, _) => Fill::Inside,
        (_, true) => Fill::Solid(thickness),
        _ => Fill::Surface(thickness),
    };
    super::run(&args.shared, Request::Voxels(fill), as_json)
}
