// A rate image as a density map, and as colours.

import crate::grid::GRID;
import const crate::target::PICTURE_GROUP;
import struct self::PresentParams;

var<uniform> params: PresentParams;
var<storage, read_write> densities: array<u32>;
var picture: texture_2d<f32>;

// The share of a pixel's own colour that the overlay replaces.
const TINT = 0.75;

// Rounded down: a device takes the largest fragment that is no larger than one over the density.
fn density_texel(tile: vec2u) -> u32 {
    let density = vec2u(255u) >> rate_levels(tile_rate(params.grid, tile));
    return density.x | (density.y << 8u);
}

@compute @workgroup_size(PICTURE_GROUP, PICTURE_GROUP)
fn write_densities(@builtin(global_invocation_id) thread: vec3u) {
    let tile = vec2u(2u * thread.x, thread.y);
    if all(tile < params.grid.tiles) {
        let pair = density_texel(tile) | (density_texel(tile + vec2u(1u, 0u)) << 16u);
        densities[2u * tile.y * params.grid.row_words + thread.x] = pair;
    }
}

// The tint is as bright as the pixel, so that it suits any exposure.
@compute @workgroup_size(PICTURE_GROUP, PICTURE_GROUP)
fn overlay_rates(@builtin(global_invocation_id) thread: vec3u) {
    if all(thread.xy < params.grid.size) {
        let color = textureLoad(picture, thread.xy, 0);
        let hue = params.colors[pixel_rate(params.grid, thread.xy)].rgb;
        let tint = hue * dot(color.rgb, vec3f(1.0)) / dot(hue, vec3f(1.0));
        textureStore(written, thread.xy, vec4f(mix(color.rgb, tint, TINT), color.a));
    }
}
