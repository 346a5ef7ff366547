#define_import_path bevy_voxlight::published

// A view's light lies in one texture, in planes of the view's size, one below the other. It is a
// column wider than they are, which tells it from whatever else Bevy binds in its place.

// Exposed light, and in alpha the square root of the depth, which keeps far surfaces within half floats.
const DIFFUSE_PLANE: i32 = 0;
// Alpha is 0 if this only repeats the diffuse light.
const SPECULAR_PLANE: i32 = 1;
// Fog, or a debug view with no transmittance.
const OVERLAY_PLANE: i32 = 2;

// Depths within 2% and normals within 25° are taken to be one surface.
const ROOT_DEPTH_TOLERANCE = 0.01;
const COSINE_TOLERANCE = 0.1;

fn is_published(light: texture_2d<f32>, size: vec2i) -> bool {
    let found = vec2i(textureDimensions(light));
    return found.x == size.x + 1 && found.y >= 2 * size.y;
}

fn load_plane(light: texture_2d<f32>, size: vec2i, pixel: vec2i, plane: i32) -> vec4f {
    return textureLoad(light, pixel + vec2i(0, plane * size.y), 0);
}

// Under MSAA a pixel on an outline or a crease was lit for the surface at its sample 0. The others
// borrow from the neighbour that is most like them. `normals` is Bevy's prepass.
fn pixel_like(light: texture_2d<f32>, normals: texture_multisampled_2d<f32>, viewport: vec4i, pixel: vec2i, depth: f32, normal: vec3f) -> vec2i {
    let wanted = sqrt(depth);
    var best = pixel;
    var least = 1e30;
    // The pixel itself comes first, and is nearly always enough.
    for (var i = 4; i < 13 && (i != 5 || least > 1.0); i++) {
        let other = clamp(pixel + vec2i(i % 3, i / 3 % 3) - 1, vec2i(), viewport.zw - 1);
        let gap = abs(load_plane(light, viewport.zw, other, DIFFUSE_PLANE).a - wanted) / max(wanted, 1e-9);
        let turn = 1.0 - dot(2.0 * textureLoad(normals, viewport.xy + other, 0).xyz - 1.0, normal);
        let unlikeness = gap / ROOT_DEPTH_TOLERANCE + turn / COSINE_TOLERANCE;
        if unlikeness < least {
            best = other;
            least = unlikeness;
        }
    }
    return best;
}
