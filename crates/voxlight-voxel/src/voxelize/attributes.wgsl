// Sums colour and normal over the part of each triangle that lies in each set voxel.
//
// A part takes long, and the walker's loops keep only some threads busy at a time. So they queue the
// parts, and then the whole workgroup shares them out.

import SCATTER;
import ATLAS;
import SECTION;
import struct AttributeParams;
import struct VertexLook;
import const SUM_CHANNELS;

var<uniform> params: AttributeParams;
var<storage> looks: array<VertexLook>;
// A window of the grid's words, and for each four of them the number of set bits before.
var<storage> bits: array<vec4u>;
var<storage> ranks: array<u32>;
// For each of SUM_CHANNELS, every voxel's sum in fixed point. Then how often each has overflowed.
// Integers add up the same in any order.
var<storage, read_write> sums: array<atomic<i32>>;

// A part may have an area of up to 8, in a voxel with a margin.
const SUM_SCALE = 268435456.0;
// A triangle that only grazes a voxel counts as this share of a voxel's face, or of its own area.
const GRAZING = 1e-4;
// Colour counts this much even in a hole, so that a voxel that is all hole has one.
const LEAST_COVERAGE = 1.0 / 256.0;
// A voxel is slow, so a thread takes fewer of them than it would runs of bits.
const OWN_SHARE = 0.25;
const QUEUE_LENGTH = 1280u;

struct Part {
    triangle: u32,
    xy: u32,
    z: u32,
}

var<workgroup> queue: array<Part, QUEUE_LENGTH>;
var<workgroup> queued: atomic<u32>;

fn walk_rules() -> WalkRules {
    var rules = scatter_rules(0u, false, params.margin);
    rules.own_runs *= OWN_SHARE;
    return rules;
}

fn walk_load(item: vec2u) -> WalkTriangle {
    let triangle = grid_triangle(item.x);
    if params.margin > 0.0 {
        return triangle;
    }
    return settle_on_borders(triangle);
}

fn walk_emit(item: vec2u, triangle: WalkTriangle, voxel: vec3i, count: u32) {
    let place = atomicAdd(&queued, 1u);
    if place < QUEUE_LENGTH {
        queue[place] = Part(item.x, u32(voxel.x | (voxel.y << 16u)), u32(voxel.z));
    } else {
        add_part(item.x, triangle, voxel);
    }
}

fn open_queue(lane: u32) {
    if lane == 0u {
        atomicStore(&queued, 0u);
    }
    workgroupBarrier();
}

fn add_queued(lane: u32, lanes: u32) {
    workgroupBarrier();
    let count = min(atomicLoad(&queued), QUEUE_LENGTH);
    for (var place = lane; place < count; place += lanes) {
        let part = queue[place];
        add_part(part.triangle, walk_load(vec2u(part.triangle, 0u)), vec3i(vec3u(part.xy & 0xffffu, part.xy >> 16u, part.z)));
    }
}

@compute @workgroup_size(SCATTER_THREADS)
fn sum_attributes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    open_queue(lane);
    scatter_share(group, lane);
    add_queued(lane, SCATTER_THREADS);
}

@compute @workgroup_size(WALK_THREADS)
fn sum_listed_attributes(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    open_queue(lane);
    walk_teams(thread.x);
    add_queued(lane, WALK_THREADS);
}

// Moves the axis that a triangle faces most to z.
fn facing_z(v: vec3f, normal: vec3f) -> vec3f {
    let size = abs(normal);
    return select(select(v, v.zxy, size.y > size.z), v.yzx, size.x > max(size.y, size.z));
}

// A point off the triangle is moved onto it.
fn onto_triangle(weights: vec3f) -> vec3f {
    let within = max(weights, vec3f(1e-20));
    return within / (within.x + within.y + within.z);
}

// Colour times coverage, and coverage. `holes` is 1 if the texture's alpha counts.
fn covered(texel: vec4f, tint: vec4f, holes: f32) -> vec4f {
    let coverage = clamp(tint.a * mix(1.0, texel.a, holes), LEAST_COVERAGE, 1.0);
    return vec4f(saturate(linear_from_srgb(texel.rgb) * tint.rgb), 1.0) * coverage;
}

// The mean of `covered` at four points, given as the corners' weights.
// Each stands for `share` of the triangle.
fn mean_look(triangle: u32, points: mat4x3f, share: f32) -> vec4f {
    let vertices = corner_indices(triangle);
    let material = looks[vertices.x].material;
    let corner_uvs = mat3x2f(looks[vertices.x].uv, looks[vertices.y].uv, looks[vertices.z].uv);
    let corner_tints = mat3x4f(looks[vertices.x].color, looks[vertices.y].color, looks[vertices.z].color);
    let flags = material_flags(material);
    let has_holes = (flags & MATERIAL_HAS_HOLES) != 0u;
    let painted = corner_tints * onto_triangle(points * vec4f(0.25));
    let tint = vec4f(albedo_factor(material) * painted.rgb, select(1.0, coverage_factor(material, painted.a), has_holes));
    if (flags & MATERIAL_HAS_ALBEDO_TEXTURE) == 0u {
        return covered(vec4f(1.0), tint, 0.0);
    }
    let uv_area = 0.5 * share * abs(determinant(mat2x2f(corner_uvs[1] - corner_uvs[0], corner_uvs[2] - corner_uvs[0])));
    // Four samples must be able to cover a triangle that is not slender.
    let widest = 4.0 * widest_sample(corner_uvs);
    let mip = atlas_mip(material + MATERIAL_ALBEDO_TEXTURE_QUAD, min(uv_area, widest));
    let texels = mat4x4f(
        nearest_texel(mip, corner_uvs * onto_triangle(points[0])),
        nearest_texel(mip, corner_uvs * onto_triangle(points[1])),
        nearest_texel(mip, corner_uvs * onto_triangle(points[2])),
        nearest_texel(mip, corner_uvs * onto_triangle(points[3])),
    );
    let holes = f32(has_holes);
    return 0.25 * (covered(texels[0], tint, holes) + covered(texels[1], tint, holes) + covered(texels[2], tint, holes) + covered(texels[3], tint, holes));
}

