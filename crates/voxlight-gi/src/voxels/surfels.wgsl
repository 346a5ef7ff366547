// Empties dirty bricks before they are voxelized, and groups their faces into surfels after.

var<storage> dirty_bricks: array<u32>;
var<storage, read_write> bricks: array<array<atomic<u32>, 4>>;
// A bit for each brick that has blocked links.
var<storage, read_write> occupied_bricks: array<atomic<u32>>;
var<storage, read_write> cells: array<vec4u>;
var<storage, read_write> surfels: array<Surfel>;
var<storage, read_write> surfaces: array<Surface>;
var<storage, read_write> radiance: array<u32>;

fn read_links(address: u32) -> Links {
    return Links(cells[2u * address].xyz, cells[2u * address + 1u].xyz);
}

fn free_surfel(index: u32) {
    surfel_pool.recycled[atomicAdd(&surfel_pool.freed, 1u) & params.recycled_mask] = index;
    surfels[index].links = vec2u();
}

fn free_chain(first: u32) {
    var index = first;
    for (var i = 0u; i < MAX_CHAIN && index != 0u; i++) {
        free_surfel(index);
        index = surfel_next(surfels[index]);
    }
}

// An unlit surfel, or 0 if the pool is full.
fn new_surfel() -> u32 {
    let turn = atomicAdd(&surfel_pool.taken, 1u);
    var index = surfel_pool.recycled[turn & params.recycled_mask];
    if i32(turn - surfel_pool.available) >= 0 {
        index = atomicAdd(&surfel_pool.issued, 1u) + 1u;
    }
    if index >= params.surfel_capacity {
        return 0u;
    }
    surfaces[index].light = vec2u();
    radiance[index] = 0u;
    radiance[params.surfel_capacity + index] = 0u;
    return index;
}

// A workgroup takes a brick, and a thread half a cell.
@compute @workgroup_size(2u * BRICK_CELLS)
fn clear_bricks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if folded_group(group) >= params.brick_count {
        return;
    }
    let entry = dirty_bricks[folded_group(group)];
    let brick = entry & ~BRICK_ENTERING;
    if lane < 2u {
        atomicStore(&bricks[brick][lane], 0u);
        atomicAnd(&occupied_bricks[brick / 32u], ~(1u << (brick % 32u)));
    }
    let half = cells[2u * brick * BRICK_CELLS + lane];
    if any(half != vec4u()) {
        let entering = entry != brick;
        free_chain(select(0u, half.w, entering));
        cells[2u * brick * BRICK_CELLS + lane] = vec4u(0u, 0u, 0u, select(half.w, 0u, entering));
    }
}

// The surfels that one face of a cell had, and their links. The first in the chain comes last.
struct Earlier {
    indices: vec4u,
    low: vec4u,
    high: vec4u,
}

// Chains are in order of face.
fn earlier_surfels(first: u32, face: u32) -> Earlier {
    var earlier = Earlier();
    var index = first;
    for (var i = 0u; i < MAX_CHAIN && index != 0u; i++) {
        let surfel = surfels[index];
        if surfel_face(surfel) == face {
            earlier = Earlier(vec4u(index, earlier.indices.xyz), vec4u(surfel.links.x, earlier.low.xyz), vec4u(surfel.links.y, earlier.high.xyz));
        }
        index = select(surfel_next(surfel), 0u, surfel_face(surfel) > face);
    }
    return earlier;
}

fn had_any(earlier: Earlier, links: vec2u) -> vec4<bool> {
    return ((earlier.low & links.xxxx) | (earlier.high & links.yyyy)) != vec4u();
}

// Takes a surfel whose light can carry on: one that had some of these faces, or else lost all its
// own, as on a moving object. `later` are the faces still to be grouped.
fn take_earlier_surfel(earlier: ptr<function, Earlier>, links: vec2u, later: vec2u) -> u32 {
    let fits = ((*earlier).indices != vec4u()) & (had_any(*earlier, links) | !had_any(*earlier, later));
    let chosen = vec4u(0u, 1u, 2u, 3u) == vec4u(firstLeadingBit(dot(vec4u(fits), vec4u(1u, 2u, 4u, 8u))));
    let taken = select(vec4u(), (*earlier).indices, chosen);
    (*earlier).indices -= taken;
    return taken.x | taken.y | taken.z | taken.w;
}

