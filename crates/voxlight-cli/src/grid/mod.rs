//! `voxlight voxelize` and `voxlight sdf`, and all that they share.

mod batch;
mod job;
mod options;
mod product;
pub mod sdf;
pub mod voxelize;

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::error::ErrorKind;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use voxlight::io::{Draft, check_output, is_mesh_file, is_own_mesh};

use crate::arguments::check_distinct;
use crate::report::{Report, tell};
use job::{Job, open_maker};
use options::GridOptions;
use product::Request;

const PROGRESS_STEPS: u64 = 1000;

#[derive(clap::Args)]
struct Args {
    /// glTF, GLB, OBJ, PLY, STL or OFF files, gzipped or not, or folders of them. They share one
    /// grid if OUT is a file
    #[arg(required_unless_present = "list", value_name = "MESH")]
    meshes: Vec<PathBuf>,
    #[arg(short, long, value_name = "OUT", required_unless_present = "json")]
    output: Option<PathBuf>,
    /// Replace a mesh that voxlight did not write, or a data set's grids of other options
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    grid: GridOptions,
    #[command(flatten)]
    batch: batch::Options,
}

fn output_help(extensions: &str) -> String {
    format!("A {extensions} file, or a folder for one grid a mesh. Optional with --json")
}

/// Wrong usage that shows only once the arguments are taken together.
fn usage(message: impl Display) -> anyhow::Error {
    clap::Error::raw(ErrorKind::InvalidValue, format!("{message}\n")).into()
}

fn run(args: &Args, request: Request<'_>, as_json: bool) -> Result<Report> {
    if batch::is_asked_for(args) {
        batch::run(args, request, as_json)
    } else {
        run_one(args, request)
    }
}

/// Makes one grid of all the meshes.
fn run_one(
    Args { meshes, output, grid, overwrite, .. }: &Args,
    request: Request<'_>,
) -> Result<Report> {
    if let Some(path) = output {
        request
            .product(Some(path))
            .map_err(|error| usage(format!("{error}, or in / for a folder")))?;
        check_output(path)?;
        meshes.iter().try_for_each(|mesh| check_distinct(path, mesh))?;
        // As when the name after `-o` was forgotten, and a shell's pattern filled it in.
        ensure!(
            *overwrite || !is_mesh_file(path) || !path.exists() || is_own_mesh(path),
            "{}: it is a mesh that voxlight did not write; replace it with --overwrite",
            path.display()
        );
    }
    let style =
        ProgressStyle::with_template("{spinner} {msg:8} {wide_bar} {percent:>3}% {elapsed}")?;
    let progress = ProgressBar::new(PROGRESS_STEPS).with_style(style).with_message("reading");
    let progress = progress.with_finish(ProgressFinish::AndClear);
    progress.enable_steady_tick(Duration::from_millis(200));
    let warn = |line: &String| progress.suspend(|| tell(format_args!("warning: {line}")));

    // A driver takes about as long to start as a large file does to read.
    let (maker, job) =
        rayon::join(|| open_maker(grid), || Job::read(meshes, grid, request, output.as_deref()));
    let job = job?;
    job.warnings.iter().for_each(warn);
    let (mut maker, bar) = (maker?, progress.clone());
    maker.on_progress(Box::new(move |stage, done| show(&bar, stage, done)));
    progress.set_message("voxels");
    let made = job.compute(&mut maker)?;
    made.draft(|done| show(&progress, "writing", done))?.map(Draft::commit).transpose()?;
    let (report, warnings) = made.report();
    warnings.iter().for_each(warn);
    Ok(report)
}

fn show(progress: &ProgressBar, stage: &'static str, done: f64) {
    progress.set_message(stage);
    progress.set_position((done * PROGRESS_STEPS as f64) as u64);
}
