//! The `voxlight` command. Each subcommand is one file, whose `run` returns a `Report`.

mod arguments;
mod bake;
mod bench;
mod brdf;
mod completions;
mod detail;
mod doctor;
mod grid;
mod rates;
mod render;
mod report;
mod view;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Real-time lighting and voxelizing, on any GPU or none.
#[derive(Parser)]
#[command(name = "voxlight", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object on standard output, and all else on standard error
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Render a scene to a PNG or EXR picture
    Render(render::Args),
    /// Fly through a scene in a window
    View(view::Args),
    /// Save the still part of a scene's voxels
    Bake(bake::Args),
    /// Turn meshes into voxels
    Voxelize(grid::voxelize::Args),
    /// Measure the distance to a mesh, on a grid or at points, or make it watertight
    Sdf(grid::sdf::Args),
    /// Bake a BRDF look-up table
    #[command(subcommand)]
    Brdf(brdf::Args),
    /// Make a shading rate image from gaze, content and layers
    Rates(rates::Args),
    /// Time every feature, beside a baseline and the limit that memory sets
    Bench(bench::Args),
    /// List the graphics adapters and what each supports
    Doctor(rates::Trial),
    /// Print the script with which a shell completes these commands
    Completions(completions::Args),
}

fn main() -> ExitCode {
    silence_device_select_layer();
    silence_lost_device_panic();
    // Wrong usage ends here, with status 2.
    let cli = Cli::parse_from(words());
    let report = match cli.command {
        Command::Render(args) => render::run(&args),
        Command::View(args) => view::run(&args),
        Command::Bake(args) => bake::run(&args),
        Command::Voxelize(args) => grid::voxelize::run(&args, cli.json),
        Command::Sdf(args) => grid::sdf::run(args, cli.json),
        Command::Brdf(args) => brdf::run(&args),
        Command::Rates(args) => rates::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Doctor(trial) => doctor::run(&trial),
        Command::Completions(args) => completions::run(&args),
    };
    match report.and_then(|report| report.print(cli.json)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            if let Some(usage) = error.downcast_ref::<clap::Error>() {
                usage.exit();
            }
            report::tell(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// clap checks a subcommand's requirements before it hands it the global options, so a `--json`
/// that comes before the subcommand is moved to the end of the options.
fn words() -> Vec<OsString> {
    let mut words: Vec<_> = std::env::args_os().collect();
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    if let Some(index) = words[..end].iter().position(|word| word == "--json") {
        words[index..end].rotate_left(1);
    }
    words
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

/// Whether the environment names an X11 or a Wayland display.
fn has_display() -> bool {
    is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Mesa's layer looks for a display to choose a GPU by, and prints an error when there is none.
fn silence_device_select_layer() {
    if !is_set("XDG_RUNTIME_DIR") || !has_display() {
        // SAFETY: `main` calls this first, when no other thread exists.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

/// wgpu panics if the device is lost during a wait. The library catches that and returns an error,
/// which is all that needs saying.
fn silence_lost_device_panic() {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.payload_as_str().is_some_and(|text| text.starts_with("Error in Device::poll")) {
            print(panic);
        }
    }));
}
