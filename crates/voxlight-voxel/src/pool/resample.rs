//! Shrinks an image into the atlas's mip chain.

use glam::{UVec2, Vec3, Vec4};
use voxlight_scene::{Image, srgb};

/// Every mip down to one texel, the first of `size`, as sRGB colour with coverage in alpha.
/// Colour is averaged in linear light over what is covered, so holes do not tint it.
pub(super) fn mip_chain(
    image: &Image,
    mut size: UVec2,
    coverage: impl Fn([u8; 4]) -> f32,
) -> Vec<[u8; 4]> {
    let linear = &*srgb::LINEAR;
    let weighted = image.texels.iter().map(|&texel| {
        let [r, g, b, _] = texel.map(usize::from);
        // A fully transparent texel keeps a trace of weight, and with it its colour.
        Vec3::new(linear[r], linear[g], linear[b]).extend(1.0) * coverage(texel).max(1e-6)
    });
    let mut mip = shrink(weighted, image.size, size);
    let mut chain = Vec::new();
    loop {
        chain.extend(mip.iter().map(|texel| {
            let [r, g, b] = (texel.truncate() / texel.w).to_array().map(srgb::to_byte);
            [r, g, b, (texel.w * 255.0).round() as u8]
        }));
        if size == UVec2::ONE {
            return chain;
        }
        let half = (size / 2).max(UVec2::ONE);
        mip = shrink(mip.into_iter(), size, half);
        size = half;
    }
}

/// Averages the texels that fall in each texel of a smaller image.
fn shrink(mut texels: impl Iterator<Item = Vec4>, from: UVec2, to: UVec2) -> Vec<Vec4> {
    let bins = |from: u32, to: u32| -> Vec<usize> {
        (0..u64::from(from)).map(|i| (i * u64::from(to) / u64::from(from)) as usize).collect()
    };
    let columns = bins(from.x, to.x);
    let mut sums = vec![(Vec4::ZERO, 0.0); to.element_product() as usize];
    for row in bins(from.y, to.y) {
        let row = &mut sums[row * to.x as usize..];
        for (&column, texel) in columns.iter().zip(texels.by_ref()) {
            row[column].0 += texel;
            row[column].1 += 1.0;
        }
    }
    sums.into_iter().map(|(sum, count)| sum / count).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn averages_in_linear_light_and_ignores_the_colour_of_holes() {
        let texels = vec![[255, 255, 255, 255], [0, 0, 0, 255], [255, 0, 0, 0], [255, 0, 0, 0]];
        let image = Image { size: UVec2::splat(2), texels: texels.clone() };
        let chain = mip_chain(&image, image.size, |[.., alpha]| f32::from(alpha) / 255.0);
        assert_eq!(chain[..4], texels);
        assert_eq!(chain[4..], [[188, 188, 188, 128]]);
    }
}
