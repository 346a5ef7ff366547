// The only work that is not compute: which triangle each pixel sees.

import crate::scene::SCENE;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) seen: vec2u,
}

struct HoledFragment {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) seen: vec2u,
    @location(1) uvs: vec4f,
    @location(2) alpha: f32,
}

// Winding from homogeneous coordinates, which holds behind the camera too: Olano and Greer 1997,
// "Triangle Scan Conversion using 2D Homogeneous Coordinates". Mirroring keeps the front.
fn shows_back(instance: u32, triangle: u32) -> bool {
    let placement = instances[instance].placement;
    let first = corners[3u * triangle].position;
    let corner = frame.clip_from_world * vec4f(world_position(placement, first), 1.0);
    let to_second = frame.clip_from_world * vec4f(rows_times(placement.rows, corners[3u * triangle + 1u].position - first), 0.0);
    let to_third = frame.clip_from_world * vec4f(rows_times(placement.rows, corners[3u * triangle + 2u].position - first), 0.0);
    let is_mirrored = determinant(mat3x3f(placement.rows[0].xyz, placement.rows[1].xyz, placement.rows[2].xyz)) < 0.0;
    return (determinant(mat3x3f(corner.xyw, to_second.xyw, to_third.xyw)) < 0.0) != is_mirrored;
}

fn project(corner: u32, instance: u32) -> Fragment {
    if frame.culls_backs != 0u && materials[instances[instance].material].culls_back != 0u && shows_back(instance, corner / 3u) {
        return Fragment(vec4f(0.0, 0.0, -1.0, 1.0), vec2u());
    }
    let position = world_position(instances[instance].placement, corners[corner].position);
    return Fragment(frame.clip_from_world * vec4f(position, 1.0), vec2u(instance + 1u, corner / 3u));
}

@vertex
fn opaque_vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> Fragment {
    return project(corner, instance);
}

@fragment
fn opaque_fragment(fragment: Fragment) -> @location(0) vec2u {
    return fragment.seen;
}

@vertex
fn holed_vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> HoledFragment {
    let projected = project(corner, instance);
    let vertex = vertices[corners[corner].vertex];
    return HoledFragment(projected.position, projected.seen, vec4f(vertex.uv, vertex.second_uv), vertex_color(vertex.color).a);
}

@fragment
fn holed_fragment(fragment: HoledFragment) -> @location(0) vec2u {
    let seen = fragment.seen;
    let pixel = vec2u(fragment.position.xy);
    if !is_solid(seen.x - 1u, seen.y, fragment.uvs.xy, fragment.alpha, pixel) || clear_share(seen.x - 1u, fragment.uvs) > 0.0 {
        discard;
    }
    return seen;
}
