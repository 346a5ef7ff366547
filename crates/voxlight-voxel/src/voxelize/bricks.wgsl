// Makes the bricks of a tile from the lists of `brick_lists.wgsl`. `bricks.rs` has the steps.

import FOLD;
import BATCH;
import NEAREST;
import SIGN;
import struct BrickParams;
import struct BrickRecord;
import const BRICK_THREADS;
import const SEGMENT;

var<uniform> params: BrickParams;
var<storage> inside: array<u32>;
var<storage, read_write> totals: array<atomic<u32>, 2>;
// A byte for each eight cells: which are wholly inside.
var<storage, read_write> inside_cells: array<u32>;
var<storage, read_write> new_records: array<BrickRecord>;
var<storage> records: array<BrickRecord>;
var<storage, read_write> new_cursors: array<u32>;
var<storage> cursors: array<u32>;
var<storage> cursor_quads: array<vec4u>;
// For each segment, its brick.
var<storage, read_write> new_owners: array<u32>;
var<storage> owners: array<u32>;
var<storage> listed: array<u32>;
// Two views of one buffer: squared distances in voxels, which order as their bits do, and then
// what they become.
var<storage, read_write> squares: array<atomic<u32>>;
var<storage, read_write> rows: array<vec4f>;

const STEPS = vec4f(0.0, 1.0, 2.0, 3.0);

fn thread_index(group: vec3u, lane: u32) -> u32 {
    return folded_group(group) * BRICK_THREADS + lane;
}

// The least voxel of a cell.
fn cell_corner(cell: u32) -> vec3u {
    let row = cell / params.row_cells;
    return 4u * vec3u(cell % params.row_cells, row % params.slice_rows, row / params.slice_rows);
}

// Four rows of 32 voxels along x.
fn inside_layer(corner: vec3u, z: u32) -> vec4u {
    let y = corner.y + vec4u(0u, 1u, 2u, 3u);
    let rows = min(corner.z + z, params.dims.z - 1u) * params.dims.y + min(y, vec4u(params.dims.y - 1u));
    let at = rows * (params.row_cells / 8u) + corner.x / 32u;
    let words = vec4u(inside[at.x], inside[at.y], inside[at.z], inside[at.w]);
    return select(vec4u(0u), words, (y < vec4u(params.dims.y)) & vec4(corner.z + z < params.dims.z));
}

// A bit for each voxel of one cell's layer.
fn layer_bits(layer: vec4u, nth: u32) -> u32 {
    return dot((layer >> vec4u(4u * nth)) & vec4u(15u), vec4u(1u, 16u, 256u, 4096u));
}

// One thread for eight cells along x.
@compute @workgroup_size(BRICK_THREADS)
fn place_bricks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let thread = thread_index(group, lane);
    if thread >= params.threads {
        return;
    }
    var layers: array<vec4u, 4>;
    if params.is_signed != 0u {
        let corner = cell_corner(8u * thread);
        layers = array(inside_layer(corner, 0u), inside_layer(corner, 1u), inside_layer(corner, 2u), inside_layer(corner, 3u));
    }
    let counts = cursor_quads[2u * thread] | cursor_quads[2u * thread + 1u];
    let all_in = all((layers[0] & layers[1] & layers[2] & layers[3]) == vec4u(0xffffffffu));
    let all_out = all((layers[0] | layers[1] | layers[2] | layers[3]) == vec4u(0u));
    var whole = select(0u, 255u, all_in);
    let is_plain = all(counts == vec4u(0u)) && (all_in || all_out);
    for (var nth = select(0u, 8u, is_plain); nth < 8u; nth++) {
        let bits = vec2u(
            layer_bits(layers[0], nth) | (layer_bits(layers[1], nth) << 16u),
            layer_bits(layers[2], nth) | (layer_bits(layers[3], nth) << 16u),
        );
        let is_whole = (bits.x & bits.y) == 0xffffffffu;
        whole |= u32(is_whole) << nth;
        let cell = 8u * thread + nth;
        let segments = (cursors[cell] + SEGMENT - 1u) / SEGMENT;
        if segments > 0u || (!is_whole && (bits.x | bits.y) != 0u) {
            // The total stops short of overflowing, far past what any buffer holds.
            let first = atomicAdd(&totals[1], select(segments, 0u, atomicLoad(&totals[1]) > 0x40000000u));
            new_records[atomicAdd(&totals[0], 1u)] = BrickRecord(cell, first, segments, 0u, bits);
        }
    }
    inside_cells[thread] = whole;
}

// One thread a brick.
@compute @workgroup_size(BRICK_THREADS)
fn open_lists(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let brick = thread_index(group, lane);
    if brick < params.threads {
        let record = records[brick];
        new_cursors[record.cell] = SEGMENT * record.first_segment;
        for (var i = 0u; i < record.segments; i++) {
            new_owners[record.first_segment + i] = brick;
        }
    }
}

// `start` is the row's first voxel, in the triangle's axes, and `along` the step to each.
fn nearer_row(least: vec4f, t: Flat, start: vec3f, along: mat3x4f) -> vec4f {
    return min(least, flat_squared_distances(t, start.x + along[0], start.y + along[1], start.z + along[2]));
}

