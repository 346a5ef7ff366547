// Compares the look-up functions with the formulas, at a point in each cell of a chart.

import self::INTEGRALS;
import crate::lookup::TERMS_LOOKUP;
import crate::lookup::DFG_LOOKUP;
import self::CHART_SIZE;

var<storage> texels: array<vec4f>;
var<storage, read_write> errors: array<vec4f>;

// The range that is measured.
const LEAST_ROUGHNESS = 0.1;
const LEAST_COSINE = 0.02;

// The look-up functions take these as constants of one table.
var<private> DFG_SIDE: f32;
var<private> DFG_SPANNING: bool;
var<private> DFG_TRANSPOSED: bool;
var<private> DFG_HOLDS_TOTAL: bool;
var<private> TERMS_SIDE: f32;
var<private> TERMS_LOG_SCALE: f32;
var<private> TERMS_LOG_BIAS: f32;
var<private> TERMS_EPSILON: f32;

// A sampler's work, which not every device does for full floats.
fn dfg_texel(uv: vec2f) -> vec4f {
    let place = clamp(uv * f32(params.side) - 0.5, vec2f(), vec2f(f32(params.side - 1u)));
    let corner = min(vec2u(place), vec2u(params.side - 2u));
    let along = place - vec2f(corner);
    let first = corner.y * params.side + corner.x;
    let second = first + params.side;
    return mix(mix(texels[first], texels[first + 1u], along.x), mix(texels[second], texels[second + 1u], along.x), along.y);
}

fn terms_texel(uv: vec2f) -> vec4f {
    return dfg_texel(uv);
}

// xy: a point in the cell; those on the chart's edge often lie on it. zw: two more numbers in 0..1.
// They are Roberts' R4 sequence.
fn chart_point(cell: vec2u, round: u32) -> vec4f {
    let index = (round * CHART_SIDE + cell.y) * CHART_SIDE + cell.x;
    let random = vec4f((index * vec4u(0xdb4f0b91u, 0xbbe05633u, 0xa0f2ec75u, 0x89e18285u)) >> vec4u(8u)) / 16777216.0;
    return vec4f(saturate((vec2f(cell) + random.xy - 0.5) / f32(CHART_SIDE - 1u)), random.zw);
}

@compute @workgroup_size(BAKE_TILE, BAKE_TILE)
fn measure_terms(@builtin(global_invocation_id) thread: vec3u) {
    TERMS_SIDE = f32(params.side);
    TERMS_LOG_SCALE = params.log_scale;
    TERMS_LOG_BIAS = params.log_bias;
    TERMS_EPSILON = params.epsilon;
    var worst = vec4f();
    for (var round = 0u; round < 16u; round++) {
        let point = chart_point(thread.xy, round);
        let roughness = mix(LEAST_ROUGHNESS, 1.0, point.y);
        let nv = mix(LEAST_COSINE, 1.0, point.x);
        let nl = mix(LEAST_COSINE, 1.0, point.z);
        let sin_squared = point.x * point.x * point.x * point.x;
        let looked_up = vec4f(
            terms_visibility(roughness, nv, nl),
            terms_distribution(roughness, sin_squared),
            mix(DIELECTRIC_F0, 1.0, terms_fresnel(point.x)),
            terms_diffuse(roughness, nv, nl, point.w),
        );
        let exact = vec4f(
            0.5 / (nl * model_root(roughness, nv) + nv * model_root(roughness, nl) + params.epsilon),
            model_distribution(roughness, sin_squared),
            mix(DIELECTRIC_F0, 1.0, schlick_weight(point.x)),
            disney_diffuse(roughness, nv, nl, point.w),
        );
        worst = max(worst, abs(looked_up / exact - 1.0));
    }
    errors[thread.y * CHART_SIDE + thread.x] = worst;
}

@compute @workgroup_size(BAKE_TILE, BAKE_TILE)
fn measure_dfg(@builtin(global_invocation_id) thread: vec3u) {
    DFG_SIDE = f32(params.side);
    DFG_SPANNING = params.spanning != 0u;
    DFG_TRANSPOSED = params.transposed != 0u;
    DFG_HOLDS_TOTAL = params.holds_total != 0u;
    let point = mix(vec2f(LEAST_COSINE, LEAST_ROUGHNESS), vec2f(1.0), chart_point(thread.xy, 0u).xy);
    errors[thread.y * CHART_SIDE + thread.x] = vec4f(abs(dfg_lookup(point.y, point.x) - integrate_dfg(point.y, point.x)), 0.0);
}
