//! `voxlight sdf`: a mesh to signed distances.

use std::path::PathBuf;

use anyhow::Result;
use voxlight::io::{GridFormat, write_distances};
use voxlight::voxel::Needs;

use super::{GridOptions, Job, show};
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    /// The file to write: .ktx2 or .npy. Optional with --json
    #[arg(short, long, value_name = "OUT", required_unless_present = "json", value_parser = output)]
    output: Option<(PathBuf, GridFormat)>,
    #[command(flatten)]
    grid: GridOptions,
}

fn output(path: &str) -> voxlight::io::Result<(PathBuf, GridFormat)> {
    Ok((path.into(), GridFormat::for_distances(path)?))
}

pub fn run(args: &Args) -> Result<Report> {
    let mut job =
        Job::new(&args.grid, Needs { inside: true, attributes: false }, args.output.as_ref())?;
    let grid = job.maker.distance(&job.triangles, job.layout)?;
    if let Some((path, _)) = &args.output {
        write_distances(path, &grid, |done| show(&job.progress, "writing", done))?;
    }
    let inside = grid.distances.iter().filter(|distance| distance.is_sign_negative()).count();
    Ok(job.report(inside as u64, "inside"))
}
