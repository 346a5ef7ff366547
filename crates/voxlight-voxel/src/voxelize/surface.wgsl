// Sets the bits of the voxels that a surface passes through, up to 32 with one atomic operation.
// The importer defines the constant THIN.

import SCATTER;
import struct SurfaceParams;

var<uniform> params: SurfaceParams;
var<storage, read_write> bits: array<atomic<u32>>;

fn walk_rules() -> WalkRules {
    return scatter_rules(5u, THIN, 0.0);
}

fn walk_load(item: vec2u) -> WalkTriangle {
    return settle_on_borders(grid_triangle(item.x));
}

fn walk_emit(item: vec2u, triangle: WalkTriangle, first: vec3i, count: u32) {
    atomicOr(&bits[slab_word(first)], (0xffffffffu >> (32u - count)) << (u32(first.x) & 31u));
}
