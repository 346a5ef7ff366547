// Empties dirty cells before they are voxelized, and groups their faces into surfels after.

import self::COMPONENTS;
import self::DIRTY;
import self::POOL;
import const self::BUILT_CELLS;
import atomic struct crate::world::voxels::Brick;

var<storage, read_write> bricks: array<AtomicBrick>;
// A bit for each brick that has blocked links.
var<storage, read_write> occupied_bricks: array<atomic<u32>>;
var<storage, read_write> cells: array<vec4u>;
var<storage, read_write> surfels: array<Surfel>;
var<storage, read_write> surfaces: array<Surface>;
var<storage, read_write> surfel_status: array<u32>;

fn read_links(address: u32) -> Links {
    return Links(cells[2u * address].xyz, cells[2u * address + 1u].xyz);
}

fn free_surfel(index: u32) {
    surfel_pool.recycled[atomicAdd(&surfel_pool.counts.freed, 1u) & params.recycled_mask] = index;
    surfels[index].links = vec2u();
}

fn free_chain(first: u32) {
    var index = first;
    for (var i = 0u; i < MAX_CHAIN && index != 0u; i++) {
        free_surfel(index);
        index = surfel_next(surfels[index]);
    }
}

// A surfel that is not in use, or 0 if the pool is full.
fn new_surfel() -> u32 {
    let turn = atomicAdd(&surfel_pool.counts.taken, 1u);
    var index = surfel_pool.recycled[turn & params.recycled_mask];
    if i32(turn - atomicLoad(&surfel_pool.counts.available)) >= 0 {
        index = atomicAdd(&surfel_pool.counts.issued, 1u) + 1u;
    }
    return select(0u, index, index < params.surfel_limit);
}

fn clear_half(index: u32, is_entering: bool) {
    let half = cells[index];
    if any(half != vec4u()) {
        free_chain(select(0u, chain_start(half.w), is_entering));
        cells[index] = vec4u(0u, 0u, 0u, select(chain_start(half.w), 0u, is_entering));
    }
}

// A workgroup takes a brick, and a thread half a cell.
@compute @workgroup_size(2u * BRICK_CELLS)
fn clear_bricks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if folded_group(group) >= params.brick_count {
        return;
    }
    let dirty = dirty_brick(folded_group(group));
    let brick = dirty.address;
    if lane == 0u {
        let before = vec2u(atomicAnd(&bricks[brick].cells[0], ~dirty.cells.x), atomicAnd(&bricks[brick].cells[1], ~dirty.cells.y));
        if !any_part(before & ~dirty.cells) {
            atomicAnd(&occupied_bricks[brick / 32u], ~(1u << (brick % 32u)));
        }
    }
    if has_part(dirty.cells, lane / 2u) {
        clear_half(2u * brick * BRICK_CELLS + lane, dirty.is_entering != 0u);
    }
}

// The surfels that one face of a cell had, and their links. The first in the chain comes last.
struct Previous {
    indices: vec4u,
    low: vec4u,
    high: vec4u,
}

// Chains are in order of face.
fn previous_surfels(first: u32, face: u32) -> Previous {
    var previous = Previous();
    var index = first;
    for (var i = 0u; i < MAX_CHAIN && index != 0u; i++) {
        let surfel = surfels[index];
        if surfel_face(surfel) == face {
            previous = Previous(vec4u(index, previous.indices.xyz), vec4u(surfel.links.x, previous.low.xyz), vec4u(surfel.links.y, previous.high.xyz));
        }
        index = select(surfel_next(surfel), 0u, surfel_face(surfel) > face);
    }
    return previous;
}

fn had_any(previous: Previous, links: vec2u) -> vec4<bool> {
    return ((previous.low & links.xxxx) | (previous.high & links.yyyy)) != vec4u();
}

// Takes a surfel whose light can carry on: one that had some of these faces, or else lost all its
// own, as on a moving object. `later` are the faces still to be grouped.
fn take_previous_surfel(previous: ptr<function, Previous>, links: vec2u, later: vec2u) -> u32 {
    let fits = ((*previous).indices != vec4u()) & (had_any(*previous, links) | !had_any(*previous, later));
    let chosen = vec4u(0u, 1u, 2u, 3u) == vec4u(firstLeadingBit(dot(vec4u(fits), vec4u(1u, 2u, 4u, 8u))));
    let taken = select(vec4u(), (*previous).indices, chosen);
    (*previous).indices -= taken;
    return taken.x | taken.y | taken.z | taken.w;
}