// The links between the nodes one step up `axis`, which faces that look up it look at.
fn links_above(address: u32, own: Links, axis: u32) -> Links {
    let next = read_links(cell_address(cell_level(address), cell_place(address) + axis_step(axis)));
    return links_of(
        step_up(axis_links(own, 0u), axis_links(next, 0u), axis),
        step_up(axis_links(own, 1u), axis_links(next, 1u), axis),
        step_up(axis_links(own, 2u), axis_links(next, 2u), axis),
    );
}

// Makes the surfels of one face of a cell, and returns the first and the last of their chain.
fn build_chain(address: u32, face: u32, faces: vec2u, in_front: Links, had: Earlier) -> vec2u {
    var earlier = had;
    var ungrouped = faces;
    var ends = vec2u();
    var spare = 0u;
    if cell_level(address) >= FIRST_PARTED_LEVEL {
        spare = spare_airs(faces, in_front);
    }
    for (var air = 1u; air <= MAX_AIRS && any_part(ungrouped); air++) {
        var links = ungrouped;
        if air < MAX_AIRS {
            links = connected_air(ungrouped, in_front);
        }
        if spare != 0u {
            let whole = links;
            links = past_doorway(whole, faces, in_front);
            spare -= u32(any(links != whole));
        }
        ungrouped &= ~links;
        var index = take_earlier_surfel(&earlier, links, ungrouped);
        if index == 0u {
            index = new_surfel();
        }
        if index != 0u {
            surfels[index] = Surfel(links, face, address);
            clear_sums(index);
            if ends.y != 0u {
                surfels[ends.y].next_and_face = (index << 3u) | face;
            }
            ends = vec2u(select(ends.x, index, ends.x == 0u), index);
        }
    }
    for (var left = earlier.indices; any(left != vec4u()); left = vec4u(left.yzw, 0u)) {
        if left.x != 0u {
            free_surfel(left.x);
        }
    }
    return ends;
}

fn clear_sums(index: u32) {
    surfaces[index].albedo = vec3u();
    surfaces[index].weight = 0u;
    surfaces[index].normal = vec3i();
    surfaces[index].emitting_weight = 0u;
    surfaces[index].emission = 0u;
    surfaces[index].emitter_area = 0u;
}

// The first surfel of each thread's chain.
var<workgroup> face_chains: array<u32, 6u * BUILT_CELLS>;

// A thread takes one face of a cell, since the pass lasts as long as the most tangled cell does.
@compute @workgroup_size(6u * BUILT_CELLS)
fn build_surfels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = folded_group(group) * BUILT_CELLS + lane % BUILT_CELLS;
    let wanted = slot / BRICK_CELLS < params.brick_count;
    let brick = dirty_bricks[select(0u, slot / BRICK_CELLS, wanted)] & ~BRICK_ENTERING;
    let cell = slot % BRICK_CELLS;
    let address = brick * BRICK_CELLS + cell;
    let face = lane / BUILT_CELLS;
    let links = read_links(address);
    let faces = axis_links(links, face / 2u);
    let old_chain = cells[2u * address + face % 2u].w;
    var in_front = links;
    if face % 2u == 1u && any_part(faces) {
        in_front = links_above(address, links, face / 2u);
    }
    let earlier = earlier_surfels(old_chain, face);
    if wanted && face == 0u && any_part(linked_nodes(links)) {
        atomicOr(&bricks[brick][cell / 32u], 1u << (cell % 32u));
        atomicOr(&occupied_bricks[brick / 32u], 1u << (brick % 32u));
    }
    storageBarrier();
    var ends = vec2u();
    if wanted {
        ends = build_chain(address, face, faces, in_front, earlier);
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
        surfels[ends.y].next_and_face = (next << 3u) | face;
    }
    let chain = select(ends.x, next, ends.x == 0u);
    if wanted && face < 2u && chain != old_chain {
        cells[2u * address + face].w = chain;
    }
}
