// The table's first and last texels hold the two ends of each axis.
fn terms_at(x: f32, y: f32) -> vec4f {
    return terms_texel((vec2f(x, y) * (TERMS_SIDE - 1.0) + 0.5) / TERMS_SIDE);
}

// Smith's masking and shadowing, over 4 nl nv. Roughness is perceptual, from 0.045 to 1.
fn terms_visibility(roughness: f32, nv: f32, nl: f32) -> f32 {
    return 0.5 / (nl * terms_at(roughness, nv).r + nv * terms_at(roughness, nl).r + TERMS_EPSILON);
}

// GGX. sin_squared is 1 - nh * nh; the squared length of cross(n, h) keeps it exact at the peak.
fn terms_distribution(roughness: f32, sin_squared: f32) -> f32 {
    return exp2(terms_at(roughness, sqrt(sqrt(sin_squared))).g * TERMS_LOG_SCALE + TERMS_LOG_BIAS);
}

// Schlick's weight: reflectance is f0 + (f90 - f0) times this.
fn terms_fresnel(lh: f32) -> f32 {
    return terms_at(lh, 0.0).b;
}

// Disney's factor on Lambert's term.
fn terms_diffuse(roughness: f32, nv: f32, nl: f32, lh: f32) -> f32 {
    var row: f32 = 0.2 + 0.8 * lh * lh * roughness;
    return 6.25 * terms_at(nv, row).a * terms_at(nl, row).a;
}
