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

fn project(corner: u32, instance: u32) -> Fragment {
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
