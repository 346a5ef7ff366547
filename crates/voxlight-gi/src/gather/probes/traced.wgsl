// What a probe's rays found, pre-exposed. Light from afar is kept apart: it holds most of the noise
// and changes slowly over a surface, so it can be filtered more widely than what blocks it.

import self::SETUP;

struct TracedLight {
    near: vec3f,
    far: vec3f,
    // The share of the rays that went far.
    open: f32,
    specular: vec3f,
    // The mean direction of the diffuse light, less its part along the normal.
    dominant: vec3f,
}

// The second weight is for specular light.
fn add_traced(sum: TracedLight, more: TracedLight, weights: vec2f) -> TracedLight {
    let weight = weights.x;
    return TracedLight(sum.near + more.near * weight, sum.far + more.far * weight, sum.open + more.open * weight, sum.specular + more.specular * weights.y, sum.dominant + more.dominant * weight);
}

fn pack_traced(light: TracedLight) -> vec4u {
    return vec4u(pack_rgbe(light.near), pack_rgbe(light.far), pack_rgbe(light.specular), pack4x8snorm(vec4f(light.dominant, light.open)));
}

fn unpack_traced(words: vec4u) -> TracedLight {
    let lean_and_open = unpack4x8snorm(words.w);
    return TracedLight(unpack_rgbe(words.x), unpack_rgbe(words.y), lean_and_open.w, unpack_rgbe(words.z), lean_and_open.xyz);
}
