// Where surfels pool their gradients. A zone may span a wall: it decides only how much history its
// surfels keep, and passes no light.

import crate::math::ACCUMULATION;
import crate::world::voxels::RECORDS;
import atomic struct self::Zone;

var<storage, read_write> zones: array<AtomicZone>;

const POOL_STEPS = 1024.0;

fn zone_of(cell: u32) -> u32 {
    let bits = clipmap.brick_bits;
    // FXC keeps a bit too many if the mask comes before the shift.
    let place = (vec3u(cell / BRICK_CELLS) >> (vec3u(0u, 1u, 2u) * bits + 1u)) & vec3u((1u << (bits - 1u)) - 1u);
    return (((((cell_level(cell) << (bits - 1u)) | place.z) << (bits - 1u)) | place.y) << (bits - 1u)) | place.x;
}

// `change` is a share of the surfel's own light, so that a bright one cannot hide a dark one's.
fn pool_gradient(zone: u32, change: f32, albedo: f32, frames: u32) {
    atomicAdd(&zones[zone].pooled_frames, frames);
    atomicAdd(&zones[zone].pooled_albedo, frames * u32(POOL_STEPS * albedo));
    if change != 0.0 {
        atomicAdd(&zones[zone].pooled_change, i32(round(POOL_STEPS * change)));
    }
}

// A new sample brings back the lag of the surfels that it meets, so a turn clears only the share of it
// that surfaces absorb. In a white room history must then stay short until the bounces have built up.
fn age_zone(zone: u32) {
    let pooled = POOL_STEPS * f32(max(atomicExchange(&zones[zone].pooled_frames, 0u), 1u));
    let lag = zones[zone].lag + f32(atomicExchange(&zones[zone].pooled_change, 0)) / pooled;
    let albedo = f32(atomicExchange(&zones[zone].pooled_albedo, 0u)) / pooled;
    let cleared = pow(clamp((1.0 - albedo) / (1.0 - ORDINARY_ALBEDO), 0.02, 1.0), 1.5);
    let frames = clamp(zones[zone].frames, 1.0, 4.0 * MAX_FRAMES);
    let share = blend_share(frames, lag / ZONE_TOLERANCE);
    zones[zone].lag = mix(lag, (1.0 - cleared) * zones[zone].lag, share);
    zones[zone].frames = frames_after(frames, share);
    zones[zone].history = 1.0 / share - 1.0;
}
