// Empties dirty bricks before they are voxelized, and groups their faces into surfels after.
// A workgroup takes a brick, and a thread a cell.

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
var<storage, read_write> bricks: array<atomic<u32>>;
var<storage, read_write> cells: array<Cell>;
var<storage, read_write> surfels: array<Surfel>;
var<storage, read_write> surfaces: array<Surface>;
var<storage, read_write> radiance: array<u32>;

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

// Runs on one thread, between the dispatches that free and take.
fn release_freed_surfels() {
    if i32(atomicLoad(&surfel_pool.taken) - surfel_pool.available) > 0 {
        atomicStore(&surfel_pool.taken, surfel_pool.available);
    }
    surfel_pool.available = atomicLoad(&surfel_pool.freed);
}

@compute @workgroup_size(BRICK_CELLS)
fn clear_bricks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if folded_group(group) >= params.brick_count {
        return;
    }
    let entry = dirty_bricks[folded_group(group)];
    let brick = entry & ~BRICK_ENTERING;
    let address = brick * BRICK_CELLS + lane;
    let cell = cells[address];
    if lane < 2u {
        atomicStore(&bricks[2u * brick + lane], 0u);
    }
    if !any_part(cell.xy_links.xy | cell.xy_links.zw | cell.z_links) {
        return;
    }
    let entering = entry != brick;
    if entering {
        free_chain(cell.surfels.x);
        free_chain(cell.surfels.y);
    }
    cells[address] = Cell(vec4u(), vec2u(), select(cell.surfels, vec2u(), entering));
}

// The nodes of a cell that have a neighbour above them in it, along x, y and z.
const BELOW_TOP_X = vec2u(0x77777777u);
const BELOW_TOP_Y = vec2u(0x0fff0fffu);
const BELOW_TOP_Z = vec2u(0xffffffffu, 0xffffu);

// The bits of the nodes one step up `axis`; the last layer comes from the next cell.
fn step_up(own: vec2u, next: vec2u, axis: u32) -> vec2u {
    let x = ((own >> vec2u(1u)) & BELOW_TOP_X) | ((next << vec2u(3u)) & ~BELOW_TOP_X);
    let y = ((own >> vec2u(4u)) & BELOW_TOP_Y) | ((next << vec2u(12u)) & ~BELOW_TOP_Y);
    let z = (own >> vec2u(16u)) | (vec2u(own.y, next.x) << vec2u(16u));
    return select(select(x, y, axis == 1u), z, axis == 2u);
}

// Those of `nodes` that open links join to the first of them, within one cell.
fn connected_air(nodes: vec2u, links: Cell) -> vec2u {
    let open_x = ~links.xy_links.xy & BELOW_TOP_X;
    let open_y = ~links.xy_links.zw & BELOW_TOP_Y;
    let open_z = ~links.z_links & BELOW_TOP_Z;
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

// Takes from `chain` a surfel that had some of these faces before, so that its light carries on.
fn take_earlier_surfel(chain: ptr<function, u32>, face: u32, links: vec2u) -> u32 {
    var previous = 0u;
    var index = *chain;
    for (var i = 0u; i < MAX_CHAIN && index != 0u; i++) {
        let surfel = surfels[index];
        if surfel_face(surfel) == face && any_part(surfel.links & links) {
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

// The chain of surfels for the faces that look down their axis (side 0) or up it (side 1).
fn build_chain(address: u32, cell: Cell, side: u32) -> u32 {
    var earlier = select(cell.surfels.x, cell.surfels.y, side == 1u);
    var chain = 0u;
    for (var axis = 0u; axis < 3u; axis++) {
        var ungrouped = cell_links(cell, axis);
        var around = cell;
        if side == 1u && any_part(ungrouped) {
            let next = cells[cell_address(cell_level(address), cell_place(address) + axis_step(axis))];
            around.xy_links = vec4u(
                step_up(cell.xy_links.xy, next.xy_links.xy, axis),
                step_up(cell.xy_links.zw, next.xy_links.zw, axis),
            );
            around.z_links = step_up(cell.z_links, next.z_links, axis);
        }
        for (var air = 1u; air <= MAX_AIRS && any_part(ungrouped); air++) {
            let links = select(connected_air(ungrouped, around), ungrouped, air == MAX_AIRS);
            ungrouped &= ~links;
            let face = 2u * axis + side;
            var index = take_earlier_surfel(&earlier, face, links);
            if index == 0u {
                index = new_surfel();
            }
            if index != 0u {
                surfels[index] = Surfel(links, (chain << 3u) | face, address);
                surfaces[index] = Surface(vec3u(), 0u, vec3i(), 0u, surfaces[index].light, 0u);
                chain = index;
            }
        }
    }
    free_chain(earlier);
    return chain;
}

@compute @workgroup_size(BRICK_CELLS)
fn build_surfels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if folded_group(group) >= params.brick_count {
        return;
    }
    let brick = dirty_bricks[folded_group(group)] & ~BRICK_ENTERING;
    let address = brick * BRICK_CELLS + lane;
    let cell = cells[address];
    let occupied = any_part(cell.xy_links.xy | cell.xy_links.zw | cell.z_links);
    if occupied {
        atomicOr(&bricks[2u * brick + lane / 32u], 1u << (lane % 32u));
    }
    if occupied || any_part(cell.surfels) {
        cells[address].surfels = vec2u(build_chain(address, cell, 0u), build_chain(address, cell, 1u));
    }
}
