//! `voxlight bake`: the still part of a scene's voxels, to a file.

use std::path::PathBuf;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use serde_json::json;
use voxlight::backend::Gpu;
use voxlight::gi::Baker;
use voxlight::io::{self, Asset};

use crate::arguments::check_distinct;
use crate::detail::Detail;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    /// A scene or mesh file
    scene: PathBuf,
    /// The baked voxels, for `voxlight render --baked`
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    detail: Detail,
}

pub fn run(args: &Args) -> Result<Report> {
    io::check_output(&args.output)?;
    check_distinct(&args.output, &args.scene)?;
    let (asset, gpu) = rayon::join(|| Asset::load(&args.scene), Gpu::open);
    let (asset, mut gpu) = (asset?, gpu?);
    asset.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    let name = || args.scene.display().to_string();
    let (still, capabilities) = (asset.still_instances(), gpu.backend.capabilities());
    let mut baker =
        Baker::new(asset.scene(), |index| still[index], &args.detail.settings(), capabilities)
            .with_context(name)?;
    let progress = ProgressBar::new(100);
    let baked = loop {
        if let Some(baked) = baker.step().with_context(name)? {
            break baked;
        }
        gpu.run(baker.plan())?;
        progress.set_position((100.0 * baker.progress()) as u64);
    };
    progress.finish_and_clear();
    let bytes = baked.to_bytes();
    io::write_bytes(&args.output, &bytes)?;
    let (count, voxel_size) = (baked.instances().len(), baked.voxel_size());
    Ok(Report {
        text: format!(
            "{}: {count} of {} instances, voxels of {voxel_size:.4}, {:.1} MB",
            args.output.display(),
            still.len(),
            bytes.len() as f64 / 1e6
        ),
        json: json!({ "adapter": gpu.adapter.get_info().name, "instances": count, "voxel_size": voxel_size, "bytes": bytes.len() }),
    })
}
