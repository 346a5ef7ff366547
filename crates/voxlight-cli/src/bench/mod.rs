//! `voxlight bench`: every feature's GPU time, beside its error and shimmer, a baseline's time and
//! the least that memory allows.

mod cases;
mod counts;
mod frames;
mod game;
mod grids;
mod inputs;
mod row;
mod scores;
mod subject;
mod tables;
mod yardsticks;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use voxlight::backend::{self, Gpu, Profiler};
use voxlight::glam::Vec3;
use voxlight::plan::Plan;
use voxlight::{GridError, GridMaker, render};

use self::cases::{Case, Input, Job, Scale};
use self::frames::Runner;
use self::game::Game;
use self::row::Row;
use self::subject::Subject;
use crate::render::is_software;
use crate::render::options::radiance;
use crate::report::{Report, median};

#[derive(clap::Args)]
pub struct Args {
    /// Run only the cases whose name contains one of these
    filter: Vec<String>,
    /// Time this scene or mesh, with its own camera and animation, in place of generated ones
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// The radiance of that file's sky, as in `render`
    #[arg(long, value_name = "R,G,B", value_parser = radiance, requires = "scene")]
    sky: Option<Vec3>,
    /// How large the inputs are [default: small on a software adapter, else full]
    #[arg(long, value_enum)]
    scale: Option<Scale>,
    /// Leave out error, shimmer and counts, which take most of the time
    #[arg(long)]
    times_only: bool,
    /// Time each pass under its own label in the JSON, which keeps passes from overlapping
    #[arg(long)]
    time_each_pass: bool,
    /// Name the cases, and run none
    #[arg(long)]
    list: bool,
    /// Write the last frame of each case that draws to a PNG in this folder
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Report> {
    let start = Instant::now();
    let mut maker = GridMaker::new(Gpu::open()?);
    let info = maker.gpu().adapter.get_info();
    let scale =
        args.scale.unwrap_or(if is_software(maker.gpu()) { Scale::Small } else { Scale::Full });
    let mut cases = cases::all(scale, args.scene.is_some());
    let is_wanted = |case: &Case| args.filter.iter().any(|part| case.name.contains(part));
    cases.retain(|case| args.filter.is_empty() || is_wanted(case));
    ensure!(!cases.is_empty(), "no case has that in its name; --list shows them");
    if args.list {
        let names: Vec<_> = cases.iter().map(|case| &*case.name).collect();
        return Ok(Report { text: names.join("\n"), json: json!({ "cases": names }) });
    }
    let mut file = args.scene.as_ref().map(|path| Subject::load(path, args.sky)).transpose()?;
    if let Some(folder) = &args.pictures {
        std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    }
    maker.time(scale.repeats());
    ensure!(maker.gpu().backend.profiler.is_some(), "{} has no timestamps", info.name);
    yardsticks::wake(maker.gpu())?;
    let bytes_per_ms = yardsticks::bandwidth(maker.gpu_mut(), scale)?;
    // A software adapter's speed tells of the machine's load, and not of a clock.
    let has_clock = !is_software(maker.gpu());
    let at_full_clock =
        has_clock.then(|| yardsticks::time_arithmetic(maker.gpu_mut())).transpose()?;

    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}")?;
    let progress = ProgressBar::new(cases.len() as u64).with_style(style);
    let mut rows = Vec::new();
    // Each input is made once, for all its cases.
    let mut by_input: Vec<_> = cases.iter().enumerate().collect();
    by_input.sort_by_key(|(_, case)| case.input);
    for group in by_input.chunk_by(|(_, a), (_, b)| a.input == b.input) {
        let mut subject = match group[0].1.input {
            Input::File => file.take(),
            Input::Generated(kind) => Some(Subject::generate(kind, scale)),
            Input::Game(action) => Some(Subject::Game(Game::new(action, scale).into())),
            Input::None => None,
        };
        let mut runner = Runner::new(scale, args);
        for &(index, case) in group {
            progress.set_message(case.name.clone());
            let began = Instant::now();
            let measured = measure(&mut maker, &mut runner, subject.as_mut(), case, scale);
            let measured = match measured {
                Err(error) if is_a_fault(&error) => return Err(error.context(case.name.clone())),
                // An input past this device's limits is a finding.
                Err(error) => runner.finish(maker.gpu_mut()).map(|()| Err(error))?,
                measured => measured,
            };
            let share = |full| yardsticks::time_arithmetic(maker.gpu_mut()).map(|now| full / now);
            let clock = at_full_clock.map(share).transpose()?;
            rows.push((
                index,
                Row { name: &case.name, measured, bytes_per_ms, clock, took: began.elapsed() },
            ));
            progress.inc(1);
        }
        runner.finish(maker.gpu_mut())?;
    }
    progress.finish_and_clear();

