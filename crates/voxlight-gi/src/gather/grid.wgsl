// Lights each pixel from the probe grid, with no tracing.

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn look_up_grid(thread: SampleThread) {
    let own = thread_sample(thread, params.viewport);
    if !own.exists {
        return;
    }
    let pixel = read_pixel(own.pixel);
    var diffuse = vec3f();
    var specular = vec3f();
    if pixel.size > 0.0 {
        // In a corner the nearest node may lie in the next room, but the line of sight does not.
        let position = params.camera + pixel.position;
        let level = min(level_at(position, clipmap.finest, START_MARGIN), clipmap.coarsest);
        let to_viewer = toward_viewer(pixel.position);
        var place = position + to_viewer * 2.0 / clipmap.levels[level].scale;
        var lift = 1.0;
        for (var attempt = 0; attempt < 2; attempt++) {
            diffuse = irradiance_above(place, pixel.normal, lift);
            if luminance(diffuse) * params.exposure > 1e-3 {
                break;
            }
            // Beside a silhouette, that may be inside the object in front. Search more carefully.
            let start = start_from_view(position, pixel.normal, to_viewer);
            place = select(place, world_point(level, start.point), start.level == level);
            lift = 0.0;
        }
        if params.reflections != 0u && pixel.roughness >= 0.0 {
            specular = irradiance_above(place, normalize(mix(reflect(-to_viewer, pixel.normal), pixel.normal, max(pixel.roughness, 0.3))), lift);
        }
    }
    store_light(own.texel, diffuse * params.exposure, specular * params.exposure);
}
