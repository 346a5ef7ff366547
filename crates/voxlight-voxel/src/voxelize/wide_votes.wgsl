// The sums of `inside.wgsl` with a whole word for each voxel, for a mesh of many layers.

import SUM_PARAMS;

var<uniform> params: SumParams;
var<storage, read_write> votes: array<i32>;
var<storage, read_write> bits: array<u32>;

// One thread for each line along the axis.
@compute @workgroup_size(SUM_THREADS)
fn sum_wide_votes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let line = folded_group(group) * SUM_THREADS + lane;
    let size = vec3u(32u * params.row_words, params.rows, params.slices);
    let count = size[params.axis];
    let stride = vec3u(1u, size.x, size.x * size.y)[params.axis];
    if line >= size.x * size.y * size.z / count {
        return;
    }
    let first = line / stride * stride * count + line % stride;
    var sum = 0;
    for (var i = 0u; i < count; i++) {
        sum += votes[first + i * stride];
        votes[first + i * stride] = sum;
    }
}

// One thread for each word of `bits`.
@compute @workgroup_size(SUM_THREADS)
fn elect_by_wide_votes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let word = folded_group(group) * SUM_THREADS + lane;
    if word >= params.row_words * params.rows * params.slices {
        return;
    }
    var elected = 0u;
    for (var bit = 0u; bit < 32u; bit++) {
        let sum = votes[32u * word + bit];
        elected |= u32(select(abs(sum), sum, params.positive != 0u) >= i32(params.threshold)) << bit;
    }
    bits[word] = elected & select(0xffffffffu, params.last_word_mask, (word + 1u) % params.row_words == 0u);
}
