// Sums colour and normal over the part of each triangle that lies in each set voxel.

var<uniform> params: AttributeParams;
var<storage> looks: array<VertexLook>;
// A window of the grid's words, and for each four of them the number of set bits before.
var<storage> bits: array<vec4u>;
var<storage> ranks: array<u32>;
// SUM_CHANNELS 64-bit fixed-point sums a voxel. Integers add up the same in any order.
var<storage, read_write> sums: array<atomic<u32>>;

const SUM_SCALE = 268435456.0;
// A triangle that only grazes a voxel counts as this share of a voxel's face, or of its own area.
const GRAZING = 1e-4;
// Colour counts this much even in a hole, so that a voxel that is all hole has one.
const LEAST_COVERAGE = 1.0 / 256.0;
// A triangle has at most this many corners after six planes have cut it.
const MOST_CORNERS = 9u;

// In barycentric coordinates: the weights of the corners b and c.
var<private> polygon: array<vec2f, MOST_CORNERS>;
var<private> corners: u32;
var<private> corner_looks: array<VertexLook, 3>;

fn walk_rules() -> WalkRules {
    return scatter_rules(0u, false, params.margin);
}

fn walk_load(item: vec2u) -> WalkTriangle {
    let vertices = corner_indices(item.x);
    corner_looks = array(looks[vertices.x], looks[vertices.y], looks[vertices.z]);
    let triangle = grid_triangle(item.x);
    if params.margin > 0.0 {
        return triangle;
    }
    return settle_on_borders(triangle);
}

// Keeps the part of the polygon where dot(plane, (1, b, c)) >= 0: Sutherland and Hodgman 1974.
fn cut_polygon(plane: vec3f) {
    if min(plane.x, plane.x + min(plane.y, plane.z)) >= 0.0 || corners == 0u {
        return;
    }
    var whole = polygon;
    let count = corners;
    var previous = whole[count - 1u];
    corners = 0u;
    for (var i = 0u; i < count; i++) {
        let before = plane.x + dot(plane.yz, previous);
        let here = plane.x + dot(plane.yz, whole[i]);
        if (before < 0.0) != (here < 0.0) && corners < MOST_CORNERS {
            polygon[corners] = mix(previous, whole[i], before / (before - here));
            corners++;
        }
        if here >= 0.0 && corners < MOST_CORNERS {
            polygon[corners] = whole[i];
            corners++;
        }
        previous = whole[i];
    }
}

fn wedge(a: vec2f, b: vec2f) -> f32 {
    return abs(a.x * b.y - a.y * b.x);
}

// Colour times coverage, and coverage, for a `share` of the triangle around a point.
fn sample_look(at: vec2f, share: f32) -> vec4f {
    let a = corner_looks[0];
    let b = corner_looks[1];
    let c = corner_looks[2];
    let uv = a.uv + (b.uv - a.uv) * at.x + (c.uv - a.uv) * at.y;
    let uv_area = 0.5 * wedge(b.uv - a.uv, c.uv - a.uv) * share;
    let tint = a.color + (b.color - a.color) * at.x + (c.color - a.color) * at.y;
    let coverage = clamp(material_coverage(a.material, uv, uv_area, tint.a), LEAST_COVERAGE, 1.0);
    return vec4f(saturate(material_albedo(a.material, uv, uv_area) * tint.rgb), 1.0) * coverage;
}

fn add_sum(voxel: u32, channel: u32, value: f32) {
    let low = 2u * (voxel * SUM_CHANNELS + channel);
    let amount = u32(value * SUM_SCALE + 0.5);
    if atomicAdd(&sums[low], amount) > ~amount {
        atomicAdd(&sums[low + 1u], 1u);
    }
}

fn walk_emit(item: vec2u, triangle: WalkTriangle, voxel: vec3i, count: u32) {
    // A word before the window wraps to one after it.
    let word = slab_word(voxel) - params.first_word;
    if word >= params.words {
        return;
    }
    let quad = bits[word / 4u];
    let bit = 1u << (u32(voxel.x) & 31u);
    if (quad[word % 4u] & bit) == 0u {
        return;
    }
    let earlier = select(vec4u(0u), countOneBits(quad), vec4u(0u, 1u, 2u, 3u) < vec4u(word % 4u));
    let rank = ranks[word / 4u] + dot(earlier, vec4u(1u)) + countOneBits(quad[word % 4u] & (bit - 1u));

    let a = triangle.a - (vec3f(voxel) + 0.5);
    let ab = triangle.b - triangle.a;
    let ac = triangle.c - triangle.a;
    polygon[0] = vec2f(0.0, 0.0);
    polygon[1] = vec2f(1.0, 0.0);
    polygon[2] = vec2f(0.0, 1.0);
    corners = 3u;
    // Wider by more than the walker's rounding, so that a grazing triangle leaves something.
    let radius = 0.5 + params.margin + 4.0 * params.scatter.tie + 1e-4;
    for (var face = 0u; face < 6u; face++) {
        let along = vec3f(a[face / 2u], ab[face / 2u], ac[face / 2u]);
        cut_polygon(vec3f(radius, 0.0, 0.0) + select(along, -along, face % 2u == 0u));
    }
    if corners < 3u {
        return;
    }

    // Three samples in each triangle of a fan, at the points of a second-order quadrature rule.
    var look = vec4f(0.0);
    var shares = 0.0;
    for (var i = 2u; i < corners; i++) {
        var fan = array(polygon[0], polygon[i - 1u], polygon[i]);
        let share = wedge(fan[1] - fan[0], fan[2] - fan[0]) / 3.0 + 1e-20;
        for (var corner = 0u; corner < 3u; corner++) {
            look += share * sample_look((fan[0] + fan[1] + fan[2]) / 6.0 + fan[corner] / 2.0, share);
            shares += share;
        }
    }
    let normal = cross(ab, ac);
    let area = 0.5 * length(normal);
    let weight = max(shares * area, GRAZING * min(area, 1.0));
    look *= weight / shares;
    let facing = weight * (0.5 + 0.25 * normal / max(area, 1e-20));
    var values = array(look.r, look.g, look.b, look.a, facing.x, facing.y, facing.z, weight);
    for (var channel = 0u; channel < SUM_CHANNELS; channel++) {
        add_sum(rank, channel, values[channel]);
    }
}
