// What a probe's rays found, pre-exposed. Light from afar is kept apart: it holds most of the noise
// and changes slowly over a surface, so it can be filtered more widely than what blocks it.

struct TracedLight {
    near: vec3f,
    far: vec3f,
    // The share of the rays that went far.
    open: f32,
    specular: vec3f,
    // As in `ProbeLight`.
    lean: vec3f,
}

fn pack_traced(light: TracedLight) -> vec4u {
    return vec4u(pack_rgbe(light.near), pack_rgbe(light.far), pack_rgbe(light.specular), pack4x8snorm(vec4f(light.lean, light.open)));
}

fn unpack_traced(words: vec4u) -> TracedLight {
    let lean_and_open = unpack4x8snorm(words.w);
    return TracedLight(unpack_rgbe(words.x), unpack_rgbe(words.y), lean_and_open.w, unpack_rgbe(words.z), lean_and_open.xyz);
}
