import self::DIRECT;
import crate::sky::SKY;
import struct self::ShadeParams;

var<uniform> params: ShadeParams;
var indirect_diffuse: texture_2d<f32>;
var indirect_specular: texture_2d<f32>;
var occlusion: texture_2d<f32>;
var radiance: texture_storage_2d<rgba32float, write>;

fn shade_surface(surface: Surface, bsdf: Bsdf, own: Sample) -> vec3f {
    let brdf = bsdf.brdf;
    var outgoing = vec3f();
    if params.diffuse_scale > 0.0 {
        outgoing += brdf.diffuse_albedo * textureLoad(indirect_diffuse, own.texel, 0).rgb * params.diffuse_scale;
        if params.occluded != 0u {
            outgoing *= textureLoad(occlusion, own.texel, 0).w;
        }
    }
    if params.specular_scale > 0.0 && any(brdf.specular_albedo > vec3f()) {
        outgoing += brdf.specular_albedo * textureLoad(indirect_specular, own.texel, 0).rgb * params.specular_scale;
    }
    if params.direct != 0u {
        outgoing += surface.emission;
        outgoing += direct_light(surface, bsdf, own);
    }
    return outgoing;
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn shade(thread: SampleThread) {
    let own = thread_sample(thread, frame.size);
    let pixel = own.pixel;
    var seen = vec2u();
    if own.exists {
        seen = textureLoad(visibility, pixel, 0).xy;
    }
    var surface: Surface;
    if seen.x != 0u {
        surface = visible_surface(pixel, own.size, seen);
    }
    if is_crowded() {
        find_near_lights(thread.index, surface.position, seen.x != 0u);
    }
    if !own.exists {
        return;
    }
    var color = vec3f();
    if seen.x != 0u {
        color = shade_surface(surface, make_bsdf(surface), own);
    } else if params.direct != 0u {
        color = sky_radiance(normalize(camera_ray(vec2f(pixel) + 0.5).direction));
    }
    textureStore(radiance, own.texel, usable_texel(color));
}
