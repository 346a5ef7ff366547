// Marks each block's samples, and appends them to the list.

struct GrowingList {
    groups: array<atomic<u32>, 3>,
    count: atomic<u32>,
    samples: array<u32>,
}

var cells: texture_2d<u32>;
var<storage, read_write> list: GrowingList;

var<workgroup> group_count: atomic<u32>;
var<workgroup> group_start: u32;

fn start_list() {
    atomicStore(&list.groups[0], 0u);
    atomicStore(&list.groups[1], 0u);
    atomicStore(&list.groups[2], 1u);
    atomicStore(&list.count, 0u);
}

// The bits of the cells' origins in a block's first row and first column. Their product has them all.
fn origin_bits(levels: vec2u) -> vec2u {
    let coarse = select(vec2u(0x5u, 0x0101u), vec2u(1u), levels == vec2u(2u));
    return select(coarse, vec2u(0xfu, 0x1111u), levels == vec2u());
}

fn levels_of(block: u32) -> vec2u {
    return rate_levels(block >> BLOCK_RATE_SHIFT);
}

fn sample_bits(place: vec2u, block: u32) -> u32 {
    let own = origin_bits(levels_of(block));
    let edges = block >> BLOCK_EDGES_SHIFT;
    let edge_quads = (edges & 1u) | ((edges & 2u) << 1u) | ((edges & 4u) << 6u) | ((edges & 8u) << 7u);
    var bits = (own.x * own.y) | (edge_quads * 0x33u);
    // The cells to the left and above have their far corners here.
    let before = max(place, vec2u(1u)) - 1u;
    let left = levels_of(textureLoad(cells, vec2u(before.x, place.y), 0).x);
    let above = levels_of(textureLoad(cells, vec2u(place.x, before.y), 0).x);
    bits |= select(0u, origin_bits(left).y, left.x > 0u) | select(0u, origin_bits(above).x, above.y > 0u);
    let inside = min(params.grid.size - place * BLOCK, vec2u(BLOCK));
    return bits & (((1u << inside.x) - 1u) * (0x1111u >> (BLOCK * (BLOCK - inside.y))));
}

// Threads follow a Z curve, so that samples that are shaded together lie together at any rate.
fn z_curve(index: u32) -> vec2u {
    var bits = vec2u(index, index >> 1u) & vec2u(0x55u);
    bits = (bits | (bits >> vec2u(1u))) & vec2u(0x33u);
    return (bits | (bits >> vec2u(2u))) & vec2u(0x0fu);
}

@compute @workgroup_size(LIST_GROUP * LIST_GROUP)
fn list_samples(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    if thread == 0u {
        atomicExchange(&group_count, 0u);
    }
    let place = group.xy * LIST_GROUP + z_curve(thread);
    var block = 0u;
    if all(place * BLOCK < params.grid.size) {
        block = textureLoad(cells, place, 0).x;
        block |= sample_bits(place, block);
        textureStore(blocks_out, place, vec4u(block));
    }
    workgroupBarrier();
    var slot = atomicAdd(&group_count, countOneBits(block & 0xffffu));
    workgroupBarrier();
    if thread == 0u {
        let count = atomicLoad(&group_count);
        group_start = atomicAdd(&list.count, count);
        let groups = fold_groups((group_start + count + SAMPLE_GROUP - 1u) / SAMPLE_GROUP);
        atomicMax(&list.groups[0], groups.x);
        atomicMax(&list.groups[1], groups.y);
    }
    workgroupBarrier();
    slot += group_start;
    for (var left = block & 0xffffu; left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        let pixel = place * BLOCK + vec2u(bit % BLOCK, bit / BLOCK);
        list.samples[slot] = pixel.x | (pixel.y << 14u) | (block_rate(block, pixel) << 28u);
        slot++;
    }
}
