import struct self::ComposeParams;

var<uniform> params: ComposeParams;
var layer: texture_2d<f32>;
var shaded: texture_2d<f32>;
var composed: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn compose(thread: SampleThread) {
    let own = thread_sample(thread, params.size);
    if own.exists {
        let texel = textureLoad(layer, own.texel, 0);
        let behind = textureLoad(shaded, own.texel, 0).rgb * (texel.a * params.see_through);
        textureStore(composed, own.texel, vec4f((params.color_from_layer * texel).rgb + params.offset + behind, 1.0));
    }
}
