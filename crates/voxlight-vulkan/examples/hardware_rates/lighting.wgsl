import voxlight_brdf::FORMULAS;

var albedos: texture_2d<f32>;
var normals: texture_2d<f32>;
var depth: texture_2d<f32>;
var lamps: texture_2d<f32>;

const ALPHA = 0.2;
const SKY = vec4f(0.3, 0.45, 0.7, 1.0);

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn light(@builtin(position) point: vec4f) -> @location(0) vec4f {
    // The centre of a coarse pixel at the border can lie outside the picture.
    let size = textureDimensions(depth);
    let pixel = min(vec2u(point.xy), size - 1u);
    let nearness = textureLoad(depth, pixel, 0).x;
    if nearness == 0.0 {
        return SKY;
    }
    let clip = (vec2f(pixel) + 0.5) / vec2f(size) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    let position = vec3f(clip / LENS.xy, -1.0) * LENS.z / nearness;
    let stored = normalize(textureLoad(normals, pixel, 0).xyz - 0.5);
    let normal = faceForward(stored, position, stored);
    let to_viewer = -normalize(position);
    let nv = max(dot(normal, to_viewer), 0.01);
    let diffuse = textureLoad(albedos, pixel, 0).rgb / BRDF_PI;
    var radiance = vec3f();
    for (var index = 0u; index < textureDimensions(lamps).y; index++) {
        let lamp = textureLoad(lamps, vec2u(0u, index), 0);
        let offset = lamp.xyz - position;
        let to_lamp = normalize(offset);
        let halfway = normalize(to_lamp + to_viewer);
        let across = cross(normal, halfway);
        let nl = saturate(dot(normal, to_lamp));
        let lobe = ggx_distribution(ALPHA, dot(across, across)) * smith_visibility(ALPHA, nv, nl);
        let fresnel = mix(DIELECTRIC_F0, 1.0, schlick_weight(dot(to_lamp, halfway)));
        let irradiance = textureLoad(lamps, vec2u(1u, index), 0).rgb * nl / (dot(offset, offset) + lamp.w);
        radiance += (diffuse + lobe * fresnel) * irradiance;
    }
    return vec4f(radiance / (1.0 + radiance), 1.0);
}
