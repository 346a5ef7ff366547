import crate::FOLD;
import const self::FILL_THREADS;
import struct self::FillParams;

var<uniform> params: FillParams;
var<storage, read_write> filled: array<vec4u>;

@compute @workgroup_size(FILL_THREADS)
fn fill_buffer(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let quad = folded_group(group) * FILL_THREADS + lane;
    if quad < params.quads {
        filled[quad] = vec4u(params.value);
    }
}
