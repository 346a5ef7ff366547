//! Rates from what is drawn where.

use glam::UVec4;
use voxlight_plan::{Module, Texture, wgsl};

use crate::error::require;
use crate::{Error, Rate, RateSet};

/// The number of layers, which is Unity's.
pub const MAX_LAYERS: usize = 32;
/// Set beside a layer's code if its rate is fixed.
const FIXED_LAYER: u32 = 16;

pub(super) static LAYERS: Module = wgsl!("layers.wgsl");
static LAYER_COUNT: Module = Module::new("").constants(&[("MAX_LAYERS", MAX_LAYERS as u32)]);

/// What one layer allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerRate {
    /// What gaze and content choose, but no coarser than this on either axis.
    AtMost(Rate),
    /// This, whatever they choose.
    Fixed(Rate),
}

impl LayerRate {
    /// No limit.
    pub const ANY: Self = Self::AtMost(Rate::R4x4);

    /// The rate for the layer's draws on a device that takes no rate image. `otherwise` stands in
    /// for the choice of gaze and content; 1×1 is safe.
    pub fn per_draw(self, otherwise: Rate, supported: RateSet) -> Rate {
        supported.fit(match self {
            Self::AtMost(limit) => limit.size().min(otherwise.size()),
            Self::Fixed(rate) => rate.size(),
        })
    }

    fn word(self) -> u32 {
        match self {
            Self::AtMost(limit) => limit.code().into(),
            Self::Fixed(rate) => u32::from(rate.code()) | FIXED_LAYER,
        }
    }
}

/// A rule for each layer. A tile takes the finest rate of the layers in it, on each axis.
#[derive(Clone, Copy, Debug)]
pub struct Layers<'a> {
    /// An unsigned integer texture of any size that covers the picture, with a layer's number in
    /// its first channel. Numbers past the last layer count as the last.
    pub mask: Texture,
    /// Up to [`MAX_LAYERS`] rules, by layer. Layers past the end have no limit.
    pub rates: &'a [LayerRate],
}

impl Layers<'_> {
    pub(super) fn params(&self) -> Result<[UVec4; MAX_LAYERS / 4], Error> {
        require(self.rates.len() <= MAX_LAYERS, "there are at most 32 layers")?;
        let word = |layer| self.rates.get(layer).map_or(LayerRate::ANY, |&rate| rate).word();
        Ok(bytemuck::cast::<[u32; MAX_LAYERS], _>(std::array::from_fn(word)))
    }
}
