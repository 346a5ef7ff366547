// Divides the sums that `attributes.wgsl` made.

import FOLD;
import SRGB;
import struct VoxelMean;
import const MEAN_THREADS;
import const SUM_CHANNELS;

struct MeanParams {
    voxels: u32,
}

var<uniform> params: MeanParams;
var<storage> sums: array<i32>;
var<storage, read_write> means: array<VoxelMean>;

fn four_words(voxel: u32, first: u32) -> vec4f {
    let at = (first + vec4u(0u, 1u, 2u, 3u)) * params.voxels + voxel;
    return vec4f(vec4i(sums[at.x], sums[at.y], sums[at.z], sums[at.w]));
}

fn four_sums(voxel: u32, first: u32) -> vec4f {
    return four_words(voxel, first) + 4294967296.0 * four_words(voxel, SUM_CHANNELS + first);
}

@compute @workgroup_size(MEAN_THREADS)
fn average_attributes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let voxel = folded_group(group) * MEAN_THREADS + lane;
    if voxel >= params.voxels {
        return;
    }
    let look = four_sums(voxel, 0u);
    let facing = four_sums(voxel, 4u);
    var mean = VoxelMean(vec3f(0.0), 0u);
    let covered = facing.w - look.a;
    if covered > 0.0 {
        let normal = facing.xyz / facing.w;
        // The two sides of a thin wall cancel, and what is left is rounding.
        mean.normal = select(vec3f(0.0), normalize(normal), dot(normal, normal) > 1e-6);
        mean.color = pack4x8unorm(vec4f(srgb_from_linear(look.rgb / covered), covered / facing.w));
    }
    means[voxel] = mean;
}
