// Adds faces to surfels, in any order.

import crate::world::voxels::RECORDS;
import atomic struct crate::world::voxels::Surface;

var<storage, read_write> surfaces: array<AtomicSurface>;

// `albedo` is in steps of 1 / SUM_STEPS. `normal` has its own weight.
fn add_faces(surfel: u32, weight: u32, albedo: vec3u, normal: vec3i) {
    atomicAdd(&surfaces[surfel].weight, weight);
    for (var i = 0u; i < 3u; i++) {
        atomicAdd(&surfaces[surfel].albedo[i], weight * albedo[i]);
        if normal[i] != 0 {
            atomicAdd(&surfaces[surfel].normal[i], normal[i]);
        }
    }
}

fn add_gloss(surfel: u32, gloss: u32) {
    if gloss != 0u {
        atomicAdd(&surfaces[surfel].gloss, gloss);
    }
}

// `plane` is in steps of 1 / PLANE_STEPS.
fn add_plane(surfel: u32, faces: u32, plane: i32) {
    atomicAdd(&surfaces[surfel].crossings, faces << 16u);
    atomicAdd(&surfaces[surfel].plane, i32(faces) * plane);
}

// Radiance has too wide a range to sum in integers. So the triangle with the greatest `lot`, in [0, 1),
// stands for all. Those that cross the same links draw the same lot, and each half takes the greater.
fn add_emission(surfel: u32, columns: u32, emission: u32, lot: f32, area: u32, point: vec3f) {
    let rank = u32(65535.0 * lot) << 16u;
    atomicOr(&surfaces[surfel].crossings, columns);
    atomicMax(&surfaces[surfel].emission[0], rank | (emission & 0xffffu));
    atomicMax(&surfaces[surfel].emission[1], rank | (emission >> 16u));
    atomicMax(&surfaces[surfel].emitter_area, area);
    atomicMax(&surfaces[surfel].emitter_point, pack_point(point));
}

// `words` are from `pack_lines`.
fn add_lines(surfel: u32, words: vec2u) {
    if (words.x | (words.y & 0xffffu)) != 0u {
        atomicOr(&surfaces[surfel].lines[0], words.x);
        atomicOr(&surfaces[surfel].lines[1], words.y);
    }
}

fn note_faces(surfel: u32, faces: vec2u) {
    atomicOr(&surfaces[surfel].lines[1], count_parts(faces) << 16u);
}
