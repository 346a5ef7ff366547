import self::SCENE;

// The instance plus one, or zero for the sky, and the triangle.
var visibility: texture_2d<u32>;

// Sixteen roundings of an f32: more than a position gathers on its way to a triangle test.
const ROUNDING = 9.5e-7;
// Shading normals lean at least this far toward the viewer, as a cosine.
const MIN_FACING = 0.01;

struct Surface {
    position: vec3f,
    // A point just clear of the surface on the viewer's side, for rays to start from.
    ray_origin: vec3f,
    to_viewer: vec3f,
    // Both are unit vectors on the viewer's side.
    face_normal: vec3f,
    normal: vec3f,
    base_color: vec3f,
    emission: vec3f,
    metallic: f32,
    roughness: f32,
    specular: f32,
    // Both are glTF's: shares of the part that is not metal. The diffuse one has its tint in rgb.
    transmission: f32,
    diffuse_transmission: vec4f,
    is_unlit: bool,
}

// A point of a triangle, for its textures.
struct Spot {
    vertices: vec3u,
    // The weights of the second and third corners, and their steps to the pixels across and down.
    weights: vec2f,
    steps: mat2x2f,
}

// From the first corner's texture coordinates to the others', and then those of the first.
fn uv_frame(map: Map, spot: Spot) -> mat3x2f {
    let at = spot.vertices;
    var uvs = mat3x2f(vertices[at.x].uv, vertices[at.y].uv, vertices[at.z].uv);
    if map.on_second_uvs != 0u {
        uvs = mat3x2f(vertices[at.x].second_uv, vertices[at.y].second_uv, vertices[at.z].second_uv);
    }
    return mat3x2f(uvs[1] - uvs[0], uvs[2] - uvs[0], uvs[0]);
}

fn sample_spot(atlas: texture_2d_array<f32>, map: Map, spot: Spot) -> vec4f {
    let uvs = uv_frame(map, spot);
    return sample_map(atlas, map, Footprint(uvs * vec3f(spot.weights, 1.0), mat2x2f(uvs[0], uvs[1]) * spot.steps));
}

// What a camera makes of a surface. To all other rays an unlit one is like any other.
fn as_seen(surface: Surface) -> Surface {
    var seen = surface;
    if surface.is_unlit {
        seen.emission += surface.base_color;
        seen.base_color = vec3f();
        seen.metallic = 0.0;
        seen.specular = 0.0;
    }
    return seen;
}

// The weights of a triangle's second and third corners where `ray` meets its plane.
fn plane_weights(ray: Ray, corner: vec3f, edges: mat2x3f) -> vec2f {
    let moment = cross(ray.origin - corner, ray.direction);
    let scaled = vec2f(-dot(edges[1], moment), dot(edges[0], moment));
    let facing = dot(cross(edges[0], edges[1]), ray.direction);
    return select(scaled / facing, vec2f(), facing == 0.0);
}

// The weights of all three corners. The rasteriser snaps corners, so a ray can pass just outside the
// triangle that it reports.
fn inside_weights(hit: vec2f) -> vec3f {
    let inside = max(vec3f(1.0 - hit.x - hit.y, hit), vec3f());
    return inside / (inside.x + inside.y + inside.z);
}

// Safe for vectors whose squares would leave the range of an f32.
fn normalize_or(v: vec3f, otherwise: vec3f) -> vec3f {
    let largest = max(abs(v.x), max(abs(v.y), abs(v.z)));
    return select(otherwise, normalize(v / largest), largest > 1e-30);
}

// The surface at `pixel`, which sees a triangle; `seen` is its texel of `visibility`.
// Textures are filtered for a sample that stands for `size` pixels.
fn visible_surface(pixel: vec2u, size: vec2u, seen: vec2u) -> Surface {
    let point = vec2f(pixel) + 0.5;
    let step = vec2f(size);
    return as_seen(surface_along(camera_ray(point), camera_ray(point + vec2f(step.x, 0.0)), camera_ray(point + vec2f(0.0, step.y)), seen));
}

