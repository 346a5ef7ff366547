import voxlight_brdf::BRDF;
import voxlight_plan::FOLD;

// Roughness, nv, and for `compare_terms` the halfway vector's tilt and azimuth.
var<storage> points: array<vec4f>;
var<storage, read_write> results: array<vec4f>;

const SAMPLES = 32768u;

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
    let alpha_squared = pow(metal.roughness, 4.0);
    var sums = vec2f();
    for (var i = 0u; i < SAMPLES; i++) {
        // Halfway vectors drawn from GGX, on a Fibonacci lattice.
        let u = (f32(i) + 0.5) / f32(SAMPLES);
        let turn = 2.0 * BRDF_PI * f32(i * 0x9e3779b9u) / 4294967296.0;
        let sin_squared = alpha_squared * u / mix(1.0, alpha_squared, u);
        let halfway = vec3f(sqrt(sin_squared) * vec2f(cos(turn), sin(turn)), sqrt(1.0 - sin_squared));
        let to_light = reflect(-to_viewer, halfway);
        if to_light.z > 0.0 {
            let spread = mix(alpha_squared, 1.0, sin_squared);
            let density = alpha_squared / (BRDF_PI * spread * spread) * halfway.z / (4.0 * dot(to_viewer, halfway));
            let values = vec2f(evaluate_brdf(metal, normal, to_viewer, to_light, false).x, evaluate_brdf(coat, normal, to_viewer, to_light, false).x);
            sums += values * to_light.z / density;
        }
    }
    results[group.x] = vec4f(dfg_lookup(roughness, nv).xy, sums / f32(SAMPLES) + vec2f(0.0, dielectric.diffuse_albedo.x));
}

// Gives a black dielectric's highlight from the formulas and from the table, and nl.
@compute @workgroup_size(1)
fn compare_terms(@builtin(workgroup_id) group: vec3u) {
    let index = folded_group(group);
    let point = points[index];
    let normal = vec3f(0.0, 0.0, 1.0);
    let to_viewer = vec3f(sqrt(1.0 - point.y * point.y), 0.0, point.y);
    let to_light = reflect(-to_viewer, vec3f(sin(point.z) * vec2f(cos(point.w), sin(point.w)), cos(point.z)));
    let brdf = make_brdf(vec3f(), 0.0, point.x, 1.0, point.y);
    let formulas = evaluate_brdf(brdf, normal, to_viewer, to_light, false).x;
    results[index] = vec4f(formulas, evaluate_brdf(brdf, normal, to_viewer, to_light, true).x, to_light.z, 0.0);
}
