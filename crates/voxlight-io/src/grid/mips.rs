//! Builds a 3D texture's mips from one slice at a time, keeping two slices of each.

use std::io;

use glam::{UVec3, Vec4};

/// The levels after the first.
pub(super) struct MipChain(Vec<Mip>);

/// A box filter. Along an odd side a source texel may straddle two targets and is shared between
/// them, so that every level covers the same space and has the same mean.
struct Mip {
    size: UVec3,
    /// By axis and source coordinate: the first target, its weight and that of the next target.
    taps: [Vec<(usize, [f32; 2])>; 3],
    /// The slices under way, by the parity of z.
    slices: [Vec<Vec4>; 2],
}

impl MipChain {
    /// `sizes` starts with the first level's.
    pub fn new(sizes: impl Iterator<Item = UVec3>) -> Self {
        let sizes: Vec<_> = sizes.collect();
        Self(sizes.array_windows().map(|&[source, size]| Mip::new(source, size)).collect())
    }

    /// Adds a texel of the first level's current slice. Texels that are not added are zero.
    pub fn add(&mut self, texel: UVec3, value: Vec4) {
        if let Some(mip) = self.0.first_mut() {
            mip.add(texel, value);
        }
    }

    /// Ends slice `z` of the first level, and passes on each slice that this completes, with its
    /// level.
    pub fn end_slice(
        &mut self,
        mut z: u32,
        mut emit: impl FnMut(usize, &[Vec4]) -> io::Result<()>,
    ) -> io::Result<()> {
        let (mut rest, mut level) = (self.0.as_mut_slice(), 1);
        while let [mip, smaller @ ..] = rest {
            let (target, _) = mip.taps[2][z as usize];
            if mip.taps[2].get(z as usize + 1).is_some_and(|&(next, _)| next == target) {
                break;
            }
            z = target as u32;
            let slice = &mut mip.slices[target % 2];
            emit(level, slice)?;
            for (i, value) in (0..).zip(slice).filter(|(_, value)| value.w != 0.0) {
                let value = std::mem::take(value);
                if let Some(next) = smaller.first_mut() {
                    next.add(UVec3::new(i % mip.size.x, i / mip.size.x, z), value);
                }
            }
            (rest, level) = (smaller, level + 1);
        }
        Ok(())
    }
}

impl Mip {
    fn new(source: UVec3, size: UVec3) -> Self {
        let taps = [0, 1, 2].map(|axis| {
            // In units of 1 / (from × to) of the side, a source is `to` long and a target `from`.
            let (from, to) = (source[axis] as usize, size[axis] as usize);
            let tap = |i: usize| {
                let within = to.min(from - i * to % from);
                (i * to / from, [within, to - within].map(|length| length as f32 / from as f32))
            };
            (0..from).map(tap).collect()
        });
        let slice = vec![Vec4::ZERO; (size.x * size.y) as usize];
        Self { size, taps, slices: [slice.clone(), slice] }
    }

    fn add(&mut self, texel: UVec3, value: Vec4) {
        let taps = |axis: usize| {
            let (first, weights) = self.taps[axis][texel[axis] as usize];
            (first..).zip(weights).take(if weights[1] > 0.0 { 2 } else { 1 })
        };
        for (z, z_weight) in taps(2) {
            for (y, y_weight) in taps(1) {
                for (x, x_weight) in taps(0) {
                    self.slices[z % 2][y * self.size.x as usize + x] +=
                        value * (x_weight * y_weight * z_weight);
                }
            }
        }
    }
}