// The surface where `ray` meets the triangle `seen`. Textures are filtered out to the rays beside it.
fn surface_along(ray: Ray, ray_across: Ray, ray_down: Ray, seen: vec2u) -> Surface {
    let instance = seen.x - 1u;
    let placement = instances[instance].placement;
    let material = instances[instance].material;
    let a = corners[3u * seen.y];
    let b = corners[3u * seen.y + 1u];
    let c = corners[3u * seen.y + 2u];
    let mesh_edges = mat2x3f(b.position - a.position, c.position - a.position);
    let corner = world_position(placement, a.position);
    let linear = transpose(mat3x3f(placement.rows[0].xyz, placement.rows[1].xyz, placement.rows[2].xyz));
    let edges = linear * mesh_edges;

    let hit = plane_weights(ray, corner, edges);
    let across = plane_weights(ray_across, corner, edges) - hit;
    let down = plane_weights(ray_down, corner, edges) - hit;
    let weights = inside_weights(hit);

    var surface: Surface;
    surface.position = corner + edges * weights.yz;
    surface.to_viewer = -normalize(ray.direction);
    let handedness = select(1.0, -1.0, determinant(linear) < 0.0);
    let front = normalize_or(cross(edges[0], edges[1]) * handedness, surface.to_viewer);
    let side = select(-1.0, 1.0, dot(front, surface.to_viewer) >= 0.0);
    surface.face_normal = front * side;
    // Rounding errors grow with the numbers that were added, axis by axis, so no bias needs
    // tuning: Wächter and Binder 2019, "A Fast and Robust Method for Avoiding Self-Intersection".
    let reach = max(abs(a.position), max(abs(b.position), abs(c.position)));
    let added = mat3x3f(abs(linear[0]), abs(linear[1]), abs(linear[2])) * reach + abs(translation(placement));
    let error = ROUNDING * (dot(added, abs(front)) + length(surface.position));
    surface.ray_origin = surface.position + surface.face_normal * error;

    let va = vertices[a.vertex];
    let vb = vertices[b.vertex];
    let vc = vertices[c.vertex];
    let spot = Spot(vec3u(a.vertex, b.vertex, c.vertex), weights.yz, mat2x2f(across, down));
    let color = mat3x4f(vertex_color(va.color), vertex_color(vb.color), vertex_color(vc.color)) * weights;
    apply_material(&surface, material, spot, color.rgb, side);

    let normals = mat3x4f(unpack_signed(va.normal), unpack_signed(vb.normal), unpack_signed(vc.normal));
    var normal = normalize_or(world_normal(instance, (normals * weights).xyz), front);
    // Some files wind their triangles against their normals.
    normal *= select(1.0, -1.0, dot(normal, front) < 0.0);
    if materials[material].normal_map.size.x != 0u {
        let map = materials[material].normal_map;
        let tangents = mat3x4f(unpack_signed(va.tangent), unpack_signed(vb.tangent), unpack_signed(vc.tangent));
        var tangent = tangents * weights;
        tangent = vec4f(linear * tangent.xyz, tangent.w * handedness);
        if all(va.tangent == vec2u()) {
            let uvs = uv_frame(map, spot);
            tangent = triangle_tangent(edges, map_matrix(map) * mat2x2f(uvs[0], uvs[1]), normal);
        }
        let texel = 2.0 * sample_spot(linear_atlas, map, spot).xyz - 1.0;
        normal = bend_normal(normal, tangent, vec3f(texel.xy * materials[material].normal_scale, texel.z));
    }
    normal *= side;
    let lean = max(MIN_FACING - dot(normal, surface.to_viewer), 0.0);
    surface.normal = normalize(normal + lean * surface.to_viewer);
    return surface;
}

// A point just clear of the surface, on the side that `direction` leaves by.
fn origin_toward(surface: Surface, direction: vec3f) -> vec3f {
    return select(2.0 * surface.position - surface.ray_origin, surface.ray_origin, dot(surface.face_normal, direction) > 0.0);
}

fn apply_material(surface: ptr<function, Surface>, material: u32, spot: Spot, color: vec3f, side: f32) {
    var base_color = materials[material].base_color.rgb * color;
    if materials[material].base_color_map.size.x != 0u {
        base_color *= sample_spot(srgb_atlas, materials[material].base_color_map, spot).rgb;
    }
    var emission = materials[material].emission * max(side, materials[material].back_emission);
    if materials[material].emission_map.size.x != 0u {
        emission *= sample_spot(srgb_atlas, materials[material].emission_map, spot).rgb;
    }
    var finish = vec2f(materials[material].roughness, materials[material].metallic);
    if materials[material].metallic_roughness_map.size.x != 0u {
        finish *= sample_spot(linear_atlas, materials[material].metallic_roughness_map, spot).gb;
    }
    var transmission = materials[material].transmission;
    if materials[material].transmission_map.size.x != 0u {
        transmission *= sample_spot(linear_atlas, materials[material].transmission_map, spot).r;
    }
    (*surface).transmission = transmission;
    (*surface).diffuse_transmission = materials[material].diffuse_transmission;
    (*surface).is_unlit = materials[material].is_unlit != 0u;
    (*surface).base_color = base_color;
    (*surface).emission = emission;
    (*surface).roughness = finish.x;
    (*surface).metallic = finish.y;
    (*surface).specular = materials[material].specular;
}

// A tangent in glTF's form for a mesh that has none. A normal map's +y is up in its image, along -v.
fn triangle_tangent(edges: mat2x3f, uv_edges: mat2x2f, normal: vec3f) -> vec4f {
    let orientation = sign(determinant(uv_edges));
    let along_u = edges * vec2f(uv_edges[1].y, -uv_edges[0].y) * orientation;
    let along_v = edges * vec2f(-uv_edges[1].x, uv_edges[0].x) * orientation;
    return vec4f(along_u, -dot(cross(normal, along_u), along_v));
}

fn bend_normal(normal: vec3f, tangent: vec4f, mapped: vec3f) -> vec3f {
    let x = normalize_or(tangent.xyz - normal * dot(normal, tangent.xyz), vec3f());
    return normalize_or(mat3x3f(x, cross(normal, x) * sign(tangent.w), normal) * mapped, normal);
}
