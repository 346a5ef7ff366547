// Which way a glossy surfel sends its light. As in a directional lightmap, it keeps its *heading*: the
// mean of the directions that light comes from, weighted by the irradiance that each gives.

import crate::world::voxels::RECORDS;
import voxlight_brdf::FORMULAS;
import struct self::CachedLight;

// The mean of Schlick's Fresnel term over a dielectric's hemisphere.
const MEAN_FRESNEL = DIELECTRIC_F0 + (1.0 - DIELECTRIC_F0) / 21.0;
// The sharpness of the spherical Gaussian that stands for directed light. Rays would find a narrower
// one seldom, and sparkle.
const LOBE_SHARPNESS = 12.0;
// The length of its mean direction.
const LOBE_FOCUS = 1.0 - 1.0 / LOBE_SHARPNESS;

// A matt surfel has a word of 0.
fn pack_heading(heading: vec3f, dither: f32) -> u32 {
    return pack4x8snorm(vec4f(heading + (dither - 0.5) / 127.0, 1.0));
}

fn unpack_heading(word: u32) -> vec3f {
    return unpack4x8snorm(word).xyz;
}

// The radiance that arrives from `direction`, over the mean. Light is taken to be a uniform part, whose
// heading is two thirds of the normal, and one lobe.
fn incident_share(heading: vec3f, normal: vec3f, direction: vec3f) -> f32 {
    let excess = heading - normal * (2.0 / 3.0);
    let rise = dot(excess, normal) * (2.0 / 3.0);
    let scale = LOBE_FOCUS * LOBE_FOCUS - 4.0 / 9.0;
    // The lobe's share: the root at which its own heading is `LOBE_FOCUS` long.
    let directed = (rise + sqrt(rise * rise + scale * dot(excess, excess))) / scale;
    let axis = normalize(excess + normal * (directed * (2.0 / 3.0) + 1e-6));
    // The lobe's mean cosine, which at the horizon is 1 / √(2π × sharpness).
    let height = LOBE_FOCUS * dot(axis, normal);
    let cosine = 0.5 * (height + sqrt(height * height + 0.64 / LOBE_SHARPNESS * (1.0 - height * height)));
    return mix(1.0, 0.5 * LOBE_SHARPNESS * exp(LOBE_SHARPNESS * (dot(axis, direction) - 1.0)) / cosine, min(directed, 1.0));
}

// What a glossy surfel reflects back along a ray. Gloss up to a dielectric's is a clear coat, and the
// rest is metal.
fn glossy_radiance(cached: CachedLight, surface: Surface, ray: vec3f) -> vec3f {
    let normal = normalize(summed_normal(surface) - ray);
    let albedo = max(surface_albedo(surface), vec3f(1e-3));
    // The lobe is as wide as a somewhat rough surface's already.
    let gloss = surface_gloss(surface) / LOBE_FOCUS;
    let coat = min(gloss, min(MEAN_FRESNEL, min(albedo.r, min(albedo.g, albedo.b))));
    let base = (albedo - coat) / (1.0 - coat);
    let metal = saturate((gloss - MEAN_FRESNEL) / max(luminance(albedo) - MEAN_FRESNEL, 0.01));
    let cosine = abs(dot(ray, normal));
    let mirrored = incident_share(unpack_heading(cached.heading), normal, ray + (cosine - dot(ray, normal)) * normal);
    let fresnel = coat / MEAN_FRESNEL * mix(DIELECTRIC_F0, 1.0, schlick_weight(cosine));
    return unpack_rgbe(cached.radiance) / albedo * mix(base * mix(1.0, mirrored, metal), vec3f(mirrored), fresnel);
}
