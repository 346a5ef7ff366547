// Specular rays, and the light that they find.

var<storage> surfaces: array<Surface>;
var<storage> radiance: array<u32>;

// A ray that a facet sends into the surface bounces out again.
fn glossy_ray(normal: vec3f, to_viewer: vec3f, roughness: f32, random: vec2f) -> vec3f {
    let mirrored = glossy_direction(normal, to_viewer, roughness, random);
    return mirrored - 2.0 * min(dot(mirrored, normal), 0.0) * normal;
}

// All the light of a surfel or the sky, since no light is sampled for a specular lobe.
fn mirrored_light(surfel: u32, direction: vec3f) -> vec3f {
    if surfel == NO_SURFEL {
        return sky_texel(direction).rgb;
    }
    var light = unpack_rgbe(radiance[lights.newest_radiance + surfel]);
    if lights.emitters != 0u {
        light += surface_emission(surfaces[surfel]);
    }
    return light;
}
