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

fn add_emission(surfel: u32, faces: u32, emission: u32, area: u32, point: vec3f) {
    atomicAdd(&surfaces[surfel].crossings, faces);
    atomicMax(&surfaces[surfel].emission, emission);
    atomicMax(&surfaces[surfel].emitter_area, area);
    atomicMax(&surfaces[surfel].emitter_point, pack_point(point));
}

// `faces` are all the surfel's.
fn add_lines(surfel: u32, lines: Lines, faces: vec2u) {
    let words = pack_lines(lines, count_parts(faces));
    if (words.x | lines.links) != 0u {
        atomicOr(&surfaces[surfel].lines[0], words.x);
        atomicOr(&surfaces[surfel].lines[1], words.y);
    }
}
