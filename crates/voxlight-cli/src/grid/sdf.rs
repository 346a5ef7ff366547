//! `voxlight sdf`: meshes to signed distances.

use anyhow::Result;

use super::job::Product;
use crate::report::Report;

#[derive(clap::Args)]
#[command(mut_arg("output", |arg| arg.help(super::output_help(".ktx2 or .npy"))))]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    shared: super::Args,
}

pub fn run(args: &Args, as_json: bool) -> Result<Report> {
    super::run(&args.shared, Product::Distances, as_json)
}
