// Running sums over the signed bytes that `crossings.wgsl` wrote, four bytes to each addition.

import SUM_PARAMS;

var<uniform> params: SumParams;
// Two entries for each word of `bits`.
var<storage, read_write> votes: array<vec4u>;
var<storage, read_write> bits: array<u32>;

const EACH_BYTE = 0x01010101u;

fn thread_index(group: vec3u, lane: u32) -> u32 {
    return folded_group(group) * SUM_THREADS + lane;
}

// With the borrows of the bytes below it given back.
fn top_byte(sums: u32) -> u32 {
    return bitcast<u32>(bitcast<i32>(sums + 0x00808080u) >> 24u);
}

// One thread a row.
@compute @workgroup_size(SUM_THREADS)
fn sum_votes_x(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let row = thread_index(group, lane);
    if row >= params.rows * params.slices {
        return;
    }
    let quads = 2u * params.row_words;
    var carried = 0u;
    for (var quad = row * quads; quad < (row + 1u) * quads; quad++) {
        let steps = votes[quad];
        let first = (steps.x + carried) * EACH_BYTE;
        let second = (steps.y + top_byte(first)) * EACH_BYTE;
        let third = (steps.z + top_byte(second)) * EACH_BYTE;
        let fourth = (steps.w + top_byte(third)) * EACH_BYTE;
        carried = top_byte(fourth);
        votes[quad] = vec4u(first, second, third, fourth);
    }
}

// One thread for 16 columns.
@compute @workgroup_size(SUM_THREADS)
fn sum_votes_y(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let thread = thread_index(group, lane);
    let quads = 2u * params.row_words;
    if thread >= quads * params.slices {
        return;
    }
    let first = thread / quads * params.rows * quads + thread % quads;
    var sums = vec4u(0u);
    for (var y = 0u; y < params.rows; y++) {
        sums += votes[first + y * quads];
        votes[first + y * quads] = sums;
    }
}

// Sixteen bits: which bytes are at least the threshold away from zero.
fn elected(sums: vec4u) -> u32 {
    let bias = (0x80u - params.threshold) * EACH_BYTE;
    let tops = (((bias + sums) | select(bias - sums, vec4u(0u), params.positive != 0u)) >> vec4u(7u)) & vec4u(EACH_BYTE);
    return dot((tops * 0x10204080u) >> vec4u(28u), vec4u(1u, 16u, 256u, 4096u));
}

var<storage> summed_votes: array<vec4u>;

// One thread for 32 columns. It writes every word of `bits`, which need no clearing.
@compute @workgroup_size(SUM_THREADS)
fn elect_inside(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = thread_index(group, lane);
    let slice_words = params.row_words * params.rows;
    if first >= slice_words {
        return;
    }
    let ends_row = (first + 1u) % params.row_words == 0u;
    let in_grid = select(0xffffffffu, params.last_word_mask, ends_row);
    var low = vec4u(0u);
    var high = vec4u(0u);
    // There are few threads, so each keeps the loads of four slices in flight.
    for (var z = 0u; z < params.slices; z += 4u) {
        let words = first + min(z + vec4u(0u, 1u, 2u, 3u), vec4u(params.slices - 1u)) * slice_words;
        var loaded: array<vec4u, 8>;
        for (var i = 0u; i < 8u; i++) {
            loaded[i] = summed_votes[2u * words[i / 2u] + i % 2u];
        }
        for (var i = 0u; i < 4u; i++) {
            low += loaded[2u * i];
            high += loaded[2u * i + 1u];
            if z + i < params.slices {
                bits[words[i]] = (elected(low) | (elected(high) << 16u)) & in_grid;
            }
        }
    }
}
