@group(0) @binding(0) var albedo_map: texture_2d<f32>;
@group(0) @binding(1) var repeating: sampler;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) normal: vec3f,
    @location(1) color: vec3f,
    @location(2) uv: vec2f,
}

struct Texels {
    @location(0) albedo: vec4f,
    @location(1) normal: vec4f,
}

@vertex
fn project(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) color: vec3f, @location(3) uv: vec2f) -> Fragment {
    return Fragment(vec4f(position.xy * LENS.xy, LENS.z, -position.z), normal, color, uv);
}

@fragment
fn fill(fragment: Fragment) -> Texels {
    let albedo = fragment.color * textureSample(albedo_map, repeating, fragment.uv).rgb;
    return Texels(vec4f(albedo, 1.0), vec4f(0.5 + 0.5 * normalize(fragment.normal), 1.0));
}
