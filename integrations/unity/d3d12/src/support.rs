//! What a Direct3D 12 device's rates can do, after DirectX-Specs, "Variable Rate Shading".

use voxlight_vrs::{Rate, RateSet, Support, Tier};
use windows::Win32::Graphics::Direct3D12::{
    D3D12_FEATURE_D3D12_OPTIONS6, D3D12_FEATURE_DATA_D3D12_OPTIONS6,
    D3D12_VARIABLE_SHADING_RATE_TIER_1, ID3D12Device,
};

/// A device's [`Support`] as plain numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Capabilities {
    /// 0 for no rates, 1 for a rate a draw, 2 for a rate image too.
    pub tier: u32,
    /// A tile's side in pixels. 0 below tier 2.
    pub tile: u32,
    /// For 1, 2, 4, 8 and 16 samples a pixel, a bit at each supported rate's byte.
    pub rates_by_samples: [u32; 5],
}

impl From<&Support> for Capabilities {
    fn from(support: &Support) -> Self {
        let bits = |rates: RateSet| rates.iter().map(|rate| 1 << rate.code()).sum();
        Self {
            tier: match support.tier {
                Tier::None => 0,
                Tier::PerDraw => 1,
                Tier::Image(_) => 2,
            },
            tile: support.tile().unwrap_or(0),
            rates_by_samples: support.rates_by_samples.map(bits),
        }
    }
}

pub fn query(device: &ID3D12Device) -> Support {
    let mut options = D3D12_FEATURE_DATA_D3D12_OPTIONS6::default();
    let (bytes, written) = (size_of_val(&options) as u32, (&raw mut options).cast());
    // SAFETY: the structure is the feature's own.
    let known = unsafe { device.CheckFeatureSupport(D3D12_FEATURE_D3D12_OPTIONS6, written, bytes) };
    // Windows before 10 19H1 does not know the feature.
    if known.is_err() || options.VariableShadingRateTier.0 == 0 {
        return Support::NONE;
    }
    let per_draw = options.VariableShadingRateTier == D3D12_VARIABLE_SHADING_RATE_TIER_1;
    let tile = options.ShadingRateImageTileSize;
    let [one, two] = match options.AdditionalShadingRatesSupported.as_bool() {
        true => [RateSet::ALL, RateSet::BASIC.with(Rate::R2x4)],
        false => [RateSet::BASIC; 2],
    };
    Support {
        tier: if per_draw { Tier::PerDraw } else { Tier::Image(tile..=tile) },
        rates_by_samples: [one, two, RateSet::BASIC, RateSet::FULL_RATE, RateSet::FULL_RATE],
        min_max_combiners: !per_draw,
        coarse_depth_writes: false,
    }
}
