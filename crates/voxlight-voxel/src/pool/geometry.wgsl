// Reads the geometry pool's triangles in the world.

import crate::pool::instance::INSTANCE;
import const crate::pool::instance::TILE_METRES;
import struct crate::pool::FarPoint;
import struct self::PlacedCluster;

var<storage> geometry: array<vec4u>;
var<storage> placed_clusters: array<PlacedCluster>;

// A triangle's corners, for multiplying by barycentric weights.
struct Paint {
    uvs: mat3x2f,
    colors: mat3x4f,
}

// Rows of the affine map from the mesh to the world, less `origin`: `vec4f(p, 1.0) * rows`.
fn instance_rows(instance: u32, origin: FarPoint) -> mat3x4f {
    let tiles = bitcast<vec3i>(geometry[instance + INSTANCE_TILE_QUAD].xyz) - origin.tile;
    let shift = vec3f(tiles) * f32(TILE_METRES) - origin.within;
    let rows = instance + INSTANCE_ROWS_QUAD;
    return mat3x4f(
        bitcast<vec4f>(geometry[rows]) + vec4f(0.0, 0.0, 0.0, shift.x),
        bitcast<vec4f>(geometry[rows + 1u]) + vec4f(0.0, 0.0, 0.0, shift.y),
        bitcast<vec4f>(geometry[rows + 2u]) + vec4f(0.0, 0.0, 0.0, shift.z),
    );
}

// The corners, as columns, relative to `origin`.
fn triangle_corners(instance: u32, triangle: u32, origin: FarPoint) -> mat3x3f {
    let corners = local_corners(instance, triangle);
    let rows = instance_rows(instance, origin);
    return mat3x3f(vec4f(corners[0], 1.0) * rows, vec4f(corners[1], 1.0) * rows, vec4f(corners[2], 1.0) * rows);
}

fn triangle_paint(instance: u32, triangle: u32) -> Paint {
    let indices = triangle_indices(instance, triangle);
    var uvs = mat3x2f();
    if instance_has(instance, HAS_UVS) {
        uvs = triangle_uvs(instance_field(instance, INSTANCE_UVS), indices);
    }
    let colors = instance_field(instance, INSTANCE_COLORS) + indices;
    return Paint(
        uvs,
        mat3x4f(
            unpack4x8unorm(geometry[colors.x].w),
            unpack4x8unorm(geometry[colors.y].w),
            unpack4x8unorm(geometry[colors.z].w),
        ),
    );
}

fn paint_uv_area(paint: Paint) -> f32 {
    return 0.5 * abs(determinant(mat2x2f(paint.uvs[1] - paint.uvs[0], paint.uvs[2] - paint.uvs[0])));
}

fn triangle_uvs(uvs: u32, indices: vec3u) -> mat3x2f {
    return mat3x2f(vertex_uv(uvs, indices.x), vertex_uv(uvs, indices.y), vertex_uv(uvs, indices.z));
}

fn vertex_uv(uvs: u32, index: u32) -> vec2f {
    let pair = bitcast<vec4f>(geometry[uvs + index / 2u]);
    return select(pair.xy, pair.zw, index % 2u == 1u);
}

// A box around the cluster, relative to `origin`.
fn cluster_box(instance: u32, cluster: u32, origin: FarPoint) -> Box {
    let address = cluster_box_address(instance, cluster);
    let least = bitcast<vec3f>(geometry[address].xyz);
    let greatest = bitcast<vec3f>(geometry[address + 1u].xyz);
    let rows = instance_rows(instance, origin);
    let centre = vec4f(0.5 * (least + greatest), 1.0) * rows;
    let reach = 0.5 * (greatest - least) * mat3x3f(abs(rows[0].xyz), abs(rows[1].xyz), abs(rows[2].xyz));
    return Box(centre - reach, centre + reach);
}
