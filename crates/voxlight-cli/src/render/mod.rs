//! `voxlight render`: a scene to a picture.

mod effects;
mod options;
mod rates;
mod stage;
mod timing;

use std::time::Instant;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use serde_json::json;
use voxlight::backend::{Gpu, PassTime, Profiler};
use voxlight::gi::Baked;
use voxlight::io::{self, ImageFormat};
use voxlight::render::{Exposure, Renderer};

pub use self::options::Args;
use self::stage::Stage;
use self::timing::Timing;
use crate::report::Report;

const SECONDS_PER_FRAME: f64 = 1.0 / 60.0;

pub fn run(args: &Args) -> Result<Report> {
    let format = args.output.as_ref().map(ImageFormat::from_path).transpose()?;
    args.output.iter().try_for_each(io::check_output)?;
    // Drivers are slow to start, so the scene loads meanwhile.
    let (stage, gpu) = rayon::join(|| Stage::load(args), Gpu::open);
    let (mut stage, mut gpu) = (stage?, gpu?);
    let mut renderer = Renderer::new(&mut gpu, stage.scene(), args.size)?;
    renderer.show(args.show());
    renderer.shade_from_table(args.brdf == options::Brdf::Table);
    light(args, &stage, &mut gpu, &mut renderer)?;
    gpu.backend.profiler = Profiler::new(&gpu.device, &gpu.queue);
    let timing = draw_frames(args, &mut stage, &mut gpu, &mut renderer)?;
    let shaded = renderer.read_rates(&mut gpu)?;

    let mut stops = None;
    match args.output.as_ref().zip(format) {
        Some((path, ImageFormat::Exr)) => {
            io::write_exr(path, args.size, &renderer.read_linear(&mut gpu)?)?
        }
        Some((path, ImageFormat::Png)) => {
            let exposure =
                if args.fixes_exposure() { Exposure::Fixed } else { Exposure::Automatic };
            let (image, used) = renderer.read_display(&mut gpu, exposure(args.exposure))?;
            io::write_png(path, args.size, &image.texels)?;
            stops = Some(used);
        }
        None => {}
    }

    let (adapter, triangles) = (gpu.adapter.get_info().name, stage.scene().triangle_count());
    let bytes = |counts: fn(&str) -> bool| -> u64 {
        gpu.backend.allocations().filter(|(label, _)| counts(label)).map(|(_, bytes)| bytes).sum()
    };
    let written =
        args.output.as_ref().map_or(String::new(), |path| format!("{}: ", path.display()));
    let speed = timing.total_ms().map_or(String::new(), |ms| format!(", {ms:.2} ms a frame"));
    Ok(Report {
        text: format!(
            "{written}{}x{}, {triangles} triangles{speed} on {adapter}",
            args.size.x, args.size.y
        ),
        json: json!({
            "adapter": adapter,
            "size": args.size.to_array(),
            "frames": args.frames(),
            "triangles": triangles,
            "exposure": stops,
            "clipmap": renderer.gi().map(|gi| gi.stats()).map(|stats| {
                json!({ "levels": stats.levels, "voxel_size": stats.voxel_size })
            }),
            "gpu_bytes": {
                "gi": bytes(|label| !label.starts_with("render.") && !label.starts_with("rates.") && label != "params"),
                "total": bytes(|_| true) + renderer.imported_bytes(),
            },
            "shaded_fraction": shaded.as_ref().map_or(1.0, |shaded| shaded.shaded_fraction),
            "rate_shares": shaded.map(|shaded| crate::rates::shares(&shaded.map)),
            "cpu_ms": timing.cpu_ms(),
            "gpu_ms": timing.gpu_ms(),
            "passes": timing.passes(),
        }),
    })
}

/// Sets the sky and the global illumination.
fn light(args: &Args, stage: &Stage, gpu: &mut Gpu, renderer: &mut Renderer) -> Result<()> {
    match &args.sky_image {
        Some(path) => {
            let sky = io::read_environment(path)?;
            renderer
                .set_sky_image(gpu, sky.size, &sky.pixels)
                .with_context(|| path.display().to_string())?;
        }
        None => renderer.set_sky(gpu, stage.sky)?,
    }
    if let Some(settings) = args.gi_settings() {
        args.effects.apply(args.chosen_effects(), &settings, stage, renderer)?;
    }
    match (args.gi_settings(), &args.baked) {
        (None, _) => Ok(()),
        (Some(settings), None) => Ok(renderer.enable_gi(gpu, stage.scene(), settings, None)?),
        (Some(settings), Some(path)) => {
            let mut load = || -> Result<()> {
                let baked = Baked::from_bytes(&std::fs::read(path)?)?;
                Ok(renderer.enable_gi(gpu, stage.scene(), settings, Some(&baked))?)
            };
            load().with_context(|| path.display().to_string())
        }
    }
}

fn draw_frames(
    args: &Args,
    stage: &mut Stage,
    gpu: &mut Gpu,
    renderer: &mut Renderer,
) -> Result<Timing> {
    let mut timing = Timing::new(args.frames());
    let progress = ProgressBar::new(args.frames().into());
    let mut rates = args.rates.chosen(args.shows_rates());
    let mut governor = args.rates.governor(gpu.backend.profiler.is_some())?;
    for frame in 0..args.frames() {
        renderer.pace(gpu)?;
        let finished = timing.collect(gpu);
        if let Some((governor, rates)) = governor.as_mut().zip(rates.as_mut()) {
            for passes in finished {
                governor.update(passes.iter().map(PassTime::ms).sum::<f64>() as f32);
            }
            rates.coarseness = governor.coarseness();
        }
        let deformed =
            args.play.then(|| stage.pose(args.time + f64::from(frame) * SECONDS_PER_FRAME));
        let start = Instant::now();
        if let Some(deformed) = &deformed {
            renderer.update(stage.scene(), deformed)?;
        }
        renderer.set_rates(rates)?;
        renderer.set_lights(stage.lights());
        if frame == args.first_shown_frame() {
            renderer.restart_picture();
        }
        renderer.draw(gpu, &stage.camera())?;
        timing.add_cpu(start.elapsed());
        progress.inc(1);
    }
    gpu.wait()?;
    timing.collect(gpu);
    progress.finish_and_clear();
    Ok(timing)
}
