// Copies instance records to their places.

import voxlight_plan::FOLD;
import self::RECORD_SIZE;
import const self::SCATTER_THREADS;
import struct self::ScatterParams;
import struct self::MovedInstance;

var<uniform> params: ScatterParams;
var<storage> moved: array<MovedInstance>;
var<storage, read_write> geometry: array<vec4u>;

@compute @workgroup_size(SCATTER_THREADS)
fn scatter_records(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let quad = folded_group(group) * SCATTER_THREADS + lane;
    if quad < params.quads {
        let index = quad / RECORD_QUADS;
        let within = quad % RECORD_QUADS;
        geometry[moved[index].address + within] = moved[index].record[within];
    }
}
