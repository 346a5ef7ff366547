import voxlight::voxel::SRGB;
import const self::READ_GROUP;

// The size of the copy.
var<uniform> params: vec2u;
var image: texture_2d<f32>;
var<storage, read_write> texels: array<u32>;

const TAPS = 4u;

fn texel_under(point: vec2f) -> vec4f {
    return saturate(textureLoad(image, vec2u(point / vec2f(params) * vec2f(textureDimensions(image))), 0));
}

// Colour is averaged. Alpha is one sample, so that a mask keeps its share of holes at any cutoff.
@compute @workgroup_size(READ_GROUP, READ_GROUP)
fn shrink_image(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= params) {
        return;
    }
    var sum = vec4f();
    for (var tap = 0u; tap < TAPS * TAPS; tap++) {
        let texel = texel_under(vec2f(id.xy) + (vec2f(vec2u(tap % TAPS, tap / TAPS)) + 0.5) / f32(TAPS));
        sum += vec4f(texel.rgb, 1.0) * max(texel.a, 1e-4);
    }
    let alpha = texel_under(vec2f(id.xy) + 0.5).a;
    texels[id.y * params.x + id.x] = pack4x8unorm(vec4f(srgb_from_linear(sum.rgb / sum.a), alpha));
}
