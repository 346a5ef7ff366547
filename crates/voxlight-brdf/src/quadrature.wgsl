// Points at which to sum any isotropic BRDF, for what it reflects of uniform light.
//
// They are halfway vectors, by the midpoint rule. Their tilt is alpha sinh(t), which is even within a
// lobe of that width and logarithmic beyond it, so one set serves a highlight and a diffuse lobe.

const QUADRATURE_AZIMUTHS = 32u;
const QUADRATURE_TILTS = 128u;

fn quadrature_count() -> u32 {
    return QUADRATURE_AZIMUTHS * QUADRATURE_TILTS;
}

// The unit vector to the light, and its weight, cosine included. The normal is +z, and the viewer is
// toward +x with a z of `nv`. Roughness is perceptual.
fn quadrature_point(index: u32, roughness: f32, nv: f32) -> vec4f {
    const PI = 3.14159265;
    let alpha = max(roughness * roughness, 1e-3);
    let view = vec3f(sqrt(saturate(1.0 - nv * nv)), 0.0, nv);
    let turn = PI * (f32(index / QUADRATURE_TILTS) + 0.5) / f32(QUADRATURE_AZIMUTHS);
    // The tilt at which the light sets.
    let end = 0.25 * PI + 0.5 * atan2(view.x * cos(turn), nv);
    let step = asinh(end / alpha) / f32(QUADRATURE_TILTS);
    let t = step * (f32(index % QUADRATURE_TILTS) + 0.5);
    let angle = alpha * sinh(t);
    let halfway = vec3f(sin(angle) * vec2f(cos(turn), sin(turn)), cos(angle));
    let light = reflect(-view, halfway);
    // Each point stands for its mirror image too.
    let solid_angle = sin(angle) * alpha * cosh(t) * step * 2.0 * PI / f32(QUADRATURE_AZIMUTHS);
    return vec4f(light, 4.0 * dot(view, halfway) * solid_angle * max(light.z, 0.0));
}