// Most surfaces have no holes, and many face along an axis.
fn add_sum(rank: u32, channel: u32, amount: i32) -> i32 {
    var before = 0;
    if amount != 0 {
        before = atomicAdd(&sums[channel * params.voxels + rank], amount);
    }
    return before;
}

// Returns which overflowed. Nothing waits for one addition before the next.
fn add_sums(rank: u32, first: u32, values: vec4f) -> vec4u {
    let amounts = vec4i(round(values));
    let before = vec4i(add_sum(rank, first, amounts.x), add_sum(rank, first + 1u, amounts.y), add_sum(rank, first + 2u, amounts.z), add_sum(rank, first + 3u, amounts.w));
    let after = before + amounts;
    return vec4u(((before ^ after) & (amounts ^ after)) < vec4i(0));
}

fn add_part(index: u32, triangle: WalkTriangle, voxel: vec3i) {
    // A word before the window wraps to one after it.
    let word = slab_word(voxel) - params.first_word;
    if word >= params.words {
        return;
    }
    let quad = bits[word / 4u];
    let bit = 1u << (u32(voxel.x) & 31u);
    let own = vec4u(0u, 1u, 2u, 3u) == vec4u(word % 4u);
    if all((quad & select(vec4u(0u), vec4u(bit), own)) == vec4u(0u)) {
        return;
    }
    let earlier = select(select(vec4u(0u), vec4u(bit - 1u), own), vec4u(0xffffffffu), vec4u(0u, 1u, 2u, 3u) < vec4u(word % 4u));
    let rank = ranks[word / 4u] + dot(countOneBits(quad & earlier), vec4u(1u));

    let normal = cross(triangle.b - triangle.a, triangle.c - triangle.a);
    let middle = vec3f(voxel) + 0.5;
    let a = facing_z(triangle.a - middle, normal);
    let b = facing_z(triangle.b - middle, normal);
    let c = facing_z(triangle.c - middle, normal);
    let x = vec3f(a.x, b.x, c.x);
    let y = vec3f(a.y, b.y, c.y);
    // Wider by more than the walker's rounding, so that a grazing triangle leaves something.
    let radius = 0.5 + params.margin + 4.0 * params.scatter.tie + 1e-4;
    let part = section(x, y, vec3f(a.z, b.z, c.z), radius);
    let seen = facing_z(normal, normal).z;
    let over_seen = select(-1.0, 1.0, seen > 0.0) / max(abs(seen), 1e-20);
    let share = min(2.0 * part.area * abs(over_seen), 1.0);

    // The corners' weights, and four samples: the middles of the quarters of a square of that area.
    let along_x = (y.yzx - y.zxy) * over_seen;
    let along_y = (x.zxy - x.yzx) * over_seen;
    let at_middle = vec3f(1.0, 0.0, 0.0) - a.x * along_x - a.y * along_y;
    let reach = 0.25 * sqrt(part.area);
    let low = max(part.centroid - reach, vec2f(-radius));
    let high = min(part.centroid + reach, vec2f(radius));
    let left = at_middle + low.x * along_x;
    let right = at_middle + high.x * along_x;
    let look = mean_look(index, mat4x3f(left + low.y * along_y, right + low.y * along_y, left + high.y * along_y, right + high.y * along_y), 0.25 * share);

    let area = 0.5 * length(normal);
    let weight = SUM_SCALE * max(share * area, GRAZING * min(area, 1.0));
    let facing = vec4f(0.5 * normal / max(area, 1e-20), 1.0);
    let look_overflows = add_sums(rank, 0u, vec4f(look.rgb, 1.0 - look.a) * weight);
    let facing_overflows = add_sums(rank, 4u, facing * weight);
    let negative = dot(vec4u(facing < vec4f(0.0)), vec4u(16u, 32u, 64u, 128u));
    var overflows = dot(look_overflows + 16u * facing_overflows, vec4u(1u, 2u, 4u, 8u));
    for (; overflows != 0u; overflows &= overflows - 1u) {
        let channel = firstTrailingBit(overflows);
        atomicAdd(&sums[(SUM_CHANNELS + channel) * params.voxels + rank], select(1, -1, ((negative >> channel) & 1u) != 0u));
    }
}
