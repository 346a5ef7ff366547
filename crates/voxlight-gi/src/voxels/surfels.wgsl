// Empties dirty bricks before they are voxelized, and groups their faces into surfels after.
// A workgroup takes a brick, and a thread half a cell.

// Freed surfels queue in `recycled`. A dispatch takes only those that an earlier one freed.
struct SurfelPool {
    // Surfels ever asked for that were not recycled. Past the capacity, the pool has to grow.
    issued: atomic<u32>,
    taken: atomic<u32>,
    freed: atomic<u32>,
    available: u32,
    recycled: array<u32>,
}

var<storage> dirty_bricks: array<u32>;
var<storage, read_write> surfel_pool: SurfelPool;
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

fn free_chain(first: u32) {
    var index = first;
    for (var i = 0u; i < MAX_CHAIN && index != 0u; i++) {
        surfel_pool.recycled[atomicAdd(&surfel_pool.freed, 1u) & params.recycled_mask] = index;
        surfels[index].links = vec2u();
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

// Runs between the dispatches that free and take.
@compute @workgroup_size(1)
fn release_surfels() {
    if i32(atomicLoad(&surfel_pool.taken) - surfel_pool.available) > 0 {
        atomicStore(&surfel_pool.taken, surfel_pool.available);
    }
    surfel_pool.available = atomicLoad(&surfel_pool.freed);
}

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

// Those of `nodes` that open links join to the first of them, within one cell.
fn connected_air(nodes: vec2u, links: Links) -> vec2u {
    let open_x = ~axis_links(links, 0u) & BELOW_TOP_X;
    let open_y = ~axis_links(links, 1u) & BELOW_TOP_Y;
    let open_z = ~axis_links(links, 2u) & BELOW_TOP_Z;
    let lowest = nodes & (~nodes + 1u);
    var air = vec2u(lowest.x, select(0u, lowest.y, nodes.x == 0u));
    for (var i = 0u; i < 64u && any_part(nodes & ~air); i++) {
        let before = air;
        air |= ((air & open_x) << vec2u(1u)) | ((air >> vec2u(1u)) & open_x);
        air |= ((air & open_y) << vec2u(4u)) | ((air >> vec2u(4u)) & open_y);
        let rising = air & open_z;
        air |= (rising << vec2u(16u)) | vec2u(0u, rising.x >> 16u) | (step_up(air, vec2u(), 2u) & open_z);
        if all(air == before) {
            break;
        }
    }
    return air & nodes;
}

// Takes from `chain` a surfel whose light can carry on: one that had some of these faces, or else
// lost all its own, as on a moving object. `later` are the faces still to be grouped.
fn take_earlier_surfel(chain: ptr<function, u32>, face: u32, links: vec2u, later: vec2u) -> u32 {
    var previous = 0u;
    var index = *chain;
    for (var i = 0u; i < MAX_CHAIN && index != 0u; i++) {
        let surfel = surfels[index];
        if surfel_face(surfel) == face && (any_part(surfel.links & links) || !any_part(surfel.links & later)) {
            if previous == 0u {
                *chain = surfel_next(surfel);
            } else {
                surfels[previous].next_and_face = (surfel_next(surfel) << 3u) | surfel_face(surfels[previous]);
            }
            return index;
        }
        previous = index;
        index = surfel_next(surfel);
    }
    return 0u;
}

// The links between the nodes that a side's faces look at: one step up `axis` for side 1.
fn links_in_front(address: u32, own: Links, axis: u32, side: u32) -> Links {
    if side == 0u {
        return own;
    }
    let next = read_links(cell_address(cell_level(address), cell_place(address) + axis_step(axis)));
    return links_of(
        step_up(axis_links(own, 0u), axis_links(next, 0u), axis),
        step_up(axis_links(own, 1u), axis_links(next, 1u), axis),
        step_up(axis_links(own, 2u), axis_links(next, 2u), axis),
    );
}

// The chain of surfels for the faces that look down their axis (side 0) or up it (side 1). It is
// built in the order of the earlier one, so each search of that ends at once.
fn build_chain(address: u32, own: Links, side: u32) -> u32 {
    var earlier = cells[2u * address + side].w;
    var first = 0u;
    var last = 0u;
    var last_face = 0u;
    for (var axis = 0u; axis < 3u; axis++) {
        var ungrouped = axis_links(own, axis);
        if !any_part(ungrouped) {
            continue;
        }
        let in_front = links_in_front(address, own, axis, side);
        let face = 2u * axis + side;
        for (var air = 1u; air <= MAX_AIRS && any_part(ungrouped); air++) {
            let links = select(connected_air(ungrouped, in_front), ungrouped, air == MAX_AIRS);
            ungrouped &= ~links;
            var index = take_earlier_surfel(&earlier, face, links, ungrouped);
            if index == 0u {
                index = new_surfel();
            }
            if index != 0u {
                surfels[index] = Surfel(links, face, address);
                clear_sums(index);
                if last == 0u {
                    first = index;
                } else {
                    surfels[last].next_and_face = (index << 3u) | last_face;
                }
                last = index;
                last_face = face;
            }
        }
    }
    free_chain(earlier);
    return first;
}

fn clear_sums(index: u32) {
    surfaces[index].albedo = vec3u();
    surfaces[index].weight = 0u;
    surfaces[index].normal = vec3i();
    surfaces[index].emitting_weight = 0u;
    surfaces[index].emission = 0u;
    surfaces[index].emitter_area = 0u;
}

@compute @workgroup_size(2u * BRICK_CELLS)
fn build_surfels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if folded_group(group) >= params.brick_count {
        return;
    }
    let brick = dirty_bricks[folded_group(group)] & ~BRICK_ENTERING;
    let cell = lane % BRICK_CELLS;
    let side = lane / BRICK_CELLS;
    let address = brick * BRICK_CELLS + cell;
    let links = read_links(address);
    let occupied = any_part(linked_nodes(links));
    if occupied && side == 0u {
        atomicOr(&bricks[brick][cell / 32u], 1u << (cell % 32u));
        atomicOr(&occupied_bricks[brick / 32u], 1u << (brick % 32u));
    }
    if occupied || cells[2u * address + side].w != 0u {
        cells[2u * address + side].w = build_chain(address, links, side);
    }
}
