// What a ray along a visible GGX normal counts for.

import voxlight_brdf::FORMULAS;

// The BRDF over the chance of the ray (Heitz 2018, "Sampling the GGX Distribution of Visible Normals"),
// for a dielectric or a white metal. It favours grazing rays, where Fresnel reflection is strongest.
fn glossy_weight(normal: vec3f, to_viewer: vec3f, direction: vec3f, roughness: f32, metallic: f32) -> f32 {
    let alpha = roughness * roughness;
    let nv = max(dot(normal, to_viewer), 0.01);
    let nl = max(dot(normal, direction), 0.01);
    let fresnel = mix(mix(DIELECTRIC_F0, 1.0, metallic), 1.0, schlick_weight(0.5 * length(to_viewer + direction)));
    return fresnel * 2.0 * nl * smith_visibility(alpha, nv, nl) * (nv + smith_root(alpha, nv));
}
