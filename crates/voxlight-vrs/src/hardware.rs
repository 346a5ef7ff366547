//! What a device's hardware rates can do, and why they are not in effect. Both Direct3D 12 and
//! Vulkan fall back to full rate without a word.

use std::ops::RangeInclusive;

use glam::UVec2;

use crate::{Rate, RateSet, TileGrid};

/// How finely a device lets the rate vary.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tier {
    /// Not at all.
    None,
    /// From draw to draw: Direct3D 12's tier 1.
    PerDraw,
    /// By a rate image too, whose tiles have these sides: Direct3D 12's tier 2.
    Image(RangeInclusive<u32>),
}

/// A device's hardware rates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Support {
    /// How the rate can vary.
    pub tier: Tier,
    /// The rates with 1, 2, 4, 8 and 16 samples a pixel.
    pub rates_by_samples: [RateSet; 5],
    /// Whether it has the combiners that take the finer or the coarser rate.
    pub min_max_combiners: bool,
    /// Whether a shader that writes depth can be coarse.
    pub coarse_depth_writes: bool,
}

/// How a draw's own rate and the rate image's become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combiner {
    /// The draw's. It is the default of both APIs: `PASSTHROUGH` and `KEEP`.
    Keep,
    /// The image's: `OVERRIDE` and `REPLACE`.
    Replace,
    /// The finer on each axis.
    Min,
    /// The coarser on each axis.
    Max,
}

/// How a host draws a pass under a rate image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// The render target's pixels.
    pub target_size: UVec2,
    /// The rate image's texels.
    pub image_size: UVec2,
    /// The side of the tile that a texel stands for.
    pub tile: u32,
    /// Whether the rate image's format is `R8_UINT`.
    pub is_r8_uint: bool,
    /// The second combiner, which takes in the rate image.
    pub combiner: Combiner,
    /// The draw's own rate.
    pub draw_rate: Rate,
    /// The render target's samples a pixel.
    pub samples: u32,
    /// Whether the fragment shader runs for each sample.
    pub shades_samples: bool,
    /// Whether the fragment shader writes depth.
    pub writes_depth: bool,
}

impl Setup {
    /// The set-up that is right for `grid`, with one sample a pixel.
    pub fn new(grid: TileGrid) -> Self {
        Self {
            target_size: grid.size(),
            image_size: grid.tiles(),
            tile: grid.tile(),
            is_r8_uint: true,
            combiner: Combiner::Replace,
            draw_rate: Rate::R1x1,
            samples: 1,
            shades_samples: false,
            writes_depth: false,
        }
    }
}

/// A reason why a rate image is not in effect, or only in part. It prints with its remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
#[non_exhaustive]
pub enum Obstacle {
    #[error("tier: the device has no hardware rates; use software rates")]
    NoRates,
    #[error("tier: the device takes a rate for each draw but no rate image; use per-draw rates")]
    NoRateImage,
    #[error("format: the rate image must be R8_UINT")]
    Format,
    #[error("tile size: {given} pixels, but the device takes powers of two from {} to {}", taken.start(), taken.end())]
    TileSize { given: u32, taken: RangeInclusive<u32> },
    #[error("image size: {}×{} texels do not cover the target, which needs {}×{}", given.x, given.y, needed.x, needed.y)]
    ImageSize { given: UVec2, needed: UVec2 },
    #[error("combiner: it keeps the draw's rate and ignores the image; use replace (override)")]
    CombinerIgnoresImage,
    #[error("combiner: the device has neither min nor max; use replace (override)")]
    CombinerUnsupported,
    #[error("multisampling: with {samples} samples a pixel the only rates are {left}")]
    Multisampling { samples: u32, left: RateSet },
    #[error("multisampling: a shader that runs for each sample is never coarse")]
    SampleShading,
    #[error("depth: a shader that writes depth is never coarse on this device")]
    DepthWrites,
}

impl Support {
    /// A device with no hardware rates.
    pub const NONE: Self = Self {
        tier: Tier::None,
        rates_by_samples: [RateSet::FULL_RATE; 5],
        min_max_combiners: false,
        coarse_depth_writes: false,
    };

    /// The rates for a target with `samples` a pixel.
    pub fn rates(&self, samples: u32) -> RateSet {
        let listed = samples.is_power_of_two().then(|| samples.ilog2() as usize);
        *listed.and_then(|index| self.rates_by_samples.get(index)).unwrap_or(&RateSet::FULL_RATE)
    }

    /// The tile to use, if the device takes a rate image: the nearest to 16 pixels.
    pub fn tile(&self) -> Option<u32> {
        let Tier::Image(sides) = &self.tier else { return None };
        Some(16.max(*sides.start()).min(*sides.end()))
    }

    /// Everything that keeps `setup`'s rate image from taking full effect. Empty if nothing does.
    pub fn diagnose(&self, setup: &Setup) -> Vec<Obstacle> {
        let taken = match &self.tier {
            Tier::None => return vec![Obstacle::NoRates],
            Tier::PerDraw => return vec![Obstacle::NoRateImage],
            Tier::Image(sides) => sides.clone(),
        };
        let needed = setup.target_size.map(|side| side.div_ceil(setup.tile.max(1)));
        let ignores_image = match setup.combiner {
            Combiner::Keep => true,
            Combiner::Replace => false,
            Combiner::Min => setup.draw_rate == Rate::R1x1,
            Combiner::Max => setup.draw_rate == Rate::R4x4,
        };
        let compares = matches!(setup.combiner, Combiner::Min | Combiner::Max);
        let (samples, left) = (setup.samples, self.rates(setup.samples));
        let checks = [
            (!setup.is_r8_uint, Obstacle::Format),
            (
                !setup.tile.is_power_of_two() || !taken.contains(&setup.tile),
                Obstacle::TileSize { given: setup.tile, taken },
            ),
            (
                setup.image_size.cmplt(needed).any(),
                Obstacle::ImageSize { given: setup.image_size, needed },
            ),
            (ignores_image, Obstacle::CombinerIgnoresImage),
            (compares && !self.min_max_combiners, Obstacle::CombinerUnsupported),
            (left != self.rates(1), Obstacle::Multisampling { samples, left }),
            (setup.shades_samples, Obstacle::SampleShading),
            (setup.writes_depth && !self.coarse_depth_writes, Obstacle::DepthWrites),
        ];
        checks.into_iter().filter_map(|(applies, obstacle)| applies.then_some(obstacle)).collect()
    }
}