// The links between the nodes one step up `axis`, which faces that look up it look at.
fn links_above(address: u32, own: Links, axis: u32) -> Links {
    let above = cell_place(address) + axis_step(axis);
    var next = Links();
    if level_holds(cell_level(address), 4 * above, 0) {
        next = read_links(cell_address(cell_level(address), above));
    }
    return links_of(
        step_up(axis_links(own, 0u), axis_links(next, 0u), axis),
        step_up(axis_links(own, 1u), axis_links(next, 1u), axis),
        step_up(axis_links(own, 2u), axis_links(next, 2u), axis),
    );
}

// Makes the surfels of one face of a cell, and returns the first and the last of their chain.
// `if_new` is the change to note for one that follows on from none.
fn build_chain(address: u32, face: u32, faces: vec2u, in_front: Links, had: Previous, if_new: u32) -> vec2u {
    var previous = had;
    var ungrouped = faces;
    var ends = vec2u();
    var spare = 0u;
    if cell_level(address) >= FIRST_SPLIT_LEVEL {
        spare = spare_components(faces, in_front);
    }
    for (var component = 1u; component <= MAX_COMPONENTS && any_part(ungrouped); component++) {
        var links = connected_component(ungrouped, in_front);
        let is_mixed = component == MAX_COMPONENTS && any(links != ungrouped);
        links = select(links, ungrouped, is_mixed);
        let whole = links;
        for (var before = vec2u(); spare != 0u && any(links != before); ) {
            before = links;
            links = past_doorway(links, faces, face / 2u, in_front);
        }
        spare -= u32(any(links != whole));
        ungrouped &= ~links;
        var index = take_previous_surfel(&previous, links, ungrouped);
        var change = select(SURFEL_RESHAPED, SURFEL_UNCHANGED, all(surfels[index].links == links));
        if index == 0u {
            index = new_surfel();
            change = if_new;
        }
        if index != 0u {
            surfels[index] = Surfel(links, face | select(0u, SURFEL_IS_MIXED, is_mixed), address);
            surfaces[index] = Surface();
            surfel_status[index] = change;
            if ends.y != 0u {
                surfels[ends.y].next_and_face |= index << 3u;
            }
            ends = vec2u(select(ends.x, index, ends.x == 0u), index);
        }
    }
    for (var left = previous.indices; any(left != vec4u()); left = vec4u(left.yzw, 0u)) {
        if left.x != 0u {
            free_surfel(left.x);
        }
    }
    return ends;
}

// The first surfel of each thread's chain.
var<workgroup> face_chains: array<u32, 6u * BUILT_CELLS>;

// A thread takes one face of a cell, since the pass lasts as long as the most tangled cell does.
@compute @workgroup_size(6u * BUILT_CELLS)
fn build_surfels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = folded_group(group) * BUILT_CELLS + lane % BUILT_CELLS;
    let dirty = dirty_brick(min(slot / BRICK_CELLS, params.brick_count - 1u));
    let brick = dirty.address;
    let cell = slot % BRICK_CELLS;
    let wanted = slot / BRICK_CELLS < params.brick_count && has_part(dirty.cells, cell);
    let address = brick * BRICK_CELLS + cell;
    let face = lane / BUILT_CELLS;
    let links = read_links(address);
    let faces = axis_links(links, face / 2u) * u32(wanted);
    let old_word = cells[2u * address + face % 2u].w;
    let old_chain = chain_start(old_word);
    var in_front = links;
    if face % 2u == 1u && any_part(faces) {
        in_front = links_above(address, links, face / 2u);
    }
    let previous = previous_surfels(old_chain * u32(wanted), face);
    if wanted && face == 0u && any_part(linked_nodes(links)) {
        atomicOr(&bricks[brick].cells[cell / 32u], 1u << (cell % 32u));
        atomicOr(&occupied_bricks[brick / 32u], 1u << (brick % 32u));
    }
    storageBarrier();
    var ends = vec2u();
    if wanted {
        ends = build_chain(address, face, faces, in_front, previous, select(SURFEL_APPEARED, SURFEL_ENTERED, dirty.is_entering != 0u));
    }
    face_chains[lane] = ends.x;
    workgroupBarrier();
    // Join the three chains of each side.
    var next = 0u;
    for (var later = face % 2u + 4u; later > face; later -= 2u) {
        let first = face_chains[lane % BUILT_CELLS + later * BUILT_CELLS];
        next = select(first, next, first == 0u);
    }
    if ends.y != 0u {
        surfels[ends.y].next_and_face |= next << 3u;
    }
    let chain = select(ends.x, next, ends.x == 0u);
    if wanted && face < 2u && chain != old_chain {
        cells[2u * address + face].w = chain | (old_word & CELL_HAS_EDGE);
    }
}
