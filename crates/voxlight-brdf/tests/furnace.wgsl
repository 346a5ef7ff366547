// Roughness and nv.
var<storage> points: array<vec2f>;
var<storage, read_write> results: array<vec4f>;

const SAMPLES = 8192u;

// Gives the split-sum term, then what a white metal and a white dielectric reflect of uniform light.
@compute @workgroup_size(1)
fn furnace(@builtin(workgroup_id) group: vec3u) {
    let roughness = points[group.x].x;
    let nv = points[group.x].y;
    let normal = vec3f(0.0, 0.0, 1.0);
    let to_viewer = vec3f(sqrt(1.0 - nv * nv), 0.0, nv);
    let metal = make_brdf(vec3f(1.0), 1.0, roughness, 1.0, nv);
    let dielectric = make_brdf(vec3f(1.0), 0.0, roughness, 1.0, nv);
    var coat = dielectric;
    coat.diffuse_albedo = vec3f();
    let alpha_squared = metal.alpha * metal.alpha;
    var sums = vec2f();
    for (var i = 0u; i < SAMPLES; i++) {
        // Halfway vectors drawn from GGX, on a Fibonacci lattice.
        let u = (f32(i) + 0.5) / f32(SAMPLES);
        let turn = 2.0 * BRDF_PI * fract(f32(i) * 0.618034);
        let sin_squared = alpha_squared * u / mix(1.0, alpha_squared, u);
        let halfway = vec3f(sqrt(sin_squared) * vec2f(cos(turn), sin(turn)), sqrt(1.0 - sin_squared));
        let to_light = reflect(-to_viewer, halfway);
        if to_light.z > 0.0 {
            let spread = mix(alpha_squared, 1.0, sin_squared);
            let density = alpha_squared / (BRDF_PI * spread * spread) * halfway.z / (4.0 * dot(to_viewer, halfway));
            let values = vec2f(evaluate_brdf(metal, normal, to_viewer, to_light).x, evaluate_brdf(coat, normal, to_viewer, to_light).x);
            sums += values * to_light.z / density;
        }
    }
    results[group.x] = vec4f(split_sum(roughness, nv), sums / f32(SAMPLES) + vec2f(0.0, dielectric.diffuse_albedo.x));
}
