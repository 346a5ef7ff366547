// glTF's metallic-roughness BRDF. `nv`, `nl`, `nh` and `lh` are cosines between the normal and the
// directions to the viewer, to the light and halfway between. GGX's `alpha` is roughness squared.

const BRDF_PI = 3.14159265;
// Below this perceptual roughness a highlight is too narrow for f32 cosines.
const MIN_ROUGHNESS = 0.045;
// Head-on reflectance at an index of refraction of 1.5.
const DIELECTRIC_F0 = 0.04;

// Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces". It takes
// 1 - nh², which a cross product gives without cancellation at the peak.
fn ggx_distribution(alpha: f32, sin_squared: f32) -> f32 {
    let k = alpha / mix(alpha * alpha, 1.0, sin_squared);
    return k * k / BRDF_PI;
}

// Height-correlated masking and shadowing, over 4 nl nv. Heitz 2014, "Understanding the
// Masking-Shadowing Function in Microfacet-Based BRDFs".
fn smith_visibility(alpha: f32, nv: f32, nl: f32) -> f32 {
    let roots = sqrt(mix(vec2f(nv * nv, nl * nl), vec2f(1.0), alpha * alpha));
    return 0.5 / (nl * roots.x + nv * roots.y);
}

// Schlick 1994, "An Inexpensive BRDF Model for Physically-based Rendering".
fn schlick_fresnel(f0: vec3f, f90: vec3f, lh: f32) -> vec3f {
    let m = saturate(1.0 - lh);
    return mix(f0, f90, m * m * m * m * m);
}

// (A, B) such that the lobe reflects f0 A + f90 B of uniform light in one scattering. Karis 2013,
// "Real Shading in Unreal Engine 4". A + B and B are least-squares fits to the integrals of the
// terms above, within 0.02 for nv above 0.03. Matrices have a column for each power of alpha.
fn split_sum(roughness: f32, nv: f32) -> vec2f {
    const TOTAL = mat4x4f(
        0.9996, -0.1189, -0.5618, 0.7482,
        0.4639, -4.5533, 11.1968, -7.5434,
        0.6383, -4.2045, -1.2665, 5.4893,
        -3.5904, 16.0806, -19.1614, 6.354,
    );
    const B_ABOVE = mat3x3f(0.9898, -2.4471, 1.4875, 4.8743, -9.1851, 4.2649, -2.2305, 2.7874, -0.4512);
    const B_BELOW = mat3x3f(1.0, 1.3396, 11.1263, 21.9682, -104.0284, 198.2049, 71.1045, 483.7007, -631.5557);
    let alpha = roughness * roughness;
    let alphas = powers(alpha);
    // Masking depends on alpha / nv, so this variable flattens its ridge at grazing angles.
    let total = saturate(dot(powers(alpha / (alpha + nv)), TOTAL * alphas));
    let cosines = powers(nv).xyz;
    let b = clamp(dot(cosines, B_ABOVE * alphas.xyz) / dot(cosines, B_BELOW * alphas.xyz), 0.0, total);
    return vec2f(total - b, b);
}

fn powers(x: f32) -> vec4f {
    return vec4f(1.0, x, x * x, x * x * x);
}

// A material at one point, seen from one direction.
struct Brdf {
    // The share of light that the diffuse lobe reflects.
    diffuse_albedo: vec3f,
    // The share of uniform light that the specular lobe reflects.
    specular_albedo: vec3f,
    // Both include the gain from multiple scattering.
    f0: vec3f,
    f90: vec3f,
    alpha: f32,
    nv: f32,
}

// `specular` scales a dielectric's reflection, as in KHR_materials_specular.
fn make_brdf(base_color: vec3f, metallic: f32, roughness: f32, specular: f32, nv: f32) -> Brdf {
    let clamped = clamp(roughness, MIN_ROUGHNESS, 1.0);
    let ab = split_sum(clamped, nv);
    let f0 = mix(vec3f(DIELECTRIC_F0 * specular), base_color, metallic);
    let f90 = mix(specular, 1.0, metallic);
    // Turquin 2019, "Practical Multiple Scattering Compensation for Microfacet Models".
    let gain = 1.0 + f0 * (1.0 / (ab.x + ab.y) - 1.0);
    let coat_gain = 1.0 + DIELECTRIC_F0 * specular * (1.0 / (ab.x + ab.y) - 1.0);
    let coat_albedo = specular * (DIELECTRIC_F0 * ab.x + ab.y) * coat_gain;
    return Brdf(
        base_color * (1.0 - metallic) * (1.0 - coat_albedo),
        (f0 * ab.x + f90 * ab.y) * gain,
        f0 * gain,
        f90 * gain,
        clamped * clamped,
        nv,
    );
}

// Radiance toward the viewer for each unit of irradiance on the surface from one direction.
fn evaluate_brdf(brdf: Brdf, normal: vec3f, to_viewer: vec3f, to_light: vec3f) -> vec3f {
    let halfway = normalize(to_viewer + to_light);
    let across = cross(normal, halfway);
    let lobe = ggx_distribution(brdf.alpha, dot(across, across))
        * smith_visibility(brdf.alpha, brdf.nv, dot(normal, to_light));
    let fresnel = schlick_fresnel(brdf.f0, brdf.f90, dot(to_light, halfway));
    return brdf.diffuse_albedo / BRDF_PI + lobe * fresnel;
}
