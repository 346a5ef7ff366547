import self::LAYER_COUNT;
import const self::FIXED_LAYER;

var layer_mask: texture_2d<u32>;

// A bit for each layer in this lane's quarter of the texels that touch a rectangle of the picture.
fn layers_in(low: vec2u, high: vec2u, lane: vec2u) -> u32 {
    let texels = textureDimensions(layer_mask);
    let first = low * texels / params.grid.size + lane;
    let last = (high * texels - 1u) / params.grid.size;
    var present = 0u;
    for (var y = first.y; y <= last.y; y += 2u) {
        // Several loads at a time, or each would wait for the one before.
        for (var x = first.x; x <= last.x; x += 16u) {
            for (var step = 0u; step < 16u; step += 2u) {
                let layer = textureLoad(layer_mask, vec2u(min(x + step, last.x), y), 0).x;
                present |= 1u << min(layer, MAX_LAYERS - 1u);
            }
        }
    }
    return present;
}

fn layer_levels(present: u32, chosen: vec2u) -> vec2u {
    var levels = vec2u(COARSEST_LEVEL);
    for (var left = present; left != 0u; left &= left - 1u) {
        let layer = firstTrailingBit(left);
        let rule = params.layers[layer / 4u][layer % 4u];
        let own = rate_levels(rule);
        levels = min(levels, select(min(own, chosen), own, (rule & FIXED_LAYER) != 0u));
    }
    return levels;
}
