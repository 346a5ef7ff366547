// Traces the rays of the grid's probes that are due.

import crate::tuning::TUNING;
import crate::world::cache::LOOK_UP;
import self::GRID;
import const self::GRID_RAYS;

var histories: texture_2d<f32>;
var traced_out: texture_storage_2d<rgba32float, write>;

struct GridRay {
    direction: vec3f,
    gradient: f32,
    found: vec3f,
    moved: f32,
    sampled_direction: vec3f,
    sampled: vec3f,
}

var<workgroup> grid_rays: array<GridRay, GRID_RAYS>;

// Frames between a probe's turns.
fn probe_period(probe: u32) -> u32 {
    let is_new = ((params.scrolled_levels >> cell_level(probe * BRICK_CELLS)) & 1u) != 0u;
    let is_steady = textureLoad(histories, probe_texel(probe), 0).x > YOUNG_FRAMES;
    return select(1u, STEADY_GRID_PERIOD, is_steady && !is_new);
}

// Every probe takes the same directions, so what noise is left is smooth in space.
fn trace_grid_ray(probe: u32, number: u32) -> GridRay {
    let level = cell_level(probe * BRICK_CELLS);
    let start = RayStart(vec3f(4 * cell_place(probe * BRICK_CELLS)) + 0.5, level);
    let random = lattice_point(number, OFF_AXIS);
    let direction = sphere_cap_point(random.xy, -1.0);
    let light = diffuse_light(find_surfel(start, direction), direction, params.frame);
    var ray = GridRay(direction * f32(light.is_lit), light.gradient, light.radiance, f32(light.has_moved), vec3f(), vec3f());
    if has_sampled_lights() {
        let position = world_point(level, start.point);
        var reservoir = Reservoir(LightSample(), 0.0, fract(random.y + random.z));
        offer_sampled(&reservoir, position, vec3f(), random);
        ray.sampled = shadowed_light(reservoir, position, start);
        ray.sampled_direction = reservoir.kept.direction;
    }
    return ray;
}

fn face_light(face: u32) -> vec4f {
    let normal = vec3f(axis_step(face / 2u)) * select(-1.0, 1.0, face % 2u == 1u);
    var found = vec4f();
    var sampled = vec3f();
    for (var i = 0u; i < GRID_RAYS; i++) {
        found += vec4f(grid_rays[i].found, 1.0) * saturate(dot(normal, grid_rays[i].direction));
        sampled += grid_rays[i].sampled * saturate(dot(normal, grid_rays[i].sampled_direction));
    }
    return vec4f(sanitized(found.rgb + sampled * found.w / f32(GRID_RAYS)), found.w);
}

// It sees one frame's gradient in each period.
fn probe_signal(period: u32) -> vec4f {
    var sum = vec4f();
    for (var i = 0u; i < GRID_RAYS; i++) {
        let ray = grid_rays[i];
        sum += vec4f(luminance(sanitized(ray.found + 0.25 * ray.sampled)), f32(period) * ray.gradient, ray.moved, 1.0);
    }
    return sum / f32(GRID_RAYS);
}

@compute @workgroup_size(GRID_RAYS)
fn trace_grid(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let probe = min(folded_group(group), params.probes - 1u);
    let level = cell_level(probe * BRICK_CELLS);
    let period = probe_period(probe);
    let is_due = level >= clipmap.finest && level <= clipmap.coarsest && (params.frame + level) % period == 0u;
    grid_rays[lane] = GridRay();
    if is_due {
        grid_rays[lane] = trace_grid_ray(probe, params.frame / period * GRID_RAYS + lane);
    }
    workgroupBarrier();
    if lane < GRID_FACES && is_due {
        textureStore(traced_out, traced_texel(probe, lane), face_light(lane));
    } else if lane == GRID_FACES {
        var signal = vec4f();
        if is_due {
            signal = probe_signal(period);
        }
        textureStore(traced_out, traced_texel(probe, lane), signal);
    }
}
