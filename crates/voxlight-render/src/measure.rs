//! Figures about linear pictures, for benchmarks and tests.

use glam::{UVec2, Vec3, Vec4};
use voxlight_wgpu::Gpu;

use crate::{Error, Renderer};

/// Frames between the two pictures that [`LinearPicture::shimmer`] is defined on.
pub const SHIMMER_FRAMES: u32 = 8;
/// Pixels along the side of a block, whose mean hides the noise of single pixels.
const SHIMMER_BLOCK: u32 = 8;
const SHIMMER_QUANTILE: f32 = 0.95;
/// Of linear sRGB, by ITU-R BT.709.
const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

/// Unexposed radiance in main memory.
#[derive(Clone, Debug, PartialEq)]
pub struct LinearPicture {
    /// Pixels across and down.
    pub size: UVec2,
    /// Top row first.
    pub pixels: Vec<Vec3>,
}

impl LinearPicture {
    /// Waits for the renderer's picture.
    pub fn read(gpu: &mut Gpu, renderer: &Renderer) -> Result<Self, Error> {
        let pixels = renderer.read_linear(gpu)?.into_iter().map(|it| Vec4::from(it).truncate());
        Ok(Self { size: renderer.size(), pixels: pixels.collect() })
    }

    /// The mean of each whole square of `factor` pixels a side.
    pub fn shrunk(&self, factor: u32) -> Self {
        let factor = factor.max(1);
        let grid =
            |size: UVec2| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)));
        let at = |pixel: UVec2| self.pixels[(pixel.y * self.size.x + pixel.x) as usize];
        let mean = |block: UVec2| {
            let sum: Vec3 =
                grid(UVec2::splat(factor)).map(|within| at(block * factor + within)).sum();
            sum / factor.pow(2) as f32
        };
        let size = self.size / factor;
        Self { size, pixels: grid(size).map(mean).collect() }
    }

    /// The luminance that half of the pixels are below.
    pub fn median_luminance(&self) -> f32 {
        quantile(self.luminances(), 0.5)
    }

    /// How far this differs from a later picture of the same view: the 95th percentile, over blocks
    /// of 8 × 8 pixels, of the difference in luminance divided by the mean of the two.
    pub fn shimmer(&self, later: &Self) -> f32 {
        let [early, late] = [self, later].map(|picture| picture.shrunk(SHIMMER_BLOCK));
        let change = |(a, b): (f32, f32)| 2.0 * (a - b).abs() / (a + b).max(f32::MIN_POSITIVE);
        quantile(early.luminances().zip(late.luminances()).map(change), SHIMMER_QUANTILE)
    }

    fn luminances(&self) -> impl Iterator<Item = f32> {
        self.pixels.iter().map(|pixel| pixel.dot(LUMINANCE))
    }
}

/// The nearest rank, or 0 of no values.
fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<_> = values.collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((share * last as f32).round() as usize, f32::total_cmp).1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shimmer_sees_a_tenth_of_the_blocks_change_and_not_noise_within_them() {
        let picture = |value: &dyn Fn(u32) -> f32| LinearPicture {
            size: UVec2::splat(80),
            pixels: (0..6400).map(|index| Vec3::splat(value(index % 80))).collect(),
        };
        let flat = picture(&|_| 1.0);
        assert_eq!(flat.shimmer(&picture(&|x| 2.0 * (x % 2) as f32)), 0.0);
        assert!((flat.shimmer(&picture(&|x| if x < 8 { 3.0 } else { 1.0 })) - 1.0).abs() < 1e-6);
    }
}
