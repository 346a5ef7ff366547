var normal_roughness: texture_storage_2d<rgba16float, write>;

const NO_SPECULAR_LOBE = -1.0;

@compute @workgroup_size(TILE, TILE)
fn write_g_buffer(@builtin(global_invocation_id) id: vec3u) {
    let pixel = id.xy;
    if any(pixel >= frame.size) {
        return;
    }
    let seen = textureLoad(visibility, pixel, 0).xy;
    var texel = vec4f(0.0, 0.0, 0.0, NO_SPECULAR_LOBE);
    if seen.x != 0u {
        let surface = visible_surface(pixel, seen);
        let has_lobe = surface.metallic > 0.0 || surface.specular > 0.0;
        let roughness = clamp(surface.roughness, MIN_ROUGHNESS, 1.0);
        texel = vec4f(surface.normal, select(NO_SPECULAR_LOBE, roughness, has_lobe));
    }
    textureStore(normal_roughness, pixel, texel);
}
