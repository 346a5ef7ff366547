// Voxels say how far a glossy ray goes. The screen then says exactly what it meets, if it shows it.
// The importer defines `trace_glossy`.

import crate::screen::PROBES;
import crate::world::cache::LOOK_UP;
import self::SCREEN_RAY;
import voxlight_brdf::FORMULAS;
import const self::SHARP_DIELECTRIC;
import const self::SHARP_METAL;
import struct self::ReflectionParams;

var<uniform> params: ReflectionParams;
var traced: texture_2d<f32>;
var filtered: texture_2d<f32>;
var metal: texture_2d<f32>;
var blurred: texture_2d<f32>;
var previous_sharp: texture_2d<f32>;
var surfaces_out: texture_storage_2d<rgba32uint, write>;
var traced_out: texture_storage_2d<rgba16float, write>;
var filtered_out: texture_storage_2d<rgba16float, write>;
var sharp_out: texture_storage_2d<rgba16float, write>;

// The screen is searched this many voxels past a face, which stands for a surface nearby.
const OVERSHOOT = 3.0;

// A highlight that is seen in a reflection is at least this rough, or it would sparkle.
const REFLECTED_ROUGHNESS = 0.25;

// Base colour and metalness.
fn metal_at(place: vec2u) -> vec4f {
    if params.has_metal == 0u {
        return vec4f();
    }
    return textureLoad(metal, place, 0);
}

// 1 for a smooth surface, falling to 0 where the blurred light is as good.
fn sharpness(place: vec2u) -> f32 {
    let roughness = textureLoad(normals, place, 0).w;
    if !(roughness >= 0.0) {
        return 0.0;
    }
    let limit = mix(f32(SHARP_DIELECTRIC), f32(SHARP_METAL), metal_at(place).a) / 100.0;
    return saturate(10.0 * (limit - roughness));
}

struct Met {
    light: vec3f,
    on_screen: ScreenHit,
}

fn follow_reflection(pixel: Pixel, first: RayStart, direction: vec3f) -> Met {
    var start = first;
    var origin = pixel.position + 1.5 * pixel.size * pixel.normal;
    var hit: Hit;
    var weight = vec3f(1.0);
    var found: ScreenHit;
    // A ray may clip the voxels of an outline that the screen shows it to clear. Then it goes on.
    for (var segment = 0u; segment < 2u; segment++) {
        let exit = ray_exit(start, direction);
        let passage = trace_glossy(start, exit);
        hit = passage.hit;
        weight *= passage.weight;
        if hit.blocked && hit.face == NO_FACE {
            break;
        }
        let voxel = 1.0 / clipmap.levels[min(max(hit.level, start.level), clipmap.coarsest)].scale;
        let end = select(exit, hit_position(hit), hit.blocked) - params.view.camera;
        let reach = max(dot(end - origin, direction), 0.0) + OVERSHOOT * voxel;
        found = trace_screen(origin, direction, reach, 0.5 * voxel);
        if !hit.blocked || !found.ends_in_open {
            break;
        }
        origin += reach * direction;
        start = start_from_view(params.view.camera + origin, vec3f(), toward_viewer(origin));
    }
    // With no history, the previous picture may be of another place or other light.
    if found.pixel.size > 0.0 && params.view.has_history != 0u {
        let light = previous_light(found.pixel);
        if light.w > 0.5 {
            return Met(weight * light.rgb, found);
        }
    }
    var surfel = NO_SURFEL;
    if hit.blocked {
        surfel = hit_surfel(hit);
    }
    return Met(params.view.exposure * specular_light(Found(surfel, 0.0, weight), direction, params.view.cache_frame).radiance, found);
}

// What a white metal reflects of the punctual lights.
fn highlight(pixel: Pixel, start: RayStart, to_viewer: vec3f, random: vec2f) -> vec3f {
    let position = params.view.camera + pixel.position;
    var reservoir = Reservoir(LightSample(), 0.0, random.x);
    offer_punctual(&reservoir, vec2u(0u, lights.punctual), position, pixel.normal, pixel.size, random.y);
    let to_light = reservoir.kept.direction;
    let across = cross(pixel.normal, normalize(to_viewer + to_light));
    let roughness = max(pixel.roughness, REFLECTED_ROUGHNESS);
    let lobe = ggx_distribution(roughness * roughness, dot(across, across))
        * smith_visibility(roughness * roughness, dot(pixel.normal, to_viewer), dot(pixel.normal, to_light));
    return sanitized(params.view.exposure * PI * lobe * shadowed_light(reservoir, position, start));
}

// Lobes differ too much for probes to share one pattern. The second bounce must be unrelated to the first.
fn lattice_shift(place: vec2u, bounce: u32) -> vec3u {
    return select(hash3(vec3u(place, bounce)), kronecker_shift(vec3u(place, 0u)) + OFF_AXIS, bounce == 0u);
}

