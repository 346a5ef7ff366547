// What a ray meets.

import self::NODES;

var<storage> surfels: array<Surfel>;
var<storage> surfaces: array<Surface>;

const NO_FACE = 6u;

struct Hit {
    blocked: bool,
    // NO_FACE if it is not known what blocked the ray.
    face: u32,
    // The one that it ended in.
    level: u32,
    // The node below the link.
    node: vec3i,
}

// The middle of the face that a blocked ray met, relative to the reference point.
fn hit_position(hit: Hit) -> vec3f {
    return world_point(hit.level, vec3f(hit.node) + 0.5 + 0.5 * vec3f(axis_step(hit.face / 2u)));
}

// Where on that face a ray from `origin` met it, from 0 to 1 across the node's voxel.
fn hit_point(hit: Hit, origin: vec3f, direction: vec3f) -> vec3f {
    let up = vec3f(axis_step(hit.face / 2u));
    let start = level_point(hit.level, origin) - vec3f(hit.node);
    return saturate(start + direction * (dot(1.0 - start, up) / dot(direction, up)));
}

// The word of its cell that starts the chain with the face that a blocked ray met.
fn hit_chain(hit: Hit) -> u32 {
    return cells[2u * cell_address(hit.level, hit.node >> vec3u(2u)) + (hit.face & 1u)].w;
}

// The surfel that a blocked ray met, or 0, which is always black.
fn hit_surfel(hit: Hit) -> u32 {
    var index = chain_start(hit_chain(hit));
    for (var i = 0u; i < clipmap.max_chain && index != 0u; i++) {
        let surfel = surfels[index];
        if surfel_face(surfel) == hit.face && has_part(surfel.links, part_index(hit.node)) {
            return select(index, 0u, surfel_is_mixed(surfel));
        }
        index = surfel_next(surfel);
    }
    return 0u;
}

fn surface_normal(surfel: u32) -> vec3f {
    return summed_normal(surfaces[surfel]);
}

// What the very face that a ray met emits, which keeps a panel's light off the ceiling around it.
fn hit_emission(hit: Hit, surfel: u32) -> vec3f {
    return emitter_radiance(surfaces[surfel]) * f32((surfaces[surfel].crossings >> column_of(hit.node, hit.face / 2u)) & 1u);
}
