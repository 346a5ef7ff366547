// Voxels say how far a glossy ray goes. The screen then says exactly what it meets, if it shows it.
// It reads no cached light, so it can run while the surfels are being lit. The importer defines `trace_glossy`.

import crate::math::GLOSSY;
import crate::world::lights::LIGHTS;
import self::LISTED;
import self::RECORDS;
import self::SCREEN_RAY;

var<storage, read_write> reflections: array<PackedReflection>;

// A highlight that is seen in a reflection is at least this rough, or it would sparkle.
const REFLECTED_ROUGHNESS = 0.25;
// The share of a mirror's lobe that is left out. Its far tail would meet a bright window once in many
// frames, and a filter that keeps its picture sharp cannot hide such specks.
const MIRROR_TAIL = 0.1;

struct Met {
    on_screen: ScreenHit,
    // What the screen shows of it.
    light: vec3f,
    // What the voxels do. Its weight is zero if the screen has answered.
    passage: Passage,
    on_face: vec3f,
}

fn follow_reflection(pixel: Pixel, first: RayStart, direction: vec3f) -> Met {
    var start = first;
    var origin = pixel.position + pixel.size * pixel.normal;
    var hit: Hit;
    var weight = vec3f(1.0);
    var found: ScreenHit;
    // A ray may clip the voxels of an outline that the screen shows it to clear. Then it goes on.
    for (var segment = 0u; segment < 2u; segment++) {
        let exit = ray_exit(start, direction);
        let passage = trace_glossy(start, exit);
        hit = passage.hit;
        weight *= passage.weight;
        if !has_picture() || (hit.blocked && hit.face == NO_FACE) {
            break;
        }
        let voxel = 1.0 / clipmap.levels[min(max(hit.level, start.level), clipmap.coarsest)].scale;
        let end = select(exit, hit_position(hit), hit.blocked) - params.view.camera;
        let distance = max(dot(end - origin, direction), 0.0);
        found = trace_screen(origin, direction, distance, voxel);
        if !hit.blocked || !found.ends_in_open || segment == 1u {
            break;
        }
        origin += (distance + OVERSHOOT * voxel) * direction;
        start = start_from_view(params.view.camera + origin, vec3f(), toward_viewer(origin));
    }
    if found.pixel.size > 0.0 {
        let previous = reproject(found.pixel, pixel_origin(found.pixel));
        if any(previous.weights > vec4f()) {
            return Met(found, weight * previous_light(previous), Passage(), vec3f());
        }
    }
    let on_face = hit_point(hit, world_point(min(start.level, clipmap.coarsest), start.point), direction);
    return Met(found, vec3f(), Passage(hit, weight), on_face);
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
// It will do for a wide lobe with little history, whose noise is far greater.
fn trace_reflection(first: Pixel, place: vec2u, is_young: bool) -> Reflection {
    var pixel = first;
    var to_viewer = toward_viewer(pixel.position);
    var tint = vec3f(1.0);
    var light = vec3f();
    var reflection = Reflection();
    for (var bounce = 0u; bounce < 2u; bounce++) {
        let random = lattice_point(params.view.sequence, lattice_shift(place, bounce));
        let start = start_from_view(params.view.camera + pixel.position, pixel.normal, toward_viewer(pixel.position));
        if bounce == 1u {
            light = highlight(pixel, start, to_viewer, random.zy);
        }
        let tail = MIRROR_TAIL * saturate(2.0 - 2.0 * pixel.roughness / CLEAR_ROUGHNESS);
        let direction = glossy_ray(pixel.normal, to_viewer, pixel.roughness, random.xy * vec2f(1.0 - tail, 1.0));
        if bounce == 0u {
            reflection.weight = glossy_weight(pixel.normal, to_viewer, direction, pixel.roughness, metal_at(pixel.place).a);
        }
        let met = follow_reflection(pixel, start, direction);
        let finish = metal_at(met.on_screen.pixel.place);
        if bounce == 1u || (is_young && pixel.roughness >= CLEAR_ROUGHNESS) || met.on_screen.pixel.size <= 0.0 || finish.a * sharpness(met.on_screen.pixel.place) <= random.z {
            let weight = reflection.weight * select(1.0, -1.0, met.passage.hit.blocked && bounce == 0u);
            reflection = Reflection(met.passage.hit, met.on_face, direction, pixel.roughness >= CLEAR_ROUGHNESS, tint * (light + met.light), tint * met.passage.weight, weight);
            break;
        }
        pixel = met.on_screen.pixel;
        to_viewer = -direction;
        tint = mix(finish.rgb, vec3f(1.0), schlick_weight(dot(pixel.normal, to_viewer)));
    }
    return reflection;
}

@compute @workgroup_size(LIST_THREADS)
fn trace_reflections(@builtin(global_invocation_id) thread: vec3u) {
    if is_listed(thread.x) {
        let place = listed_place(thread.x);
        let pixel = read_pixel(reflecting_pixel(place));
        reflections[thread.x] = pack_reflection(trace_reflection(pixel, place / lattice_for(pixel.roughness).step, is_listed_young(thread.x)));
    }
}
