//! The part of `voxlight doctor` that says whether hardware rates would be in effect.

use clap::ValueEnum;
use serde_json::{Map, Value, json};
use voxlight::glam::UVec2;
use voxlight::vrs::{self, Rate, Setup, Tier};
use voxlight::wgpu::Adapter;

use crate::report::Report;

/// A pass under a rate image, to try on each adapter.
#[derive(clap::Args)]
#[command(next_help_heading = "A pass to try hardware rates on")]
pub struct Trial {
    /// Its rate image's tile, in pixels a side [default: one that the adapter takes]
    #[arg(long, value_name = "N")]
    tile: Option<u32>,
    /// Its rate image's format
    #[arg(long, value_name = "NAME", default_value = "R8_UINT")]
    rate_format: String,
    /// How it combines a draw's 1x1 with the image
    #[arg(long, value_enum, default_value_t = Combiner::Replace)]
    combiner: Combiner,
    /// Its samples a pixel
    #[arg(long, value_name = "N", default_value_t = 1)]
    samples: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Combiner {
    #[value(alias = "passthrough")]
    Keep,
    #[value(alias = "override")]
    Replace,
    Min,
    Max,
}

impl Trial {
    pub fn diagnose(&self, adapter: &Adapter) -> Report {
        let Some(support) = voxlight::vulkan::support(adapter) else {
            return Report {
                text: "unknown: only Vulkan adapters are asked".into(),
                json: Value::Null,
            };
        };
        let obstacles = support.diagnose(&self.setup(support.tile().unwrap_or(16)));
        let obstacles: Vec<_> = obstacles.iter().map(ToString::to_string).collect();
        let (tier, tiles, mut text) = match &support.tier {
            Tier::None => ("none", None, "no".into()),
            Tier::PerDraw => ("per_draw", None, format!("for each draw: {}", support.rates(1))),
            Tier::Image(sides) => {
                let (least, most, rates) = (*sides.start(), *sides.end(), support.rates(1));
                let range = if least < most { format!(" to {most}") } else { String::new() };
                let text = format!("yes, with tiles of {least}{range} pixels: {rates}");
                ("image", Some([least, most]), text)
            }
        };
        text.extend(obstacles.iter().map(|obstacle| format!("\nheld back by {obstacle}")));
        let names = |samples| support.rates(samples).iter().map(|rate| rate.to_string()).collect();
        let rates: Map<_, _> = [1, 2, 4, 8, 16]
            .into_iter()
            .map(|samples| (samples.to_string(), names(samples)))
            .collect();
        let json = json!({ "tier": tier, "tiles": tiles, "rates_by_samples": rates, "obstacles": obstacles });
        Report { text, json }
    }

    fn setup(&self, own_tile: u32) -> Setup {
        let format = self.rate_format.to_lowercase().replace('_', "");
        Setup {
            target_size: UVec2::ONE,
            image_size: UVec2::ONE,
            tile: self.tile.unwrap_or(own_tile),
            is_r8_uint: format.ends_with("r8uint"),
            combiner: match self.combiner {
                Combiner::Keep => vrs::Combiner::Keep,
                Combiner::Replace => vrs::Combiner::Replace,
                Combiner::Min => vrs::Combiner::Min,
                Combiner::Max => vrs::Combiner::Max,
            },
            draw_rate: Rate::R1x1,
            samples: self.samples,
            shades_samples: false,
            writes_depth: false,
        }
    }
}
