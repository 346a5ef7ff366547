// Diffuse cones and one glossy cone at every pixel.

import crate::screen::PIXELS;
import crate::world::lights::SKY;
import crate::world::pyramid::CONE;
import struct crate::screen::ScreenParams;

var<uniform> params: ScreenParams;
var diffuse_out: texture_storage_2d<rgba16float, write>;
var specular_out: texture_storage_2d<rgba16float, write>;

fn cone_light(pixel: Pixel, direction: vec3f, spread: f32) -> vec3f {
    let met = trace_cone(params.view.camera + pixel.position, pixel.normal, direction, spread);
    return met.rgb + met.w * params.view.exposure * sky_texel(direction).rgb;
}

// One cone for the 30° around the normal, and a ring at the mean cosine of the rest, weighted by the
// projected solid angle that each stands for.
fn diffuse_cones(pixel: Pixel) -> vec3f {
    let frame = frame_around(pixel.normal);
    let ring = f32(pyramid.cone_count - 1u);
    var sum = vec3f();
    for (var cone = 0u; cone < pyramid.cone_count; cone++) {
        let angle = 2.0 * PI * f32(cone) / max(ring, 1.0);
        let local = select(vec3f(0.816 * cos(angle), 0.577, 0.816 * sin(angle)), vec3f(0.0, 1.0, 0.0), cone == 0u);
        let weight = select(0.75 / ring, select(0.25, 1.0, ring == 0.0), cone == 0u);
        sum += weight * cone_light(pixel, frame * local, pyramid.cone_spread);
    }
    return sum;
}

fn glossy_cone(pixel: Pixel) -> vec3f {
    let mirrored = reflect(-toward_viewer(pixel.position), pixel.normal);
    // Half of GGX's facets lean less than α, and reflection doubles that.
    return cone_light(pixel, mirrored, clamp(2.0 * pixel.roughness * pixel.roughness, 0.02, 0.6));
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn trace_cones(thread: SampleThread) {
    let own = thread_sample(thread, params.view.viewport);
    if !own.exists {
        return;
    }
    let pixel = read_pixel(own.pixel);
    var diffuse = vec3f();
    var specular = vec3f();
    if pixel.size > 0.0 {
        diffuse = diffuse_cones(pixel);
        if is_glossy(pixel) {
            specular = glossy_cone(pixel);
        }
    }
    textureStore(diffuse_out, own.texel, vec4f(as_half(diffuse), 1.0));
    if params.view.reflections != 0u {
        textureStore(specular_out, own.texel, vec4f(as_half(specular), 1.0));
    }
}
