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

fn scattered_light(point: vec3f, onward: vec3f, random: vec2f) -> vec3f {
    let position = params.camera + point;
    // Beside a wall the nearest node may lie in the next room, as for a surface.
    let start = start_from_view(position, vec3f(), -onward);
    let level = min(start.level, clipmap.coarsest);
    var reservoir = Reservoir(LightSample(), 0.0, random.x);
    offer_punctual(&reservoir, position, vec3f(), 2.0 / clipmap.levels[level].scale, random.y);
    let kept = reservoir.kept;
    var direct = PI * phase(dot(kept.direction, onward)) * shadowed_light(reservoir, position, start);
    // A cloud shades itself. Endless fog does not, or no sunlight would be left.
    if has_fog_grid() && any(direct > vec3f()) {
        direct *= transmittance(Line(point, kept.direction, select(ENDLESS, kept.distance, kept.distance > 0.0)));
    }
    return direct + ambient_light(select(position, world_point(level, start.point), start.level == level));
}

@compute @workgroup_size(TILE, TILE)
fn trace_fog(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.probes) {
        return;
    }
    let line = line_of_sight(fog_probe_pixel(thread.xy));
    let opacity = 1.0 - transmittance(line);
    var sum = vec3f();
    for (var round = 0u; round < params.rounds; round++) {
        let random = probe_random(thread.xy, params.rounds, round);
        let reached = march(line, -log(1.0 - random.x * opacity));
        sum += scattered_light(line.origin + reached.distance * line.direction, line.direction, random.yz);
    }
    let mean = sound_light(sum) * (params.exposure / f32(params.rounds));
    textureStore(traced_out, thread.xy, vec4f(mean, line.length));
}
