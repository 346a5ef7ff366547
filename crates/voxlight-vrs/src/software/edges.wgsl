// Gives each block its cells: those of its tile's rate, split where they hold an edge.

import crate::grid::GRID;
import self::BLOCKS;
import self::LIST_FORMAT;
import const self::EDGE_GROUP;
import struct self::SampleParams;

var<uniform> params: SampleParams;
var depth: texture_2d<f32>;
var materials: texture_2d<u32>;
var blocks_out: texture_storage_2d<r32uint, write>;

// A workgroup's pixels, and the row and the column after them, where its last cells have corners.
const SPAN = BLOCK * EDGE_GROUP + 1u;
// Two steps of a 24-bit depth buffer, or of a float near 1.
const DEPTH_ROUNDING = 1.2e-7;

var<workgroup> depths: array<f32, SPAN * SPAN + EDGE_GROUP>;
var<workgroup> surfaces: array<u32, SPAN * SPAN + EDGE_GROUP>;

// A gap after each row of blocks puts a warp's blocks in different banks.
fn staged_at(offset: vec2u) -> u32 {
    return offset.y * SPAN + offset.y / BLOCK + offset.x;
}

fn load_pixel(wanted: vec2u) -> vec2u {
    let pixel = min(wanted, params.grid.size - 1u);
    return vec2u(bitcast<u32>(textureLoad(depth, pixel * params.has_depth, 0).x), textureLoad(materials, pixel * params.has_materials, 0).x);
}

fn stage(offset: vec2u, loaded: vec2u) {
    depths[staged_at(offset)] = bitcast<f32>(loaded.x);
    surfaces[staged_at(offset)] = loaded.y;
}

fn three_depths(first: u32, stride: u32) -> vec3f {
    return vec3f(depths[first], depths[first + stride], depths[first + 2u * stride]);
}

fn three_surfaces(first: u32, stride: u32) -> vec3u {
    return vec3u(surfaces[first], surfaces[first + stride], surfaces[first + 2u * stride]);
}

// Whether 3 × 3 pixels, `stride` apart, are in the picture and on one flat surface. A plane's
// projected depth is linear across the screen, so any bend in it is a crease or a step.
fn is_smooth(group_origin: vec2u, offset: vec2u, stride: u32) -> bool {
    let rows = vec3u(staged_at(offset), staged_at(offset + vec2u(0u, stride)), staged_at(offset + vec2u(0u, 2u * stride)));
    let surface = vec3u(surfaces[rows.x]);
    let differences = (three_surfaces(rows.x, stride) ^ surface) | (three_surfaces(rows.y, stride) ^ surface) | (three_surfaces(rows.z, stride) ^ surface);
    let patch_depths = mat3x3f(three_depths(rows.x, stride), three_depths(rows.y, stride), three_depths(rows.z, stride));
    const BEND = vec3f(-0.5, 1.0, -0.5);
    let bends = max(abs(patch_depths * BEND), abs(BEND * patch_depths));
    let centre = patch_depths[1].y;
    let tolerance = params.depth_tolerance * abs(centre - params.far_depth) + DEPTH_ROUNDING * centre;
    return all(differences == vec3u()) && all(bends <= vec3f(tolerance)) && all(group_origin + offset + 2u * stride < params.grid.size);
}

@compute @workgroup_size(EDGE_GROUP, EDGE_GROUP)
fn find_edges(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u, @builtin(local_invocation_index) thread: u32) {
    let origin = group.xy * (BLOCK * EDGE_GROUP);
    // The threads cover the pixels square by square, with all their loads under way at once.
    var loaded: array<vec2u, BLOCK * BLOCK>;
    for (var square = 0u; square < BLOCK * BLOCK; square++) {
        loaded[square] = load_pixel(origin + local.xy + EDGE_GROUP * pixel_in_block(square));
    }
    // There are just enough of them for the last row and column, but for the corner.
    let along = thread % (SPAN - 1u);
    let border = select(vec2u(along, SPAN - 1u), vec2u(SPAN - 1u, along), thread >= SPAN - 1u);
    let corner = load_pixel(origin + SPAN - 1u);
    stage(border, load_pixel(origin + border));
    if thread == 0u {
        stage(vec2u(SPAN - 1u), corner);
    }
    for (var square = 0u; square < BLOCK * BLOCK; square++) {
        stage(local.xy + EDGE_GROUP * pixel_in_block(square), loaded[square]);
    }
    workgroupBarrier();
    let offset = local.xy * BLOCK;
    if any(origin + offset >= params.grid.size) {
        return;
    }
    if all(origin + offset == vec2u()) {
        start_list();
    }
    var levels = rate_levels(pixel_rate(params.grid, (origin + offset) * params.has_rates));
    var edges = 0u;
    if any(levels > vec2u()) {
        for (var quad = 0u; quad < 4u; quad++) {
            edges |= u32(!is_smooth(origin, offset + 2u * vec2u(quad & 1u, quad >> 1u), 1u)) << quad;
        }
        if any(levels > vec2u(1u)) && (edges != 0u || !is_smooth(origin, offset, 2u)) {
            levels = min(levels, vec2u(1u));
        }
    }
    let block = (rate_code(levels) << BLOCK_RATE_SHIFT) | (edges << BLOCK_EDGES_SHIFT);
    textureStore(blocks_out, (origin + offset) / BLOCK, vec4u(block));
}
