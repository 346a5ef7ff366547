import voxlight::gi::FOG_VOLUME;
import voxlight::gi::IRRADIANCE;
import self::LAYOUT;
import struct self::FroxelParams;

var<uniform> params: FroxelParams;
var view_depth: texture_2d<f32>;
var view_fog: texture_3d<f32>;
var view_fog_sampler: sampler;
var froxels_out: texture_storage_2d<rgba16float, write>;

const LARGEST_HALF = 65504.0;
// Such a froxel counts only where all those around it are hidden too.
const HIDDEN_WEIGHT = 1e-3;

// A line of sight in view space, from depth 0 and with a step of one unit of depth.
struct Column {
    uv: vec2f,
    origin: vec3f,
    step: vec3f,
}

fn view_point(uv: vec2f, depth: f32) -> vec3f {
    let point = params.view_from_clip * vec4f(vec2f(2.0, -2.0) * (uv - 0.5), depth, 1.0);
    return point.xyz / point.w;
}

fn column_at(place: vec2u) -> Column {
    let uv = (vec2f(place) + 0.5) / vec2f(params.grid);
    let near = view_point(uv, 1.0);
    let onward = view_point(uv, 0.5) - near;
    let step = onward / -onward.z;
    return Column(uv, near + step * near.z, step);
}

@compute @workgroup_size(FROXEL_SLICES)
fn light_view_froxels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) slice: u32) {
    if all(group == vec3u()) && slice == 0u {
        textureStore(froxels_out, SPACING_TEXEL, vec4f(params.spacing, 0.0));
        textureStore(froxels_out, GRID_TEXEL, vec4f(vec2f(params.grid), f32(params.fog_reach > 0.0), 0.0));
    }
    let column = column_at(group.xy);
    // A froxel behind the opaque surface takes the light just before it, so that none comes through walls.
    let stored = textureLoad(view_depth, vec2u(column.uv * vec2f(textureDimensions(view_depth))), 0).x;
    let surface = -view_point(column.uv, max(stored, 1e-12)).z;
    let depth = min(depth_of_slice(params.spacing, f32(slice)), surface - 1e-3 * abs(surface));
    let is_hidden = depth_of_slice(params.spacing, f32(slice) - 1.0) > surface;

    let position = (params.position_from_view * vec4f(column.origin + depth * column.step, 1.0)).xyz;
    let to_viewer = normalize((params.position_from_view * vec4f(-column.step, 0.0)).xyz);
    let normal = vec3f(vec3u(group.z / 2u) == vec3u(0u, 1u, 2u)) * (2.0 * f32(group.z % 2u) - 1.0);
    let light = min(irradiance_seen(position, normal, to_viewer) * params.exposure, vec3f(LARGEST_HALF));
    textureStore(froxels_out, froxel_texel(params.grid, vec3u(group.xy, slice), group.z), vec4f(light, select(1.0, HIDDEN_WEIGHT, is_hidden)));
}

@compute @workgroup_size(FROXEL_SLICES)
fn fog_view_froxels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) slice: u32) {
    let column = column_at(group.xy);
    let distance = depth_of_slice(params.spacing, f32(slice)) * length(column.step);
    let fog = fog_at(view_fog, view_fog_sampler, column.uv, distance, params.fog_reach);
    textureStore(froxels_out, froxel_texel(params.grid, vec3u(group.xy, slice), FOG_TEXEL), vec4f(min(fog.rgb * params.scale, vec3f(LARGEST_HALF)), fog.a));
}
