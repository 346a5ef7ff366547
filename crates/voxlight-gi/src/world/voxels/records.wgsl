// What the clipmap stores.
//
// Each voxel has a node at its centre. A *link* joins it to the next node up an axis, and is blocked
// if a triangle crosses it. A path of open links therefore never passes a closed surface, however
// thin, and unlike filled voxels links do not fatten what they stand for.
//
// A blocked link is a square *face* on each side. A *surfel* is the faces of one cell that look the
// same way into the same connected air. Its `Surface` has their colour and normal.

import crate::math::COLOR;
import crate::world::clipmap::CLIPMAP;
import const self::SUM_STEPS;
import struct self::Brick;
import struct self::Surface;
import struct self::Surfel;

// What voxelizing did to a surfel.
const SURFEL_UNCHANGED = 0u;
// It gained or lost faces.
const SURFEL_RESHAPED = 1u;
// It is new, where there was nothing like it.
const SURFEL_APPEARED = 2u;
// It is new, in a brick that has just come into the level.
const SURFEL_ENTERED = 3u;

// A cell is stored as two vec4u. Their xyz are these halves. Their w start two chains of surfels:
// those that look down their axis, and those that look up. 0 ends a chain.
struct Links {
    // The blocked links along x, y and z: of nodes 0 to 31, and of the rest.
    low: vec3u,
    high: vec3u,
}

fn axis_links(links: Links, axis: u32) -> vec2u {
    let chosen = vec3u(axis_step(axis));
    return vec2u(dot(links.low, chosen), dot(links.high, chosen));
}

// The nodes that have a blocked link.
fn linked_nodes(links: Links) -> vec2u {
    return axis_links(links, 0u) | axis_links(links, 1u) | axis_links(links, 2u);
}

// The nodes of a cell that have a neighbour above them in it, along x, y and z.
const BELOW_TOP_X = vec2u(0x77777777u);
const BELOW_TOP_Y = vec2u(0x0fff0fffu);
const BELOW_TOP_Z = vec2u(0xffffffffu, 0xffffu);

// The bits of the nodes one step up `axis`; the last layer comes from the first of the next cell.
fn step_up(own: vec2u, next: vec2u, axis: u32) -> vec2u {
    let x = ((own >> vec2u(1u)) & BELOW_TOP_X) | ((next << vec2u(3u)) & ~BELOW_TOP_X);
    let y = ((own >> vec2u(4u)) & BELOW_TOP_Y) | ((next << vec2u(12u)) & ~BELOW_TOP_Y);
    let z = (own >> vec2u(16u)) | (vec2u(own.y, next.x) << vec2u(16u));
    return select(select(x, y, axis == 1u), z, axis == 2u);
}

fn links_of(x: vec2u, y: vec2u, z: vec2u) -> Links {
    return Links(vec3u(x.x, y.x, z.x), vec3u(x.y, y.y, z.y));
}

fn surfel_face(surfel: Surfel) -> u32 {
    return surfel.next_and_face & 7u;
}

fn surfel_next(surfel: Surfel) -> u32 {
    return surfel.next_and_face >> 3u;
}

fn surface_albedo(surface: Surface) -> vec3f {
    return vec3f(vec3u(surface.albedo[0], surface.albedo[1], surface.albedo[2])) / (f32(SUM_STEPS) * f32(max(surface.weight, 1u)));
}

// The share of light that it reflects as a mirror would.
fn surface_gloss(surface: Surface) -> f32 {
    return f32(surface.gloss) / (f32(SUM_STEPS) * f32(max(surface.weight, 1u)));
}

fn surface_emission(surface: Surface) -> vec3f {
    let share = f32(surface.emitting_weight) / f32(max(surface.weight, 1u));
    return unpack_rgbe(surface.emission) * share;
}
