#define_import_path bevy_voxlight::receive

#import bevy_pbr::{mesh_view_bindings::{normal_prepass_texture, view, view_transmission_texture}, pbr_types::PbrInput}
#import bevy_voxlight::published::{DIFFUSE_PLANE, SPECULAR_PLANE, is_published, load_plane, pixel_like}

// Mean radiances in cd/m². They are zero where Bevy's own indirect light stays.
struct Arriving {
    diffuse: vec3f,
    specular: vec3f,
    // The factor on Bevy's own: 0 or 1.
    left_to_bevy: f32,
}

fn arriving(surface: PbrInput) -> Arriving {
    var light = Arriving(vec3f(), vec3f(), 1.0);
#ifndef LIGHTMAP
#ifndef STANDARD_MATERIAL_SPECULAR_TRANSMISSION
    let size = vec2i(view.main_pass_viewport.zw);
    if is_published(view_transmission_texture, size) {
        var pixel = vec2i(surface.frag_coord.xy - view.main_pass_viewport.xy);
#ifdef MULTISAMPLED
#ifdef NORMAL_PREPASS
        pixel = pixel_like(view_transmission_texture, normal_prepass_texture, vec4i(view.main_pass_viewport), pixel, surface.frag_coord.z, surface.N);
#endif
#endif
        let diffuse = load_plane(view_transmission_texture, size, pixel, DIFFUSE_PLANE);
        // Something transparent in front of the sky has no surface to borrow from.
        if diffuse.a > 0.0 {
            let specular = load_plane(view_transmission_texture, size, pixel, SPECULAR_PLANE);
            light = Arriving(diffuse.rgb / view.exposure, specular.rgb / view.exposure, 0.0);
        }
    }
#endif
#endif
    return light;
}

// What a surface sends to the camera. `split_sum` is the scale and bias on `f0`.
fn reflected(light: Arriving, surface: PbrInput, diffuse_color: vec3f, f0: vec3f, split_sum: vec2f) -> vec3f {
    // As in Bevy's direct light, a reflectance under 2% fades the grazing reflection too.
    let grazing = saturate(50.0 * dot(f0, vec3f(1.0 / 3.0)));
    // Multiple scattering, after Kulla and Conty 2017, "Revisiting Physically Based Shading at Imageworks".
    let gloss = (f0 * split_sum.x + grazing * split_sum.y) * (1.0 + f0 * (1.0 / (split_sum.x + split_sum.y) - 1.0));
    let diffuse = light.diffuse * diffuse_color * saturate(1.0 - gloss) * surface.diffuse_occlusion;
    let base = diffuse + light.specular * gloss * surface.specular_occlusion;
    let coat = surface.material.clearcoat * mix(0.04, 1.0, pow(1.0 - clamp(dot(surface.N, surface.V), 0.0, 0.999), 5.0));
    return mix(base, light.specular, coat);
}
