// Where surfels pool their gradients. A zone may span a wall: it decides only how much history its
// surfels keep, and passes no light.

import crate::math::ACCUMULATION;
import crate::world::voxels::RECORDS;
import atomic struct self::Zone;

var<storage, read_write> zones: array<AtomicZone>;

const POOL_STEPS = 1024.0;

fn zone_of(cell: u32) -> u32 {
    let bits = clipmap.brick_bits;
    let place = ((vec3u(cell / BRICK_CELLS) >> (vec3u(0u, 1u, 2u) * bits)) & vec3u((1u << bits) - 1u)) >> vec3u(1u);
    return (((((cell_level(cell) << (bits - 1u)) | place.z) << (bits - 1u)) | place.y) << (bits - 1u)) | place.x;
}

// `change` is a share of the surfel's own light, so that a bright one cannot hide a dark one's.
fn pool_gradient(zone: u32, change: f32, frames: u32) {
    atomicAdd(&zones[zone].pooled_frames, frames);
    if change != 0.0 {
        atomicAdd(&zones[zone].pooled_change, i32(round(POOL_STEPS * change)));
    }
}

fn age_zone(zone: u32) {
    let change = f32(atomicExchange(&zones[zone].pooled_change, 0)) / POOL_STEPS;
    let lag = zones[zone].lag + change / f32(max(atomicExchange(&zones[zone].pooled_frames, 0u), 1u));
    let frames = clamp(zones[zone].frames, 1.0, 4.0 * MAX_FRAMES);
    let share = blend_share(frames, lag / ZONE_TOLERANCE);
    zones[zone].lag = lag * (1.0 - share);
    zones[zone].frames = frames_after(frames, share);
    zones[zone].history = 1.0 / share - 1.0;
}
