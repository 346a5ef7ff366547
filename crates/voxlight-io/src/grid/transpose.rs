//! Visits a grid with x running slowest, as `.binvox` and `.npy` store it.

use std::io;

use bytemuck::Zeroable;
use rayon::prelude::*;
use voxlight_scene::{BitGrid, DistanceGrid};

/// Four-byte items in a cache line.
const LINE: usize = 16;

/// The most stored items across a band. Each row is on another page, so it gives several lines.
const BAND_ITEMS: usize = 4 * LINE;

/// The most scratch memory, in bytes, unless one band of the least width needs more.
const SCRATCH_SIZE: usize = 256 << 20;

/// The axis along which the visited rows run.
#[derive(Clone, Copy)]
pub(super) enum Along {
    Y,
    Z,
}

/// Calls `visit(x, across, row)` for every row in order, where `across` is the coordinate on the
/// remaining axis. A row is padded with zeros to whole words.
pub(super) fn bit_rows(
    bits: &BitGrid,
    along: Along,
    visit: impl FnMut(usize, usize, &[u32]) -> io::Result<()>,
) -> io::Result<()> {
    let [width, height, depth] = bits.layout.dims.as_usizevec3().into();
    let (y_step, z_step) = (bits.row_words(), bits.row_words() * height);
    let (length, step, rows, row_step) = match along {
        Along::Y => (height, y_step, depth, z_step),
        Along::Z => (depth, z_step, height, y_step),
    };
    let row_length = length.div_ceil(32);
    let fill = |x: usize, across: usize, band: &mut [u32]| {
        for word in 0..row_length {
            for (column, band) in (x / 32..y_step).zip(band.chunks_mut(32 * row_length)) {
                let source = bits.words[across * row_step + 32 * word * step + column..].iter();
                let mut block = [0; 32];
                for (target, source) in
                    block.iter_mut().zip(source.step_by(step)).take(length - 32 * word)
                {
                    *target = *source;
                }
                if block != [0; 32] && block != [u32::MAX; 32] {
                    transpose_block(&mut block);
                }
                for (row, bits) in band.chunks_mut(row_length).zip(block) {
                    row[word] = bits;
                }
            }
        }
    };
    Bands { width, item_width: 32, rows, row_length }.run(fill, visit)
}

/// As [`bit_rows`], along z.
pub(super) fn distance_rows(
    grid: &DistanceGrid,
    visit: impl FnMut(usize, usize, &[f32]) -> io::Result<()>,
) -> io::Result<()> {
    let [width, height, depth] = grid.layout.dims.as_usizevec3().into();
    let fill = |x: usize, y: usize, band: &mut [f32]| {
        // Through a tile, because rows a power of two apart evict each other from the cache.
        let (mut tile, count) = ([[0.0; BAND_ITEMS]; LINE], (band.len() / depth).min(width - x));
        for first in (0..depth).step_by(LINE) {
            for (z, line) in (first..depth).zip(&mut tile) {
                line[..count]
                    .copy_from_slice(&grid.distances[(z * height + y) * width + x..][..count]);
            }
            for (i, row) in band.chunks_mut(depth).enumerate() {
                row[first..].iter_mut().zip(&tile).for_each(|(target, line)| *target = line[i]);
            }
        }
    };
    Bands { width, item_width: 1, rows: height, row_length: depth }.run(fill, visit)
}

/// A grid that is turned a band of x values at a time.
struct Bands {
    width: usize,
    /// The x values in one stored item.
    item_width: usize,
    /// The rows at each x.
    rows: usize,
    row_length: usize,
}

impl Bands {
    /// `fill(x, across, band)` makes the rows at `across` from `x` on, as many as `band` holds.
    fn run<T: Zeroable + Send>(
        &self,
        fill: impl Fn(usize, usize, &mut [T]) + Sync,
        mut visit: impl FnMut(usize, usize, &[T]) -> io::Result<()>,
    ) -> io::Result<()> {
        let &Self { width, item_width, rows, row_length } = self;
        let item_size = item_width * rows * row_length * size_of::<T>();
        let band_width = width.min(item_width * (SCRATCH_SIZE / item_size).clamp(1, BAND_ITEMS));
        let band_length = band_width * row_length;
        let mut scratch: Vec<T> = bytemuck::zeroed_vec(rows * band_length);
        for first in (0..width).step_by(band_width) {
            let bands = scratch.par_chunks_mut(band_length).enumerate();
            bands.for_each(|(across, band)| fill(first, across, band));
            for x in first..width.min(first + band_width) {
                for (across, band) in scratch.chunks(band_length).enumerate() {
                    visit(x, across, &band[(x - first) * row_length..][..row_length])?;
                }
            }
        }
        Ok(())
    }
}

/// Transposes 32×32 bits by swapping ever smaller quadrants (Warren, "Hacker's Delight", 7-3).
fn transpose_block(block: &mut [u32; 32]) {
    for (half, mask) in
        [(16, 0xffff), (8, 0x00ff00ff), (4, 0x0f0f0f0f), (2, 0x33333333), (1, 0x55555555)]
    {
        for pair in block.chunks_exact_mut(2 * half) {
            let (upper, lower) = pair.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let difference = (*upper >> half ^ *lower) & mask;
                *upper ^= difference << half;
                *lower ^= difference;
            }
        }
    }
}
