// The host's last frame, and which of its surfaces are metal.

import self::REPROJECTION;

var previous_picture: texture_2d<f32>;
var metal: texture_2d<f32>;

fn has_picture() -> bool {
    return params.view.picture_scale > 0.0;
}

// The light that left a surface, at this frame's exposure.
fn previous_light(previous: Reprojection) -> vec3f {
    var sum = vec3f();
    for (var i = 0; i < 4; i++) {
        sum += sanitized(textureLoad(previous_picture, host_pixel(previous_texel(previous, i)), 0).rgb) * previous.weights[i];
    }
    return sum * params.view.picture_scale;
}

// Base colour and metalness.
fn metal_at(pixel: vec2u) -> vec4f {
    if params.view.has_metal == 0u {
        return vec4f();
    }
    return textureLoad(metal, host_pixel(pixel), 0);
}
