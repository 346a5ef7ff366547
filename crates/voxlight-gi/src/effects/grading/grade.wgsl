// Applies the artist's strength and ambient floor to a copy of a result, so that history has neither.

import crate::math::COLOR;
import crate::world::clipmap::CLIPMAP;
import const crate::screen::TILE;
import struct self::GradeParams;

var<uniform> params: GradeParams;
var traced: texture_2d<f32>;
var graded_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(TILE, TILE)
fn grade(@builtin(global_invocation_id) thread: vec3u) {
    if all(thread.xy < params.size) {
        let texel = textureLoad(traced, thread.xy, 0);
        textureStore(graded_out, thread.xy, vec4f(as_half(graded(texel.rgb, params.exposure)), texel.a));
    }
}
