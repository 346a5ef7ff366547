// What each lobe reflects of uniform light, by quadrature over halfway vectors.
//
// At an azimuth p from the view, nl = sin(v) cos(p) sin(2t) + nv cos(2t) for a tilt t, so the light
// sets at a tilt that is known. Stopping there leaves a smooth integrand, on which Fejér's rule
// needs 512 points where Hammersley's would need tens of thousands.

import crate::FORMULAS;
import self::SAMPLE_COUNTS;
import const self::BAKE_TILE;
import const self::THIRD_SHEEN;
import const self::THIRD_DIFFUSE;
import struct self::BakeParams;

var<uniform> params: BakeParams;

// vh and nl for a halfway vector of this tilt. `sideways` is the view's part along its azimuth.
fn mirror(tilt: vec2f, nv: f32, sideways: f32) -> vec2f {
    let vh = nv * tilt.x + sideways * tilt.y;
    return max(vec2f(vh, 2.0 * vh * tilt.x - nv), vec2f());
}

fn cos_sin(angle: f32) -> vec2f {
    return vec2f(cos(angle), sin(angle));
}

// (A, B) of Karis 2013, "Real Shading in Unreal Engine 4". With tan(tilt) = alpha tan(t), every
// lobe is as wide in t as the roughest.
fn ggx_slice(roughness: f32, nv: f32, sideways: f32, sunset: vec2f) -> vec2f {
    let alpha = max(roughness * roughness, 1e-6);
    let end = atan2(sunset.y, alpha * sunset.x);
    var sum = vec2f();
    for (var i = 0u; i < TILTS; i++) {
        let t = max(cos_sin(end * params.nodes[i].x), vec2f(1e-7));
        let tilt = normalize(t * vec2f(1.0, alpha));
        let cosines = mirror(tilt, nv, sideways);
        let weight = smith_visibility(alpha, nv, cosines.y) * cosines.x * cosines.y / tilt.x * t.x * t.y;
        let fresnel = schlick_weight(cosines.x);
        sum += params.nodes[i].y * weight * vec2f(1.0 - fresnel, fresnel);
    }
    return 8.0 * end * sum;
}

// Estevez and Kulla 2017, "Production Friendly Microfacet Sheen BRDF". Their distribution is
// uniform in this power of the tilt's sine.
fn sheen_slice(roughness: f32, nv: f32, sideways: f32, sunset: vec2f) -> f32 {
    let power = 2.0 + 1.0 / max(roughness * roughness, 1e-4);
    let highest = min(sunset.y, 1.0);
    var sum = 0.0;
    for (var i = 0u; i < TILTS; i++) {
        let sine = highest * pow(params.nodes[i].x, 1.0 / power);
        let tilt = vec2f(sqrt(max(1.0 - sine * sine, 1e-8)), sine);
        let cosines = mirror(tilt, nv, sideways);
        sum += params.nodes[i].y * sheen_visibility(nv, cosines.y) * cosines.x * cosines.y / tilt.x;
    }
    return 4.0 * pow(highest, power) * sum;
}

fn diffuse_slice(roughness: f32, nv: f32, sideways: f32, end: f32) -> f32 {
    var sum = 0.0;
    for (var i = 0u; i < TILTS; i++) {
        let tilt = cos_sin(end * params.nodes[i].x);
        let cosines = mirror(tilt, nv, sideways);
        sum += params.nodes[i].y * disney_diffuse(roughness, nv, cosines.y, cosines.x) * cosines.x * cosines.y * tilt.y;
    }
    return 8.0 * end * sum;
}

// A, B, and the layout's third channel.
fn integrate_dfg(roughness: f32, cosine: f32) -> vec3f {
    // HDRP scales its diffuse term so that it never gains energy, and stores it less a half.
    const HDRP_DIFFUSE_SCALE = 1.0 / 1.03571;
    let nv = max(cosine, 1e-4);
    var sum = vec3f();
    for (var i = 0u; i < AZIMUTHS; i++) {
        let sideways = sqrt(saturate(1.0 - nv * nv)) * params.nodes[i].z;
        let end = 0.25 * BRDF_PI + 0.5 * atan2(sideways, nv);
        let sunset = max(cos_sin(end), vec2f(1e-7));
        var third = 0.0;
        if params.third == THIRD_SHEEN {
            third = sheen_slice(roughness, nv, sideways, sunset);
        } else if params.third == THIRD_DIFFUSE {
            third = diffuse_slice(roughness, nv, sideways, end) * HDRP_DIFFUSE_SCALE - 0.5;
        }
        sum += params.nodes[i].w * vec3f(ggx_slice(roughness, nv, sideways, sunset), third);
    }
    return sum;
}

// The two terms that depend on the model.
fn model_alpha(roughness: f32) -> f32 {
    // A little under the least that is looked up, so that filtering meets no kink.
    const LEAST = 0.04;
    return max(roughness * roughness, select(LEAST * LEAST, UNITY_MIN_ALPHA, params.unity != 0u));
}

fn model_root(roughness: f32, cosine: f32) -> f32 {
    let alpha = model_alpha(roughness);
    return select(smith_root(alpha, cosine), unity_root(alpha, cosine), params.unity != 0u);
}

fn model_distribution(roughness: f32, sin_squared: f32) -> f32 {
    let alpha = model_alpha(roughness);
    return select(ggx_distribution(alpha, sin_squared), unity_distribution(alpha, sin_squared), params.unity != 0u);
}
