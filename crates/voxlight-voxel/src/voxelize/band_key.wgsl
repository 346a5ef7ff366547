// The way from a voxel's centre to the nearest point of the mesh, in one word that orders by
// distance: 12 bits of length above 20 of direction. One `atomicMin` then keeps the nearest.

// In voxels.
const BAND_RADIUS = 2.25;
const BAND_STEPS = 4094.0;
const BAND_EMPTY = 0xffffffffu;

// The direction is octahedral: Cigolle et al. 2014, "A Survey of Efficient Representations for
// Independent Unit Vectors".
fn fold_octahedron(v: vec2f) -> vec2f {
    return (1.0 - abs(v.yx)) * select(vec2f(-1.0), vec2f(1.0), v >= vec2f(0.0));
}

fn band_steps(distance: f32) -> u32 {
    return u32(distance * (BAND_STEPS / BAND_RADIUS) + 0.5);
}

fn band_key(steps: u32, way: vec3f) -> u32 {
    let flat = way.xy / max(abs(way.x) + abs(way.y) + abs(way.z), 1e-20);
    // A diagonal lies halfway between two codes. The hundredth keeps rounding errors from choosing.
    let direction = vec2u(select(flat, fold_octahedron(flat), way.z < 0.0) * 511.0 + 511.51);
    return (steps << 20u) | (direction.y << 10u) | direction.x;
}

fn band_distance(key: u32) -> f32 {
    return f32(key >> 20u) * (BAND_RADIUS / BAND_STEPS);
}

fn band_direction(key: u32) -> vec3f {
    let flat = vec2f(vec2u(key, key >> 10u) & vec2u(1023u)) / 511.0 - 1.0;
    let z = 1.0 - abs(flat.x) - abs(flat.y);
    return normalize(vec3f(select(flat, fold_octahedron(flat), z < 0.0), z));
}

fn band_way(key: u32) -> vec3f {
    return band_direction(key) * band_distance(key);
}
