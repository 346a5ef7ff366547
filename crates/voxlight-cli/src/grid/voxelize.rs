//! `voxlight voxelize`: meshes to voxels.

use std::path::PathBuf;

use anyhow::Result;
use voxlight::io::{GridFormat, write_voxels};
use voxlight::voxel::{Fill, Needs, Thickness};

use super::{GridOptions, Job, show};
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    /// The file to write: .vox, .binvox, .ktx2, .npy or .glb. Optional with --json
    #[arg(short, long, value_name = "OUT", required_unless_present = "json", value_parser = output)]
    output: Option<(PathBuf, GridFormat)>,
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
    grid: GridOptions,
}

fn output(path: &str) -> voxlight::io::Result<(PathBuf, GridFormat)> {
    Ok((path.into(), GridFormat::for_voxels(path)?))
}

pub fn run(args: &Args) -> Result<Report> {
    let thickness = if args.thin { Thickness::Thin } else { Thickness::Conservative };
    let fill = match (args.centres, args.solid) {
        (true, _) => Fill::Inside,
        (_, true) => Fill::Solid(thickness),
        _ => Fill::Surface(thickness),
    };
    let attributes = args.output.as_ref().is_some_and(|(_, format)| format.holds_color());
    let needs = Needs { inside: fill.needs_inside(), attributes };
    let mut job = Job::new(&args.grid, needs, args.output.as_ref())?;
    let voxels = if let Some((path, _)) = &args.output {
        let grid = job.maker.voxelize(&job.triangles, job.layout, fill)?;
        write_voxels(path, &grid, |done| show(&job.progress, "writing", done))?;
        grid.bits.count()
    } else {
        job.maker.count(&job.triangles, job.layout, fill)?
    };
    Ok(job.report(voxels, "set"))
}
