//! How tiles cover a picture, and a rate image in memory.

use std::ops::RangeInclusive;

use glam::UVec2;
use voxlight_plan::{Module, shared_struct, wgsl};

use crate::{Error, Rate};

/// Pixels a side: the most that any device draws, and what a listed sample's 14 bits hold.
pub(crate) const MAX_SIDE: u32 = 16384;
pub(crate) const TILE_SIDES: RangeInclusive<u32> = 8..=256;
/// Direct3D 12 and wgpu copy to a texture only from rows that start on a multiple of this.
const ROW_ALIGNMENT: u32 = 256;

shared_struct! {
    pub(crate) struct GridParams {
        pub size: UVec2,
        pub tiles: UVec2,
        /// The log2 of a tile's side.
        pub tile_level: u32,
        pub row_words: u32,
        pub padding: UVec2,
    }
}

pub(crate) static GRID: Module = wgsl!("grid.wgsl");

/// Square tiles over a picture, from its top left corner. The last ones may overhang.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileGrid {
    size: UVec2,
    tile: u32,
}

impl TileGrid {
    /// Tiles of `tile` pixels a side, a power of two from 8 to 256, over `size` pixels.
    pub fn new(size: UVec2, tile: u32) -> Result<Self, Error> {
        if size.min_element() == 0 || size.max_element() > MAX_SIDE {
            return Err(Error::Size(size));
        }
        if !tile.is_power_of_two() || !TILE_SIDES.contains(&tile) {
            return Err(Error::Tile(tile));
        }
        Ok(Self { size, tile })
    }

    /// The picture's pixels across and down.
    pub fn size(self) -> UVec2 {
        self.size
    }

    /// A tile's side in pixels.
    pub fn tile(self) -> u32 {
        self.tile
    }

    /// Tiles across and down, which is the size of the rate image.
    pub fn tiles(self) -> UVec2 {
        self.size.map(|side| side.div_ceil(self.tile))
    }

    /// Bytes from one row of a rate image's buffer to the next: a multiple of 256.
    pub fn row_bytes(self) -> u32 {
        self.tiles().x.next_multiple_of(ROW_ALIGNMENT)
    }

    pub(crate) fn buffer_bytes(self) -> u64 {
        u64::from(self.row_bytes() * self.tiles().y)
    }

    pub(crate) fn params(self) -> GridParams {
        GridParams {
            size: self.size,
            tiles: self.tiles(),
            tile_level: self.tile.ilog2(),
            row_words: self.row_bytes() / 4,
            padding: UVec2::ZERO,
        }
    }
}

/// A rate image that has been read back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RateMap {
    grid: TileGrid,
    rates: Vec<Rate>,
}

impl RateMap {
    /// From the bytes of [`RateImage::read`](crate::RateImage::read). `None` if they are not those.
    pub fn new(grid: TileGrid, bytes: &[u8]) -> Option<Self> {
        let rows = bytes.chunks_exact(grid.row_bytes() as usize);
        let codes = rows.flat_map(|row| &row[..grid.tiles().x as usize]);
        let rates = codes.map(|&code| Rate::from_code(code)).collect::<Option<_>>()?;
        (bytes.len() as u64 == grid.buffer_bytes()).then_some(Self { grid, rates })
    }

    /// Each tile's rate, top row first.
    pub fn rates(&self) -> &[Rate] {
        &self.rates
    }

    /// The share of the picture's pixels at each rate.
    pub fn shares(&self) -> [(Rate, f64); 7] {
        let TileGrid { size, tile } = self.grid;
        let columns = self.grid.tiles().x;
        let covered = |index: u32| {
            let corner = UVec2::new(index % columns, index / columns) * tile;
            (size - corner).min(UVec2::splat(tile)).element_product()
        };
        Rate::ALL.map(|wanted| {
            let tiles = self.rates.iter().zip(0..).filter(|&(&rate, _)| rate == wanted);
            let pixels: u32 = tiles.map(|(_, index)| covered(index)).sum();
            (wanted, f64::from(pixels) / f64::from(size.element_product()))
        })
    }

    /// Shaded samples for each pixel, in a pass that covers the picture once and has no edges.
    pub fn shaded_fraction(&self) -> f64 {
        self.shares().iter().map(|(rate, share)| share / f64::from(rate.pixels())).sum()
    }
}
