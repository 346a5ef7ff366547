// Lights points on each probe's line of sight. They are drawn by the chance that light scatters
// there toward the viewer, so their plain mean is the glow. The importer defines `ambient_light`.

// `LIGHTS` names these; fog reads neither.
var<storage> surfaces: array<Surface>;
var<storage> radiance: array<u32>;
var traced_out: texture_storage_2d<rgba32float, write>;

// Henyey and Greenstein 1941, "Diffuse Radiation in the Galaxy".
fn phase(cosine: f32) -> f32 {
    let g = params.effects.fog.anisotropy;
    let spread = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (4.0 * PI * spread * sqrt(spread));
}

fn direct_light(point: vec3f, start: RayStart, onward: vec3f, random: vec2f) -> vec3f {
    let position = params.camera + point;
    let voxel = 1.0 / clipmap.levels[min(start.level, clipmap.coarsest)].scale;
    var reservoir = Reservoir(LightSample(), 0.0, random.x);
    offer_punctual(&reservoir, position, vec3f(), 2.0 * voxel, random.y);
    let kept = reservoir.kept;
    let light = PI * phase(dot(kept.direction, onward)) * shadowed_light(reservoir, position, start);
    // A cloud shades itself. Endless fog does not, or no sunlight would be left.
    if has_fog_grid() && any(light > vec3f()) {
        return light * transmittance(Line(point, kept.direction, select(ENDLESS, kept.distance, kept.distance > 0.0)));
    }
    return light;
}

// The glow from one kind of light, and in w the line's length.
fn trace_line(place: vec2u, ambient: bool) -> vec4f {
    let line = line_of_sight(fog_probe_pixel(place));
    let opacity = 1.0 - transmittance(line);
    var sum = vec3f();
    for (var round = 0u; round < params.rounds; round++) {
        let random = probe_random(place, params.rounds, round);
        let point = line.origin + line.direction * march(line, -log(1.0 - random.x * opacity)).distance;
        // Beside a wall the nearest node may lie in the next room, as for a surface.
        let start = start_from_view(params.camera + point, vec3f(), -line.direction);
        if !ambient {
            sum += direct_light(point, start, line.direction, random.yz);
        } else if start.level <= clipmap.coarsest {
            sum += ambient_light(world_point(start.level, start.point));
        } else {
            sum += ambient_light(params.camera + point);
        }
    }
    return vec4f(sound_light(sum) * (params.exposure / f32(params.rounds)), line.length);
}

var<workgroup> ambient_glow: array<vec3f, TILE * TILE>;

// The two kinds of light take different threads, since a pass lasts as long as its slowest.
@compute @workgroup_size(TILE, TILE, 2)
fn trace_fog(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    let inside = all(thread.xy < params.probes);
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
