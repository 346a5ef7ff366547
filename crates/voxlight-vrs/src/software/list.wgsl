// Marks each block's samples, and appends them to the list.

import self::EDGES;
import const self::LIST_GROUP;

struct GrowingList {
    groups: array<atomic<u32>, 3>,
    count: atomic<u32>,
    samples: array<u32>,
}

var cells: texture_2d<u32>;
var<storage, read_write> list: GrowingList;

const PATCH_BLOCKS = (PATCH / BLOCK) * (PATCH / BLOCK);
const GROUP_PATCHES = LIST_GROUP * LIST_GROUP / PATCH_BLOCKS;
// In a patch with no more samples than this, it is quicker for each thread to list its own block's.
const FEW_SAMPLES = 192u;

var<workgroup> group_blocks: array<u32, LIST_GROUP * LIST_GROUP>;
// Each patch's number of samples, and later its start in the list.
var<workgroup> patch_slots: array<u32, GROUP_PATCHES>;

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

fn reserve_slots() {
    var count = 0u;
    for (var index = 0u; index < GROUP_PATCHES; index++) {
        count += patch_slots[index];
    }
    var slot = atomicAdd(&list.count, count);
    let groups = fold_groups((slot + count + SAMPLE_GROUP - 1u) / SAMPLE_GROUP);
    // Most workgroups leave the size as it was, and need not queue up to say so.
    let before = fold_groups((slot + SAMPLE_GROUP - 1u) / SAMPLE_GROUP);
    if groups.x != before.x {
        atomicMax(&list.groups[0], groups.x);
    }
    if groups.y != before.y {
        atomicMax(&list.groups[1], groups.y);
    }
    for (var index = 0u; index < GROUP_PATCHES; index++) {
        let start = slot;
        slot += patch_slots[index];
        patch_slots[index] = start;
    }
}

fn list_sample(first_slot: u32, block: u32, origin: vec2u, bit: u32) {
    let pixel = origin + pixel_in_block(bit);
    list.samples[first_slot + samples_before(block, bit)] = pixel.x | (pixel.y << 14u) | (block_rate(block, pixel) << 28u);
}

// Threads follow a Z curve, so that samples that are shaded together lie together at any rate.
@compute @workgroup_size(LIST_GROUP * LIST_GROUP)
fn list_samples(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let place = group.xy * LIST_GROUP + z_curve(thread);
    let inside = all(place * BLOCK < params.grid.size);
    var block = 0u;
    if inside {
        block = textureLoad(cells, place, 0).x;
        block |= sample_bits(place, block);
    }
    group_blocks[thread] = block;
    workgroupBarrier();
    let lane = thread % PATCH_BLOCKS;
    let first = thread - lane;
    var rank = 0u;
    var count = 0u;
    for (var other = 0u; other < PATCH_BLOCKS; other++) {
        rank = select(rank, count, other == lane);
        count += countOneBits(group_blocks[first + other] & 0xffffu);
    }
    let patch_origin = place * BLOCK / PATCH * PATCH;
    if inside {
        let whole = all(patch_origin + PATCH <= params.grid.size);
        textureStore(blocks_out, place, vec4u(block | (select(UNPACKED, rank, whole) << BLOCK_RANK_SHIFT)));
    }
    if lane == 0u {
        patch_slots[thread / PATCH_BLOCKS] = count;
    }
    workgroupBarrier();
    if thread == 0u {
        reserve_slots();
    }
    workgroupBarrier();
    var slot = patch_slots[thread / PATCH_BLOCKS];
    if count <= FEW_SAMPLES {
        for (var rest = block & 0xffffu; rest != 0u; rest &= rest - 1u) {
            list_sample(slot + rank, block, place * BLOCK, firstTrailingBit(rest));
        }
        return;
    }
    // Each thread takes one pixel of every block in its patch, so that neighbours write together.
    for (var other = 0u; other < PATCH_BLOCKS; other++) {
        let listed = group_blocks[first + other];
        if extractBits(listed, lane, 1u) != 0u {
            list_sample(slot, listed, patch_origin + z_curve(other) * BLOCK, lane);
        }
        slot += countOneBits(listed & 0xffffu);
    }
}
