// Visits the voxels that triangles overlap, with the work spread evenly over threads.
//
// Grid space: voxel (i, j, k) is the box [i, i+1] x [j, j+1] x [k, k+1].
//
// The importer's own kernel calls `walk_triangle` for each triangle, in any control flow. Small
// triangles finish there. The others are listed, and the `walk_listed` kernel gives each a team of
// threads that suits its size. The importer defines three hooks:
//
//   fn walk_rules() -> WalkRules
//   fn walk_load(item: vec2u) -> WalkTriangle
//       The triangle that was given to `walk_triangle` with this item, again. Each thread calls it
//       before it emits for a listed triangle, so it may leave attributes in private variables.
//   fn walk_emit(item: vec2u, triangle: WalkTriangle, first: vec3i, count: u32)
//       Called once for each run of `count` overlapped voxels from `first` along +x, in no order.

import OVERLAP;
import const WALK_TEAMS;
import const WALK_THREADS;
import const WALK_GROUPS;

struct WalkRules {
    // Runs never cross a multiple of 2^run_bits on x. 0 gives single voxels, 5 words of bits.
    run_bits: u32,
    // Keeps only a surface that stops 6-connected paths, where false keeps every overlap.
    thin: bool,
    // Voxels are grown by this on each side. The walker adds what its own rounding needs.
    margin: f32,
    // A triangle of more runs than this is listed.
    own_runs: f32,
    // A listed triangle gets about one thread for this many runs.
    lane_runs: f32,
}

struct WalkTriangle {
    a: vec3f,
    b: vec3f,
    c: vec3f,
    // Only voxels from `low` to `high`, both included, are visited.
    low: vec3i,
    high: vec3i,
}

// The list has one part for each team size: 4, 16, 64 and so on. Each part holds half as many
// items as the one before, and an item that finds its part full takes the next smaller team.
struct WalkList {
    counts: array<atomic<u32>, WALK_TEAMS>,
    capacity: vec4u,
    items: array<vec2u>,
}

struct WalkListed {
    counts: array<u32, WALK_TEAMS>,
    capacity: vec4u,
    items: array<vec2u>,
}

// Two views of one buffer; no kernel uses both.
var<storage, read_write> walk_list: WalkList;
var<storage> walk_filled_list: WalkListed;

fn walk_triangle(item: vec2u, triangle: WalkTriangle) {
    walk_triangle_together(item, triangle, 0u, 0u);
}

// As `walk_triangle`, when 2^lane_bits threads hold the same triangle, each with its own `lane`.
fn walk_triangle_together(item: vec2u, triangle: WalkTriangle, lane: u32, lane_bits: u32) {
    let extent = walk_extent(triangle);
    if any(extent.last < vec3f(0.0)) {
        return;
    }
    var team = vec2u(lane, lane_bits);
    if extent.runs > walk_rules().own_runs * f32(1u << lane_bits) {
        if lane != 0u || walk_defer(item, extent.runs) {
            return;
        }
        team = vec2u(0u);
    }
    walk_share(item, triangle, extent, team.x, team.y);
}

fn walk_part_start(capacity: u32, team: u32) -> u32 {
    return 2u * (capacity - (capacity >> team));
}

fn walk_team_bits(team: u32) -> u32 {
    return 2u * team + 2u;
}

fn walk_wanted_team(runs: f32) -> u32 {
    return u32(clamp(round(0.5 * log2(runs / walk_rules().lane_runs)), 1.0, f32(WALK_TEAMS))) - 1u;
}

// False if the whole list is full.
fn walk_defer(item: vec2u, runs: f32) -> bool {
    let capacity = walk_list.capacity.x;
    for (var above = walk_wanted_team(runs) + 1u; above > 0u; above--) {
        let team = above - 1u;
        let slot = atomicAdd(&walk_list.counts[team], 1u);
        if slot < (capacity >> team) {
            walk_list.items[walk_part_start(capacity, team) + slot] = item;
            return true;
        }
    }
    return false;
}

// A fixed number of threads stride over all the teams, largest first, so that nothing has to work
// out a dispatch size in between.
@compute @workgroup_size(WALK_THREADS)
fn walk_listed(@builtin(global_invocation_id) thread: vec3u) {
    walk_teams(thread.x);
}

// The threads that all the listed teams of one size take.
fn walk_team_lanes(team: u32) -> u32 {
    return min(walk_filled_list.counts[team], walk_filled_list.capacity.x >> team) << walk_team_bits(team);
}

fn walk_team_item(team: u32, lane: u32) -> vec2u {
    return walk_filled_list.items[walk_part_start(walk_filled_list.capacity.x, team) + (lane >> walk_team_bits(team))];
}

fn walk_teams(thread: u32) {
    var lane = thread;
    for (var above = WALK_TEAMS; above > 0u; above--) {
        let team = above - 1u;
        let bits = walk_team_bits(team);
        let lanes = walk_team_lanes(team);
        // Lavapipe runs the body of a loop even where no thread enters it, but not that of an `if`.
        if lane < lanes {
            for (; lane < lanes; lane += WALK_GROUPS * WALK_THREADS) {
                let item = walk_team_item(team, lane);
                let triangle = walk_load(item);
                walk_share(item, triangle, walk_extent(triangle), lane & ((1u << bits) - 1u), bits);
            }
        }
        lane -= lanes;
    }
}
