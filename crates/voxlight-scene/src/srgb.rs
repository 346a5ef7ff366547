//! The sRGB transfer function (IEC 61966-2-1).

use std::sync::LazyLock;

/// The linear value of each sRGB byte.
pub static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| to_linear(byte as f32 / 255.0)));

/// The linear value of an sRGB one from 0 to 1.
pub fn to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// The sRGB byte for a linear value, within 0.55 of exact. It undoes [`LINEAR`].
#[inline]
pub fn to_byte(linear: f32) -> u8 {
    fast_srgb8::f32_to_srgb8(linear)
}
