// Lights each pixel from the probe grid, with no tracing.

@compute @workgroup_size(TILE, TILE)
fn look_up_grid(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.viewport) {
        return;
    }
    let pixel = read_pixel(thread.xy);
    var diffuse = vec3f();
    var specular = vec3f();
    if pixel.size > 0.0 {
        // In a corner the nearest node may lie in the next room, but the line of sight does not.
        let position = params.camera + pixel.position;
        let level = min(level_at(position, clipmap.finest, START_MARGIN), clipmap.coarsest);
        let to_viewer = toward_viewer(pixel.position);
        let backed = position + to_viewer * 2.0 / clipmap.levels[level].scale;
        diffuse = irradiance_at(backed, pixel.normal);
        if params.reflections != 0u && pixel.roughness >= 0.0 {
            specular = irradiance_at(backed, normalize(mix(reflect(-to_viewer, pixel.normal), pixel.normal, max(pixel.roughness, 0.3))));
        }
    }
    store_light(thread.xy, diffuse * params.exposure, specular * params.exposure);
}
