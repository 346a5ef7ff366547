// Filters surfels into anisotropic voxels. Crassin et al. 2011, "Interactive Indirect Illumination
// Using Voxel Cone Tracing". A texel is what one face of a cube shows: radiance, premultiplied by
// the share of the face that is covered.

import crate::world::trace::RAY;
import crate::world::voxels::sheets::SHEET;
import const self::GROUP_SIDE;
import struct crate::world::cache::CachedLight;
import struct self::ReduceParams;

var<uniform> params: ReduceParams;
var<storage> radiance_cache: array<CachedLight>;
var<storage, read_write> pyramid_scratch: array<vec2u>;
var finer_levels: texture_storage_3d<rgba16float, write>;
var base_mip: texture_storage_3d<rgba16float, write>;
var reduced_mip: texture_storage_3d<rgba16float, write>;

fn cell_face(level: u32, place: vec3u, face: u32) -> vec4f {
    let cell = (clipmap.levels[level].low >> vec3u(2u)) + vec3i(place);
    let address = cell_address(level, cell);
    if !has_part(bricks[address / BRICK_CELLS].xy, address % BRICK_CELLS) {
        return vec4f();
    }
    var sum = vec4f();
    var index = chain_start(cells[2u * address + (face & 1u)].w);
    for (var i = 0u; i < MAX_CHAIN && index != 0u; i++) {
        let surfel = surfels[index];
        if surfel_face(surfel) == face {
            let seen = unpack_rgbe(radiance_cache[index].radiance) + surface_emission(surfaces[index]);
            sum += vec4f(min(seen * params.exposure, vec3f(MAX_HALF)), 1.0) * f32(count_parts(surfel.links));
            let sheet = sheet_of(index);
            sum.a -= luminance(sheet.passed) * f32(count_parts(sheet.links));
        }
        index = surfel_next(surfel);
    }
    return sum / max(sum.a, 16.0);
}

// A level needs no mips, since the next stands for them.
@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE, GROUP_SIDE)
fn pyramid_level(@builtin(global_invocation_id) texel: vec3u) {
    textureStore(finer_levels, texel, cell_face(texel.z / params.side, texel % params.side, texel.x / params.side));
}

// One of a texel's eight children. Bit 0 of `child` picks the one farther from whoever sees the face.
fn child_place(parent: vec3u, face: u32, child: u32) -> vec3u {
    let offset = vec3u(child ^ face, child >> 1u, child >> 2u) & vec3u(1u);
    return 2u * parent + select(select(offset, offset.zxy, face / 2u == 1u), offset.yzx, face / 2u == 2u);
}

// The parts of one surface do not hide each other, so coverage adds until it is whole.
fn in_front(near: vec4f, far: vec4f) -> vec4f {
    return near + far * min(1.0, (1.0 - near.a) / max(far.a, 1e-6));
}

fn texel_of(place: vec3u, face: u32, side: u32) -> vec3u {
    return place + vec3u(face * side, 0u, 0u);
}

fn scratch_index(texel: vec3u, side: u32) -> u32 {
    return (texel.z * side + texel.y) * 6u * side + texel.x;
}

fn store_reduced(texel: vec3u, value: vec4f) {
    textureStore(reduced_mip, texel, value);
    pyramid_scratch[params.target_start + scratch_index(texel, params.side)] = vec2u(pack2x16float(value.xy), pack2x16float(value.zw));
}

var<workgroup> children: array<vec4f, GROUP_SIDE * GROUP_SIDE * GROUP_SIDE>;

// Writes the first two mips. Each run of eight threads takes the children of one texel.
@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE, GROUP_SIDE)
fn pyramid_base(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let texel = 2u * group + ((vec3u(lane) >> vec3u(3u, 4u, 5u)) & vec3u(1u));
    let face = texel.x / params.side;
    let place = child_place(texel % params.side, face, lane % 8u);
    children[lane] = cell_face(clipmap.coarsest, place, face);
    textureStore(base_mip, texel_of(place, face, 2u * params.side), children[lane]);
    workgroupBarrier();
    if lane % 8u == 0u {
        var sum = vec4f();
        for (var child = lane; child < lane + 8u; child += 2u) {
            sum += in_front(children[child], children[child + 1u]);
        }
        store_reduced(texel, 0.25 * sum);
    }
}

fn finer_texel(texel: vec3u, child: u32) -> vec4f {
    let face = texel.x / params.side;
    let finer = texel_of(child_place(texel % params.side, face, child), face, 2u * params.side);
    let halves = pyramid_scratch[params.source + scratch_index(finer, 2u * params.side)];
    return vec4f(unpack2x16float(halves.x), unpack2x16float(halves.y));
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE, GROUP_SIDE)
fn pyramid_reduce(@builtin(global_invocation_id) texel: vec3u) {
    if any(texel >= vec3u(6u, 1u, 1u) * params.side) {
        return;
    }
    var sum = vec4f();
    for (var child = 0u; child < 8u; child += 2u) {
        sum += in_front(finer_texel(texel, child), finer_texel(texel, child + 1u));
    }
    store_reduced(texel, 0.25 * sum);
}
