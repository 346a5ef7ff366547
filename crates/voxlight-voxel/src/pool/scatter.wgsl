// Copies instance records to their places. Each ends with its own address.

var<uniform> params: ScatterParams;
var<storage> records: array<vec4u>;
var<storage, read_write> geometry: array<vec4u>;

@compute @workgroup_size(SCATTER_THREADS)
fn scatter_records(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let quad = folded_group(group) * SCATTER_THREADS + lane;
    if quad < params.quads {
        let within = quad % RECORD_QUADS;
        geometry[records[quad - within + RECORD_QUADS - 1u].w + within] = records[quad];
    }
}
