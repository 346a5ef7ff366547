#define_import_path bevy_voxlight::receive

#import bevy_pbr::{mesh_view_bindings::{normal_prepass_texture, ssr_settings, view, view_transmission_texture}, pbr_types, pbr_types::PbrInput}
#import bevy_voxlight::froxels
#import bevy_voxlight::published::{DIFFUSE_PLANE, SPECULAR_PLANE, is_published, load_plane, pixel_like}
#ifdef ENVIRONMENT_MAP
#import bevy_pbr::{clustered_forward::ClusterableObjectIndexRanges, environment_map::compute_radiances, lighting::LayerLightingInput}
#endif

// Mean radiances in cd/m². They are zero where Bevy's own indirect light stays.
struct Arriving {
    diffuse: vec3f,
    // On the far side, for a leaf.
    behind: vec3f,
    specular: vec3f,
    // If `specular` is only the diffuse light around some axis, that axis. Otherwise zero.
    blurred_around: vec3f,
    // The factor on Bevy's own: 0 or 1.
    left_to_bevy: f32,
}

// Whether the binding holds the view's planes of light, and not what is behind glass.
fn has_planes() -> bool {
    return is_published(view_transmission_texture, vec2i(view.main_pass_viewport.zw));
}

fn alpha_mode(surface: PbrInput) -> u32 {
    return surface.material.flags & pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_RESERVED_BITS;
}

// Whether a surface is drawn after the opaque ones, and so takes light and fog from the froxels.
fn is_late(surface: PbrInput) -> bool {
    let mode = alpha_mode(surface);
    let blends = mode >= pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_BLEND && mode <= pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_MULTIPLY;
    return froxels::are_bound() && (blends || !has_planes());
}

fn from_froxels(surface: PbrInput) -> Arriving {
    let place = froxels::place_of(surface);
    let axis = normalize(mix(reflect(-surface.V, surface.N), surface.N, 0.9 * surface.material.perceptual_roughness));
    var light = Arriving(froxels::light_toward(place, surface.N), vec3f(), froxels::light_toward(place, axis), axis, 0.0);
#ifdef STANDARD_MATERIAL_DIFFUSE_OR_SPECULAR_TRANSMISSION
    light.behind = froxels::light_toward(place, -surface.N);
#endif
    return light;
}

fn arriving(surface: PbrInput) -> Arriving {
    var light = Arriving(vec3f(), vec3f(), vec3f(), vec3f(), 1.0);
#ifndef LIGHTMAP
// A decal lies on an opaque surface, and shares its light.
#ifndef FORWARD_DECAL
    if is_late(surface) {
        return from_froxels(surface);
    }
#endif
    if has_planes() {
        let size = vec2i(view.main_pass_viewport.zw);
        var pixel = vec2i(surface.frag_coord.xy - view.main_pass_viewport.xy);
#ifdef MULTISAMPLED
#ifdef NORMAL_PREPASS
        pixel = pixel_like(view_transmission_texture, normal_prepass_texture, vec4i(view.main_pass_viewport), pixel, surface.frag_coord.z, surface.N);
#endif
#endif
        let diffuse = load_plane(view_transmission_texture, size, pixel, DIFFUSE_PLANE);
        // A material with no prepass has no light of its own, and in front of the sky none to borrow.
        if diffuse.a > 0.0 {
            let specular = load_plane(view_transmission_texture, size, pixel, SPECULAR_PLANE);
            // Light through an opaque leaf is taken to be like that on its near side.
            let near_side = diffuse.rgb / view.exposure;
            light = Arriving(near_side, near_side, specular.rgb / view.exposure, surface.N * (1.0 - specular.a), 0.0);
        }
    }
#endif
    return light;
}

// The share of an environment map that shows at a place: the light there over the map's own. After
// Lazarov 2013, "Getting More Physical in Call of Duty: Black Ops II".
fn openness(arrived: vec3f, mapped: vec3f) -> vec3f {
    return saturate(arrived / max(mapped, vec3f(1e-9)));
}

#ifdef ENVIRONMENT_MAP
// Gives blurred specular light the detail of Bevy's environment map, as far as that shows.
fn sharpened(light: Arriving, layer: LayerLightingInput, probes: ptr<function, ClusterableObjectIndexRanges>, position: vec3f) -> Arriving {
    var sharp = light;
    if any(light.blurred_around != vec3f()) {
        var lobe = layer;
        lobe.N = light.blurred_around;
        let mapped = compute_radiances(lobe, probes, position, false);
        sharp.specular += (mapped.radiance - mapped.irradiance) * openness(light.specular, mapped.irradiance);
    }
    return sharp;
}
#endif

// Fog is drawn over opaque surfaces. Those that come later apply their own.
fn fogged(surface: PbrInput, color: vec4f) -> vec4f {
    if !is_late(surface) {
        return color;
    }
    let place = froxels::place_of(surface);
    if !place.has_fog {
        return color;
    }
    let fog = froxels::fog_before(place);
    let mode = alpha_mode(surface);
    if mode == pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_ADD || mode == pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_MULTIPLY {
        return vec4f(color.rgb, color.a * fog.a);
    }
    let cover = select(1.0, color.a, mode == pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_PREMULTIPLIED);
    // What shows through glass has its fog already.
    let clear = select(surface.material.specular_transmission, 0.0, has_planes());
    return vec4f(color.rgb * mix(fog.a, 1.0, clear) + fog.rgb * cover * (1.0 - clear * surface.material.base_color.rgb), color.a);
}

// What a surface sends to the camera. `split_sum` is the scale and bias on `f0`.
fn reflected(light: Arriving, surface: PbrInput, diffuse_color: vec3f, f0: vec3f, split_sum: vec2f) -> vec3f {
    // As in Bevy's direct light, a reflectance under 2% fades the grazing reflection too.
    let grazing = saturate(50.0 * dot(f0, vec3f(1.0 / 3.0)));
    // Multiple scattering, after Kulla and Conty 2017, "Revisiting Physically Based Shading at Imageworks".
    let gloss = (f0 * split_sum.x + grazing * split_sum.y) * (1.0 + f0 * (1.0 / (split_sum.x + split_sum.y) - 1.0));
    let diffuse = light.diffuse * diffuse_color * saturate(1.0 - gloss) * surface.diffuse_occlusion;
    var specular = light.specular;
#ifdef SCREEN_SPACE_REFLECTIONS
    // Bevy adds these in a later pass.
    let roughness = surface.material.perceptual_roughness;
    specular *= f32(roughness < ssr_settings.min_perceptual_roughness || roughness > ssr_settings.max_perceptual_roughness);
#endif
    let base = diffuse + specular * gloss * surface.specular_occlusion;
    let coat = surface.material.clearcoat * mix(0.04, 1.0, pow(1.0 - clamp(dot(surface.N, surface.V), 0.0, 0.999), 5.0));
    return mix(base, light.specular, coat);
}
