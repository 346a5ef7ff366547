import crate::world::trace::RAY;
import const self::BY_DISTANCE;
import const self::BY_LEVEL;
import const self::BY_RADIANCE;
import const self::TILE;
import struct crate::world::cache::CachedLight;
import struct self::VoxelViewParams;

var<uniform> params: VoxelViewParams;
var<storage> radiance_cache: array<CachedLight>;
var picture: texture_storage_2d<rgba16float, write>;

const NEVER = 1e30;

// How far along a ray it is first in a level.
fn distance_to_level(level: u32, origin: vec3f, direction: vec3f) -> f32 {
    let speed = select(direction, vec3f(1e-9), abs(direction) < vec3f(1e-9)) * clipmap.levels[level].scale;
    let low = (vec3f(clipmap.levels[level].low) - level_point(level, origin)) / speed;
    let high = low + f32(clipmap.side) / speed;
    let near = max(min(low, high), vec3f());
    let far = max(low, high);
    let entry = max(near.x, max(near.y, near.z));
    return select(NEVER, entry, entry < min(far.x, min(far.y, far.z)));
}

// `trace_ray` only moves to coarser levels, so a camera outside the finest works inward first.
fn finest_hit(origin: vec3f, direction: vec3f) -> Hit {
    let finest = clamp(params.least_level, clipmap.finest, clipmap.coarsest);
    var level = clipmap.coarsest;
    var entry = distance_to_level(level, origin, direction);
    var hit = Hit();
    for (; entry < NEVER && !hit.blocked; level--) {
        let low = vec3f(clipmap.levels[level].low);
        let point = clamp(level_point(level, origin + entry * direction), low + 0.01, low + f32(clipmap.side) - 0.01);
        let start = RayStart(point, level);
        var next = NEVER;
        if level > finest {
            next = distance_to_level(level - 1u, origin, direction);
        }
        if next > entry {
            hit = trace_ray(start, select(ray_exit(start, direction), origin + next * direction, next < NEVER));
        }
        entry = next;
    }
    return hit;
}

fn hit_color(hit: Hit, origin: vec3f, direction: vec3f) -> vec3f {
    let axis = hit.face / 2u;
    let along = (hit_position(hit) - origin)[axis] / direction[axis];
    if params.colors == BY_DISTANCE {
        let share = along / length(clipmap.greatest - clipmap.least);
        let line = select(1.0, 0.5, fract(log2(max(along, 1e-9))) < 0.06);
        return vec3f(line / (1.0 + 60.0 * share * share + 4.0 * share));
    }
    let surface = surfaces[hit_surfel(hit)];
    let glow = surface_emission(surface);
    if params.colors == BY_RADIANCE {
        return as_half(unpack_rgbe(radiance_cache[hit_surfel(hit)].radiance) + glow);
    }
    var color = max(surface_albedo(surface), glow / max(max(glow.r, glow.g), max(glow.b, 1e-30)));
    if params.colors == BY_LEVEL {
        let hue = 0.5 + 0.5 * cos(2.0 * f32(hit.level) - vec3f(0.0, 2.094, 4.189));
        color = 0.05 + 0.8 * hue * hue;
    }
    // A shade for each axis, and a checker, tell flat runs of voxels apart.
    let checker = select(1.0, 0.85, ((hit.node.x ^ hit.node.y ^ hit.node.z) & 1) != 0);
    return color * vec3f(0.6, 0.9, 0.4)[axis] * checker;
}

@compute @workgroup_size(TILE, TILE)
fn draw_voxels(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.size) {
        return;
    }
    let clip = (vec2f(thread.xy) + 0.5) / vec2f(params.size) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    let ahead = params.position_from_clip * vec4f(clip, 0.5, 1.0);
    let point = ahead.xyz / ahead.w;
    let is_parallel = any(params.parallel != vec3f());
    let direction = select(normalize(point), params.parallel, is_parallel);
    let origin = params.camera + select(vec3f(), point - direction * dot(point, direction), is_parallel);
    let hit = finest_hit(origin, direction);
    var color = vec3f();
    if hit.blocked && hit.face != NO_FACE {
        color = hit_color(hit, origin, direction);
    }
    textureStore(picture, thread.xy, vec4f(color, 1.0));
}
