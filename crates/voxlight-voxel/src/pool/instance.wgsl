// Reads an instance's record, and its mesh in its own space. An instance is its address. The
// importer declares `geometry`. Triangles and clusters are numbered within their mesh.

import self::RECORD_OFFSETS;
import const crate::pool::mesh::CLUSTER_TRIANGLES;
import const crate::pool::mesh::NARROW_INDEX_BITS;
import const self::IS_MIRRORED;
import const self::HAS_NARROW_INDICES;
import const self::HAS_UVS;
import const self::HAS_SECOND_UVS;

// An empty box reaches from plus this to minus this.
const EMPTY_BOX_REACH = 3.4e38;

struct Box {
    least: vec3f,
    greatest: vec3f,
}

// `field` is one of the `INSTANCE_` offsets, in words.
fn instance_field(instance: u32, field: u32) -> u32 {
    return geometry[instance + field / 4u][field % 4u];
}

fn instance_has(instance: u32, flag: u32) -> bool {
    return (instance_field(instance, INSTANCE_FLAGS) & flag) != 0u;
}

fn instance_material(instance: u32) -> u32 {
    return instance_field(instance, INSTANCE_MATERIAL);
}

fn instance_triangle_count(instance: u32) -> u32 {
    return instance_field(instance, INSTANCE_TRIANGLE_COUNT);
}

fn instance_tag(instance: u32) -> u32 {
    return instance_field(instance, INSTANCE_TAG);
}

fn narrow_indices(words: vec2u) -> vec3u {
    let third = words >> vec2u(NARROW_INDEX_BITS);
    return vec3u(words & vec2u((1u << NARROW_INDEX_BITS) - 1u), third.x | (third.y << (32u - NARROW_INDEX_BITS)));
}

// Counter-clockwise from the front in the world, even under a mirror.
fn triangle_indices(instance: u32, triangle: u32) -> vec3u {
    let is_narrow = instance_has(instance, HAS_NARROW_INDICES);
    let quad = geometry[instance_field(instance, INSTANCE_TRIANGLES) + select(triangle, triangle / 2u, is_narrow)];
    let indices = select(quad.xyz, narrow_indices(select(quad.xy, quad.zw, triangle % 2u == 1u)), is_narrow);
    return select(indices, indices.xzy, instance_has(instance, IS_MIRRORED));
}

// The corners, as columns, in the instance's space and pose.
fn local_corners(instance: u32, triangle: u32) -> mat3x3f {
    let vertices = instance_field(instance, INSTANCE_POSITIONS) + triangle_indices(instance, triangle);
    return mat3x3f(
        bitcast<vec3f>(geometry[vertices.x].xyz),
        bitcast<vec3f>(geometry[vertices.y].xyz),
        bitcast<vec3f>(geometry[vertices.z].xyz),
    );
}

// Of its least corner. The greatest follows.
fn cluster_box_address(instance: u32, cluster: u32) -> u32 {
    return instance_field(instance, INSTANCE_CLUSTER_BOXES) + 2u * cluster;
}
