// Lists each triangle in the cells whose voxels it may reach. The walker's voxels are those cells.
// The importer defines the constant FILLS, which is false to only count.

import SCATTER;
import struct ListParams;

var<uniform> params: ListParams;
// For each cell, how many triangles it has or where its next one goes.
var<storage, read_write> cursors: array<atomic<u32>>;
var<storage, read_write> listed: array<u32>;

// From a cell's middle to its outermost voxel centres.
const CENTRES = 0.375;

var<private> unit_normal: vec3f;

fn walk_rules() -> WalkRules {
    return scatter_rules(0u, false, params.reach + CENTRES - 0.5);
}

fn walk_load(item: vec2u) -> WalkTriangle {
    let t = grid_triangle(item.x);
    let normal = steady_normal(t.a, t.b, t.c);
    unit_normal = normal * inverseSqrt(max(dot(normal, normal), 1e-36));
    return t;
}

// The walker grows a triangle by a box. Two tests round off its corners.
fn walk_emit(item: vec2u, t: WalkTriangle, cell: vec3i, count: u32) {
    let middle = vec3f(cell) + 0.5;
    let gap = max(max(min(t.a, min(t.b, t.c)) - middle, middle - max(t.a, max(t.b, t.c))) - CENTRES, vec3f(0.0));
    let height = abs(dot(t.a - middle, unit_normal)) - CENTRES * dot(abs(unit_normal), vec3f(1.0));
    if dot(gap, gap) < params.reach * params.reach && height < params.reach {
        let place = atomicAdd(&cursors[slab_row(cell) * params.row_cells + u32(cell.x)], 1u);
        if FILLS {
            listed[place] = item.x;
        }
    }
}
