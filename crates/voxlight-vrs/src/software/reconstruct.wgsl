import crate::grid::GRID;
import self::BLOCKS;
import const self::QUAD_GROUP;

var<uniform> params: GridParams;
var blocks: texture_2d<u32>;
var sparse: texture_2d<f32>;

const STAGED_SIDE = 2u * QUAD_GROUP;

var<workgroup> staged: array<vec4f, STAGED_SIDE * STAGED_SIDE>;

fn staged_at(pixel: vec2u) -> u32 {
    return pixel.y % STAGED_SIDE * STAGED_SIDE + pixel.x % STAGED_SIDE;
}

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

// Four samples give a whole quad: on each axis its cell's corners, or at full rate its own two pixels.
fn stage_quad(first: vec2u) {
    let near = first / BLOCK * BLOCK;
    let far = min(near + BLOCK, params.size - 1u);
    let around = Around(near, vec4u(block_at(blocks, near), block_at(blocks, vec2u(far.x, near.y)), block_at(blocks, vec2u(near.x, far.y)), block_at(blocks, far)));
    let cell = block_cell(around.words.x, first);
    let corners = corner_values(around, cell.origin, min(cell.origin + cell.size, params.size - 1u));
    for (var index = 0u; index < 4u; index++) {
        let pixel = first + z_curve(index);
        var value = between(corners, vec2f(pixel - cell.origin) / vec2f(cell.size));
        if all(cell.size == vec2u(1u)) {
            value = corners[index];
        } else if all(pixel == cell.origin) {
            value = corners[0];
        } else if block_has_sample(around.words.x, pixel) {
            value = sample_value(around, pixel);
        }
        staged[staged_at(pixel)] = value;
    }
}

// A thread works out a quad, and then writes other pixels: devices store whole rows far faster.
@compute @workgroup_size(QUAD_GROUP, QUAD_GROUP)
fn reconstruct(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let origin = group.xy * STAGED_SIDE;
    if all(origin + 2u * local.xy < params.size) {
        stage_quad(origin + 2u * local.xy);
    }
    workgroupBarrier();
    for (var square = 0u; square < 4u; square++) {
        let pixel = origin + QUAD_GROUP * z_curve(square) + local.xy;
        if all(pixel < params.size) {
            textureStore(written, pixel, staged[staged_at(pixel)]);
        }
    }
}
