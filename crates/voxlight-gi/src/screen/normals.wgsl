// Normals for a host that has only depth.

import self::PIXELS;
import struct self::ScreenParams;

var<uniform> params: ScreenParams;
var normals_out: texture_storage_2d<rgba16float, write>;

fn position_at(pixel: vec2i) -> vec4f {
    let inside = all(vec2u(pixel) < params.view.viewport);
    return select(vec4f(), pixel_position(min(vec2u(pixel), params.view.viewport - 1u)), inside);
}

// The step to the next pixel along the surface. Of the two sides, it takes the one whose next two
// pixels line up with this one, since the other may lie past an edge.
fn tangent(pixel: vec2i, centre: vec3f, step: vec2i) -> vec3f {
    var best = vec4f(0.0, 0.0, 0.0, 2.0);
    for (var side = -1; side <= 1; side += 2) {
        let near = position_at(pixel + side * step);
        let far = position_at(pixel + 2 * side * step);
        let along = near.xyz - centre;
        let bend = select(1.5, length(cross(normalize(along), normalize(far.xyz - near.xyz))), far.w > 0.0);
        if near.w > 0.0 && bend < best.w {
            best = vec4f(along * f32(side), bend);
        }
    }
    return best.xyz;
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn normals_from_depth(thread: SampleThread) {
    let own = thread_sample(thread, params.view.viewport);
    if !own.exists {
        return;
    }
    let pixel = vec2i(own.pixel);
    let centre = position_at(pixel).xyz;
    let normal = normalize(cross(tangent(pixel, centre, vec2i(0, 1)), tangent(pixel, centre, vec2i(1, 0))));
    textureStore(normals_out, pixel, vec4f(faceForward(normal, -toward_viewer(centre), normal), -1.0));
}
