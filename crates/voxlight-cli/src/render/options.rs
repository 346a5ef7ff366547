//! The options that `voxlight render` and `voxlight view` share.

use std::path::PathBuf;

use clap::ValueEnum;
use voxlight::glam::{UVec2, Vec3};
use voxlight::{gi, render};

use super::effects::EffectOptions;
use super::rates::RateOptions;
use crate::arguments::{factor, finite, size, within};
use crate::detail::Detail;

/// Past this many stops either way, every picture is black or white.
const MAX_STOPS: f32 = 100.0;

#[derive(Clone, PartialEq, clap::Args)]
pub struct Options {
    /// A scene or mesh file [default: the built-in scene]
    pub scene: Option<PathBuf>,
    /// Pixels across and down
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: UVec2,
    /// Which of the file's cameras, from 0
    #[arg(long, value_name = "INDEX", default_value_t = 0)]
    pub camera: usize,
    /// The sky's radiance [default: black if a light or emitters light the file, else daylight]
    #[arg(long, value_name = "R,G,B", value_parser = radiance, allow_hyphen_values = true)]
    pub sky: Option<Vec3>,
    /// An equirectangular .hdr or .exr image as the sky
    #[arg(long, value_name = "FILE", conflicts_with = "sky")]
    pub sky_image: Option<PathBuf>,
    /// Frames to draw; the last is written [default: enough to settle]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// The moment of the file's animation
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = finite, allow_negative_numbers = true)]
    pub time: f64,
    /// Advance the animation by 1/60 s a frame
    #[arg(long)]
    pub play: bool,
    /// Brighten a PNG by this many stops
    #[arg(long, value_name = "EV", default_value_t = 0.0, value_parser = within(-MAX_STOPS, MAX_STOPS), allow_negative_numbers = true)]
    pub exposure: f32,
    /// Scale radiance by 2^EV alone, so that several PNGs match
    #[arg(long)]
    pub no_auto_exposure: bool,
    /// Global illumination
    #[arg(long, value_enum, default_value_t = Gi::On)]
    pub gi: Gi,
    #[command(flatten)]
    pub detail: Detail,
    /// Trace fewer rays as needed to keep lighting within this GPU time a frame
    #[arg(long, value_name = "MS", value_parser = factor)]
    pub time_budget: Option<f32>,
    /// The scene's still voxels, from `voxlight bake`
    #[arg(long, value_name = "FILE")]
    pub baked: Option<PathBuf>,
    /// Where direct light takes the BRDF's terms from
    #[arg(long, value_enum, default_value_t = Brdf::Formulas)]
    pub brdf: Brdf,
    /// What the picture shows
    #[arg(long, value_enum, default_value_t = Show::Final)]
    pub show: Show,
    /// Leave the clipmap levels finer than this out of a view of voxels
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub voxel_level: u32,
    /// Time each pass under its own label, which keeps passes from overlapping
    #[arg(long)]
    pub time_each_pass: bool,
    /// Paths are traced, while all else stays ready for going back.
    #[arg(skip)]
    pub compares: bool,
    #[command(flatten)]
    pub effects: EffectOptions,
    #[command(flatten)]
    pub rates: RateOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Gi {
    /// Many bounces, by rays through a clipmap of voxels
    On,
    /// The baseline: the voxels and bounces of `on`, gathered by seven cones a pixel
    Cones,
    /// One bounce, by those cones through one 128³ volume that is made afresh each frame
    Textbook,
    /// Ground truth: a path tracer, which adds a path to each pixel in each frame
    Reference,
    /// Emission, visible sky and shadowed punctual lights only
    Off,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Brdf {
    Formulas,
    /// The table that `voxlight brdf terms` bakes
    Table,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Show {
    /// All light
    Final,
    /// All but indirect light
    Direct,
    /// Diffuse indirect light
    Indirect,
    /// Specular indirect light
    Specular,
    /// Ambient occlusion
    Ao,
    /// The mean open direction, as a colour
    BentNormal,
    /// Soft shadows
    Shadow,
    /// The light that fog adds
    Fog,
    /// The voxels, with the light that they have in the radiance cache
    Cache,
    /// The frames that each pixel's diffuse light averages, up to 256 for white
    History,
    /// All light, tinted by shading rate
    Rates,
    /// The voxels, in the colours that they reflect
    Voxels,
    /// The voxels, in a colour for each clipmap level
    Levels,
    /// How far rays go through the voxels
    Distance,
}

impl Options {
    /// As if `words` had been typed after the subcommand.
    pub fn from_words(words: &str) -> Result<Self, clap::Error> {
        let command = <Self as clap::Args>::augment_args(clap::Command::new("render"));
        let matches =
            command.no_binary_name(true).try_get_matches_from(words.split_whitespace())?;
        clap::FromArgMatches::from_arg_matches(&matches)
    }

    /// Refuses what the path tracer would leave out without a word.
    pub fn check(&self) -> Result<(), clap::Error> {
        let is_plain = self.effects.chosen(self.shown_light()) == Default::default()
            && self.rates.chosen(self.show == Show::Rates).is_none()
            && !self.shows_voxels()
            && self.baked.is_none();
        if self.gi == Gi::Reference && !is_plain {
            let reason = "--gi reference has no effects, shading rates or voxels\n";
            return Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, reason));
        }
        Ok(())
    }

    /// `None` if nothing needs voxels.
    pub fn gi_settings(&self) -> Option<gi::Settings> {
        let effects = self.effects.chosen(self.shown_light());
        let settings = match self.gi {
            Gi::On => Some(self.detail.settings()),
            Gi::Cones => Some(gi::Settings { gather: gi::Gather::Cones, ..self.detail.settings() }),
            Gi::Textbook => Some(self.detail.applied_to(gi::Settings::textbook())),
            Gi::Reference => None,
            Gi::Off => (effects != Default::default() || self.shows_voxels())
                .then(|| self.detail.settings()),
        }?;
        let indirect = self.gi != Gi::Off;
        Some(gi::Settings {
            reflections: indirect && self.effects.wants_specular(),
            irradiance: indirect && effects.fog.is_some(),
            time_budget: self.time_budget,
            ..settings
        })
    }

    pub fn chosen_effects(&self) -> render::Effects {
        render::Effects {
            quality: self.detail.quality(),
            ..self.effects.chosen(self.shown_light())
        }
    }

    /// Views that show no light are never metered.
    pub fn exposure(&self) -> render::Exposure {
        use render::Show::{BentNormal, History, Occlusion, Shadow};
        let is_light = !matches!(self.show(), Occlusion | BentNormal | Shadow | History)
            && self.voxel_view().is_none_or(|view| view.colors == gi::VoxelColors::Radiance);
        match is_light && !self.no_auto_exposure {
            true => render::Exposure::Automatic(self.exposure),
            false => render::Exposure::Fixed(self.exposure),
        }
    }

    pub fn traces_paths(&self) -> bool {
        self.gi == Gi::Reference || self.compares
    }

    pub fn builds_up(&self) -> bool {
        matches!(self.gi, Gi::On | Gi::Cones) && !self.compares
    }

    pub fn frames(&self) -> u32 {
        self.frames.unwrap_or(if self.traces_paths() {
            render::REFERENCE_FRAMES
        } else if self.builds_up() {
            gi::SETTLING_FRAMES
        } else {
            render::SMOOTHING_FRAMES
        })
    }

    /// The first frame that counts toward the picture. Indirect light builds up in those before.
    pub fn first_shown_frame(&self) -> u32 {
        let building_up = self.builds_up() && !self.play;
        if building_up { render::warm_up_frames(self.frames()) } else { 0 }
    }

    pub fn chosen_rates(&self) -> Option<render::Rates> {
        self.rates.chosen(self.show == Show::Rates).filter(|_| !self.compares)
    }

    pub fn shows_voxels(&self) -> bool {
        matches!(self.show, Show::Voxels | Show::Levels | Show::Distance | Show::Cache)
    }

    pub fn voxel_view(&self) -> Option<gi::VoxelView> {
        let colors = match self.show {
            Show::Levels => gi::VoxelColors::Level,
            Show::Distance => gi::VoxelColors::Distance,
            Show::Cache => gi::VoxelColors::Radiance,
            _ => gi::VoxelColors::Albedo,
        };
        (self.shows_voxels() && !self.compares)
            .then_some(gi::VoxelView { colors, least_level: self.voxel_level })
    }

    pub fn show(&self) -> render::Show {
        match self.show {
            Show::Direct | Show::Indirect | Show::Specular => self.shown_light(),
            _ if self.compares => render::Show::Final,
            _ => self.shown_light(),
        }
    }

    fn shown_light(&self) -> render::Show {
        match self.show {
            Show::Final | Show::Rates if self.gi == Gi::Off => render::Show::Direct,
            Show::Final
            | Show::Rates
            | Show::Voxels
            | Show::Levels
            | Show::Distance
            | Show::Cache => render::Show::Final,
            Show::Direct => render::Show::Direct,
            Show::Indirect => render::Show::Indirect,
            Show::Specular => render::Show::Specular,
            Show::Ao => render::Show::Occlusion,
            Show::BentNormal => render::Show::BentNormal,
            Show::Shadow => render::Show::Shadow,
            Show::Fog => render::Show::Fog,
            Show::History => render::Show::History,
        }
    }
}

pub fn radiance(text: &str) -> Result<Vec3, &'static str> {
    let channel = |part| within(0.0, f32::MAX)(part).ok();
    let channels = text.split(',').map(channel).collect::<Option<Vec<_>>>();
    let rgb = channels.and_then(|channels| channels.try_into().ok());
    rgb.map(Vec3::from_array).ok_or("expected three numbers, none negative, such as 0.4,0.5,0.7")
}
