import voxlight_plan::FOLD;
import const self::COPY_THREADS;
import struct self::CopyParams;

var<uniform> params: CopyParams;
var<storage> copied: array<u32>;
var<storage, read_write> copy: array<u32>;

@compute @workgroup_size(COPY_THREADS)
fn copy_words(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let word = folded_group(group) * COPY_THREADS + lane;
    if word < params.words {
        copy[params.target_word + word] = copied[params.source_word + word];
    }
}
