// Lists the surfels to light this frame: those of bricks that changed, and the others in turn. Most
// lie inside walls or far from any view, and take fewer turns.

// The radiance buffer: two copies, then two counts that frames use in turn, then the list.
var<uniform> params: InjectParams;
var<storage> dirty_bits: array<u32>;
var<storage> surfels: array<Surfel>;
var<storage, read_write> owed_turns: array<u32>;
var<storage, read_write> radiance: array<atomic<u32>>;

// A new surfel, which alone has a radiance word of 0, takes all its turns until its bounces have built up.
const FIRST_TURNS = 24u;

var<workgroup> group_count: atomic<u32>;
var<workgroup> group_start: u32;

@compute @workgroup_size(CHOOSE_THREADS)
fn choose_surfels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = folded_group(group) * CHOOSE_THREADS + lane;
    let counts = 2u * params.surfel_capacity;
    if index == 0u {
        atomicStore(&radiance[counts + 1u - params.turn], 0u);
    }
    if lane == 0u {
        atomicStore(&group_count, 0u);
    }
    workgroupBarrier();
    var slot = ~0u;
    var entry = index;
    if index < params.surfel_capacity && any_part(surfels[index].links) {
        let older = atomicLoad(&radiance[lights.older_radiance + index]);
        atomicStore(&radiance[lights.newest_radiance + index], older);
        let owed = select(owed_turns[index], FIRST_TURNS, older == 0u);
        let brick = surfels[index].cell / BRICK_CELLS;
        let voxelized = (params.voxelized_levels >> cell_level(surfels[index].cell)) & (dirty_bits[brick / 32u] >> (brick % 32u));
        let period = params.period * select(params.unseen_turns, 1u, owed != 0u);
        if ((voxelized & 1u) != 0u && (owed != 0u || params.unseen_turns == 1u)) || (brick + params.frame) % period == 0u {
            owed_turns[index] = max(owed, 1u) - 1u;
            slot = atomicAdd(&group_count, 1u);
            entry |= (voxelized & 1u) * JUST_VOXELIZED;
        }
    }
    workgroupBarrier();
    if lane == 0u {
        group_start = atomicAdd(&radiance[counts + params.turn], atomicLoad(&group_count));
    }
    workgroupBarrier();
    if slot != ~0u {
        atomicStore(&radiance[counts + 2u + group_start + slot], entry);
    }
}
