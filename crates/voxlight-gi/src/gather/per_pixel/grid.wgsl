// Lights each pixel from the probe grid, with no tracing.

import crate::world::irradiance::IRRADIANCE;
import self::LIGHT_PIXELS;

fn pixel_light(pixel: Pixel) -> PixelLight {
    // In a corner the nearest node may lie in the next room, but the line of sight does not.
    let position = params.view.camera + pixel.position;
    let level = min(level_at(position, clipmap.finest, START_MARGIN), clipmap.coarsest);
    let to_viewer = toward_viewer(pixel.position);
    var place = position + to_viewer * 2.0 / clipmap.levels[level].scale;
    var lift = 1.0;
    var diffuse = vec3f();
    var specular = vec3f();
    for (var attempt = 0; attempt < 2; attempt++) {
        diffuse = irradiance_above(place, pixel.normal, lift);
        if luminance(diffuse) * params.view.exposure > 1e-3 {
            break;
        }
        // Beside a silhouette, that may be inside the object in front. Search more carefully.
        let start = start_from_view(position, pixel.normal, to_viewer);
        place = select(place, world_point(level, start.point), start.level == level);
        lift = 0.0;
    }
    if is_glossy(pixel) {
        specular = irradiance_above(place, normalize(mix(reflect(-to_viewer, pixel.normal), pixel.normal, max(pixel.roughness, 0.3))), lift);
    }
    return PixelLight(diffuse * params.view.exposure, specular * params.view.exposure);
}
