// Reads a rate image.

import crate::rate::RATE;
import struct self::GridParams;

var<storage> rates: array<u32>;

fn tile_rate(grid: GridParams, tile: vec2u) -> u32 {
    return extractBits(rates[tile.y * grid.row_words + tile.x / 4u], 8u * (tile.x % 4u), 8u);
}

fn pixel_rate(grid: GridParams, pixel: vec2u) -> u32 {
    return tile_rate(grid, pixel >> vec2u(grid.tile_level));
}
