// Lights each pixel from the probe grid, with no tracing.

import crate::world::irradiance::IRRADIANCE;
import self::LIGHT_PIXELS;

fn pixel_light(pixel: Pixel) -> PixelLight {
    let to_viewer = toward_viewer(pixel.position);
    let lobe = select(vec3f(), lobe_axis(pixel.normal, to_viewer, pixel.roughness), is_glossy(pixel));
    let lights = grid_lights(params.view.camera + pixel.position, pixel.normal, to_viewer, lobe, true);
    return PixelLight(lights[0] * params.view.exposure, lights[1] * params.view.exposure);
}
