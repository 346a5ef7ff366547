var<uniform> params: GridParams;
var blocks: texture_2d<u32>;
var sparse: texture_2d<f32>;

fn reconstructed(pixel: vec2u) -> vec4f {
    let block = block_at(blocks, pixel);
    if block_has_sample(block, pixel) {
        return textureLoad(sparse, pixel, 0);
    }
    let cell = block_cell(block, pixel);
    let share = vec2f(pixel - cell.origin) / vec2f(cell.size);
    // A corner with no weight may not have been written.
    let near = cell.origin;
    let far = select(near, near + cell.size, pixel > near);
    let top = mix(textureLoad(sparse, near, 0), textureLoad(sparse, vec2u(far.x, near.y), 0), share.x);
    let bottom = mix(textureLoad(sparse, vec2u(near.x, far.y), 0), textureLoad(sparse, far, 0), share.x);
    return mix(top, bottom, share.y);
}

@compute @workgroup_size(PICTURE_GROUP, PICTURE_GROUP)
fn reconstruct(@builtin(global_invocation_id) thread: vec3u) {
    if all(thread.xy < params.size) {
        textureStore(written, thread.xy, reconstructed(thread.xy));
    }
}
