// Sums colour and normal over the part of each triangle that lies in each set voxel.

import SCATTER;
import ATLAS;
import SECTION;
import struct AttributeParams;
import struct VertexLook;
import const SUM_CHANNELS;
import const VOXEL_RUNS;

var<uniform> params: AttributeParams;
var<storage> looks: array<VertexLook>;
// A window of the grid's words, and for each four of them the number of set bits before.
var<storage> bits: array<vec4u>;
var<storage> ranks: array<u32>;
// SUM_CHANNELS fixed-point sums a voxel, and then what they have all carried. Integers add up the
// same in any order.
var<storage, read_write> sums: array<atomic<u32>>;

const SUM_SCALE = 268435456.0;
// A triangle that only grazes a voxel counts as this share of a voxel's face, or of its own area.
const GRAZING = 1e-4;
// Colour counts this much even in a hole, so that a voxel that is all hole has one.
const LEAST_COVERAGE = 1.0 / 256.0;

var<private> corner_uvs: mat3x2f;
var<private> corner_tints: mat3x4f;
var<private> material: u32;

fn walk_rules() -> WalkRules {
    var rules = scatter_rules(0u, false, params.margin);
    rules.own_runs /= f32(VOXEL_RUNS);
    return rules;
}

fn walk_load(item: vec2u) -> WalkTriangle {
    let vertices = corner_indices(item.x);
    corner_uvs = mat3x2f(looks[vertices.x].uv, looks[vertices.y].uv, looks[vertices.z].uv);
    corner_tints = mat3x4f(looks[vertices.x].color, looks[vertices.y].color, looks[vertices.z].color);
    material = looks[vertices.x].material;
    let triangle = grid_triangle(item.x);
    if params.margin > 0.0 {
        return triangle;
    }
    return settle_on_borders(triangle);
}

// Moves the axis that a triangle faces most to z.
fn facing_z(v: vec3f, normal: vec3f) -> vec3f {
    let size = abs(normal);
    return select(select(v, v.zxy, size.y > size.z), v.yzx, size.x > max(size.y, size.z));
}

// Colour times coverage, and coverage. A point off the triangle is moved onto it.
fn sample_look(weights: vec3f, uv_area: f32) -> vec4f {
    let within = max(weights, vec3f(1e-20));
    let shares = within / (within.x + within.y + within.z);
    let uv = corner_uvs * shares;
    let tint = corner_tints * shares;
    let coverage = clamp(material_coverage(material, uv, uv_area, tint.a), LEAST_COVERAGE, 1.0);
    return vec4f(saturate(material_albedo(material, uv, uv_area) * tint.rgb), 1.0) * coverage;
}

fn add_sum(index: u32, amount: u32) -> u32 {
    return atomicAdd(&sums[index], amount);
}

// Returns which overflowed. Nothing waits for one addition before the next.
fn add_sums(first: u32, amounts: vec4u) -> vec4u {
    let before = vec4u(add_sum(first, amounts.x), add_sum(first + 1u, amounts.y), add_sum(first + 2u, amounts.z), add_sum(first + 3u, amounts.w));
    return vec4u(before > ~amounts);
}

fn walk_emit(item: vec2u, triangle: WalkTriangle, voxel: vec3i, count: u32) {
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
    let uv_area = 0.125 * share * abs(determinant(mat2x2f(corner_uvs[1] - corner_uvs[0], corner_uvs[2] - corner_uvs[0])));
    let left = at_middle + low.x * along_x;
    let right = at_middle + high.x * along_x;
    var look = sample_look(left + low.y * along_y, uv_area);
    look += sample_look(right + high.y * along_y, uv_area);
    look += sample_look(left + high.y * along_y, uv_area) + sample_look(right + low.y * along_y, uv_area);

    let area = 0.5 * length(normal);
    let weight = SUM_SCALE * max(share * area, GRAZING * min(area, 1.0));
    let facing = vec4f(0.5 + 0.25 * normal / max(area, 1e-20), 1.0);
    let first = rank * SUM_CHANNELS;
    let look_carries = add_sums(first, vec4u(0.25 * look * weight + 0.5));
    let facing_carries = add_sums(first + 4u, vec4u(facing * weight + 0.5));
    var carries = dot(look_carries + 16u * facing_carries, vec4u(1u, 2u, 4u, 8u));
    for (; carries != 0u; carries &= carries - 1u) {
        atomicAdd(&sums[params.voxels * SUM_CHANNELS + first + firstTrailingBit(carries)], 1u);
    }
}
