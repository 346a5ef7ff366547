// Samples the depth of the middle half of a picture, for the CPU to read.

import crate::screen::PIXELS;
import const self::SAMPLES_ACROSS;
import struct self::RangeParams;

var<uniform> params: RangeParams;
var<storage, read_write> ranges: array<f32>;

@compute @workgroup_size(SAMPLES_ACROSS, SAMPLES_ACROSS)
fn find_ranges(@builtin(local_invocation_id) place: vec3u, @builtin(local_invocation_index) lane: u32) {
    let share = 0.25 + 0.5 * (vec2f(place.xy) + 0.5) / f32(SAMPLES_ACROSS);
    let seen = pixel_position(vec2u(share * vec2f(params.view.viewport)));
    ranges[lane] = select(params.sky, dot(seen.xyz, params.direction), seen.w > 0.0);
}
