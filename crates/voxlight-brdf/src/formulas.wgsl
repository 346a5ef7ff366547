// The terms of the BRDF. `nv`, `nl`, `nh` and `lh` are cosines between the normal and the directions
// to the viewer, to the light and halfway between. `alpha` is perceptual roughness squared.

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

// cosine × (1 + 2 Lambda), which unlike Smith's Lambda has no pole.
fn smith_root(alpha: f32, cosine: f32) -> f32 {
    return sqrt(mix(cosine * cosine, 1.0, alpha * alpha));
}

// Height-correlated masking and shadowing, over 4 nl nv. Heitz 2014, "Understanding the
// Masking-Shadowing Function in Microfacet-Based BRDFs".
fn smith_visibility(alpha: f32, nv: f32, nl: f32) -> f32 {
    return 0.5 / (nl * smith_root(alpha, nv) + nv * smith_root(alpha, nl));
}

// How far reflectance has gone from f0 to f90. Schlick 1994, "An Inexpensive BRDF Model for
// Physically-based Rendering".
fn schlick_weight(cosine: f32) -> f32 {
    let m = saturate(1.0 - cosine);
    return m * m * m * m * m;
}

// Burley 2012, "Physically Based Shading at Disney": one direction's factor, and both, which
// multiply Lambert's term.
fn disney_scatter(fd90: f32, cosine: f32) -> f32 {
    return mix(1.0, fd90, schlick_weight(cosine));
}

fn disney_diffuse(roughness: f32, nv: f32, nl: f32, lh: f32) -> f32 {
    let fd90 = 0.5 + 2.0 * lh * lh * roughness;
    return disney_scatter(fd90, nv) * disney_scatter(fd90, nl);
}

// Sheen's visibility. Neubelt and Pettineo 2013, "Crafting a Next-Gen Material Pipeline for The
// Order: 1886".
fn sheen_visibility(nv: f32, nl: f32) -> f32 {
    return 0.25 / (nl + nv - nl * nv);
}

// Unity's Standard shader has an epsilon that flattens sharp highlights, and a straight line for the root.
const UNITY_MIN_ALPHA = 0.002;

fn unity_distribution(alpha: f32, sin_squared: f32) -> f32 {
    let spread = mix(alpha * alpha, 1.0, sin_squared);
    return alpha * alpha / (BRDF_PI * (spread * spread + 1e-7));
}

fn unity_root(alpha: f32, cosine: f32) -> f32 {
    return mix(cosine, 1.0, alpha);
}
