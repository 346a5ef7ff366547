var<uniform> params: GridParams;
var blocks: texture_2d<u32>;
var sparse: texture_2d<f32>;

@compute @workgroup_size(PICTURE_GROUP, PICTURE_GROUP)
fn reconstruct(@builtin(global_invocation_id) thread: vec3u) {
    if all(thread.xy < params.size) {
        textureStore(written, thread.xy, reconstructed(blocks, sparse, thread.xy));
    }
}
