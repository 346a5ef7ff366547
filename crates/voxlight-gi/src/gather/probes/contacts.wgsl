// Traces the start of each probe's rays across the screen, beside their way through the voxels.

import crate::screen::PICTURE;
import self::RAYS;

var previous_diffuse: texture_2d<f32>;
var<storage, read_write> probe_contacts: array<u32>;

// For the noise in a surface's light, and its gloss.
const HEADROOM = 1.5;

// The most that a surface can reflect diffusely. The rest of its picture is emission, which is sampled
// apart, or a highlight that only the camera sees.
fn most_reflected(met: Pixel, previous: Reprojection) -> f32 {
    var reservoir = Reservoir();
    offer_punctual(&reservoir, vec2u(0u, lights.punctual), params.view.camera + met.position, met.normal, met.size, 0.5);
    let indirect = params.view.exposure_change * luminance(previous_value(previous_diffuse, previous).rgb);
    return HEADROOM * (indirect + params.view.exposure * reservoir.total);
}

fn contact_light(pixel: vec2u) -> u32 {
    let met = read_pixel(nearest_sample(pixel));
    let previous = reproject(met, pixel_origin(met));
    if met.size <= 0.0 || all(previous.weights == vec4f()) {
        return NO_CONTACT;
    }
    let light = previous_light(previous);
    let most = most_reflected(met, previous);
    let glows = luminance(light) > most;
    return pack_contact(light * select(1.0, most / luminance(light), glows) / params.view.exposure, glows);
}

@compute @workgroup_size(TILE, TILE)
fn trace_contacts(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let thread = ray_thread(group, local);
    let words = probe_words(thread.xy);
    if words.w == 0u {
        return;
    }
    let probe = unpack_probe(words);
    let direction = ray_direction(thread.xy, probe, thread.z);
    if any(direction != vec3f()) {
        let contact = probe_contact(thread.xy, probe, direction, 1e30);
        var word = NO_CONTACT;
        if contact.is_found {
            word = contact_light(contact.pixel);
        }
        probe_contacts[hit_slot(thread.xy, thread.z)] = word;
    }
}
