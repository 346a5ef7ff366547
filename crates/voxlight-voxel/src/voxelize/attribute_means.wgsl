// Divides the sums that `attributes.wgsl` made.

import FOLD;
import SRGB;
import struct VoxelMean;
import const MEAN_THREADS;

struct MeanParams {
    voxels: u32,
}

var<uniform> params: MeanParams;
var<storage> sums: array<vec4u>;
var<storage, read_write> means: array<VoxelMean>;

fn four_sums(quad: u32) -> vec4f {
    return vec4f(sums[quad]) + 4294967296.0 * vec4f(sums[2u * params.voxels + quad]);
}

@compute @workgroup_size(MEAN_THREADS)
fn average_attributes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let voxel = folded_group(group) * MEAN_THREADS + lane;
    if voxel >= params.voxels {
        return;
    }
    let look = four_sums(2u * voxel);
    let facing = four_sums(2u * voxel + 1u);
    var mean = VoxelMean(vec3f(0.0), 0u);
    if look.a > 0.0 {
        let normal = 2.0 * facing.xyz / facing.w - 1.0;
        // The two sides of a thin wall cancel, and what is left is rounding.
        mean.normal = select(vec3f(0.0), normalize(normal), dot(normal, normal) > 1e-6);
        mean.color = pack4x8unorm(vec4f(srgb_from_linear(look.rgb / look.a), look.a / facing.w));
    }
    means[voxel] = mean;
}
