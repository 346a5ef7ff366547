// Estimates, on each axis, the error that half and quarter rate would add to a tile.
//
// A pixel's bend at stride n is how far it is from the mean of the two that are n away. The bend at
// stride 1 is half rate's error, and that at stride 2 is quarter rate's. Coarse shading erases the
// bends below its own stride, so half of the next wider bend counts too: that one is the same at
// either rate, which keeps a tile both from sticking and from swinging.

import const self::CAMERA_MOTION;
import struct self::ContentParams;

var last_picture: texture_2d<f32>;
var<storage> exposure_stops: f32;
var motion_source: texture_2d<f32>;
// A byte for each axis: the level in two bits, and above them the looks for which it has been too fine.
// Frames take turns to write its two halves.
var<storage, read_write> tile_memory: array<u32>;

// A tile coarsens after this many looks in a row under this share of the threshold. They cover each
// of its quarters.
const CALM_LOOKS = 4u;
const CALM_SHARE = 0.8;

// Sums over blocks of 4 × 4 pixels, of mean squares relative to the block's luminance.
struct Detail {
    bend_1: vec2f,
    bend_2: vec2f,
    bend_4: vec2f,
    slope: vec2f,
    blocks: f32,
}

fn add_detail(a: Detail, b: Detail) -> Detail {
    return Detail(a.bend_1 + b.bend_1, a.bend_2 + b.bend_2, a.bend_4 + b.bend_4, a.slope + b.slope, a.blocks + b.blocks);
}

// In pixels, from now to the last frame.
fn motion_at(pixel: vec2u) -> vec2f {
    if params.content.motion_kind == 0u {
        return vec2f();
    }
    let texel = textureLoad(motion_source, pixel, 0);
    var motion = texel.xy * params.content.motion_scale;
    if params.content.motion_kind == CAMERA_MOTION {
        let to_pixels = vec2f(0.5, -0.5) * vec2f(params.grid.size);
        let now = (vec2f(pixel) + 0.5) / to_pixels + vec2f(-1.0, 1.0);
        let then = params.content.earlier_clip_from_clip * vec4f(now, texel.x, 1.0);
        motion = (then.xy / then.w - now) * to_pixels;
    }
    // Comparing bits also turns away NaN.
    return select(vec2f(), motion, all(bitcast<vec2u>(abs(motion)) < bitcast<vec2u>(vec2f(params.grid.size))));
}

fn luminance_at(pixel: vec2i) -> f32 {
    let inside = clamp(pixel, vec2i(), vec2i(params.grid.size) - 1);
    return dot(textureLoad(last_picture, inside, 0).rgb, vec3f(0.2126, 0.7152, 0.0722));
}

fn four_luminances(first: vec2i, step: vec2i) -> vec4f {
    return vec4f(luminance_at(first), luminance_at(first + step), luminance_at(first + 2 * step), luminance_at(first + 3 * step));
}

// The mean squares of the three bends and the slope along four lines of five pixels, given as a
// vector for each step along them. `before` lies four pixels before the first line.
fn line_detail(lines: mat4x4f, last: vec4f, before: f32, scale: f32) -> vec4f {
    let first_bend = (lines[1] - 0.5 * (lines[0] + lines[2])) * scale;
    let third_bend = (lines[3] - 0.5 * (lines[2] + last)) * scale;
    let bend_2 = (lines[2] - 0.5 * (lines[0] + last)) * scale;
    let bend_4 = (lines[0].x - 0.5 * (before + last.x)) * scale;
    let slope = 0.25 * (last - lines[0]) * scale;
    let bend_1 = dot(first_bend, first_bend) + dot(third_bend, third_bend);
    return vec4f(bend_1 / 8.0, dot(bend_2, bend_2) / 4.0, bend_4 * bend_4, dot(slope, slope) / 4.0);
}

fn block_detail(corner: vec2i) -> Detail {
    const X = vec2i(1, 0);
    const Y = vec2i(0, 1);
    let rows = mat4x4f(four_luminances(corner, X), four_luminances(corner + Y, X), four_luminances(corner + 2 * Y, X), four_luminances(corner + 3 * Y, X));
    let mean = dot(rows * vec4f(0.25), vec4f(0.25));
    let right = four_luminances(corner + 4 * X, Y);
    let below = four_luminances(corner + 4 * Y, X);
    // An error beside a shadow stands out against the darker side.
    let darker = min(min(min(rows[0], rows[1]), min(rows[2], rows[3])), min(right, below));
    let level = mix(min(min(darker.x, darker.y), min(darker.z, darker.w)), mean, 0.25);
    let scale = 1.0 / (abs(level) + params.content.black_level * exp2(-exposure_stops));
    let across = line_detail(transpose(rows), right, luminance_at(corner - 4 * X), scale);
    let down = line_detail(rows, below, luminance_at(corner - 4 * Y), scale);
    return Detail(vec2f(across.x, down.x), vec2f(across.y, down.y), vec2f(across.z, down.z), vec2f(across.w, down.w), 1.0);
}

