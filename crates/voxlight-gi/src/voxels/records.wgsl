// What the clipmap stores.
//
// Each voxel has a node at its centre. A *link* joins it to the next node up an axis, and is blocked
// if a triangle crosses it. A path of open links therefore never passes a closed surface, however
// thin, and unlike filled voxels links do not fatten what they stand for.
//
// A blocked link is a square *face* on each side. A *surfel* is the faces of one cell that look the
// same way into the same connected air; it holds their colour and light.

struct Cell {
    // The blocked links along x and along y, 64 bits each.
    xy_links: vec4u,
    z_links: vec2u,
    // The first surfel that looks down its axis, and the first that looks up. 0 ends a chain.
    surfels: vec2u,
}

struct Surfel {
    // Its faces, by their links.
    links: vec2u,
    // The next surfel in the chain, above three bits of face: twice the axis, plus 1 if it looks up.
    next_and_face: u32,
    cell: u32,
}

// Integer sums over a surfel's faces, which come out the same in any order.
struct Surface {
    albedo: vec3u,
    weight: u32,
    normal: vec3i,
    emitting_weight: u32,
    // The mean radiance arriving, and the updates so far: see `pack_light`.
    light: vec2u,
    // The brightest emission, as RGBE with SAMPLED_EMITTER in its lowest bit.
    emission: u32,
}

// Four rooms can meet in a cell. Pockets past that, as in foliage, share the last surfel.
const MAX_AIRS = 4u;
const MAX_CHAIN = 3u * MAX_AIRS;
// This emitter is sampled as a light, so diffuse rays that hit it must not count it again.
const SAMPLED_EMITTER = 1u;
// Albedo and normals are summed in steps of one over this.
const SUM_STEPS = 1023.0;

fn cell_links(cell: Cell, axis: u32) -> vec2u {
    return select(select(cell.xy_links.xy, cell.xy_links.zw, axis == 1u), cell.z_links, axis == 2u);
}

fn surfel_face(surfel: Surfel) -> u32 {
    return surfel.next_and_face & 7u;
}

fn surfel_next(surfel: Surfel) -> u32 {
    return surfel.next_and_face >> 3u;
}

fn surface_emission(surface: Surface) -> vec3f {
    let share = f32(surface.emitting_weight) / f32(max(surface.weight, 1u));
    return unpack_rgbe(surface.emission & ~SAMPLED_EMITTER) * share;
}

// Radiance leaves out this part of the emission, which only specular rays and cones may see.
fn sampled_emission(surface: Surface) -> vec3f {
    return surface_emission(surface) * f32(surface.emission & SAMPLED_EMITTER);
}
