import voxlight::plan::FOLD;
import voxlight::brdf::FORMULAS;
import const self::THREADS;
import const self::TILE;

// The grid's voxels along each axis, and the number of triangles.
var<uniform> params: vec4u;
var<storage> source: array<vec4u>;
var<storage, read_write> copied: array<vec4u>;
var<storage> positions: array<f32>;
var<storage> indices: array<u32>;
var<storage, read_write> bits: array<atomic<u32>>;
var table: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(THREADS)
fn copy(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = folded_group(group) * THREADS + lane;
    copied[index] = source[index];
}

fn corner(index: u32) -> vec3f {
    let first = 3u * indices[index];
    return vec3f(positions[first], positions[first + 1u], positions[first + 2u]);
}

// Three lines in a plane. A unit square overlaps the triangle if its least corner is above them all.
fn edge_lines(a: vec2f, b: vec2f, c: vec2f, facing: f32) -> mat3x3f {
    let u = vec3f(a.x, b.x, c.x);
    let v = vec3f(a.y, b.y, c.y);
    let side = select(-1.0, 1.0, facing >= 0.0);
    let across = (v - v.yzx) * side;
    let up = (u.yzx - u) * side;
    return mat3x3f(across, up, max(across, vec3f()) + max(up, vec3f()) - across * u - up * v);
}

// Schwarz and Seidel 2010, "Fast Parallel Surface and Solid Voxelization on GPUs", in its simple form.
@compute @workgroup_size(THREADS)
fn voxelize_plainly(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let triangle = folded_group(group) * THREADS + lane;
    if triangle >= params.w {
        return;
    }
    let a = corner(3u * triangle);
    let b = corner(3u * triangle + 1u);
    let c = corner(3u * triangle + 2u);
    let normal = cross(b - a, c - a);
    let reach = 0.5 * dot(abs(normal), vec3f(1.0));
    let along_x = edge_lines(a.yz, b.yz, c.yz, normal.x);
    let along_y = edge_lines(a.zx, b.zx, c.zx, normal.y);
    let along_z = edge_lines(a.xy, b.xy, c.xy, normal.z);
    let low = min(vec3u(min(a, min(b, c))), params.xyz - 1u);
    let high = min(vec3u(max(a, max(b, c))), params.xyz - 1u);
    for (var z = low.z; z <= high.z; z++) {
        for (var y = low.y; y <= high.y; y++) {
            for (var x = low.x; x <= high.x; x++) {
                let at = vec3f(vec3u(x, y, z));
                if abs(dot(at + 0.5 - a, normal)) > reach {
                    continue;
                }
                let least = min(along_x * vec3f(at.yz, 1.0), min(along_y * vec3f(at.zx, 1.0), along_z * vec3f(at.xy, 1.0)));
                if all(least >= vec3f()) {
                    atomicOr(&bits[(z * params.y + y) * ((params.x + 31u) / 32u) + x / 32u], 1u << (x % 32u));
                }
            }
        }
    }
}

// Karis 2013, "Real Shading in Unreal Engine 4": GGX's normals at 1,024 Hammersley points.
@compute @workgroup_size(TILE, TILE)
fn sample_dfg(@builtin(global_invocation_id) thread: vec3u) {
    const SAMPLES = 1024u;
    let place = (vec2f(thread.xy) + 0.5) / vec2f(textureDimensions(table));
    let nv = place.x;
    let alpha = place.y * place.y;
    var sum = vec2f();
    for (var i = 0u; i < SAMPLES; i++) {
        let random = f32(reverseBits(i)) / 4294967296.0;
        let nh = sqrt((1.0 - random) / (1.0 + (alpha * alpha - 1.0) * random));
        let sideways = sqrt(saturate((1.0 - nh * nh) * (1.0 - nv * nv))) * cos(2.0 * BRDF_PI * f32(i) / f32(SAMPLES));
        let vh = saturate(nv * nh + sideways);
        let nl = saturate(2.0 * vh * nh - nv);
        let fresnel = schlick_weight(vh);
        sum += smith_visibility(alpha, nv, nl) * nl * vh / nh * vec2f(1.0 - fresnel, fresnel);
    }
    textureStore(table, thread.xy, vec4f(4.0 * sum / f32(SAMPLES), 0.0, 0.0));
}