fn nearer_layer(least: mat4x4f, t: Flat, start: vec3f, along: mat3x4f) -> mat4x4f {
    let up = vec3f(t.x.y, t.y.y, t.z.y);
    return mat4x4f(
        nearer_row(least[0], t, start, along),
        nearer_row(least[1], t, start + up, along),
        nearer_row(least[2], t, start + 2.0 * up, along),
        nearer_row(least[3], t, start + 3.0 * up, along),
    );
}

fn keep_square(index: u32, square: f32, farthest: f32) {
    if square < farthest {
        atomicMin(&squares[index], bitcast<u32>(square));
    }
}

fn keep_row(first: u32, row: vec4f, farthest: f32) {
    keep_square(first, row.x, farthest);
    keep_square(first + 1u, row.y, farthest);
    keep_square(first + 2u, row.z, farthest);
    keep_square(first + 3u, row.w, farthest);
}

fn keep_layer(first: u32, layer: mat4x4f, farthest: f32) {
    keep_row(first, layer[0], farthest);
    keep_row(first + 4u, layer[1], farthest);
    keep_row(first + 8u, layer[2], farthest);
    keep_row(first + 12u, layer[3], farthest);
}

// One thread a segment. It holds all 64 voxels in registers, so a triangle is loaded and flattened
// once for them all.
@compute @workgroup_size(BRICK_THREADS)
fn measure_bricks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let thread = thread_index(group, lane);
    if thread >= params.threads {
        return;
    }
    let segment = params.first_thread + thread;
    let brick = owners[segment];
    let cell = records[brick].cell;
    let first_centre = vec3f(cell_corner(cell)) + 0.5;
    let origin = params.origin;
    let scale = params.scale;
    let farthest = params.reach * params.reach;
    let none = mat4x4f(vec4f(farthest), vec4f(farthest), vec4f(farthest), vec4f(farthest));
    var least = array(none, none, none, none);
    // The brick's segments take its triangles in turn, so that all have as many.
    let segments = records[brick].segments;
    let first_segment = records[brick].first_segment;
    let end = cursors[cell];
    for (var place = SEGMENT * first_segment + segment - first_segment; place < end; place += segments) {
        let corners = corner_indices(listed[place]);
        let t = flatten_triangle(
            (positions[corners.x].xyz - origin) * scale,
            (positions[corners.y].xyz - origin) * scale,
            (positions[corners.z].xyz - origin) * scale,
        );
        let start = flat_turn(t, first_centre - t.apex);
        let along = mat3x4f(t.x.x * STEPS, t.y.x * STEPS, t.z.x * STEPS);
        let deeper = vec3f(t.x.z, t.y.z, t.z.z);
        least[0] = nearer_layer(least[0], t, start, along);
        least[1] = nearer_layer(least[1], t, start + deeper, along);
        least[2] = nearer_layer(least[2], t, start + 2.0 * deeper, along);
        least[3] = nearer_layer(least[3], t, start + 3.0 * deeper, along);
    }
    keep_layer(64u * brick, least[0], farthest);
    keep_layer(64u * brick + 16u, least[1], farthest);
    keep_layer(64u * brick + 32u, least[2], farthest);
    keep_layer(64u * brick + 48u, least[3], farthest);
}

// One thread for each layer of a brick.
@compute @workgroup_size(BRICK_THREADS)
fn finish_bricks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let thread = thread_index(group, lane);
    if thread >= params.threads {
        return;
    }
    let z = thread % 4u;
    let pair = select(records[thread / 4u].inside.x, records[thread / 4u].inside.y, z >= 2u);
    let own = (pair >> (16u * (z % 2u))) & 0xffffu;
    // Each voxel's partner on x, on y and on z.
    let partners = ((own & 0x5555u) << 1u) | ((own >> 1u) & 0x5555u) | ((own & 0x0f0fu) << 4u) | ((own >> 4u) & 0x0f0fu) | (pair >> (16u - 16u * (z % 2u)));
    let beside = select(0u, partners, params.is_closed != 0u);
    let room = params.dims - cell_corner(records[thread / 4u].cell);
    let lengths = vec3f(params.voxel_size, params.half_thickness, params.band);
    for (var y = 0u; y < 4u; y++) {
        let gaps = sqrt(rows[4u * thread + y]);
        let bit = 4u * y;
        let signed = vec4f(
            signed_gap(gaps.x, own >> bit, beside >> bit),
            signed_gap(gaps.y, own >> (bit + 1u), beside >> (bit + 1u)),
            signed_gap(gaps.z, own >> (bit + 2u), beside >> (bit + 2u)),
            signed_gap(gaps.w, own >> (bit + 3u), beside >> (bit + 3u)),
        );
        let on_grid = (vec4u(0u, 1u, 2u, 3u) < vec4u(room.x)) & vec4(y < room.y && z < room.z);
        let cut = clamp(signed * lengths.x - lengths.y, vec4f(-lengths.z), vec4f(lengths.z));
        rows[4u * thread + y] = select(vec4f(lengths.z), cut, on_grid);
    }
}