    rows.sort_by_key(|&(index, _)| index);
    let rows: Vec<_> = rows.into_iter().map(|(_, row)| row).collect();
    let (bandwidth, seconds) = (bytes_per_ms / 1e6, start.elapsed().as_secs_f64());
    Ok(Report {
        text: format!(
            "{}\nGPU milliseconds on {}, which copies {bandwidth:.0} GB/s. {scale:?} inputs; {seconds:.0} s in all.",
            row::table(&rows),
            info.name
        ),
        json: json!({
            "adapter": info.name,
            "scale": format!("{scale:?}").to_lowercase(),
            "bandwidth_gb_s": bandwidth,
            "seconds": seconds,
            "cases": rows.iter().map(Row::json).collect::<Value>(),
        }),
    })
}

fn is_a_fault(error: &anyhow::Error) -> bool {
    let of_device = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(render::Error::Backend(inner)), _) | (_, Some(GridError::Device(inner))) => {
            Some(inner)
        }
        _ => error.downcast_ref(),
    };
    of_device.is_some_and(|error| !matches!(error, backend::Error::TooLarge { .. }))
}

fn measure(
    maker: &mut GridMaker,
    runner: &mut Runner,
    subject: Option<&mut Subject>,
    case: &Case,
    scale: Scale,
) -> Result<row::Measurement> {
    let subject = subject.context("the case has no input");
    // The others wake it when they have prepared their input.
    if case.input == Input::None {
        yardsticks::wake(maker.gpu())?;
    }
    match &case.job {
        Job::Frames(run) => runner.measure(maker.gpu_mut(), subject?, run, &case.name),
        &Job::Grid(kind, resolution) => {
            grids::grid(maker, subject?.bare(), kind, resolution, scale)
        }
        &Job::Dig(side) => grids::dig(maker.gpu_mut(), side, scale),
        &Job::RateImage(size) => tables::rate_image(maker.gpu_mut(), size, scale),
        &Job::Table(kind, side) => tables::table(maker.gpu_mut(), kind, side, scale),
    }
}

/// The median GPU time of what `work` plans, over runs that follow each other at once.
fn time(gpu: &mut Gpu, runs: usize, mut work: impl FnMut(&mut Plan) -> Result<()>) -> Result<f64> {
    let mut plan = Plan::new();
    // A software driver's timestamps can miss a lone dispatch.
    if is_software(gpu) {
        let mut by_clock = |_| {
            work(&mut plan)?;
            let start = Instant::now();
            gpu.run_untimed(&mut plan)?;
            Ok(start.elapsed().as_secs_f64() * 1e3)
        };
        let times = (0..runs).map(&mut by_clock).collect::<Result<Vec<_>>>()?;
        return median(times).context("nothing was timed");
    }
    gpu.backend.profiler = Profiler::new(&gpu.device, &gpu.queue);
    for _ in 0..runs {
        work(&mut plan)?;
        gpu.submit(&mut plan)?;
    }
    gpu.wait()?;
    let frames = std::iter::from_fn(|| gpu.backend.profiler.as_mut()?.take_frame());
    median(frames.filter_map(|passes| Some(passes.last()?.end_ms))).context("nothing was timed")
}
