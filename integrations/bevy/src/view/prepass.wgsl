// Turns Bevy's prepass into the depth, normals and motion vectors of a `Frame`. Under MSAA it reads sample 0.

import self::SCREEN;

var g_buffer: texture_2d<u32>;
var depth_out: texture_storage_2d<r32float, write>;
var normals_out: texture_storage_2d<rgba16float, write>;
var motion_out: texture_storage_2d<rgba16float, write>;
var metal_out: texture_storage_2d<rgba8unorm, write>;

const NO_SPECULAR_LOBE = -1.0;
// The least that Bevy shades with.
const MIN_ROUGHNESS = 0.089;

// Alpha has the class that `roughness.wgsl` gave.
fn forward_normal(pixel: vec2u) -> vec4f {
    let texel = textureLoad(prepass_normals, params.origin + pixel, 0);
    let roughness = vec4f(MIN_ROUGHNESS, 0.27, 0.5, NO_SPECULAR_LOBE);
    return vec4f(2.0 * texel.xyz - 1.0, roughness[u32(3.0 * texel.a + 0.5)]);
}

fn store_surface(pixel: vec2u, normal: vec4f) {
    textureStore(depth_out, pixel, textureLoad(prepass_depth, params.origin + pixel, 0));
    textureStore(normals_out, pixel, normal);
    if params.has_motion != 0u {
        textureStore(motion_out, pixel, textureLoad(prepass_motion, params.origin + pixel, 0));
    }
}

@compute @workgroup_size(TILE, TILE)
fn read_forward(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < params.size) {
        store_surface(id.xy, forward_normal(id.xy));
    }
}

// Twelve bits an axis, on an octahedron whose lower half is folded out to the corners.
fn g_buffer_normal(word: u32) -> vec3f {
    let point = vec2f(vec2u(word, word >> 12u) & vec2u(0xfffu)) * (2.0 / 4095.0) - 1.0;
    let height = 1.0 - abs(point.x) - abs(point.y);
    return normalize(vec3f(point + sign(point) * min(height, 0.0), height));
}

// The G-buffer's words are: colour and roughness; emission; reflectance and metalness; the normal.
// They are zero where a forward material is in front.
@compute @workgroup_size(TILE, TILE)
fn read_deferred(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= params.size) {
        return;
    }
    let words = textureLoad(g_buffer, params.origin + id.xy, 0);
    let paint = unpack4x8unorm(words.x);
    let finish = unpack4x8unorm(words.z);
    if any(words.xyz != vec3u()) {
        let roughness = select(NO_SPECULAR_LOBE, max(paint.a, MIN_ROUGHNESS), finish.x + finish.y > 0.0);
        store_surface(id.xy, vec4f(g_buffer_normal(words.w), roughness));
    } else {
        store_surface(id.xy, forward_normal(id.xy));
    }
    if params.has_metal != 0u {
        let glows = extractBits(words.y, 0u, 27u) != 0u;
        textureStore(metal_out, id.xy, vec4f(pow(paint.rgb, vec3f(2.2)), select(finish.y, 0.0, glows)));
    }
}
