// Divides the sums that `attributes.wgsl` made.

struct MeanParams {
    voxels: u32,
}

var<uniform> params: MeanParams;
var<storage> sums: array<vec2u>;
var<storage, read_write> means: array<VoxelMean>;

fn four_sums(first: u32) -> vec4f {
    var values: vec4f;
    for (var i = 0u; i < 4u; i++) {
        values[i] = dot(vec2f(sums[first + i]), vec2f(1.0, 4294967296.0));
    }
    return values;
}

@compute @workgroup_size(MEAN_THREADS)
fn average_attributes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let voxel = folded_group(group) * MEAN_THREADS + lane;
    if voxel >= params.voxels {
        return;
    }
    let look = four_sums(voxel * SUM_CHANNELS);
    let facing = four_sums(voxel * SUM_CHANNELS + 4u);
    var mean = VoxelMean(vec3f(0.0), 0u);
    if look.a > 0.0 {
        let normal = 2.0 * facing.xyz / facing.w - 1.0;
        // The two sides of a thin wall cancel, and what is left is rounding.
        mean.normal = select(vec3f(0.0), normalize(normal), dot(normal, normal) > 1e-6);
        mean.color = pack4x8unorm(vec4f(srgb_from_linear(look.rgb / look.a), look.a / facing.w));
    }
    means[voxel] = mean;
}
