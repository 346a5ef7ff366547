// Probes: one pixel from each tile of the screen, lit by rays and shared with its neighbours. Like
// the screen probes of Lumen (Wright 2021, "Radiance Caching for Real-Time Global Illumination") and
// GI-1.0, but each keeps only its sums, and no map of directions.

import self::PIXELS;

var probe_surfaces: texture_2d<u32>;

struct Probe {
    position: vec3f,
    normal: vec3f,
    roughness: f32,
}

// The roughness from which a specular lobe is wide enough to take the diffuse light.
const ROUGH = 0.7;
// A roughness that is unlike that of any lobe.
const NO_LOBE = -4.0;

// The pixel at `offset` in a tile, or the nearest in the viewport.
fn tile_pixel(place: vec2u, spacing: u32, offset: vec2u) -> vec2u {
    return min(place * spacing + offset, params.view.viewport - 1u);
}

fn grid_pixel(place: vec2u) -> vec2u {
    return tile_pixel(place, params.view.probe_spacing, params.view.probe_offset);
}

fn probe_pixel(place: vec2u) -> Pixel {
    // Where the chosen pixel is sky, try the other quarters of the tile.
    var pixel = Pixel();
    for (var quarter = 0u; quarter < 4u && pixel.size <= 0.0; quarter++) {
        let offset = params.view.probe_offset + vec2u(quarter & 1u, quarter >> 1u) * (params.view.probe_spacing / 2u);
        pixel = read_pixel(nearest_sample(tile_pixel(place, params.view.probe_spacing, offset % params.view.probe_spacing)));
    }
    return pixel;
}

// Where a pixel lies among the probes.
fn probe_grid_point(pixel: vec2u) -> vec2f {
    return (vec2f(pixel) - vec2f(params.view.probe_offset)) / f32(params.view.probe_spacing);
}

// Metres across a tile at this position.
fn tile_size(position: vec3f) -> f32 {
    return f32(params.view.probe_spacing) * params.view.pixel_size * mix(1.0, abs(dot(params.view.ahead.xyz, position)), params.view.eye.w);
}

// Each square of probes, up to `vector` (4 or 8), takes a whole run of the lattice, so filtering them
// loses no evenness. A probe visits every place in the run over as many frames.
fn pattern_index(place: vec2u, side: u32, rays: u32, ray: u32) -> u32 {
    // Three bits move to the even places. Given one at a time, FXC drops the third of `place.y`.
    let low = place & vec2u(7u);
    let wide = (low | (low << vec2u(2u))) & vec2u(0x13u);
    let spread = (wide | (wide << vec2u(1u))) & vec2u(0x15u);
    let slot = ((spread.x | (spread.y << 1u)) ^ params.view.sequence) & (side * side - 1u);
    return (params.view.sequence * side * side + slot) * rays + ray;
}

fn pattern_random(place: vec2u, side: u32, rays: u32, ray: u32) -> vec3f {
    return lattice_point(pattern_index(place, side, rays, ray), OFF_AXIS);
}

fn probe_random(place: vec2u, rays: u32, ray: u32) -> vec3f {
    return pattern_random(place, 4u, rays, ray);
}

// A word of 0 means that the tile shows only sky.
fn pack_probe(pixel: Pixel) -> vec4u {
    let roughness = u32(select(1.0, 2.5 + 253.0 * pixel.roughness, pixel.roughness >= 0.0));
    return vec4u(bitcast<vec3u>(pixel.position), pack_normal(pixel.normal, 12u) | (roughness << 24u));
}

// The packed probe of a tile, or zeros if it has none or is off the screen.
fn probe_words(place: vec2u) -> vec4u {
    return select(vec4u(), textureLoad(probe_surfaces, min(place, params.view.probes - 1u), 0), all(place < params.view.probes));
}

fn unpack_probe(words: vec4u) -> Probe {
    return probe_at(bitcast<vec3f>(words.xyz), words.w);
}

// `finish` is the last word of a packed probe.
fn probe_at(position: vec3f, finish: u32) -> Probe {
    let code = finish >> 24u;
    return Probe(position, unpack_normal(finish, 12u), select(NO_LOBE, (f32(code) - 2.0) / 253.0, code >= 2u));
}

// Where there is no probe the normal is zero, which is like no surface.
fn probe_or_none(place: vec2u) -> Probe {
    let words = probe_words(place);
    var probe = unpack_probe(words);
    probe.normal *= f32(words.w != 0u);
    return probe;
}

// How far a probe's light holds for a surface, from 0 to 1: it must lie in the same plane and face
// the same way. `tile` is the size of a tile there, in metres.
fn edge_stopping_weight(probe: Probe, position: vec3f, normal: vec3f, tile: f32) -> f32 {
    let offset = probe.position - position;
    return plane_weight(offset, probe.normal, normal, 1.0 / (2.0 * tile + 0.2 * length(offset)));
}

// It falls to 0 at `0.5 / falloff` metres off the plane.
fn plane_weight(offset: vec3f, probe_normal: vec3f, normal: vec3f, falloff: f32) -> f32 {
    let in_plane = saturate(1.0 - abs(dot(offset, normal + probe_normal)) * falloff);
    let alike = in_plane * saturate(2.0 * dot(probe_normal, normal) - 1.0);
    return alike * alike;
}

// The same for its specular light, given `edge_stopping_weight`: the lobes must overlap.
fn lobe_weight(probe: Probe, normal: vec3f, roughness: f32) -> f32 {
    let width = max(roughness * roughness, 0.01);
    let apart = distance(probe.normal, normal) / width + 8.0 * abs(probe.roughness - roughness);
    let squared = apart * apart;
    return 1.0 / (1.0 + squared * squared);
}
