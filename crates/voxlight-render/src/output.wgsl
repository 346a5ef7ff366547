import voxlight_voxel::SRGB;
import const self::TILE;
import struct self::OutputParams;

var<uniform> params: OutputParams;
var picture: texture_2d<f32>;
var<storage, read_write> stops: f32;
var<storage, read_write> byte_band: array<u32>;
var<storage, read_write> float_band: array<vec4f>;
var displayed: texture_storage_2d<rgba8unorm, write>;

const LUMINANCE = vec3f(0.2126, 0.7152, 0.0722);
const MIDDLE_GREY = 0.18;
// The meter reads a square grid of points with this many on a side, a row for each thread.
const METER_SIDE = 128u;
// Deep shadow counts as this share of the mean, or it would wash out what is lit.
const METER_FLOOR = 0.0625;

var<workgroup> row_sums: array<vec2f, METER_SIDE>;

fn metered_luminance(point: vec2u) -> f32 {
    let pixel = (2u * point + 1u) * params.size / (2u * METER_SIDE);
    return dot(textureLoad(picture, pixel, 0).rgb, LUMINANCE);
}

// The sum of all rows' x over the sum of their y.
fn mean_of_rows(row: u32, sum: vec2f) -> f32 {
    row_sums[row] = sum;
    workgroupBarrier();
    var total = vec2f();
    for (var i = 0u; i < METER_SIDE; i++) {
        total += row_sums[i];
    }
    workgroupBarrier();
    return total.x / max(total.y, 1.0);
}

// Finds the stops that make the geometric mean of all but black pixels middle grey. Reinhard et al.
// 2002, "Photographic Tone Reproduction for Digital Images".
@compute @workgroup_size(METER_SIDE)
fn meter(@builtin(local_invocation_index) row: u32) {
    var sum = vec2f();
    for (var x = 0u; x < METER_SIDE; x++) {
        let luminance = metered_luminance(vec2u(x, row));
        sum += vec2f(luminance, f32(luminance > 0.0));
    }
    let mean = mean_of_rows(row, sum);
    sum = vec2f();
    for (var x = 0u; x < METER_SIDE; x++) {
        let luminance = metered_luminance(vec2u(x, row));
        if luminance > 0.0 {
            sum += vec2f(log2(max(luminance, mean * METER_FLOOR) / MIDDLE_GREY), 1.0);
        }
    }
    let excess = mean_of_rows(row, sum);
    if row == 0u {
        stops = stops * (1.0 - params.adaptation) + (params.brightening - excess) * params.adaptation;
    }
}

// Unchanged up to the knee, and then each channel bends smoothly toward 1.
fn compress(color: vec3f) -> vec3f {
    const KNEE = 0.4;
    let over = max(color - KNEE, vec3f()) / (1.0 - KNEE);
    return min(color, vec3f(KNEE)) + (1.0 - KNEE) * (1.0 - 1.0 / (1.0 + over));
}

fn band_color(id: vec2u) -> vec3f {
    return textureLoad(picture, id + vec2u(0u, params.first_row), 0).rgb;
}

fn tone_mapped(id: vec2u) -> vec4f {
    return vec4f(srgb_from_linear(compress(band_color(id) * exp2(stops))), 1.0);
}

@compute @workgroup_size(TILE, TILE)
fn display(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < params.size) {
        textureStore(displayed, id.xy, tone_mapped(id.xy));
    }
}

@compute @workgroup_size(TILE, TILE)
fn tone_map(@builtin(global_invocation_id) id: vec3u) {
    if id.x < params.size.x && id.y < params.rows {
        byte_band[id.y * params.size.x + id.x] = pack4x8unorm(tone_mapped(id.xy));
    }
}

@compute @workgroup_size(TILE, TILE)
fn copy_rows(@builtin(global_invocation_id) id: vec3u) {
    if id.x < params.size.x && id.y < params.rows {
        float_band[id.y * params.size.x + id.x] = vec4f(band_color(id.xy), 1.0);
    }
}
