//! Shading rates, and the sets of them that devices support.

use std::fmt;

use glam::UVec2;
use voxlight_plan::{Module, wgsl};

pub(crate) static RATE: Module = wgsl!("rate.wgsl");

/// The pixels across and down that share one shaded sample.
///
/// The discriminant is the byte of Direct3D 12 and Vulkan: `log2(width) << 2 | log2(height)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each name is a width and a height")]
#[repr(u8)]
pub enum Rate {
    #[default]
    R1x1 = 0,
    R1x2 = 1,
    R2x1 = 4,
    R2x2 = 5,
    R2x4 = 6,
    R4x2 = 9,
    R4x4 = 10,
}

impl Rate {
    /// Every rate that both Direct3D 12 and Vulkan have, finest first.
    pub const ALL: [Self; 7] =
        [Self::R1x1, Self::R1x2, Self::R2x1, Self::R2x2, Self::R2x4, Self::R4x2, Self::R4x4];

    /// Its byte in a rate image.
    pub const fn code(self) -> u8 {
        self as u8
    }

    /// The rate that a byte stands for.
    pub fn from_code(code: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|rate| rate.code() == code)
    }

    /// Width and height in pixels.
    pub fn size(self) -> UVec2 {
        code_size(self.code())
    }

    /// Width times height.
    pub fn pixels(self) -> u32 {
        self.size().element_product()
    }

    /// Its sRGB colour in overlays: from red at full rate, through yellow and green, to blue.
    pub const fn color(self) -> [u8; 3] {
        match self {
            Self::R1x1 => [255, 80, 70],
            Self::R1x2 => [255, 160, 50],
            Self::R2x1 => [240, 225, 60],
            Self::R2x2 => [80, 220, 90],
            Self::R2x4 => [60, 215, 225],
            Self::R4x2 => [190, 120, 255],
            Self::R4x4 => [80, 120, 255],
        }
    }
}

fn code_size(code: u8) -> UVec2 {
    UVec2::new(1 << (code >> 2), 1 << (code & 3))
}

impl fmt::Display for Rate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}x{}", self.size().x, self.size().y)
    }
}

/// The rates that a device supports. It always holds 1×1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RateSet(u16);

impl RateSet {
    /// 1×1 alone.
    pub const FULL_RATE: Self = Self(1);
    /// Up to 2×2: what Direct3D 12 has without its additional rates.
    pub const BASIC: Self = Self::FULL_RATE.with(Rate::R1x2).with(Rate::R2x1).with(Rate::R2x2);
    /// Every rate, as software rates have.
    pub const ALL: Self = Self::BASIC.with(Rate::R2x4).with(Rate::R4x2).with(Rate::R4x4);

    /// This set and `rate`.
    pub const fn with(self, rate: Rate) -> Self {
        Self(self.0 | 1 << rate.code())
    }

    /// Its rates, finest first.
    pub fn iter(self) -> impl Iterator<Item = Rate> {
        Rate::ALL.into_iter().filter(move |rate| self.0 >> rate.code() & 1 == 1)
    }

    /// The largest of its rates that is no wider and no taller than `size`.
    pub fn fit(self, size: UVec2) -> Rate {
        let fitting = self.iter().filter(|rate| rate.size().cmple(size).all());
        fitting.max_by_key(|rate| rate.pixels()).unwrap_or_default()
    }

    /// [`Self::fit`] for each of the 16 codes, in four bits each.
    pub(crate) fn fitted_codes(self) -> UVec2 {
        let fitted = |code: u8| u64::from(self.fit(code_size(code)).code()) << (4 * code);
        let table: u64 = (0..16).map(fitted).sum();
        UVec2::new(table as u32, (table >> 32) as u32)
    }
}

impl FromIterator<Rate> for RateSet {
    fn from_iter<I: IntoIterator<Item = Rate>>(rates: I) -> Self {
        rates.into_iter().fold(Self::FULL_RATE, Self::with)
    }
}

impl fmt::Display for RateSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.iter().map(|rate| rate.to_string()).collect();
        formatter.write_str(&names.join(" "))
    }
}
