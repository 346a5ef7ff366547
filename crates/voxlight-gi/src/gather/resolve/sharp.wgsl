// Gives each smooth pixel the sharp reflections of the probes around it.

import crate::gather::reflections::GRID;
import crate::gather::reflections::SHARPNESS;
import self::RESOLVING;

// In alpha, the rays that each is worth.
var filtered_reflections: texture_2d<f32>;

// The rest is left to the blurred light, which thus stands in where no probe fits.
const MAX_SHARPNESS = 0.999;
// For a wide lobe it counts as this many rays, and so takes over on thin and curved things, where few fit.
const BLURRED_RAYS = 2.0;

fn sharp_light(pixel: Pixel) -> SharpLight {
    var sharp = SharpLight(vec4f(), vec3f(MAX_HALF), vec3f(), min(sharpness(pixel.place), MAX_SHARPNESS));
    if sharp.share == 0.0 {
        return sharp;
    }
    let lattice = lattice_for(pixel.roughness);
    let spacing = f32(lattice.step * params.sharp_spacing);
    let grid = (vec2f(pixel.place) - vec2f(params.sharp_offset + lattice.first * params.sharp_spacing)) / spacing;
    var rays = 0.0;
    for (var i = 0; i < 4; i++) {
        let wanted = vec2u(max(vec2i(floor(grid)) + vec2i(i & 1, i >> 1u), vec2i())) * lattice.step + lattice.first;
        let texel = min(wanted, params.sharp_probes - 1u);
        let words = textureLoad(smooth_surfaces, texel, 0).xy;
        let light = textureLoad(filtered_reflections, texel, 0);
        if words.y != 0u {
            let probe = smooth_probe(words, tile_pixel(texel, params.sharp_spacing, params.sharp_offset));
            let alike = edge_stopping_weight(probe, pixel.position, pixel.normal, pixel.size * spacing) * lobe_weight(probe, pixel.normal, pixel.roughness);
            let weight = alike * bilinear_weights(fract(grid))[i];
            sharp.sum += vec4f(light.rgb, 1.0) * weight;
            sharp.least = min(sharp.least, light.rgb);
            sharp.greatest = max(sharp.greatest, light.rgb);
            rays += weight * light.a;
        }
    }
    if lattice.step != 1u {
        sharp.share *= rays / (rays + BLURRED_RAYS);
    }
    return sharp;
}
