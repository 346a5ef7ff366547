import crate::view::FRAME;
import self::MAPS;
import self::geometry::LAYOUTS;
import struct self::Placement;
import struct self::Instance;
import struct self::materials::Material;

var<storage> instances: array<Instance>;
var<storage> corners: array<Corner>;
var<storage> vertices: array<Vertex>;
var<storage> materials: array<Material>;

// The instance number that a pixel or a ray has when it is in none.
const NO_INSTANCE = 0xffffffffu;

fn rows_times(rows: array<vec4f, 3>, v: vec3f) -> vec3f {
    return vec3f(dot(rows[0].xyz, v), dot(rows[1].xyz, v), dot(rows[2].xyz, v));
}

// Where a mesh's origin is, from the camera. Its offset within `cell` is the `w` of `rows`.
fn from_camera(cell: vec3i, rows: array<vec4f, 3>) -> vec3f {
    let offset = vec3f(rows[0].w, rows[1].w, rows[2].w);
    return vec3f(cell - frame.camera_cell) + (offset - frame.camera_offset);
}

fn translation(placement: Placement) -> vec3f {
    return from_camera(placement.cell, placement.rows);
}

fn world_position(placement: Placement, position: vec3f) -> vec3f {
    return rows_times(placement.rows, position) + translation(placement);
}

fn mesh_ray(instance: u32, ray: Ray) -> Ray {
    let inverse = instances[instance].inverse_rows;
    let origin = ray.origin - from_camera(instances[instance].placement.cell, inverse);
    return Ray(rows_times(inverse, origin), rows_times(inverse, ray.direction));
}

fn world_normal(instance: u32, normal: vec3f) -> vec3f {
    let rows = instances[instance].inverse_rows;
    return mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz) * normal;
}

fn unpack_signed(packed: vec2u) -> vec4f {
    return vec4f(unpack2x16snorm(packed.x), unpack2x16snorm(packed.y));
}

fn vertex_color(packed: vec2u) -> vec4f {
    return vec4f(unpack2x16unorm(packed.x), unpack2x16unorm(packed.y));
}

// Whether alpha leaves the surface there. A blended one is there in its share of the frames.
// Alpha comes from the first mip, since averaged alpha would thin foliage out with distance.
fn is_solid(instance: u32, triangle: u32, uv: vec2f, vertex_alpha: f32, pixel: vec2u) -> bool {
    let material = instances[instance].material;
    var alpha = materials[material].base_color.a * vertex_alpha;
    if materials[material].base_color_map.size.x != 0u {
        let map = materials[material].base_color_map;
        alpha *= sample_mip(linear_atlas, map, map_uv(map, uv), 0u).a;
    }
    let range = materials[material].cutoff_range;
    var cutoff = range.x;
    if range.y > range.x {
        cutoff = mix(range.x, range.y, independent_dither(pixel, mix_bits(instance) + triangle));
    }
    return alpha >= cutoff;
}

// `uvs` are both sets of coordinates.
fn first_mip(atlas: texture_2d_array<f32>, map: Map, uvs: vec4f) -> vec4f {
    if map.size.x == 0u {
        return vec4f(1.0);
    }
    return sample_mip(atlas, map, map_uv(map, select(uvs.xy, uvs.zw, map.on_second_uvs != 0u)), 0u);
}

// The share of a surface that passes light straight on. The rasteriser leaves out all that has any.
fn clear_share(instance: u32, uvs: vec4f) -> f32 {
    if instances[instance].is_clear == 0u {
        return 0.0;
    }
    let material = instances[instance].material;
    let metallic = materials[material].metallic * first_mip(linear_atlas, materials[material].metallic_roughness_map, uvs).b;
    return saturate(materials[material].transmission * first_mip(linear_atlas, materials[material].transmission_map, uvs).r) * saturate(1.0 - metallic);
}

// What a smooth, thin wall does not reflect between its two faces, each by Schlick's approximation.
fn unreflected(specular: f32, cosine: f32) -> f32 {
    let reflectance = specular * mix(0.04, 1.0, pow(max(1.0 - abs(cosine), 1e-9), 5.0));
    return (1.0 - reflectance) / (1.0 + reflectance);
}
