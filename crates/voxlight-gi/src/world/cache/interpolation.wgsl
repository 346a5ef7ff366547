// The cache's light with no cells in it, for a mirror to show.

import self::LOOK_UP;

// A surfel's light is a mean of few samples. So this share is taken from others within this many voxels,
const SMOOTHING_SHARE = 0.85;
const SMOOTHING_VOXELS = 8u;
// unless their contrast with it is over this many times the noise that its samples leave.
const SMOOTHING_CONTRAST = 1.0;

// The surfel that carries a face's surface on at `point`, or 0. Open links lead there, so it is never
// in another room.
fn surfel_beside(hit: Hit, front: vec3i, point: vec3f, steps: u32) -> u32 {
    let up = axis_step(hit.face / 2u);
    let side = i32(hit.face & 1u);
    let beside = vec3i(floor(approach(hit.level, front, point, steps).point));
    // A slanted surface may have dropped away by as much.
    let dropped = vec3i(floor(approach(hit.level, beside, vec3f(beside + up * (2 - 4 * side)), 2u).point));
    return hit_surfel(Hit(true, hit.face, hit.level, dropped - up * side));
}

// What a ray sees where it met `surfel`, as `hit_point` gives that: a bilinear blend over the face's plane.
fn interpolated_light(hit: Hit, surfel: u32, on_face: vec3f, direction: vec3f, random: vec3f) -> vec3f {
    let up = axis_step(hit.face / 2u);
    let front = hit.node + up * i32(hit.face & 1u);
    let point = point_in_voxel(vec3f(hit.node) + on_face, front);
    let centre = vec3f(front & vec3i(-4)) + 2.0;
    let shares = abs(point - centre) / 4.0;
    let next = centre + 2.5 * sign(point - centre);
    var sum = vec4f();
    var albedo = vec3f();
    for (var corner = 0u; corner < 4u; corner++) {
        let is_next = axis_step((hit.face / 2u + 1u) % 3u) * i32(corner & 1u) + axis_step((hit.face / 2u + 2u) % 3u) * i32(corner >> 1u) != vec3i();
        let weights = select(select(1.0 - shares, shares, is_next), vec3f(1.0), up != vec3i());
        var other = surfel;
        if corner != 0u {
            other = surfel_beside(hit, front, select(point, next, is_next), 2u);
        }
        let light = reflected_light(Found(other, 0.0, vec3f(1.0)), direction, 0u);
        let weight = select(0.0, weights.x * weights.y * weights.z, other != 0u && light.is_lit);
        sum += vec4f(light.radiance, 1.0) * weight;
        albedo += surface_albedo(surfaces[other]) * weight;
    }
    let near = sum.rgb / max(sum.w, 1e-9);
    let farther = surfel_beside(hit, front, point + f32(SMOOTHING_VOXELS) * (2.0 * random - 1.0) * vec3f(1 - up), SMOOTHING_VOXELS);
    let far = reflected_light(Found(farther, 0.0, vec3f(1.0)), direction, 0u).radiance * albedo / max(sum.w * surface_albedo(surfaces[farther]), vec3f(1e-9));
    let contrast = abs(luminance(far - near)) / max(luminance(far + near), 1e-30);
    let noise = SMOOTHING_CONTRAST * inverseSqrt(max(unpack_state(radiance_cache[surfel].state).samples, 1.0));
    let is_comparable = all(surface_albedo(surfaces[farther]) > vec3f(0.02));
    return mix(near, far, f32(is_comparable) * SMOOTHING_SHARE * saturate(2.0 - contrast / noise)) + hit_emission(hit, surfel);
}
