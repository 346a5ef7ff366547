import crate::scene::SURFACE;
import voxlight_brdf::FORMULAS;

var normal_roughness: texture_storage_2d<rgba16float, write>;
var metal: texture_storage_2d<rgba8unorm, write>;

const NO_SPECULAR_LOBE = -1.0;

// Returns the pixel's texel of `metal`.
fn write_normal_roughness(own: Sample) -> vec4f {
    let pixel = own.pixel;
    let seen = textureLoad(visibility, pixel, 0).xy;
    var texel = vec4f(0.0, 0.0, 0.0, NO_SPECULAR_LOBE);
    var finish = vec4f();
    if seen.x != 0u {
        let surface = visible_surface(pixel, own.size, seen);
        let has_lobe = surface.metallic > 0.0 || surface.specular > 0.0;
        let roughness = clamp(surface.roughness, MIN_ROUGHNESS, 1.0);
        texel = vec4f(surface.normal, select(NO_SPECULAR_LOBE, roughness, has_lobe));
        // Asking again leaves the colour maps of all other surfaces unread.
        if surface.metallic > 0.0 {
            let again = visible_surface(pixel, own.size, textureLoad(visibility, pixel, 0).xy);
            finish = vec4f(again.base_color, select(surface.metallic, 0.0, any(again.emission > vec3f())));
        }
    }
    textureStore(normal_roughness, pixel, texel);
    return finish;
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn write_g_buffer(thread: SampleThread) {
    let own = thread_sample(thread, frame.size);
    if own.exists {
        _ = write_normal_roughness(own);
    }
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn write_g_buffer_and_metal(thread: SampleThread) {
    let own = thread_sample(thread, frame.size);
    if own.exists {
        textureStore(metal, own.pixel, write_normal_roughness(own));
    }
}
