// Finds the nearest point of the mesh for each voxel centre within BAND_RADIUS of it.

import SCATTER;
import BAND_KEY;
import NEAREST;

struct BandParams {
    scatter: Scatter,
}

var<uniform> params: BandParams;
var<storage, read_write> band: array<atomic<u32>>;

var<private> flat_triangle: Flat;

fn walk_rules() -> WalkRules {
    return scatter_rules(0u, false, BAND_RADIUS - 0.5);
}

fn walk_load(item: vec2u) -> WalkTriangle {
    let t = grid_triangle(item.x);
    flat_triangle = flatten_triangle(t.a, t.b, t.c);
    return t;
}

fn walk_emit(item: vec2u, triangle: WalkTriangle, voxel: vec3i, count: u32) {
    let way = flat_way(flat_triangle, vec3f(voxel) + 0.5);
    let squared = dot(way, way);
    if squared < BAND_RADIUS * BAND_RADIUS {
        let index = slab_row(voxel) * u32(params.scatter.dims.x) + u32(voxel.x);
        atomicMin(&band[index], band_key(band_steps(sqrt(squared)), way));
    }
}
