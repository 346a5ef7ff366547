import const self::materials::WRAP_REPEAT;
import const self::materials::WRAP_MIRROR;
import struct self::materials::Map;

var linear_atlas: texture_2d_array<f32>;
var srgb_atlas: texture_2d_array<f32>;
var atlas_sampler: sampler;

const MAX_ANISOTROPY = 4.0;
// Jitter already spreads samples over a pixel, so each filters over only this part of one.
const FILTER_WIDTH_PIXELS = 0.5;

// Texture coordinates, and how they change from a pixel to the next across and down.
struct Footprint {
    uv: vec2f,
    steps: mat2x2f,
}

fn map_matrix(map: Map) -> mat2x2f {
    return mat2x2f(map.uv_from_u, map.uv_from_v);
}

fn map_uv(map: Map, uv: vec2f) -> vec2f {
    return map_matrix(map) * uv + map.uv_offset;
}

fn sample_mip(atlas: texture_2d_array<f32>, map: Map, uv: vec2f, mip: u32) -> vec4f {
    let mirrored = 1.0 - abs(2.0 * fract(0.5 * uv) - 1.0);
    let bounded = select(saturate(uv), mirrored, map.wrap == vec2u(WRAP_MIRROR));
    let wrapped = select(bounded, fract(uv), map.wrap == vec2u(WRAP_REPEAT));
    var origin = map.origin;
    if mip > 0u {
        origin += vec2u(map.size.x + 2u, map.size.y - (map.size.y >> (mip - 1u)) + 3u * (mip - 1u));
    }
    let within = wrapped * vec2f(max(map.size >> vec2u(mip), vec2u(1u)));
    let texel = vec2f(origin + 1u) + select(within, floor(within) + 0.5, map.is_nearest != 0u && mip == 0u);
    let point = texel / vec2f(textureDimensions(atlas));
    return textureSampleLevel(atlas, atlas_sampler, point, map.page, 0.0);
}

// Trilinear samples along the footprint's longer side.
fn sample_map(atlas: texture_2d_array<f32>, map: Map, footprint: Footprint) -> vec4f {
    let steps = map_matrix(map) * footprint.steps * FILTER_WIDTH_PIXELS;
    let texels = vec2f(length(steps[0] * vec2f(map.size)), length(steps[1] * vec2f(map.size)));
    let longer = max(texels.x, texels.y);
    let width = max(max(min(texels.x, texels.y), longer / MAX_ANISOTROPY), 1.0);
    let level = min(log2(width), f32(map.last_mip));
    let taps = clamp(u32(longer / width + 0.5), 1u, u32(MAX_ANISOTROPY));
    let stride = select(steps[1], steps[0], texels.x > texels.y) / f32(taps);
    var uv = map_uv(map, footprint.uv) - 0.5 * f32(taps - 1u) * stride;
    var sum = vec4f();
    for (var tap = 0u; tap < taps; tap++) {
        var color = sample_mip(atlas, map, uv, u32(level));
        if fract(level) > 0.0 {
            color = mix(color, sample_mip(atlas, map, uv, u32(level) + 1u), fract(level));
        }
        sum += color;
        uv += stride;
    }
    return sum / f32(taps);
}
