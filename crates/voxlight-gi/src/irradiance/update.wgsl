// Lights the probe grid. A probe is an ambient cube (Mitchell et al. 2006, "Shading in Valve's Source
// Engine"): the light on a face that looks each way along each axis, times a weight, and that weight.

var<storage> surfaces: array<Surface>;
var<storage> radiance: array<u32>;
var<storage, read_write> grid_light: array<vec4f>;
// Tracing has no storage buffer to spare, so its results pass through a texture.
var traced_out: texture_storage_2d<rgba32float, write>;
var traced: texture_2d<f32>;

struct GridRay {
    direction: vec3f,
    found: vec3f,
    sampled_direction: vec3f,
    sampled: vec3f,
}

var<workgroup> grid_rays: array<GridRay, GRID_RAYS>;

fn face_texel(face: u32) -> vec2u {
    return vec2u(face % (6u * GRID_ROW), face / (6u * GRID_ROW));
}

fn is_due(probe: u32) -> bool {
    let level = cell_level(probe * BRICK_CELLS);
    let in_turn = probe >= params.first_due && probe < params.end_due;
    return probe < params.count && level >= clipmap.finest && (in_turn || ((params.scrolled_levels >> level) & 1u) != 0u);
}

// Every probe takes the same directions, so what noise is left is smooth in space.
fn trace_grid_ray(probe: u32, lane: u32) -> GridRay {
    let level = cell_level(probe * BRICK_CELLS);
    let start = RayStart(vec3f(4 * cell_place(probe * BRICK_CELLS)) + 0.5, level);
    let random = lattice_point(params.frame * GRID_RAYS + lane, OFF_AXIS);
    var ray = GridRay();
    ray.direction = sphere_cap_point(random.xy, -1.0);
    ray.found = found_light(find_surfel(start, ray.direction), ray.direction, lights.newest_radiance);
    if has_sampled_lights() {
        let position = world_point(level, start.point);
        var reservoir = Reservoir(LightSample(), 0.0, fract(random.y + random.z));
        offer_sampled(&reservoir, position, vec3f(), random);
        ray.sampled = shadowed_light(reservoir, position, start);
        ray.sampled_direction = reservoir.kept.direction;
    }
    return ray;
}

@compute @workgroup_size(GRID_RAYS)
fn trace_grid(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let probe = params.first_traced + folded_group(group);
    grid_rays[lane] = GridRay();
    if is_due(probe) {
        grid_rays[lane] = trace_grid_ray(probe, lane);
    }
    workgroupBarrier();
    if !is_due(probe) || lane >= 6u {
        return;
    }
    let normal = vec3f(axis_step(lane / 2u)) * select(-1.0, 1.0, lane % 2u == 1u);
    var found = vec4f();
    var sampled = vec3f();
    for (var i = 0u; i < GRID_RAYS; i++) {
        found += vec4f(grid_rays[i].found, 1.0) * saturate(dot(normal, grid_rays[i].direction));
        sampled += grid_rays[i].sampled * saturate(dot(normal, grid_rays[i].sampled_direction));
    }
    textureStore(traced_out, face_texel(6u * probe + lane), vec4f(sound_light(found.rgb + sampled * found.w / f32(GRID_RAYS)), found.w));
}

@compute @workgroup_size(BLEND_THREADS)
fn blend_grid(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let face = folded_group(group) * BLEND_THREADS + lane;
    if face < 6u * params.count {
        grid_light[face] = grid_light[face] * params.kept + select(vec4f(), textureLoad(traced, face_texel(face), 0), is_due(face / 6u));
    }
}
