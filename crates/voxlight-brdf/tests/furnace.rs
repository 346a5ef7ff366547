//! The terms conserve energy, and the split-sum fit matches their integrals.

use glam::{Vec2, Vec4, Vec4Swizzles, vec2};
use voxlight_brdf::BRDF;
use voxlight_plan::{Groups, Kernel, Module, Plan};
use voxlight_wgpu::Gpu;

static MODULE: Module = Module::new(include_str!("furnace.wgsl")).imports(&[&BRDF]);
static FURNACE: Kernel = Kernel::new("furnace", &MODULE);

fn furnace(points: &[Vec2]) -> Vec<Vec4> {
    let mut plan = Plan::new();
    let inputs = plan.create_buffer_from("points", points);
    let results = plan.create_buffer("results", 16 * points.len() as u64);
    let dispatch = plan.dispatch(&FURNACE).bind("points", inputs).bind("results", results);
    dispatch.run(Groups::folded(points.len() as u32));
    let readback = plan.read_buffer(results, 0..results.size());
    Gpu::open_portable().unwrap().run(&mut plan).unwrap();
    bytemuck::pod_collect_to_vec(readback.bytes().unwrap())
}

#[test]
fn the_split_sum_fit_matches_quadrature_in_double_precision() {
    let cases = [
        (vec2(0.25, 0.1), vec2(0.5051, 0.3916)),
        (vec2(0.25, 0.5), vec2(0.9557, 0.0326)),
        (vec2(0.5, 0.1), vec2(0.7519, 0.1397)),
        (vec2(0.5, 1.0), vec2(0.9158, 0.0)),
        (vec2(0.75, 0.5), vec2(0.6547, 0.0085)),
        (vec2(1.0, 0.1), vec2(0.7363, 0.0239)),
        (vec2(1.0, 1.0), vec2(1.0 - 2f32.ln(), 0.0)),
    ];
    for (result, (point, expected)) in furnace(&cases.map(|case| case.0)).iter().zip(cases) {
        assert!(result.xy().abs_diff_eq(expected, 0.02), "{result} at {point}");
    }
}

#[test]
fn white_materials_reflect_all_uniform_light_at_every_roughness_and_angle() {
    let steps = || (1..=10).map(|step| step as f32 / 10.0);
    let points: Vec<_> =
        steps().flat_map(|r| steps().map(move |nv| vec2(r, (nv * nv).max(0.03)))).collect();
    for (result, point) in furnace(&points).iter().zip(points) {
        assert!(result.zw().abs_diff_eq(Vec2::ONE, 0.05), "{result} at {point}");
    }
}
