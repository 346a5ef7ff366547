// A, B and the table's third channel. In one scattering, a GGX lobe reflects f0 A + f90 B of
// uniform light. Multiply by 1 + f0 (1 / (A + B) - 1) for all scatterings. Roughness is perceptual.
fn dfg_lookup(roughness: f32, nv: f32) -> vec3f {
    var uv: vec2f = vec2f(nv, roughness);
    if (DFG_SPANNING) {
        uv = (vec2f(sqrt(max(nv, 0.0)), roughness) * (DFG_SIDE - 1.0) + 0.5) / DFG_SIDE;
    }
    if (DFG_TRANSPOSED) {
        uv = uv.yx;
    }
    var texel: vec3f = dfg_texel(uv).xyz;
    if (DFG_HOLDS_TOTAL) {
        texel = vec3f(texel.y - texel.x, texel.x, texel.z);
    }
    return texel;
}
