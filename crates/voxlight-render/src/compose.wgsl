var<uniform> params: ComposeParams;
var layer: texture_2d<f32>;
var shaded: texture_2d<f32>;
var composed: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(TILE, TILE)
fn compose(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < params.size) {
        let texel = textureLoad(layer, id.xy, 0);
        let behind = textureLoad(shaded, id.xy, 0).rgb * (texel.a * params.see_through);
        textureStore(composed, id.xy, vec4f((params.color_from_layer * texel).rgb + params.offset + behind, 1.0));
    }
}
