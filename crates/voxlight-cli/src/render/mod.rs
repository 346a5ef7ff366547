//! `voxlight render`: a scene to a picture.

pub mod effects;
pub mod options;
pub mod rates;
mod stage;
mod studio;
pub mod timing;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use indicatif::ProgressBar;
use serde_json::json;
use voxlight::backend::{Gpu, Profiler};
use voxlight::gi::Overflow;

pub use self::options::Options;
pub use self::stage::Stage;
pub use self::studio::{Memory, Studio, check_picture_path, is_software};
use self::timing::Timing;
use crate::report::Report;

pub const SECONDS_PER_FRAME: f64 = 1.0 / 60.0;

#[derive(clap::Args)]
pub struct Args {
    /// The picture: .png is tone mapped, .exr is linear and unexposed
    #[arg(short, long, value_name = "OUT", required_unless_present = "json")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub fn run(Args { output, options }: &Args) -> Result<Report> {
    options.check()?;
    output.as_deref().map(check_picture_path).transpose()?;
    // Drivers are slow to start, so the scene loads meanwhile.
    let (stage, gpu) = rayon::join(|| Stage::load(options), Gpu::open);
    let (mut stage, mut gpu) = (stage?, gpu?);
    gpu.backend.profiler = Profiler::new(&gpu.device, &gpu.queue);
    let mut studio = Studio::new(&mut gpu, options, (stage.scene(), &stage.camera()), stage.sky)?;
    let timing = draw_frames(options, &mut stage, &mut gpu, &mut studio)?;
    let shaded = studio.renderer.read_rates(&mut gpu)?;
    let stops =
        output.as_ref().map(|path| studio.write_picture(&mut gpu, path)).transpose()?.flatten();

    let (adapter, triangles) = (gpu.adapter.get_info().name, stage.scene().triangle_count());
    let (size, memory) = (options.size, studio.memory(&gpu));
    let written = output.as_ref().map_or(String::new(), |path| format!("{}: ", path.display()));
    let speed = timing.total_ms().map_or(String::new(), |ms| format!(", {ms:.2} ms a frame"));
    Ok(Report {
        text: format!("{written}{}x{}, {triangles} triangles{speed} on {adapter}", size.x, size.y),
        json: json!({
            "adapter": adapter,
            "size": size.to_array(),
            "frames": options.frames(),
            "triangles": triangles,
            "exposure": stops,
            "clipmap": studio.renderer.gi().map(|gi| gi.stats()).map(|stats| {
                let Overflow { surfels, reach, textures, .. } = stats.overflow;
                let overflow = json!({ "surfels": surfels, "reach": reach, "textures": textures });
                json!({ "levels": stats.levels, "voxel_size": stats.voxel_size, "effort": stats.effort, "overflow": overflow })
            }),
            "gpu_bytes": { "gi": memory.gi, "total": memory.total },
            "allocations": memory.by_label,
            "shaded_fraction": shaded.as_ref().map_or(1.0, |shaded| shaded.shaded_fraction),
            "rate_shares": shaded.map(|shaded| crate::rates::shares(&shaded.map)),
            "cpu_ms": timing.cpu_ms(),
            "gpu_ms": timing.gpu_ms(),
            "passes": timing.passes(),
        }),
    })
}

fn draw_frames(
    options: &Options,
    stage: &mut Stage,
    gpu: &mut Gpu,
    studio: &mut Studio,
) -> Result<Timing> {
    let mut timing = Timing::new(options.frames());
    let progress = ProgressBar::new(options.frames().into());
    for frame in 0..options.frames() {
        timing.add_gpu(studio.pace(gpu)?);
        if options.play {
            stage.pose(options.time + f64::from(frame) * SECONDS_PER_FRAME);
        }
        let start = Instant::now();
        if options.play {
            studio.renderer.update(stage.scene(), &[])?;
        }
        if frame == options.first_shown_frame() {
            studio.renderer.restart_picture();
        }
        studio.draw(gpu, &[stage.camera()], stage.lights(), None)?;
        timing.add_cpu(start.elapsed());
        progress.inc(1);
    }
    gpu.wait()?;
    timing.add_gpu(studio.pace(gpu)?);
    progress.finish_and_clear();
    Ok(timing)
}
