//! The light from infinitely far away.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{UVec2, Vec3, Vec4};

use crate::error::{Error, require};
use crate::math::{luminance, pack_rgbe};

/// About 3° a texel, which is finer than anything that voxels reflect.
const MAX_SIZE: UVec2 = UVec2::new(128, 64);
/// What mirrors show.
const MAX_DETAIL_SIZE: UVec2 = UVec2::new(4096, 2048);
/// Rays find the sky up to this many times its mean. What is brighter is sampled as a light.
const FOUND_CONTRAST: f32 = 4.0;

/// What a ray sees when it meets nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Sky {
    pub(super) size: UVec2,
    /// Radiance, and the share of it that is left for diffuse rays to find.
    pub(super) texels: Vec<Vec4>,
    /// Two quads for each bright spot: its direction and the cumulative chance of choosing it, then
    /// its irradiance over that chance.
    pub(super) spots: Vec<[Vec4; 2]>,
    pub(super) mean: Vec3,
    /// The image for mirrors, as RGBE.
    pub(super) detail_size: UVec2,
    pub(super) detail: Arc<[u32]>,
}

impl Default for Sky {
    fn default() -> Self {
        Self::uniform(Vec3::ZERO)
    }
}

/// Negative, infinite and NaN channels give no light. A vast amount in place of infinity would take
/// hundreds of frames to fade from the bounces.
pub(super) fn sanitized(color: Vec3) -> Vec3 {
    Vec3::select(
        color.cmpgt(Vec3::ZERO) & color.is_finite_mask(),
        color.min(Vec3::splat(1e20)),
        Vec3::ZERO,
    )
}

impl Sky {
    /// The same radiance from every direction, below the horizon too.
    pub fn uniform(radiance: Vec3) -> Self {
        let mean = sanitized(radiance);
        let (size, texels, detail) = (UVec2::ONE, vec![mean.extend(1.0)], [pack_rgbe(mean)].into());
        Self { size, texels, spots: Vec::new(), mean, detail_size: size, detail }
    }

    /// An equirectangular image of radiance, top row first. Its middle lies along −Z, with +X to
    /// the right. A sun in it lights and shadows without noise.
    pub fn equirectangular(size: UVec2, radiance: &[Vec3]) -> Result<Self, Error> {
        let fits = !radiance.is_empty() && size.as_usizevec2().element_product() == radiance.len();
        require(fits, "the sky image's size does not match its pixels")?;
        let small = size.min(MAX_SIZE);
        let mut bins = vec![Bin::default(); small.element_product() as usize];
        let bin = |index: usize, from: u32, to: u32| index * to as usize / from as usize;
        let around = |x| ((x as f32 + 0.5) / size.x as f32 - 0.5) * TAU;
        let headings: Vec<_> = (0..size.x).map(|x| around(x).sin_cos()).collect();
        for (y, row) in radiance.chunks(size.x as usize).enumerate() {
            let polar = |row: f32| (y as f32 + row) * PI / size.y as f32;
            let solid_angle = (polar(0.0).cos() - polar(1.0).cos()) * TAU / size.x as f32;
            let (across, up) = polar(0.5).sin_cos();
            let bins = &mut bins[bin(y, size.y, small.y) * small.x as usize..];
            for (x, (&pixel, (sin, cos))) in row.iter().zip(&headings).enumerate() {
                let (bin, irradiance) =
                    (&mut bins[bin(x, size.x, small.x)], sanitized(pixel) * solid_angle);
                bin.irradiance += irradiance;
                bin.solid_angle += solid_angle;
                bin.heading += Vec3::new(across * sin, up, -across * cos) * luminance(irradiance);
            }
        }
        let (detail_size, detail) = shrunk(size, radiance);
        Ok(Self { detail_size, detail, ..Self::from_bins(small, &bins) })
    }

    /// The mean radiance over all directions.
    pub fn mean(&self) -> Vec3 {
        self.mean
    }

    fn from_bins(size: UVec2, bins: &[Bin]) -> Self {
        let mean = bins.iter().map(|bin| bin.irradiance).sum::<Vec3>() / (2.0 * TAU);
        // With a sun in it, the mean is mostly the sun's.
        let clamped = |limit: f32| {
            let found = |bin: &Bin| luminance(bin.irradiance).min(limit * bin.solid_angle);
            FOUND_CONTRAST * bins.iter().map(found).sum::<f32>() / (2.0 * TAU)
        };
        let limit = clamped(FOUND_CONTRAST * luminance(mean));
        let texel = |bin: &Bin| {
            let radiance = bin.irradiance / bin.solid_angle.max(f32::MIN_POSITIVE);
            radiance.extend((limit / luminance(radiance)).min(1.0))
        };
        let texels: Vec<Vec4> = bins.iter().map(texel).collect();
        let excess = bins.iter().zip(&texels).filter(|(_, texel)| texel.w < 1.0);
        let excess = excess.map(|(bin, texel)| (bin.heading, bin.irradiance * (1.0 - texel.w)));
        let total: f32 = excess.clone().map(|(_, irradiance)| luminance(irradiance)).sum();
        let spots = excess.scan(0.0, |cumulative, (heading, irradiance)| {
            let chance = luminance(irradiance) / total;
            *cumulative += chance;
            Some([
                heading.normalize_or(Vec3::Y).extend(*cumulative),
                (irradiance / chance).extend(0.0),
            ])
        });
        Self { size, spots: spots.collect(), texels, mean, ..Self::default() }
    }
}

/// The image as RGBE, with the least box filter that fits it in [`MAX_DETAIL_SIZE`].
fn shrunk(size: UVec2, radiance: &[Vec3]) -> (UVec2, Arc<[u32]>) {
    let step = (size + MAX_DETAIL_SIZE - 1) / MAX_DETAIL_SIZE;
    let small = size / step;
    let texel = |index: u32| {
        let first = UVec2::new(index % small.x, index / small.x) * step;
        let rows = radiance.chunks(size.x as usize).skip(first.y as usize).take(step.y as usize);
        let covered = rows.flat_map(|row| &row[first.x as usize..][..step.x as usize]);
        pack_rgbe(covered.copied().map(sanitized).sum::<Vec3>() / step.element_product() as f32)
    };
    (small, (0..small.element_product()).map(texel).collect())
}

#[derive(Clone, Default)]
struct Bin {
    irradiance: Vec3,
    solid_angle: f32,
    /// Directions, weighted by luminance.
    heading: Vec3,
}
