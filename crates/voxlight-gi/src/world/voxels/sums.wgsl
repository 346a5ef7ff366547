// Adds faces to surfels, in any order.

import crate::world::voxels::RECORDS;
import atomic struct crate::world::voxels::Surface;

var<storage, read_write> surfaces: array<AtomicSurface>;

// `albedo` and `normal` are in steps of 1 / SUM_STEPS.
fn add_faces(surfel: u32, weight: u32, albedo: vec3u, normal: vec3i) {
    atomicAdd(&surfaces[surfel].weight, weight);
    for (var i = 0u; i < 3u; i++) {
        atomicAdd(&surfaces[surfel].albedo[i], weight * albedo[i]);
        if normal[i] != 0 {
            atomicAdd(&surfaces[surfel].normal[i], i32(weight) * normal[i]);
        }
    }
}

fn add_gloss(surfel: u32, gloss: u32) {
    if gloss != 0u {
        atomicAdd(&surfaces[surfel].gloss, gloss);
    }
}

fn add_emission(surfel: u32, weight: u32, emission: u32, emitter_area: u32) {
    atomicAdd(&surfaces[surfel].emitting_weight, weight);
    atomicMax(&surfaces[surfel].emission, emission);
    atomicMax(&surfaces[surfel].emitter_area, emitter_area);
}
