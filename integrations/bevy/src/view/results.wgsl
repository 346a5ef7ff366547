import self::SCREEN;

var depth: texture_2d<f32>;
var diffuse: texture_2d<f32>;
var specular: texture_2d<f32>;
var occlusion: texture_2d<f32>;
var overlay: texture_2d<f32>;
var picture: texture_2d<f32>;
var written: texture_storage_2d<rgba16float, write>;

const MAX_HALF = 65504.0;

fn exposed(light: vec3f) -> vec3f {
    return min(light * params.scale, vec3f(MAX_HALF));
}

// Writes what `published.wgsl` reads. Under rates a pixel takes the nearest sample on its surface:
// this light is smooth, and Bevy multiplies it by textures at full rate.
@compute @workgroup_size(TILE, TILE)
fn publish(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= params.size) {
        return;
    }
    let texel = sample_texel(nearest_sample(id.xy));
    let plane = vec2u(0u, params.size.y);
    var light = textureLoad(diffuse, texel, 0).rgb;
    if params.has_occlusion != 0u {
        light *= textureLoad(occlusion, texel, 0).w;
    }
    textureStore(written, id.xy, vec4f(exposed(light), sqrt(textureLoad(depth, id.xy, 0).x)));
    textureStore(written, id.xy + plane, vec4f(exposed(textureLoad(specular, texel, 0).rgb), f32(params.has_specular)));
    if params.has_overlay != 0u {
        textureStore(written, id.xy + 2u * plane, min(textureLoad(overlay, texel, 0) * params.overlay_scale.xxxy, vec4f(MAX_HALF)));
    }
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn copy_picture(thread: SampleThread) {
    let own = thread_sample(thread, params.size);
    if own.exists {
        textureStore(written, own.texel, textureLoad(picture, params.origin + own.pixel, 0));
    }
}
