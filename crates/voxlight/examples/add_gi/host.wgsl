struct Vertex {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) color: vec4f,
}

@vertex
fn place(@location(0) clip: vec4f, @location(1) normal: vec4f, @location(2) color: vec4f) -> Vertex {
    return Vertex(clip, normal.xyz, color);
}

struct GBuffer {
    @location(0) normal_and_roughness: vec4f,
    @location(1) color_and_glow: vec4f,
}

@fragment
fn fill(vertex: Vertex) -> GBuffer {
    return GBuffer(vec4f(vertex.normal, -1.0), vertex.color);
}

@group(0) @binding(0) var colors: texture_2d<f32>;
@group(0) @binding(1) var diffuse_light: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> picture: array<u32>;

@compute @workgroup_size(8, 8)
fn shade(@builtin(global_invocation_id) pixel: vec3u) {
    let color = textureLoad(colors, pixel.xy, 0);
    let radiance = color.rgb * textureLoad(diffuse_light, pixel.xy, 0).rgb + color.a;
    let shown = pow(radiance / (1.0 + radiance), vec3f(1.0 / 2.2));
    picture[pixel.y * textureDimensions(colors).x + pixel.x] = pack4x8unorm(vec4f(shown, 1.0));
}
