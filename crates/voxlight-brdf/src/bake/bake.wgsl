// Fills a table, both as floats to read back and as a texture to sample.

import self::INTEGRALS;

var<storage, read_write> texels: array<vec4f>;
var table_out: texture_storage_2d<rgba16float, write>;

// Rounds here, to the nearest: some devices truncate when they store a half float.
fn rounded(value: vec4f) -> vec4f {
    if params.steps > 0.0 {
        return round(saturate(value) * params.steps) / params.steps;
    }
    let dropped = params.dropped_bits;
    return bitcast<vec4f>((bitcast<vec4u>(value) + (dropped + 1u) / 2u) & vec4u(~dropped));
}

fn store_texel(texel: vec2u, value: vec4f) {
    texels[texel.y * params.side + texel.x] = rounded(value);
    textureStore(table_out, texel, rounded(value));
}

@compute @workgroup_size(BAKE_TILE, BAKE_TILE)
fn bake_terms(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= vec2u(params.side)) {
        return;
    }
    let at = vec2f(thread.xy) / f32(params.side - 1u);
    let distribution = model_distribution(at.x, at.y * at.y * at.y * at.y);
    store_texel(thread.xy, vec4f(
        model_root(at.x, at.y),
        (log2(distribution) - params.log_bias) / params.log_scale,
        schlick_weight(at.x),
        0.4 * disney_scatter(2.5 * at.y, at.x),
    ));
}

@compute @workgroup_size(BAKE_TILE, BAKE_TILE)
fn bake_dfg(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= vec2u(params.side)) {
        return;
    }
    var at = (vec2f(thread.xy) + 0.5) / f32(params.side);
    if params.spanning != 0u {
        at = vec2f(thread.xy) / f32(params.side - 1u);
        at.x *= at.x;
    }
    if params.transposed != 0u {
        at = at.yx;
    }
    let dfg = integrate_dfg(at.y, at.x);
    let total = min(dfg.x + dfg.y, 1.0);
    store_texel(thread.xy, select(vec4f(dfg, total), vec4f(dfg.y, total, dfg.z, 1.0), params.holds_total != 0u));
}
