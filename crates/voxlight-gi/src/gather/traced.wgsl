// What a probe's rays found, pre-exposed. Light from afar is kept apart: it holds most of the noise
// and changes slowly over a surface, so it can be filtered more widely than what blocks it.

struct TracedLight {
    near: vec3f,
    far: vec3f,
    // The share of the rays that went far.
    open: f32,
    specular: vec3f,
    // The mean direction of the diffuse light, less its part along the normal.
    lean: vec3f,
}

// The second weight is for specular light.
fn add_traced(sum: TracedLight, more: TracedLight, weights: vec2f) -> TracedLight {
    let weight = weights.x;
    return TracedLight(sum.near + more.near * weight, sum.far + more.far * weight, sum.open + more.open * weight, sum.specular + more.specular * weights.y, sum.lean + more.lean * weight);
}

fn pack_traced(light: TracedLight) -> vec4u {
    return vec4u(pack_rgbe(light.near), pack_rgbe(light.far), pack_rgbe(light.specular), pack4x8snorm(vec4f(light.lean, light.open)));
}

fn unpack_traced(words: vec4u) -> TracedLight {
    let lean_and_open = unpack4x8snorm(words.w);
    return TracedLight(unpack_rgbe(words.x), unpack_rgbe(words.y), lean_and_open.w, unpack_rgbe(words.z), lean_and_open.xyz);
}

// A filtered probe, for pixels to read. One of the sky is all zeros.
struct LitProbe {
    probe: Probe,
    diffuse: vec3f,
    specular: vec3f,
    lean: vec3f,
}

// Half floats, which every pixel can unpack for almost nothing.
struct PackedLitProbe {
    surface: vec4u,
    light: vec4u,
    specular: vec2u,
}

fn pack_lit_probe(lit: LitProbe) -> PackedLitProbe {
    let diffuse = min(sound_light(lit.diffuse), vec3f(MAX_HALF));
    let specular = min(sound_light(lit.specular), vec3f(MAX_HALF));
    let lean = clamp(lit.lean, vec3f(-1.0), vec3f(1.0));
    return PackedLitProbe(
        vec4u(bitcast<vec3u>(lit.probe.position), pack2x16float(lit.probe.normal.xy)),
        vec4u(pack2x16float(vec2f(lit.probe.normal.z, lit.probe.roughness)), pack2x16float(diffuse.rg), pack2x16float(vec2f(diffuse.b, lean.x)), pack2x16float(lean.yz)),
        vec2u(pack2x16float(specular.rg), pack2x16float(specular.bb)),
    );
}

fn unpack_lit_probe(packed: PackedLitProbe) -> LitProbe {
    let z_roughness = unpack2x16float(packed.light.x);
    let blue_lean = unpack2x16float(packed.light.z);
    return LitProbe(
        Probe(bitcast<vec3f>(packed.surface.xyz), vec3f(unpack2x16float(packed.surface.w), z_roughness.x), z_roughness.y),
        vec3f(unpack2x16float(packed.light.y), blue_lean.x),
        vec3f(unpack2x16float(packed.specular.x), unpack2x16float(packed.specular.y).x),
        vec3f(blue_lean.y, unpack2x16float(packed.light.w)),
    );
}
