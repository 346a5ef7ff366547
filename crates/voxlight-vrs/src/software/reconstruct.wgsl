var<uniform> params: GridParams;
var blocks: texture_2d<u32>;
var sparse: texture_2d<f32>;

// A block's origin, its word, and those of the blocks to its right, below it, and beyond both.
struct Around {
    origin: vec2u,
    words: vec4u,
}

fn sample_value(around: Around, pixel: vec2u) -> vec4f {
    let beyond = pixel >= around.origin + BLOCK;
    let row = select(around.words.xy, around.words.zw, beyond.y);
    return textureLoad(sparse, packed_texel(select(row.x, row.y, beyond.x), pixel), 0);
}

fn corner_values(around: Around, near: vec2u, far: vec2u) -> mat4x4f {
    return mat4x4f(sample_value(around, near), sample_value(around, vec2u(far.x, near.y)), sample_value(around, vec2u(near.x, far.y)), sample_value(around, far));
}

fn between(corners: mat4x4f, share: vec2f) -> vec4f {
    return mix(mix(corners[0], corners[1], share.x), mix(corners[2], corners[3], share.x), share.y);
}

fn reconstructed(around: Around, pixel: vec2u) -> vec4f {
    if block_has_sample(around.words.x, pixel) {
        return sample_value(around, pixel);
    }
    let cell = block_cell(around.words.x, pixel);
    let share = vec2f(pixel - cell.origin) / vec2f(cell.size);
    let far = select(cell.origin, cell.origin + cell.size, pixel > cell.origin);
    if any(far == cell.origin) {
        return mix(sample_value(around, cell.origin), sample_value(around, far), share.x + share.y);
    }
    return between(corner_values(around, cell.origin, far), share);
}

// Four threads share a block, with one pixel of each quad.
@compute @workgroup_size(PICTURE_GROUP, PICTURE_GROUP)
fn reconstruct(@builtin(global_invocation_id) thread: vec3u) {
    let near = thread.xy / 2u * BLOCK;
    if any(near >= params.size) {
        return;
    }
    let far = min(near + BLOCK, params.size - 1u);
    let around = Around(near, vec4u(block_at(blocks, near), block_at(blocks, vec2u(far.x, near.y)), block_at(blocks, vec2u(near.x, far.y)), block_at(blocks, far)));
    let one_cell = (rate_code(vec2u(COARSEST_LEVEL)) << BLOCK_RATE_SHIFT) | 1u;
    if extractBits(around.words.x, 0u, BLOCK_RANK_SHIFT) == one_cell {
        let corners = corner_values(around, near, far);
        for (var quad = 0u; quad < 4u; quad++) {
            let offset = thread.xy % 2u + 2u * z_curve(quad);
            textureStore(written, near + offset, between(corners, vec2f(offset) / f32(BLOCK)));
        }
        return;
    }
    for (var quad = 0u; quad < 4u; quad++) {
        let pixel = near + thread.xy % 2u + 2u * z_curve(quad);
        if all(pixel < params.size) {
            textureStore(written, pixel, reconstructed(around, pixel));
        }
    }
}
