//! The shading rates of `voxlight render`.

use anyhow::Result;
use clap::ValueEnum;
use voxlight::render::Rates;
use voxlight::vrs::Governor;

use crate::arguments::factor;
use crate::rates::Sight;

#[derive(Clone, PartialEq, clap::Args)]
#[command(next_help_heading = "Shading rates")]
pub struct RateOptions {
    /// Shade fewer pixels
    #[arg(long, value_enum, default_value_t = Mode::Off)]
    pub rates: Mode,
    #[command(flatten)]
    pub sight: Sight,
    /// Vary the coarseness to hold this GPU time a frame
    #[arg(long, value_name = "MS", value_parser = factor, conflicts_with = "coarseness")]
    pub target_ms: Option<f32>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Mode {
    /// Every pixel
    Off,
    /// Where the last frame was flat
    Adaptive,
    /// Away from the gaze
    Foveated,
    /// Wherever either allows
    Both,
}

impl RateOptions {
    pub fn chosen(&self, overlay: bool) -> Option<Rates> {
        (self.rates != Mode::Off || overlay).then(|| Rates {
            gaze: matches!(self.rates, Mode::Foveated | Mode::Both).then(|| self.sight.point()),
            acuity: self.sight.acuity(),
            adaptive: matches!(self.rates, Mode::Adaptive | Mode::Both),
            coarseness: self.sight.coarseness,
            overlay,
        })
    }

    pub fn governor(&self, has_timestamps: bool) -> Result<Option<Governor>> {
        let Some(target_ms) = self.target_ms else { return Ok(None) };
        anyhow::ensure!(self.rates != Mode::Off, "--target-ms needs --rates");
        anyhow::ensure!(has_timestamps, "--target-ms needs an adapter that has timestamps");
        Ok(Some(Governor::new(target_ms, Governor::DEFAULT_RANGE)?))
    }
}
