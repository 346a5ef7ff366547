//! `voxlight brdf`: bakes a look-up table.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Subcommand, ValueEnum};
use serde_json::{Value, json};
use voxlight::backend::{Gpu, Profiler};
use voxlight::brdf::{self, Kind, Language, Recipe, TermError};
use voxlight::io;
use voxlight::plan::Plan;

use crate::arguments::has_extension;
use crate::report::{Report, median};

#[derive(Subcommand)]
pub enum Args {
    /// The split-sum table for environment light, with multiple scattering and sheen
    Dfg {
        #[command(flatten)]
        options: Options,
        /// Whose axes and channels to use
        #[arg(long, value_enum, default_value_t = Layout::Full)]
        layout: Layout,
    },
    /// A direct light's four terms, one to a channel
    Terms {
        #[command(flatten)]
        options: Options,
        /// Whose formulas to use
        #[arg(long, value_enum, default_value_t = Model::Exact)]
        model: Model,
    },
}

#[derive(clap::Args)]
pub struct Options {
    /// The table: .ktx2, .exr, .png or .npy. Optional with --json
    #[arg(short, long, value_name = "OUT", required_unless_present = "json", value_parser = output)]
    output: Option<PathBuf>,
    /// Texels along each side
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u32).range(2..=i64::from(brdf::MAX_SIDE)))]
    size: u32,
    /// Bits in a channel: 8, 16 or 32 [default: 16, or 32 in .npy]
    #[arg(long, value_name = "N")]
    bits: Option<u32>,
    /// Write the matching look-up functions to a .wgsl, .hlsl or .glsl file. May be repeated
    #[arg(long, value_name = "FILE", value_parser = lookup)]
    lookup: Vec<(PathBuf, Language)>,
    /// Plot the table's error to a .png file
    #[arg(long, value_name = "FILE", value_parser = plot)]
    plot: Option<PathBuf>,
    /// Bake this many times, and report the median time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeat: u32,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Layout {
    /// A, B, sheen and A + B
    Full,
    /// A and B
    Bevy,
    /// B, A + B and sheen
    Filament,
    /// A and B, with the axes swapped, for three.js
    Three,
    /// B, A + B and Disney's diffuse, for Unity's HDRP
    Unity,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Model {
    /// GGX and height-correlated Smith
    Exact,
    /// The approximations of Unity's Standard shader
    Unity,
}

impl Args {
    fn parts(&self) -> (Kind, &Options) {
        match self {
            Self::Dfg { options, layout } => {
                let layout = match layout {
                    Layout::Full => brdf::Layout::Full,
                    Layout::Bevy => brdf::Layout::Bevy,
                    Layout::Filament => brdf::Layout::Filament,
                    Layout::Three => brdf::Layout::Three,
                    Layout::Unity => brdf::Layout::Unity,
                };
                (Kind::Dfg(layout), options)
            }
            Self::Terms { options, model: Model::Exact } => {
                (Kind::Terms(brdf::Model::Exact), options)
            }
            Self::Terms { options, model: Model::Unity } => {
                (Kind::Terms(brdf::Model::Unity), options)
            }
        }
    }
}

fn output(path: &str) -> io::Result<PathBuf> {
    io::table_precision(path, None).map(|_| path.into())
}

fn lookup(path: &str) -> Result<(PathBuf, Language), &'static str> {
    let languages = [("wgsl", Language::Wgsl), ("hlsl", Language::Hlsl), ("glsl", Language::Glsl)];
    let found = languages.into_iter().find(|(extension, _)| has_extension(path, extension));
    Ok((path.into(), found.ok_or("the name must end in .wgsl, .hlsl or .glsl")?.1))
}

fn plot(path: &str) -> Result<PathBuf, &'static str> {
    has_extension(path, "png").then(|| path.into()).ok_or("the name must end in .png")
}

pub fn run(args: &Args) -> Result<Report> {
    let (kind, options) = args.parts();
    // With no file, report on the format that has every precision.
    let format = options.output.as_deref().unwrap_or(Path::new("table.ktx2"));
    let recipe = Recipe::new(kind, options.size, io::table_precision(format, options.bits)?)?;
    let lookups = options.lookup.iter().map(|(path, _)| path);
    options.output.iter().chain(&options.plot).chain(lookups).try_for_each(io::check_output)?;

    let (mut gpu, mut plan) = (Gpu::open()?, Plan::new());
    gpu.backend.profiler = Profiler::new(&gpu.device, &gpu.queue);
    let mut baked = recipe.bake(&mut plan, "table");
    gpu.run(&mut plan)?;
    for _ in 1..options.repeat {
        baked.free(&mut plan);
        baked = recipe.bake(&mut plan, "table");
        gpu.run(&mut plan)?;
    }
    let frames = std::iter::from_fn(|| gpu.backend.profiler.as_mut()?.take_frame());
    let gpu_ms = median(frames.flatten().map(|pass| pass.ms()));
    let (table, chart) = (baked.read(&mut plan), baked.measure(&mut plan));
    gpu.run_untimed(&mut plan)?;
    let (table, chart) = table.get().zip(chart.get()).context("the GPU returned no table")?;

    if let Some(path) = &options.output {
        io::write_table(path, &table)?;
    }
    for (path, language) in &options.lookup {
        io::write_bytes(path, recipe.lookup(*language).as_bytes())?;
    }
    if let Some(path) = &options.plot {
        let picture = chart.plot();
        io::write_png(path, picture.size, &picture.texels)?;
    }

    let (adapter, side) = (gpu.adapter.get_info().name, options.size);
    let written = options.output.as_ref().map_or(String::new(), |to| format!("{}: ", to.display()));
    let speed = gpu_ms.map_or(String::new(), |ms| format!(" in {ms:.3} ms"));
    let line = |TermError { name, mean, max }| match kind {
        Kind::Terms(_) => {
            format!("\n  {name}: error {:.3}% mean, {:.3}% worst", 100.0 * mean, 100.0 * max)
        }
        Kind::Dfg(_) => format!("\n  {name}: error {mean:.5} mean, {max:.5} worst"),
    };
    let errors: String = chart.summary().map(line).collect();
    let entry = |term: TermError| (term.name, json!({ "mean": term.mean, "max": term.max }));
    Ok(Report {
        text: format!("{written}{side}x{side} {} table{speed} on {adapter}{errors}", kind.name()),
        json: json!({
            "adapter": adapter,
            "size": side,
            "axes": table.axes,
            "channels": table.channels,
            "error": chart.summary().map(entry).collect::<Value>(),
            "gpu_ms": gpu_ms,
        }),
    })
}
