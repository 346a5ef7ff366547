// glTF's metallic-roughness BRDF, with the tables that `Tables` bakes.

import crate::FORMULAS;
import crate::lookup::DFG_LOOKUP;
import crate::lookup::TERMS_LOOKUP;
import self::TABLE_SIZES;

var dfg_table: texture_2d<f32>;
var terms_table: texture_2d<f32>;
var table_sampler: sampler;

// What the look-up functions need to know of those tables. Unity's axes reach both ends, and are
// finest at grazing angles.
const DFG_SIDE = f32(SHADING_DFG_SIDE);
const DFG_SPANNING = true;
const DFG_TRANSPOSED = false;
const DFG_HOLDS_TOTAL = true;
const TERMS_SIDE = f32(SHADING_TERMS_SIDE);
const TERMS_LOG_SCALE = 1.0;
const TERMS_LOG_BIAS = 0.0;
const TERMS_EPSILON = 0.0;

fn dfg_texel(uv: vec2f) -> vec4f {
    return textureSampleLevel(dfg_table, table_sampler, uv, 0.0);
}

fn terms_texel(uv: vec2f) -> vec4f {
    return textureSampleLevel(terms_table, table_sampler, uv, 0.0);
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
    roughness: f32,
    nv: f32,
}

// `specular` scales a dielectric's reflection, as in KHR_materials_specular.
fn make_brdf(base_color: vec3f, metallic: f32, roughness: f32, specular: f32, nv: f32) -> Brdf {
    let clamped = clamp(roughness, MIN_ROUGHNESS, 1.0);
    let ab = dfg_lookup(clamped, nv).xy;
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
        clamped,
        nv,
    );
}

// Radiance toward the viewer for each unit of irradiance on the surface from one direction.
// `from_table` must be uniform, and true only where the terms table has been baked.
fn evaluate_brdf(brdf: Brdf, normal: vec3f, to_viewer: vec3f, to_light: vec3f, from_table: bool) -> vec3f {
    let halfway = normalize(to_viewer + to_light);
    let across = cross(normal, halfway);
    let sin_squared = dot(across, across);
    let nl = dot(normal, to_light);
    let lh = dot(to_light, halfway);
    var lobe: f32;
    var fresnel: f32;
    if from_table {
        lobe = terms_distribution(brdf.roughness, sin_squared) * terms_visibility(brdf.roughness, brdf.nv, nl);
        fresnel = terms_fresnel(lh);
    } else {
        let alpha = brdf.roughness * brdf.roughness;
        lobe = ggx_distribution(alpha, sin_squared) * smith_visibility(alpha, brdf.nv, nl);
        fresnel = schlick_weight(lh);
    }
    return brdf.diffuse_albedo / BRDF_PI + lobe * mix(brdf.f0, brdf.f90, fresnel);
}
