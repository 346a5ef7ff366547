// Addresses in the clipmap. A brick is 4³ cells and a cell is 4³ voxels; each keeps its 64 parts as
// bits, x first. Storage is toroidal, so coordinates are simply masked.

import voxlight_voxel::pool::GEOMETRY;
import const self::BRICK_CELLS;
import const self::MAX_CHAIN;
import const self::MAX_COMPONENTS;
import struct self::ClipmapUniform;
import struct self::DirtyCells;
import struct self::LevelWindow;

var<uniform> clipmap: ClipmapUniform;

// Light that is `exposure` times radiance, with the artist's strength and ambient floor. It is for
// results only: nothing that bounces may read it.
fn graded(light: vec3f, exposure: f32) -> vec3f {
    return max(light * clipmap.strength, clipmap.ambient * exposure);
}

// From a position relative to the reference point, to a level's coordinates.
fn level_point(level: u32, position: vec3f) -> vec3f {
    return position * clipmap.levels[level].scale + clipmap.levels[level].offset;
}

fn world_point(level: u32, point: vec3f) -> vec3f {
    return (point - clipmap.levels[level].offset) / clipmap.levels[level].scale;
}

fn level_holds(level: u32, voxel: vec3i, margin: i32) -> bool {
    let inside = vec3u(voxel - clipmap.levels[level].low - margin);
    return max(inside.x, max(inside.y, inside.z)) < u32(clipmap.side - 2 * margin);
}

// The finest level from `first` up that holds `position`, or one past the coarsest.
fn level_at(position: vec3f, first: u32, margin: i32) -> u32 {
    var level = first;
    while level <= clipmap.coarsest && !level_holds(level, vec3i(floor(level_point(level, position))), margin) {
        level++;
    }
    return level;
}

// The bit of a voxel in its cell, or of a cell in its brick.
fn part_index(part: vec3i) -> u32 {
    return u32((part.x & 3) | ((part.y & 3) << 2u) | ((part.z & 3) << 4u));
}

fn part_place(index: u32) -> vec3i {
    return vec3i((vec3u(index) >> vec3u(0u, 2u, 4u)) & vec3u(3u));
}

fn part_bit(index: u32) -> vec2u {
    let bit = 1u << (index & 31u);
    return select(vec2u(bit, 0u), vec2u(0u, bit), index >= 32u);
}

fn has_part(parts: vec2u, index: u32) -> bool {
    return ((select(parts.x, parts.y, index >= 32u) >> (index & 31u)) & 1u) != 0u;
}

fn any_part(parts: vec2u) -> bool {
    return (parts.x | parts.y) != 0u;
}

fn first_part(parts: vec2u) -> u32 {
    return select(firstTrailingBit(parts.x), 32u + firstTrailingBit(parts.y), parts.x == 0u);
}

fn count_parts(parts: vec2u) -> u32 {
    return countOneBits(parts.x) + countOneBits(parts.y);
}

fn brick_address(level: u32, brick: vec3i) -> u32 {
    let bits = clipmap.brick_bits;
    let wrapped = vec3u(brick) & vec3u((1u << bits) - 1u);
    return (((((level << bits) | wrapped.z) << bits) | wrapped.y) << bits) | wrapped.x;
}

fn cell_address(level: u32, cell: vec3i) -> u32 {
    return brick_address(level, cell >> vec3u(2u)) * BRICK_CELLS + part_index(cell);
}

fn cell_level(address: u32) -> u32 {
    return address >> (6u + 3u * clipmap.brick_bits);
}

// The cell that an address now stands for, in its level's coordinates.
fn cell_place(address: u32) -> vec3i {
    let wrapped = vec3i(vec3u(address / BRICK_CELLS) >> (vec3u(0u, 1u, 2u) * clipmap.brick_bits));
    let low = clipmap.levels[cell_level(address)].low >> vec3u(4u);
    let brick = low + ((wrapped - low) & vec3i((1 << clipmap.brick_bits) - 1));
    return 4 * brick + part_place(address % BRICK_CELLS);
}

fn corner_offset(corner: u32) -> vec3i {
    return vec3i((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
}

fn axis_step(axis: u32) -> vec3i {
    return vec3i(vec3u(0u, 1u, 2u) == vec3u(axis));
}
