// Lights each pixel on its own, with no history. The importer defines `pixel_light(pixel) -> PixelLight`.

import crate::screen::PIXELS;
import struct crate::screen::ScreenParams;

var<uniform> params: ScreenParams;
var diffuse_out: texture_storage_2d<rgba16float, write>;
var specular_out: texture_storage_2d<rgba16float, write>;

// Pre-exposed.
struct PixelLight {
    diffuse: vec3f,
    specular: vec3f,
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn light_pixels(thread: SampleThread) {
    let own = thread_sample(thread, params.view.viewport);
    if !own.exists {
        return;
    }
    let pixel = read_pixel(own.pixel);
    var light = PixelLight();
    if pixel.size > 0.0 {
        light = pixel_light(pixel);
    }
    textureStore(diffuse_out, own.texel, vec4f(as_half(light.diffuse), 1.0));
    if params.view.reflections != 0u {
        textureStore(specular_out, own.texel, vec4f(as_half(light.specular), 1.0));
    }
}
