// Shrinks a texture into a mip chain of the atlas, as `resample.rs` does an image.

import crate::SRGB;
import const self::LIVE_SIDE;
import const self::LIVE_TILE;
import struct self::LiveParams;

var<uniform> params: LiveParams;
var source: texture_2d<f32>;
var<storage, read_write> texels: array<u32>;

const MIP_THREADS = 256u;

// A hole keeps a trace of weight, and with it its colour.
fn weighted(color: vec3f, coverage: f32) -> vec4f {
    return vec4f(color, 1.0) * max(coverage, 1e-6);
}

fn packed_texel(mean: vec4f) -> u32 {
    return pack4x8unorm(vec4f(srgb_from_linear(mean.rgb / mean.a), mean.a));
}

@compute @workgroup_size(LIVE_TILE, LIVE_TILE)
fn copy_live_texture(@builtin(global_invocation_id) thread: vec3u) {
    let size = textureDimensions(source);
    let start = thread.xy * size / LIVE_SIDE;
    let end = max((thread.xy + 1u) * size / LIVE_SIDE, start + 1u);
    var sum = vec4f();
    for (var y = start.y; y < end.y; y++) {
        for (var x = start.x; x < end.x; x++) {
            let texel = saturate(textureLoad(source, vec2u(x, y), 0));
            sum += weighted(texel.rgb, select(step(params.cutoff, texel.a), texel.a, params.cutoff < 0.0));
        }
    }
    let count = (end.x - start.x) * (end.y - start.y);
    texels[params.first + thread.y * LIVE_SIDE + thread.x] = packed_texel(sum / f32(count));
}

@compute @workgroup_size(MIP_THREADS)
fn mipmap_live_texture(@builtin(local_invocation_index) lane: u32) {
    var first = params.first;
    for (var side = LIVE_SIDE / 2u; side > 0u; side /= 2u) {
        let next = first + 4u * side * side;
        for (var index = lane; index < side * side; index += MIP_THREADS) {
            let corner = first + 4u * side * (index / side) + 2u * (index % side);
            var sum = vec4f();
            for (var i = 0u; i < 4u; i++) {
                let texel = unpack4x8unorm(texels[corner + i % 2u + 2u * side * (i / 2u)]);
                sum += weighted(linear_from_srgb(texel.rgb), texel.a);
            }
            texels[next + index] = packed_texel(sum / 4.0);
        }
        first = next;
        storageBarrier();
    }
}
