// A node stands for 2 x 2 x 2 voxels of a tile, and holds the nearest point known to their middle.
//
// A point is three 20-bit coordinates from the tile's middle, with a shared power of four. Steps are
// 1/128 voxel within 4096 voxels, and keep their share of the distance beyond.

const POINT_ZERO = 524288.0;
// A point so far off the grid that any real one is nearer.
const NO_POINT = vec2u(0xffffffffu);

fn point_step(exponent: u32) -> f32 {
    return bitcast<f32>((120u + 2u * exponent) << 23u);
}

fn tile_middle() -> vec3f {
    return vec3f(params.dims / 2);
}

fn pack_point(point: vec3f) -> vec2u {
    let way = point - tile_middle();
    let reach = max(max(abs(way.x), abs(way.y)), max(abs(way.z), 1.0));
    let exponent = u32(clamp(ceil(0.5 * log2(reach / 4095.0)), 0.0, 15.0));
    let steps = vec3u(clamp(way / point_step(exponent) + (POINT_ZERO + 0.5), vec3f(0.0), vec3f(1048575.0)));
    return vec2u(steps.x | (steps.z << 20u), steps.y | ((steps.z >> 12u) << 20u) | (exponent << 28u));
}

fn unpack_point(packed: vec2u) -> vec3f {
    let z = (packed.x >> 20u) | ((packed.y >> 20u) << 12u);
    // Each coordinate becomes the low bits of 2^23, which is quicker than a conversion.
    let steps = bitcast<vec3f>((vec3u(packed, z) & vec3u(0xfffffu)) | vec3u(0x4b000000u)) - (8388608.0 + POINT_ZERO);
    return steps * point_step(packed.y >> 28u) + tile_middle();
}

// With an apron: a layer round the tile, so that every voxel has nodes on all sides. The first is -1.
fn node_dims() -> vec3i {
    return (params.dims + 1) / 2 + 2;
}

// A node beyond the apron is the nearest one in it.
fn node_index(node: vec3i) -> i32 {
    let dims = node_dims();
    let clamped = clamp(node + 1, vec3i(0), dims - 1);
    return (clamped.z * dims.y + clamped.y) * dims.x + clamped.x;
}

fn node_middle(node: vec3i) -> vec3f {
    return vec3f(2 * node + 1);
}
