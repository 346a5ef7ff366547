// Reads the geometry pool. An instance is its address; `InstanceRecord` in geometry.rs is its
// layout. Triangles and clusters are numbered within their mesh.

var<storage> geometry: array<vec4u>;
// x: an instance, or 0 for a vacant entry. y: one of its clusters.
var<storage> placed_clusters: array<vec4u>;

struct Box {
    least: vec3f,
    greatest: vec3f,
}

// A triangle's corners, for multiplying by barycentric weights.
struct Paint {
    uvs: mat3x2f,
    colors: mat3x4f,
}

// Rows of the affine map from the mesh to the world, less `origin`: `vec4f(p, 1.0) * rows`.
fn instance_rows(instance: u32, origin: FarPoint) -> mat3x4f {
    let tiles = bitcast<vec3i>(geometry[instance + 3u].xyz) - origin.tile;
    let shift = vec3f(tiles) * f32(TILE_METRES) - origin.within;
    return mat3x4f(
        bitcast<vec4f>(geometry[instance]) + vec4f(0.0, 0.0, 0.0, shift.x),
        bitcast<vec4f>(geometry[instance + 1u]) + vec4f(0.0, 0.0, 0.0, shift.y),
        bitcast<vec4f>(geometry[instance + 2u]) + vec4f(0.0, 0.0, 0.0, shift.z),
    );
}

fn instance_material(instance: u32) -> u32 {
    return geometry[instance + 3u].w;
}

fn instance_triangle_count(instance: u32) -> u32 {
    return geometry[instance + 4u].w;
}

fn instance_tag(instance: u32) -> u32 {
    return geometry[instance + 5u].z;
}

// Counter-clockwise from the front in the world, even under a mirror.
fn triangle_indices(instance: u32, triangle: u32) -> vec3u {
    let indices = geometry[geometry[instance + 4u].z + triangle].xyz;
    return select(indices, indices.xzy, geometry[instance + 5u].y != 0u);
}

// The corners, as columns, relative to `origin`.
fn triangle_corners(instance: u32, triangle: u32, origin: FarPoint) -> mat3x3f {
    let vertices = geometry[instance + 4u].x + triangle_indices(instance, triangle);
    let rows = instance_rows(instance, origin);
    return mat3x3f(
        vec4f(bitcast<vec3f>(geometry[vertices.x].xyz), 1.0) * rows,
        vec4f(bitcast<vec3f>(geometry[vertices.y].xyz), 1.0) * rows,
        vec4f(bitcast<vec3f>(geometry[vertices.z].xyz), 1.0) * rows,
    );
}

fn triangle_paint(instance: u32, triangle: u32) -> Paint {
    let mesh = geometry[instance + 4u];
    let indices = triangle_indices(instance, triangle);
    return Paint(
        mat3x2f(vertex_uv(mesh.y, indices.x), vertex_uv(mesh.y, indices.y), vertex_uv(mesh.y, indices.z)),
        mat3x4f(
            unpack4x8unorm(geometry[mesh.x + indices.x].w),
            unpack4x8unorm(geometry[mesh.x + indices.y].w),
            unpack4x8unorm(geometry[mesh.x + indices.z].w),
        ),
    );
}

fn paint_uv_area(paint: Paint) -> f32 {
    return 0.5 * abs(determinant(mat2x2f(paint.uvs[1] - paint.uvs[0], paint.uvs[2] - paint.uvs[0])));
}

fn vertex_uv(uvs: u32, index: u32) -> vec2f {
    if uvs == 0u {
        return vec2f();
    }
    let pair = bitcast<vec4f>(geometry[uvs + index / 2u]);
    return select(pair.xy, pair.zw, index % 2u == 1u);
}

// A box around the cluster, relative to `origin`.
fn cluster_box(instance: u32, cluster: u32, origin: FarPoint) -> Box {
    let address = geometry[instance + 5u].x + 2u * cluster;
    let least = bitcast<vec3f>(geometry[address].xyz);
    let greatest = bitcast<vec3f>(geometry[address + 1u].xyz);
    let rows = instance_rows(instance, origin);
    let centre = vec4f(0.5 * (least + greatest), 1.0) * rows;
    let reach = 0.5 * (greatest - least) * mat3x3f(abs(rows[0].xyz), abs(rows[1].xyz), abs(rows[2].xyz));
    return Box(centre - reach, centre + reach);
}
