// Lights points on each probe's line of sight. They are drawn by the chance that light scatters
// there toward the viewer, so their plain mean is the glow. The importer defines `ambient_light`.

import crate::screen::SIGNALS;
import crate::world::lights::LIGHTS;
import self::MODULE;
import voxlight_vrs::EVERY_PIXEL;

var traced_out: texture_storage_2d<rgba32float, write>;

// Henyey and Greenstein 1941, "Diffuse Radiation in the Galaxy".
fn phase(cosine: f32) -> f32 {
    let g = params.medium.anisotropy;
    let spread = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (4.0 * PI * spread * sqrt(spread));
}

// In w, 1 if it is from a light that has changed lately.
fn direct_light(point: vec3f, onward: vec3f, random: vec2f) -> vec4f {
    let position = params.view.camera + point;
    // Beside a wall the nearest node may lie in the next room, as for a surface.
    let start = start_from_view(position, vec3f(), -onward);
    let voxel = 1.0 / clipmap.levels[min(start.level, clipmap.coarsest)].scale;
    var reservoir = Reservoir(LightSample(), 0.0, random.x);
    offer_punctual(&reservoir, steady_lights(), position, vec3f(), 2.0 * voxel, random.y);
    let steady = reservoir.kept.direction;
    offer_punctual(&reservoir, changing_lights(), position, vec3f(), 2.0 * voxel, random.y);
    let kept = reservoir.kept;
    var light = PI * phase(dot(kept.direction, onward)) * shadowed_light(reservoir, position, start);
    // A cloud shades itself. Endless fog does not, or no sunlight would be left.
    if has_fog_grid() && any(light > vec3f()) {
        light *= transmittance(Line(point, kept.direction, select(ENDLESS, kept.distance, kept.distance > 0.0)));
    }
    return vec4f(light, f32(any(kept.direction != steady) && any(light > vec3f())));
}

// The glow from one kind of light, and in w the line's length.
fn trace_line(place: vec2u, ambient: bool) -> vec4f {
    let line = line_of_sight(fog_probe_pixel(place));
    let opacity = 1.0 - transmittance(line);
    var sum = vec4f();
    for (var round = 0u; round < params.rays; round++) {
        let random = probe_random(place, params.rays, round);
        let point = line.origin + line.direction * march(line, -log(1.0 - random.x * opacity)).distance;
        if ambient {
            sum += vec4f(ambient_light(params.view.camera + point, -line.direction), 0.0);
        } else {
            sum += direct_light(point, line.direction, random.yz);
        }
    }
    let glow = sanitized(sum.rgb) * (params.view.exposure / f32(params.rays));
    report_signal(place, u32(ambient), Signal(luminance(glow), 0.0, FOG_DISTURBANCE * sum.w / f32(params.rays), 1.0));
    return vec4f(glow, line.length);
}

var<workgroup> ambient_glow: array<vec3f, TILE * TILE>;

// The two kinds of light take different threads, since a pass lasts as long as its slowest.
@compute @workgroup_size(TILE, TILE, 2)
fn trace_fog(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    let inside = all(thread.xy < params.view.probes);
    var found = vec4f();
    if inside {
        found = trace_line(thread.xy, thread.z == 1u);
    }
    if thread.z == 1u {
        ambient_glow[lane - TILE * TILE] = found.rgb;
    }
    workgroupBarrier();
    if inside && thread.z == 0u {
        textureStore(traced_out, thread.xy, vec4f(found.rgb + ambient_glow[lane], found.w));
    }
}
