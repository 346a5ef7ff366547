// Keeps threads at work. The longest of 32 paths has several times the mean's vertices, so a thread
// whose path has ended takes another pixel: Novák et al. 2010, "Path Regeneration for Interactive
// Path Tracing". There is a thread for each pixel, and most find none left.

import self::PATHS;
import const self::TILE;

var radiance: texture_storage_2d<rgba32float, write>;

// A thread takes no new pixel after about this many turns of its loops, since Mesa's software driver
// ends them all after 65,535.
const THREAD_TURNS = 8192u;

// Pixels are handed out tile by tile. Past the last, they lie below the picture.
fn take_pixel() -> vec2u {
    let index = atomicAdd(&sources.pixels_taken, 1u);
    let tile = index / (TILE * TILE);
    let across = (frame.size.x + TILE - 1u) / TILE;
    return vec2u(tile % across, tile / across) * TILE + vec2u(index, index / TILE) % TILE;
}

// Walks until the thread's last ray is over. Each follows the one before at once. Returns the steps.
fn trace_rays(stack: ptr<function, Stack>) -> u32 {
    var steps = 0u;
    var begun = 0u;
    var is_over = true;
    for (; begun < ray_count || !is_over; steps++) {
        if is_over {
            let next = rays[begun];
            begin_walk(Search(next.ray, next.reach, next.shadow_reach, false, vec2u(next.key, 0u)));
            begun++;
        }
        is_over = step_walk(stack);
        if is_over && all(walk.seen == rays[begun - 1u].aimed) {
            path.light += rays[begun - 1u].light * passed_light;
        }
    }
    ray_count = 0u;
    return steps;
}

fn begin_pixel(pixel: vec2u) {
    pixel_seed = hash3(vec3u(pixel, 0u)).x;
    var seen = textureLoad(visibility, pixel, 0).xy;
    if !IS_PLAIN && frame.has_clear != 0u {
        let clear = walk_to_clear(sight_at(pixel, seen), pixel);
        seen = select(seen, clear, clear.x != 0u);
    }
    begin_path(camera_ray(vec2f(pixel) + 0.5), seen);
}

@compute @workgroup_size(TILE, TILE)
fn trace_paths() {
    var stack: Stack;
    var pixel = vec2u();
    for (var turns = 0u; turns < THREAD_TURNS || goes_on(); turns += MAX_CANDIDATES) {
        if !goes_on() {
            pixel = take_pixel();
            if pixel.y / TILE * TILE >= frame.size.y {
                break;
            }
            begin_pixel(min(pixel, frame.size - 1u));
        }
        if path.seen.x != 0u {
            visit_vertex(pixel);
            turns += trace_rays(&stack);
            path.seen = walk.seen;
        }
        if goes_on() && path.seen.x == 0u {
            add_emission(sky_radiance(normalize(path.ray.direction)));
            path.throughput = vec3f();
        }
        if !goes_on() && all(pixel < frame.size) {
            textureStore(radiance, pixel, usable_texel(path.light));
        }
    }
}
