// Joint bilateral upsampling (Kopf et al. 2007) of the filtered probes around a pixel. They lie in a
// buffer, which loads faster than wide texels.

import self::FILTERED;

var<storage> filtered_probes: array<PackedProbe>;

// The four probes around a pixel.
struct Nearby {
    indices: vec4u,
    weights: vec4f,
    // Times their weights. `secondary` is left for the few pixels that need it.
    sums: Values,
}

// With less weight than this, no probe has fitted a pixel.
const UNFITTED = 0.02;

fn filtered_probe(index: u32) -> Filtered {
    return unpack_filtered(filtered_probes[index]);
}

fn add_values(sums: Values, values: Values, weight: f32) -> Values {
    return Values(sums.primary + values.primary * weight, sums.vector + values.vector * weight, sums.secondary + values.secondary * weight);
}

fn nearby_probes(pixel: Pixel) -> Nearby {
    let grid = clamp(probe_grid_point(pixel.place), vec2f(), params.view.last_probe);
    let first = min(floor(grid), params.view.last_corner);
    let nearness = bilinear_weights(grid - first) + 0.02;
    let falloff = 1.0 / (pixel.size * f32(params.view.probe_spacing) * (2.15 + 0.1 * view_slope(pixel)));
    var nearby = Nearby(u32(first.y * f32(params.view.probes.x) + first.x) + params.view.corner_steps, vec4f(), Values());
    for (var i = 0; i < 4; i++) {
        let probe = filtered_probe(nearby.indices[i]);
        let weight = nearness[i] * plane_weight(probe.position - pixel.position, probe.normal, pixel.normal, falloff);
        nearby.weights[i] = weight;
        nearby.sums = add_values(nearby.sums, Values(probe.values.primary, probe.values.vector, vec4f()), weight);
    }
    return nearby;
}

struct Distant {
    sums: Values,
    weight: f32,
}

// For something thin, or just disoccluded, that no probe has fitted: looks wider, and takes the nearest.
fn distant_probes(pixel: Pixel) -> Distant {
    let tile = pixel.size * f32(params.view.probe_spacing);
    let centre = round(probe_grid_point(pixel.place));
    var distant = Distant();
    for (var y = -1.0; y <= 1.0; y += 1.0) {
        for (var x = -1.0; x <= 1.0; x += 1.0) {
            let cell = clamp(centre + vec2f(x, y), vec2f(), params.view.last_probe);
            let probe = filtered_probe(u32(cell.y * f32(params.view.probes.x) + cell.x));
            let offset = (probe.position - pixel.position) / tile;
            let nearness = (1.5 + dot(probe.normal, pixel.normal)) / (1.0 + dot(offset, offset));
            let alike = plane_weight(offset, probe.normal, pixel.normal, 0.4) + 0.01 * nearness;
            let weight = select(0.0, 0.07 * alike, any(probe.normal != vec3f()));
            distant = Distant(add_values(distant.sums, probe.values, weight), distant.weight + weight);
        }
    }
    return distant;
}