// Reading the whole picture would take far longer than all else here. So after the first frame, rows
// of tiles take turns, and each look reads one quarter of a tile.
fn is_looked_at(tile: vec2u) -> bool {
    let content = params.content;
    return content.threshold > 0.0 && (content.frame == 0u || (content.frame + tile.y) % 2u == 0u);
}

// Blocks stay on the lattice that coarse shading samples.
fn tile_detail(low: vec2u, motion: vec2f, lane: vec2u) -> Detail {
    let frame = params.content.frame;
    let side = (1u << params.grid.tile_level) / select(8u, 4u, frame == 0u);
    let quarter = vec2u(frame >> 1u, (frame >> 1u) ^ (frame >> 2u)) & vec2u(1u);
    let first = vec2i(low / 4u + quarter * side) + vec2i(round(motion / 4.0));
    let last = vec2i(params.grid.size - 1u) / 4;
    var detail = Detail();
    for (var y = lane.y; y < side; y += 2u) {
        for (var x = lane.x; x < side; x += 2u) {
            detail = add_detail(detail, block_detail(4 * clamp(first + vec2i(vec2u(x, y)), vec2i(), last)));
        }
    }
    return detail;
}

// An error that is NaN asks for full rate.
fn levels_under(threshold: f32, half_error: vec2f, quarter_error: vec2f) -> vec2u {
    let halves = vec2u(bitcast<vec2u>(half_error) < vec2u(bitcast<u32>(threshold)));
    return halves + halves * vec2u(bitcast<vec2u>(quarter_error) < vec2u(bitcast<u32>(threshold * params.content.quarter_share)));
}

fn memory_slot(tile: vec2u, frame: u32) -> u32 {
    return ((frame % 2u) * params.grid.tiles.y + tile.y) * params.grid.tiles.x + tile.x;
}

// The bytes of the tile that this one's content comes from.
fn remembered(tile: vec2u, motion: vec2f) -> vec2u {
    let moved = vec2i(tile) + vec2i(round(motion / f32(1u << params.grid.tile_level)));
    let source = vec2u(clamp(moved, vec2i(), vec2i(params.grid.tiles) - 1));
    return (vec2u(tile_memory[memory_slot(source, params.content.frame + 1u)]) >> vec2u(0u, 8u)) & vec2u(255u);
}

fn content_levels(tile: vec2u, detail: Detail, motion: vec2f) -> vec2u {
    var bytes = remembered(tile, motion);
    if is_looked_at(tile) {
        bytes = judged(bytes, detail, motion);
    }
    tile_memory[memory_slot(tile, params.content.frame)] = bytes.x | (bytes.y << 8u);
    // Tiles take their rechecks scattered over the picture, just before a look.
    let looks = params.content.recheck_looks;
    let due = looks > 0u && (params.content.frame / 2u + 7u * tile.x + 19u * tile.y) % looks == 0u;
    return select(bytes & vec2u(3u), vec2u(), due && !is_looked_at(tile));
}

// A tile's bytes after a look.
fn judged(bytes: vec2u, detail: Detail, motion: vec2f) -> vec2u {
    let content = params.content;
    // Repeating a pixel over n of a ramp errs by its slope times sqrt((n² - 1) / 12).
    let slope = content.slope_weight * detail.slope;
    let half_squares = max(detail.bend_1, 0.25 * detail.bend_2) + 0.25 * slope;
    let quarter_squares = max(detail.bend_2, 0.25 * detail.bend_4) + 1.25 * slope;
    // What motion leaves visible of each: Yang et al. 2019, "Visually Lossless Content and Motion
    // Adaptive Shading in Games".
    let speed = max(0.5 * abs(motion), vec2f(1e-6));
    let least = vec2f(content.least_visibility);
    let half_error = sqrt(half_squares / detail.blocks) * max(pow(1.0 + pow(1.05 * speed, vec2f(3.1)), vec2f(-0.35)), least);
    let quarter_error = sqrt(quarter_squares / detail.blocks) * max(pow(1.0 + pow(0.55 * speed, vec2f(2.41)), vec2f(-0.49)), least);

    var levels = levels_under(content.threshold, half_error, quarter_error);
    var calm = vec2u();
    if content.frame > 0u {
        let held = bytes & vec2u(3u);
        let too_fine = levels_under(CALM_SHARE * content.threshold, half_error, quarter_error) > held;
        calm = select(vec2u(), (bytes >> vec2u(2u)) + 1u, too_fine);
        levels = min(levels, held + calm / CALM_LOOKS);
    }
    return levels | ((calm % CALM_LOOKS) << vec2u(2u));
}
