// Diffuse cones and one glossy cone at every pixel.

fn cone_light(pixel: Pixel, direction: vec3f, spread: f32) -> vec3f {
    let met = trace_cone(params.camera + pixel.position, pixel.normal, direction, spread);
    return met.rgb + met.w * params.exposure * sky_texel(direction).rgb;
}

// One cone on the normal and a ring at 60°, weighted by the projected solid angle that each stands for.
fn diffuse_cones(pixel: Pixel) -> vec3f {
    let frame = frame_around(pixel.normal);
    let ring = f32(pyramid.cone_count - 1u);
    var sum = vec3f();
    for (var cone = 0u; cone < pyramid.cone_count; cone++) {
        let angle = 2.0 * PI * f32(cone) / max(ring, 1.0);
        let local = select(vec3f(0.866 * cos(angle), 0.5, 0.866 * sin(angle)), vec3f(0.0, 1.0, 0.0), cone == 0u);
        let weight = select(0.75 / ring, select(0.25, 1.0, ring == 0.0), cone == 0u);
        sum += weight * cone_light(pixel, frame * local, pyramid.cone_spread);
    }
    return sum;
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn trace_cones(thread: SampleThread) {
    let own = thread_sample(thread, params.viewport);
    if !own.exists {
        return;
    }
    let pixel = read_pixel(own.pixel);
    var diffuse = vec3f();
    var specular = vec3f();
    if pixel.size > 0.0 {
        diffuse = diffuse_cones(pixel);
        if params.reflections != 0u && pixel.roughness >= 0.0 {
            let mirrored = reflect(-toward_viewer(pixel.position), pixel.normal);
            specular = cone_light(pixel, mirrored, clamp(pixel.roughness * pixel.roughness, 0.02, 0.6));
        }
    }
    store_light(own.texel, diffuse, specular);
}
