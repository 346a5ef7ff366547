// Voxels say how far a glossy ray goes. The screen then says exactly what it meets, if it shows it.

var traced: texture_2d<f32>;
var blurred: texture_2d<f32>;
var earlier_sharp: texture_2d<f32>;
var surfaces_out: texture_storage_2d<rgba32uint, write>;
var traced_out: texture_storage_2d<rgba16float, write>;
var sharp_out: texture_storage_2d<rgba16float, write>;

const SHARPENED = f32(SHARPENED_PERCENT) / 100.0;
// The screen is searched this many voxels past a face, which stands for a surface nearby.
const OVERSHOOT = 3.0;

fn is_sharpened(roughness: f32) -> bool {
    return roughness >= 0.0 && roughness < SHARPENED;
}

fn sharp_light(pixel: Pixel, direction: vec3f) -> vec3f {
    var start = start_from_view(params.camera + pixel.position, pixel.normal, toward_viewer(pixel.position));
    var origin = pixel.position + 1.5 * pixel.size * pixel.normal;
    var hit: Hit;
    // A ray may clip the voxels of an outline that the screen shows it to clear. Then it goes on.
    for (var leg = 0u; leg < 2u; leg++) {
        let exit = ray_exit(start, direction);
        hit = trace_ray(start, exit);
        // With no history, the earlier picture may be of another place or other light.
        if params.diffuse_kept == 0.0 || (hit.blocked && hit.face == NO_FACE) {
            break;
        }
        let voxel = 1.0 / clipmap.levels[min(max(hit.level, start.level), clipmap.coarsest)].scale;
        let end = select(exit, hit_position(hit), hit.blocked) - params.camera;
        let reach = max(dot(end - origin, direction), 0.0) + OVERSHOOT * voxel;
        let found = trace_screen(origin, direction, reach, 0.5 * voxel);
        if found.pixel.size > 0.0 {
            let light = earlier_light(found.pixel);
            if light.w > 0.5 {
                return light.rgb;
            }
        }
        if !hit.blocked || !found.ends_in_open {
            break;
        }
        origin += reach * direction;
        start = start_from_view(params.camera + origin, vec3f(), toward_viewer(origin));
    }
    return params.exposure * hit_light(hit, direction);
}

@compute @workgroup_size(TILE, TILE)
fn trace_reflections(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.probes) {
        return;
    }
    let pixel = probe_pixel(thread.xy);
    if pixel.size <= 0.0 || !is_sharpened(pixel.roughness) {
        textureStore(surfaces_out, thread.xy, vec4u());
        return;
    }
    textureStore(surfaces_out, thread.xy, pack_probe(pixel));
    let random = probe_random(thread.xy, 1u, 0u);
    let direction = glossy_ray(pixel.normal, toward_viewer(pixel.position), pixel.roughness, random.xy);
    textureStore(traced_out, thread.xy, vec4f(min(sound_light(sharp_light(pixel, direction)), vec3f(MAX_HALF)), 1.0));
}

// Light times weight, and the weight, from the probes around a pixel and from its history.
fn sharp_sum(pixel: Pixel, place: vec2u) -> vec4f {
    // A wider lobe has more noise and less detail. The widest tent takes in a run of the lattice.
    let radius = min(1.0 + 5.0 * pixel.roughness, 2.0);
    let grid = probe_grid_point(place);
    let first = max(vec2i(floor(grid - radius)) + 1, vec2i());
    let end = min(vec2i(ceil(grid + radius)), vec2i(params.probes));
    var sum = vec4f();
    var least = vec3f(MAX_HALF);
    var greatest = vec3f();
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            let words = textureLoad(probe_surfaces, vec2i(x, y), 0);
            let light = textureLoad(traced, vec2i(x, y), 0).rgb;
            if words.w != 0u {
                let probe = unpack_probe(words);
                let tent = 1.0 - abs(vec2f(vec2i(x, y)) - grid) / radius;
                let alike = probe_weight(probe, pixel, 0.0) * lobe_likeness(probe, pixel.normal, pixel.roughness);
                sum += vec4f(light, 1.0) * (alike * tent.x * tent.y);
                least = min(least, light);
                greatest = max(greatest, light);
            }
        }
    }
    sum /= max(sum.w, 0.5);
    if params.specular_kept > 0.0 {
        let earlier = reproject(pixel);
        var before = vec4f();
        for (var i = 0; i < 4; i++) {
            before += earlier.weights[i] * textureLoad(earlier_sharp, earlier_texel(earlier, i), 0);
        }
        var light = before.rgb * params.exposure_change;
        // A mirror's picture does not move with its surface, and has no noise to mistake for change.
        if is_changing() && sum.w > 0.0 {
            light = mix(clamp(light, least, greatest), light, smoothstep(0.1, 0.25, pixel.roughness));
        }
        sum += vec4f(light, 1.0) * (before.w * params.specular_kept);
    }
    return sum;
}

@compute @workgroup_size(TILE, TILE)
fn resolve_reflections(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.viewport) {
        return;
    }
    let pixel = read_pixel(thread.xy);
    var result = vec4f();
    if pixel.size > 0.0 && pixel.roughness >= 0.0 {
        result = vec4f(textureLoad(blurred, thread.xy, 0).rgb, 0.0);
        if is_sharpened(pixel.roughness) {
            // The blurred light counts for more toward the limit, and stands in where no probe fits.
            let fading = saturate((pixel.roughness - SHARPENED) / 0.1 + 1.0);
            let sum = sharp_sum(pixel, thread.xy);
            let weight = 1e-4 + fading / max(1.0 - fading, 1e-3);
            result = vec4f((sum.rgb + weight * result.rgb) / (sum.w + weight), min(sum.w + weight, 1000.0));
        }
    }
    textureStore(sharp_out, thread.xy, dithered(vec4f(min(result.rgb, vec3f(MAX_HALF)), result.w), thread.xy));
}
