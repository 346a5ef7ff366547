//! WGSL helpers that know nothing of voxels.

use glam::Vec3;
use voxlight_plan::{Module, shared_struct, wgsl};

shared_struct! {
    /// What temporal accumulation remembers of a signal. All zeros is no history.
    pub(crate) struct Trend {
        /// In the signal's own units: the accumulated level, the last frame's, and how far gradients
        /// say that the first trails the truth.
        mean: f32,
        last: f32,
        lag: f32,
        /// As shares of the mean: one frame's standard deviation, and two means of its residuals.
        noise: f32,
        fast_drift: f32,
        slow_drift: f32,
        /// The samples that the mean is worth.
        frames: f32,
        /// The last frame's share of the mean.
        share: f32,
    }
}

pub(crate) static ACCUMULATION: Module = wgsl!("accumulation.wgsl");
pub(crate) static COLOR: Module = wgsl!("color.wgsl");
pub(crate) static GLOSSY: Module = wgsl!("glossy.wgsl");
/// WGSL for hashes, and for directions drawn from a cosine lobe or from GGX's visible normals.
pub static SAMPLING: Module = wgsl!("sampling.wgsl");

/// Rec. 709.
pub(crate) fn luminance(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

/// For `unpack_rgbe` in `color.wgsl`. No channel may be negative.
pub(crate) fn pack_rgbe(color: Vec3) -> u32 {
    let exponent = (color.max_element().to_bits() >> 23).max(8);
    let [r, g, b] =
        (color / f32::from_bits((exponent - 7) << 23)).to_array().map(|it| it.round() as u8);
    u32::from_le_bytes([r, g, b, exponent as u8])
}

/// The share by which two colours differ, from 0 to 1.
pub(crate) fn relative_change(old: Vec3, new: Vec3) -> f32 {
    luminance((new - old).abs()) / luminance(old.max(new)).max(f32::MIN_POSITIVE)
}
