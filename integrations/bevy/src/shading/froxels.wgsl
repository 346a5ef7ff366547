#define_import_path bevy_voxlight::froxels

#import bevy_pbr::mesh_view_bindings::{view, view_transmission_texture}
#import bevy_pbr::pbr_types::PbrInput
#import bevy_voxlight::froxel_layout::{FOG_TEXEL, FROXEL_SLICES, GRID_TEXEL, SPACING_TEXEL, froxel_texel, slice_at_depth}

// A point among the froxels.
struct Place {
    grid: vec2u,
    point: vec3f,
    has_fog: bool,
}

fn are_bound() -> bool {
    return textureNumLevels(view_transmission_texture) == 2u;
}

// Bevy's sampler must stay on mip 0, so these are filtered by hand.
fn load(texel: vec2u) -> vec4f {
    return textureLoad(view_transmission_texture, texel, 1);
}

fn place_of(surface: PbrInput) -> Place {
    let grid = load(GRID_TEXEL);
    let uv = (surface.frag_coord.xy - view.main_pass_viewport.xy) / view.main_pass_viewport.zw;
    let slice = slice_at_depth(load(SPACING_TEXEL).xyz, -(view.view_from_world * vec4f(surface.world_position.xyz, 1.0)).z);
    return Place(vec2u(grid.xy), vec3f(clamp(uv * grid.xy - 0.5, vec2f(), grid.xy - 1.0), slice), grid.z > 0.0);
}

// One of the eight froxels around a place, and in w its trilinear weight.
fn neighbour(place: Place, corner: u32) -> vec4f {
    let froxel = floor(place.point) + vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
    let nearness = 1.0 - abs(place.point - froxel);
    return vec4f(min(froxel, vec3f(vec3u(place.grid, FROXEL_SLICES) - 1u)), nearness.x * nearness.y * nearness.z);
}

// The mean radiance around `normal`, in cd/m².
fn light_toward(place: Place, normal: vec3f) -> vec3f {
    let faces = vec3u(0u, 2u, 4u) + vec3u(normal > vec3f());
    var sum = vec4f();
    for (var corner = 0u; corner < 8u; corner++) {
        let near = neighbour(place, corner);
        let first = froxel_texel(place.grid, vec3u(near.xyz), 0u);
        let cube = mat3x4f(load(first + vec2u(faces.x, 0u)), load(first + vec2u(faces.y, 0u)), load(first + vec2u(faces.z, 0u)));
        sum += vec4f((cube * (normal * normal)).rgb, 1.0) * (near.w * cube[0].a);
    }
    return sum.rgb / (max(sum.a, 1e-9) * view.exposure);
}

// The exposed light that fog adds before a place, and its transmittance.
fn fog_before(place: Place) -> vec4f {
    var sum = vec4f();
    for (var corner = 0u; corner < 8u; corner++) {
        let near = neighbour(place, corner);
        sum += near.w * load(froxel_texel(place.grid, vec3u(near.xyz), FOG_TEXEL));
    }
    return sum;
}
