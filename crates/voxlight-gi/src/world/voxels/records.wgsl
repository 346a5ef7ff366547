// What the clipmap stores.
//
// Each voxel has a node at its centre. A *link* joins it to the next node up an axis, and is blocked
// if a triangle crosses it. A path of open links therefore never passes a closed surface, however
// thin, and unlike filled voxels links do not fatten what they stand for.
//
// A blocked link is a square *face* on each side. A *surfel* is the faces of one cell that look the
// same way into the same connected air. Its `Surface` has their colour, normal and true plane.
//
// Links round an edge to whole voxels. So each has two *twins*, which lie up to half a voxel to its
// sides, at another offset in each row. A wall also blocks the links whose twins it crosses, and rays
// slip past those that have a clear twin. Along an edge, the right share of the links then stops them.

import crate::math::COLOR;
import crate::world::clipmap::CLIPMAP;
import const self::HAS_WALL;
import const self::PLANE_STEPS;
import const self::SUM_STEPS;
import struct self::Brick;
import struct self::Surface;
import struct self::Surfel;

// What voxelizing did to a surfel, in the low bits of its status.
const CHANGE_BITS = 2u;
const SURFEL_UNCHANGED = 0u;
// It gained or lost faces.
const SURFEL_RESHAPED = 1u;
// It is new, where there was nothing like it.
const SURFEL_APPEARED = 2u;
// It is new, in a brick that has just come into the level.
const SURFEL_ENTERED = 3u;

// Marks a surfel that holds all the pockets of air that a crowded cell had left. Its light would pass
// between them, so rays find it black.
const SURFEL_IS_MIXED = 0x80000000u;

// A cell is stored as two vec4u. Their xyz are these halves. Their w start two chains of surfels:
// those that look down their axis, and those that look up. 0 ends a chain.
struct Links {
    // The blocked links along x, y and z: of nodes 0 to 31, and of the rest.
    low: vec3u,
    high: vec3u,
}

// Set in both of those w if the edge of a wall may cross the cell. Only then are its `Lines` kept.
const CELL_HAS_EDGE = 0x80000000u;

fn chain_start(word: u32) -> u32 {
    return word & ~CELL_HAS_EDGE;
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
    return (surfel.next_and_face & ~SURFEL_IS_MIXED) >> 3u;
}

fn surfel_is_mixed(surfel: Surfel) -> bool {
    return surfel.next_and_face >= SURFEL_IS_MIXED;
}

fn surface_albedo(surface: Surface) -> vec3f {
    return vec3f(vec3u(surface.albedo[0], surface.albedo[1], surface.albedo[2])) / (f32(SUM_STEPS) * f32(max(surface.weight, 1u)));
}

// The share of light that it reflects as a mirror would.
fn surface_gloss(surface: Surface) -> f32 {
    return f32(surface.gloss) / (f32(SUM_STEPS) * f32(max(surface.weight, 1u)));
}

// Of any length.
fn summed_normal(surface: Surface) -> vec3f {
    return vec3f(vec3i(surface.normal[0], surface.normal[1], surface.normal[2]));
}

// The two other axes, in order.
fn lateral_axes(axis: u32) -> vec2u {
    return vec2u(u32(axis == 0u), 2u - u32(axis == 2u));
}

// Which of its cell's 4 × 4 columns along `axis` a node is in.
fn column_of(node: vec3i, axis: u32) -> u32 {
    let lateral = lateral_axes(axis);
    return u32(dot(node & vec3i(3), axis_step(lateral.x) + 4 * axis_step(lateral.y)));
}

// The twins of the links in a row are this many voxels along it. Any 2^k successive rows are spread
// evenly (van der Corput 1935), and every level's side is a multiple of the period.
fn twin_offsets(rows: vec4i) -> vec4f {
    return (vec4f(reverseBits(vec4u(rows)) >> vec4u(26u)) - 31.5) / 64.0;
}

// A bit for each column of a cell's links along one axis, if a triangle meets that line.
struct Lines {
    links: u32,
    // Offset along each of the `lateral_axes`.
    twins: vec2u,
    // Whether one of the triangles is a wall.
    has_wall: bool,
}

fn pack_lines(lines: Lines) -> vec2u {
    return vec2u(lines.twins.x | (lines.twins.y << 16u), lines.links | select(0u, HAS_WALL, lines.has_wall));
}

fn unpack_lines(words: array<u32, 2>) -> Lines {
    return Lines(words[1] & 0xffffu, vec2u(words[0] & 0xffffu, words[0] >> 16u), words[1] >= HAS_WALL);
}

fn surface_faces(surface: Surface) -> u32 {
    return (surface.lines[1] & ~HAS_WALL) >> 16u;
}

fn plain_crossings(surface: Surface) -> u32 {
    return surface.crossings >> 16u;
}

// The mean plane of those triangles. A point that is measured from the middle of the cell's links lies
// `dot(plane, vec4f(point, 1.0))` voxels in front of it.
fn local_plane(surface: Surface) -> vec4f {
    let normal = summed_normal(surface);
    return vec4f(normal / max(length(normal), 1.0), -f32(surface.plane) / f32(PLANE_STEPS * max(plain_crossings(surface), 1u)));
}

// The same in the coordinates of its level. `node` is any in the surfel's cell.
fn surface_plane(surface: Surface, node: vec3i) -> vec4f {
    let plane = local_plane(surface);
    return vec4f(plane.xyz, plane.w - dot(plane.xyz, vec3f(node & vec3i(~3)) + 2.5));
}

// Ten bits on each axis span eight voxels about the middle of a cell's links.
const POINT_STEPS = 128.0;

fn pack_point(point: vec3f) -> u32 {
    return dot(vec3u(clamp(point * POINT_STEPS + 512.5, vec3f(), vec3f(1023.0))), vec3u(1u, 1u << 10u, 1u << 20u));
}

fn ten_bit_fields(word: u32) -> vec3u {
    return (vec3u(word) >> vec3u(0u, 10u, 20u)) & vec3u(1023u);
}

// That of the faces which emit. An emitter that lies on a thin wall crosses the same links, and must not
// show on the wall's far side.
fn emitter_radiance(surface: Surface) -> vec3f {
    let height = dot(local_plane(surface), vec4f(vec3f(ten_bit_fields(surface.emitter_point)) - 512.0, POINT_STEPS));
    let is_covered = plain_crossings(surface) >= surface_faces(surface) && height < -1.0;
    return select(unpack_rgbe((surface.emission[0] & 0xffffu) | (surface.emission[1] << 16u)), vec3f(), is_covered);
}

fn surface_emits(surface: Surface) -> bool {
    return (surface.crossings & 0xffffu) != 0u;
}

// The mean over its faces.
fn surface_emission(surface: Surface) -> vec3f {
    return emitter_radiance(surface) * saturate(f32(countOneBits(surface.crossings & 0xffffu)) / f32(max(surface_faces(surface), 1u)));
}
