var<uniform> params: ShadeParams;
var<storage> lights: array<PunctualLight>;
var indirect_diffuse: texture_2d<f32>;
var indirect_specular: texture_2d<f32>;
var occlusion: texture_2d<f32>;
var soft_shadows: texture_2d<f32>;
var radiance: texture_storage_2d<rgba32float, write>;

// A pixel that more lights reach than this draws among them, and frames average the noise away.
const MAX_SHADOW_RAYS = 8u;

// The light's arrival, with its irradiance on the surface as it is tilted.
fn incidence(light: u32, surface: Surface) -> Arrival {
    var arrival = light_arrival(lights[light], surface.position);
    let above = dot(surface.face_normal, arrival.to_light) > 0.0;
    arrival.irradiance *= select(0.0, saturate(dot(surface.normal, arrival.to_light)), above);
    return arrival;
}

fn importance(arrival: Arrival) -> f32 {
    return dot(arrival.irradiance, vec3f(1.0));
}

// Systematic sampling: lights lie end to end, each as long as its chance, and a comb of unit pitch
// picks among them. A light with its share of the total or more is never missed.
fn direct_light(surface: Surface, brdf: Brdf, own: Sample) -> vec3f {
    var total = 0.0;
    var reaching = 0u;
    if frame.light_count > MAX_SHADOW_RAYS {
        for (var light = 0u; light < frame.light_count; light++) {
            let weight = importance(incidence(light, surface));
            total += weight;
            reaching += u32(weight > 0.0);
        }
    }
    var reflected = vec3f();
    var to_next_tooth = dither(own.pixel);
    var light = 0u;
    while light < frame.light_count {
        // Each lane finds its next light first, so that all trace together.
        var arrival: Arrival;
        var chance = 0.0;
        for (; light < frame.light_count && to_next_tooth > 0.0; light++) {
            arrival = incidence(light, surface);
            chance = f32(importance(arrival) > 0.0);
            if reaching > MAX_SHADOW_RAYS {
                chance = min(importance(arrival) / total * f32(MAX_SHADOW_RAYS), 1.0);
            }
            to_next_tooth -= chance;
        }
        if to_next_tooth <= 0.0 {
            to_next_tooth += 1.0;
            let unshadowed = evaluate_brdf(brdf, surface.normal, surface.to_viewer, arrival.to_light, params.from_table != 0u) * arrival.irradiance / chance;
            // A light that lies in a surface is not shadowed by it.
            let reach = arrival.distance * 0.9999;
            let soft = params.soft_lights == vec4u(light - 1u);
            if any(soft) {
                reflected += unshadowed * dot(textureLoad(soft_shadows, own.texel, 0), vec4f(soft));
            } else if !is_blocked(Ray(surface.ray_origin, arrival.to_light), reach, own.pixel) {
                reflected += unshadowed;
            }
        }
    }
    return reflected;
}

fn shade_surface(surface: Surface, own: Sample) -> vec3f {
    let nv = dot(surface.normal, surface.to_viewer);
    let brdf = make_brdf(surface.base_color, surface.metallic, surface.roughness, surface.specular, nv);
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
        outgoing += surface.emission + direct_light(surface, brdf, own);
    }
    return outgoing;
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn shade(thread: SampleThread) {
    let own = thread_sample(thread, frame.size);
    if !own.exists {
        return;
    }
    let pixel = own.pixel;
    let seen = textureLoad(visibility, pixel, 0).xy;
    var color = vec3f();
    if seen.x != 0u {
        color = shade_surface(visible_surface(pixel, own.size, seen), own);
    } else if params.direct != 0u {
        color = sky_radiance(normalize(camera_ray(vec2f(pixel) + 0.5).direction));
    }
    // One bad sample would stay in the average for good. As integers, the bits of NaN, infinity and
    // negative numbers all lie above those of every usable value.
    color = select(vec3f(), color, bitcast<vec3u>(color) < vec3u(0x7f800000u));
    textureStore(radiance, own.texel, vec4f(color, 1.0));
}
