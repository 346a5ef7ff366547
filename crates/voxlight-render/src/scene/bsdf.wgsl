// glTF's BRDF with its two kinds of transmission. Walls are thin, and clear ones pass light unblurred.

import self::SURFACE;
import voxlight_brdf::BRDF;

struct Bsdf {
    brdf: Brdf,
    // The shares of light that scatter out of the other side, and that pass straight on.
    diffused: vec3f,
    passed: vec3f,
}

fn make_bsdf(surface: Surface) -> Bsdf {
    let nv = dot(surface.normal, surface.to_viewer);
    var bsdf = Bsdf(make_brdf(surface.base_color, surface.metallic, surface.roughness, surface.specular, nv), vec3f(), vec3f());
    if IS_PLAIN {
        return bsdf;
    }
    let uncoated = make_brdf(vec3f(1.0), surface.metallic, surface.roughness, surface.specular, nv).diffuse_albedo;
    let clear = saturate(surface.transmission);
    let translucent = saturate(surface.diffuse_transmission.a);
    bsdf.diffused = uncoated * surface.diffuse_transmission.rgb * translucent * (1.0 - clear);
    let passing = clear * (1.0 - surface.metallic) * unreflected(surface.specular, nv);
    bsdf.passed = surface.base_color * passing;
    bsdf.brdf.diffuse_albedo *= (1.0 - translucent) * (1.0 - clear);
    // The far face of a pane reflects too.
    bsdf.brdf.specular_albedo *= 1.0 + passing;
    bsdf.brdf.f0 *= 1.0 + passing;
    bsdf.brdf.f90 *= 1.0 + passing;
    return bsdf;
}

fn is_behind(surface: Surface, to_light: vec3f) -> bool {
    return dot(surface.face_normal, to_light) <= 0.0;
}

// The triangle decides which side light is on, however its normals lean.
fn incident_cosine(surface: Surface, to_light: vec3f) -> f32 {
    let side = select(1.0, -f32(!IS_PLAIN && surface.diffuse_transmission.a > 0.0), is_behind(surface, to_light));
    return saturate(side * dot(surface.normal, to_light));
}

// As `evaluate_brdf`, on either side.
fn evaluate_bsdf(bsdf: Bsdf, surface: Surface, to_light: vec3f, from_table: bool) -> vec3f {
    if !IS_PLAIN && is_behind(surface, to_light) {
        return bsdf.diffused / BRDF_PI;
    }
    return evaluate_brdf(bsdf.brdf, surface.normal, surface.to_viewer, to_light, from_table);
}
