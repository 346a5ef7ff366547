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

// From a node's middle. Unless it `may_be_far`, the exponent is 0 or there is no point.
fn way_to_point(node: vec3i, packed: vec2u, may_be_far: bool) -> vec3f {
    const BIAS = 8388608.0 + POINT_ZERO;
    let z = ((packed.x >> 20u) | ((packed.y >> 20u) << 12u)) & select(0x7fffffu, 0xfffffu, may_be_far);
    // Each coordinate becomes the low bits of 2^23, which is quicker than a conversion.
    let biased = bitcast<vec3f>(vec3u(packed & vec2u(0xfffffu), z) | vec3u(0x4b000000u));
    let to_middle = tile_middle() - node_middle(node);
    if may_be_far {
        return (biased - BIAS) * point_step(packed.y >> 28u) + to_middle;
    }
    return biased * point_step(0u) + (to_middle - BIAS * point_step(0u));
}

// With the apron, if the tile has one. Its first node is -1.
fn node_dims() -> vec3i {
    return (params.dims + 1) / 2 + 2 * params.apron;
}

// A node beyond the last is the nearest one that there is.
fn node_index(node: vec3i) -> i32 {
    let dims = node_dims();
    let clamped = clamp(node + params.apron, vec3i(0), dims - 1);
    return (clamped.z * dims.y + clamped.y) * dims.x + clamped.x;
}

fn node_middle(node: vec3i) -> vec3f {
    return vec3f(2 * node + 1);
}