// A metal looks different from each side, so where a ray meets one the screen's colour is no answer.
fn sharp_light(first: Pixel, place: vec2u) -> vec3f {
    var pixel = first;
    var to_viewer = toward_viewer(pixel.position);
    var tint = vec3f(1.0);
    var light = vec3f();
    for (var bounce = 0u; bounce < 2u; bounce++) {
        let random = lattice_point(params.view.sequence, lattice_shift(place, bounce));
        let start = start_from_view(params.view.camera + pixel.position, pixel.normal, toward_viewer(pixel.position));
        if bounce == 1u {
            light = highlight(pixel, start, to_viewer, random.zy);
        }
        let direction = glossy_ray(pixel.normal, to_viewer, pixel.roughness, random.xy);
        let met = follow_reflection(pixel, start, direction);
        let finish = metal_at(met.on_screen.pixel.place);
        if bounce == 1u || met.on_screen.pixel.size <= 0.0 || finish.a * sharpness(met.on_screen.pixel.place) <= random.z {
            light += met.light;
            break;
        }
        pixel = met.on_screen.pixel;
        to_viewer = -direction;
        tint = mix(finish.rgb, vec3f(1.0), schlick_weight(dot(pixel.normal, to_viewer)));
    }
    return tint * light;
}

@compute @workgroup_size(TILE, TILE)
fn trace_reflections(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.view.probes) {
        return;
    }
    let place = nearest_sample(min(thread.xy * params.view.probe_spacing + params.view.probe_offset, params.view.viewport - 1u));
    let pixel = read_pixel(place);
    if pixel.size <= 0.0 || sharpness(place) == 0.0 {
        textureStore(surfaces_out, thread.xy, vec4u());
        return;
    }
    textureStore(surfaces_out, thread.xy, pack_probe(pixel));
    textureStore(traced_out, thread.xy, vec4f(as_half(sharp_light(pixel, thread.xy)), 1.0));
}

@compute @workgroup_size(TILE, TILE)
fn filter_reflections(@builtin(global_invocation_id) thread: vec3u) {
    let words = probe_words(thread.xy);
    if words.w == 0u {
        return;
    }
    let own = unpack_probe(words);
    let tile = tile_size(own.position);
    // A wider lobe has more noise and less detail.
    let radius = clamp(14.0 * own.roughness, 1.0, 4.0);
    let centre = vec2i(thread.xy);
    let first = max(centre - i32(ceil(radius)) + 1, vec2i());
    let end = min(centre + i32(ceil(radius)), vec2i(params.view.probes));
    var sum = vec4f();
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            let other_words = textureLoad(probe_surfaces, vec2i(x, y), 0);
            let other = unpack_probe(other_words);
            let tent = radius - vec2f(abs(vec2i(x, y) - centre));
            let alike = edge_stopping_weight(other, own.position, own.normal, tile) * lobe_weight(other, own.normal, own.roughness);
            sum += vec4f(textureLoad(traced, vec2i(x, y), 0).rgb, 1.0) * select(alike * tent.x * tent.y, 0.0, other_words.w == 0u);
        }
    }
    textureStore(filtered_out, thread.xy, sum / sum.w);
}

// Light times weight, and the weight, from the probes around a pixel and from its history. That is no
// longer than the blurred light's `frames`, whose rays see the same things change.
fn sharp_sum(pixel: Pixel, frames: f32) -> vec4f {
    let grid = probe_grid_point(pixel.place);
    var sum = vec4f();
    var least = vec3f(MAX_HALF);
    var greatest = vec3f();
    for (var i = 0; i < 4; i++) {
        let corner = vec2i(i & 1, i >> 1u);
        let texel = clamp(vec2i(floor(grid)) + corner, vec2i(), vec2i(params.view.probes) - 1);
        let words = textureLoad(probe_surfaces, texel, 0);
        let light = textureLoad(filtered, texel, 0).rgb;
        if words.w != 0u {
            let probe = unpack_probe(words);
            let alike = edge_stopping_weight(probe, pixel.position, pixel.normal, pixel.size * f32(params.view.probe_spacing)) * lobe_weight(probe, pixel.normal, pixel.roughness);
            sum += vec4f(light, 1.0) * (alike * bilinear_weights(fract(grid))[i]);
            least = min(least, light);
            greatest = max(greatest, light);
        }
    }
    if params.view.has_history != 0u {
        let before = previous_value(previous_sharp, reproject(pixel, pixel_origin(pixel)));
        var light = before.rgb * params.view.exposure_change;
        // A mirror's picture does not move with its surface, and has no noise to mistake for change.
        if frames < STEADY_FRAMES && sum.w > 0.0 {
            light = mix(clamp(light, least, greatest), light, smoothstep(0.1, 0.25, pixel.roughness));
        }
        sum += vec4f(light, 1.0) * (before.w * (1.0 - 1.0 / max(frames, 1.0)));
    }
    return sum;
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn resolve_reflections(thread: SampleThread) {
    let own = thread_sample(thread, params.view.viewport);
    if !own.exists {
        return;
    }
    let rough = textureLoad(blurred, own.texel, 0);
    var result = vec4f(rough.rgb, 0.0);
    let sharp = sharpness(own.pixel);
    if sharp > 0.0 {
        let pixel = read_pixel(own.pixel);
        if pixel.size > 0.0 {
            // The blurred light counts for more toward the limit, and stands in where no probe fits.
            let weight = 1.0 / max(sharp, 0.01) - 0.9999;
            let sum = sharp_sum(pixel, rough.a) + vec4f(result.rgb, 1.0) * weight;
            result = dithered(vec4f(min(sum.rgb / sum.w, vec3f(MAX_HALF)), sum.w), own.pixel);
        }
    }
    textureStore(sharp_out, own.texel, result);
}
