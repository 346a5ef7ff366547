// Turns occupancy bits into a texture that can be filtered.

import const self::EXPAND_TILE;
import struct self::ExpandParams;

var<uniform> params: ExpandParams;
var<storage> words: array<u32>;
var grid_out: texture_storage_3d<rgba8unorm, write>;

@compute @workgroup_size(EXPAND_TILE, EXPAND_TILE, EXPAND_TILE)
fn expand_fog_grid(@builtin(global_invocation_id) voxel: vec3u) {
    if all(voxel < params.dims) {
        let word = words[(voxel.z * params.dims.y + voxel.y) * params.row_words + voxel.x / 32u];
        textureStore(grid_out, voxel, vec4f(f32((word >> (voxel.x % 32u)) & 1u)));
    }
}
