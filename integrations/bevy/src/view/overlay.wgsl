#import bevy_render::view::View
#import bevy_voxlight::published::{OVERLAY_PLANE, load_plane, pixel_like}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var light: texture_2d<f32>;
#ifdef MULTISAMPLED
@group(0) @binding(2) var depth: texture_depth_multisampled_2d;
@group(0) @binding(3) var normals: texture_multisampled_2d<f32>;
#endif

// Blending adds the colour, and multiplies what is behind by the alpha.
@fragment
fn fragment(
    @builtin(position) position: vec4f,
#ifdef MULTISAMPLED
    @builtin(sample_index) sample_index: u32,
#endif
) -> @location(0) vec4f {
    let size = vec2i(view.main_pass_viewport.zw);
    var pixel = vec2i(position.xy - view.main_pass_viewport.xy);
#ifdef MULTISAMPLED
    let own_depth = textureLoad(depth, vec2i(position.xy), i32(sample_index));
    let own_normal = 2.0 * textureLoad(normals, vec2i(position.xy), i32(sample_index)).xyz - 1.0;
    pixel = pixel_like(light, normals, vec4i(view.main_pass_viewport), pixel, own_depth, own_normal);
#endif
    return load_plane(light, size, pixel, OVERLAY_PLANE);
}
