// The importer declares `cleared` and `clear_texel`.

import const self::CLEAR_TILE;

// The mip's size.
var<uniform> params: vec4u;

@compute @workgroup_size(CLEAR_TILE, CLEAR_TILE)
fn clear_texture(@builtin(global_invocation_id) thread: vec3u) {
    if all(thread < params.xyz) {
        clear_texel(thread);
    }
}
