//! The options of `voxlight rates`, and those that `voxlight render` shares.

use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use voxlight::glam::{UVec2, Vec2};
use voxlight::vrs::{Acuity, LayerRate, MAX_LAYERS, Rate};

use crate::arguments::{factor, size, within};

#[derive(clap::Args)]
pub struct Args {
    /// The rate image, as .png, .ktx2 or .npy: for each tile, log2(width) << 2 | log2(height)
    #[arg(short, long, value_name = "OUT", required_unless_present = "json")]
    pub output: Option<PathBuf>,
    /// The render target's pixels across and down [default: those of --image]
    #[arg(long, value_name = "WxH", value_parser = size, required_unless_present = "image")]
    pub size: Option<UVec2>,
    /// A tile's side in pixels
    #[arg(long, default_value = "16", value_parser = PossibleValuesParser::new(["8", "16", "32"]).try_map(|side| side.parse::<u32>()))]
    pub tile: u32,
    #[command(flatten)]
    pub sight: Sight,
    /// A frame whose flat parts may be coarse. With it, foveation needs --gaze or --fov
    #[arg(long, value_name = "FRAME")]
    pub image: Option<PathBuf>,
    /// A picture of any size whose red or grey bytes are layer numbers
    #[arg(long, value_name = "MASK", requires = "layer")]
    pub layers: Option<PathBuf>,
    /// A layer's fixed rate, such as 3=4x4, or its limit, such as 1=max:2x2. Repeat it for others
    #[arg(long, value_name = "N=RATE", value_parser = layer, requires = "layers")]
    pub layer: Vec<(usize, LayerRate)>,
    /// The rates that the device has, such as 2x1,2x2 [default: all]
    #[arg(long, value_name = "RATES", value_parser = rate, value_delimiter = ',')]
    pub supported: Vec<Rate>,
    /// Also write a fragment density map, as .png, .ktx2 or .npy
    #[arg(long, value_name = "OUT")]
    pub density: Option<PathBuf>,
    /// Also write a PNG with each tile in its rate's colour
    #[arg(long, value_name = "OUT")]
    pub colors: Option<PathBuf>,
    /// Time this many more frames, after the one that is written
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub repeat: u16,
}

/// What the viewer can see.
#[derive(Clone, PartialEq, clap::Args)]
pub struct Sight {
    /// Where the eye looks, from 0,0 at the top left to 1,1 [default: 0.5,0.5]
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    pub gaze: Option<Vec2>,
    /// The horizontal field of view [default: the camera's, or 100 with no camera]
    #[arg(long, value_name = "DEGREES", value_parser = within(0.1f32, 179.0))]
    pub fov: Option<f32>,
    /// How soon rates coarsen away from the gaze
    #[arg(long, value_enum, default_value_t = Preset::Balanced)]
    acuity: Preset,
    /// The display's pixels in a degree
    #[arg(long, value_name = "N", default_value_t = Acuity::BALANCED.pixels_per_degree, value_parser = factor)]
    pixels_per_degree: f32,
    /// Scales the detail that rates may lose
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = factor)]
    pub coarseness: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Preset {
    /// Full rate to 18°
    Quality,
    /// Full rate to 10°
    Balanced,
    /// Full rate to 7.5°
    Performance,
}

impl Sight {
    pub fn point(&self) -> Vec2 {
        self.gaze.unwrap_or(Vec2::splat(0.5))
    }

    pub fn acuity(&self) -> Acuity {
        let preset = match self.acuity {
            Preset::Quality => Acuity::QUALITY,
            Preset::Balanced => Acuity::BALANCED,
            Preset::Performance => Acuity::PERFORMANCE,
        };
        Acuity { pixels_per_degree: self.pixels_per_degree, ..preset }
    }
}

fn point(text: &str) -> Result<Vec2, &'static str> {
    let share = |part| within(0.0, 1.0)(part).ok();
    let shares = text.split_once(',').and_then(|(x, y)| share(x).zip(share(y)));
    shares.map(Vec2::from).ok_or("expected two numbers from 0 to 1, such as 0.5,0.4")
}

fn rate(text: &str) -> Result<Rate, &'static str> {
    let named = Rate::ALL.into_iter().find(|rate| size(text) == Ok(rate.size()));
    named.ok_or("a rate is 1x1, 1x2, 2x1, 2x2, 2x4, 4x2 or 4x4")
}

fn layer(text: &str) -> Result<(usize, LayerRate), &'static str> {
    let (number, rule) = text.split_once('=').ok_or("expected N=RATE or N=max:RATE")?;
    let number = number.trim().parse().ok().filter(|&number| number < MAX_LAYERS);
    let rule = match rule.trim().strip_prefix("max:") {
        Some(limit) => LayerRate::AtMost(rate(limit)?),
        None => LayerRate::Fixed(rate(rule)?),
    };
    Ok((number.ok_or("a layer's number is from 0 to 31")?, rule))
}
