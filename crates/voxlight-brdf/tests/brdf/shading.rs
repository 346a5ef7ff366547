//! The BRDF as a renderer uses it, through real samplers.

use glam::{Vec2, Vec4, Vec4Swizzles, vec4};
use voxlight_brdf::Tables;
use voxlight_plan::{Groups, Kernel, Module, wgsl};

use crate::*;

static MODULE: Module = wgsl!("furnace.wgsl");
static FURNACE: Kernel = Kernel::new("furnace", &MODULE);
static COMPARE_TERMS: Kernel = Kernel::new("compare_terms", &MODULE);

fn evaluate(kernel: &'static Kernel, points: &[Vec4]) -> Vec<Vec4> {
    let mut plan = Plan::new();
    let mut tables = Tables::new(&mut plan, "tables");
    tables.add_terms(&mut plan);
    let inputs = plan.create_buffer_from("points", points);
    let results = plan.create_buffer("results", inputs.size());
    (plan.dispatch(kernel).bind_all(&tables.bindings()))
        .bind("points", inputs)
        .bind("results", results)
        .run(Groups::folded(points.len() as u32));
    let readback = plan.read_buffer(results, 0..results.size());
    run(&mut plan);
    bytemuck::pod_collect_to_vec(readback.bytes().unwrap())
}

#[test]
fn white_materials_reflect_all_uniform_light_at_every_roughness_and_angle() {
    let at = |r| [0.03, 0.1, 0.3, 0.6, 1.0].map(|nv| vec4(r as f32 / 20.0, nv, 0.0, 0.0));
    let points: Vec<_> = (0..=20).flat_map(at).collect();
    let mut worst = 0f32;
    for (result, point) in evaluate(&FURNACE, &points).iter().zip(points) {
        assert!(result.zw().abs_diff_eq(Vec2::ONE, 0.01), "{result} at {point}");
        worst = worst.max((result.zw() - 1.0).abs().max_element());
    }
    println!("the furnace is at most {worst} from white");
}

#[test]
fn shading_from_the_table_is_within_a_percent_of_the_formulas_peak_included() {
    let mut random = fastrand::Rng::with_seed(5);
    let point = |index| {
        let roughness = if index % 16 < 2 { 0.1 } else { 0.1 + 0.9 * random.f32().powi(2) };
        // Every fourth is the peak itself, and the others follow the lobe out to its tail.
        let tilt = (roughness * roughness * (1.57 * random.f32()).tan()).atan();
        let tilt = if index % 4 == 0 { 0.0 } else { tilt };
        vec4(roughness, 0.02 + 0.98 * random.f32(), tilt, 6.3 * random.f32())
    };
    let points: Vec<_> = (0..65536).map(point).collect();
    let results = evaluate(&COMPARE_TERMS, &points);
    let lit = results.iter().filter(|result| result.z >= 0.02);
    let worst = lit.map(|result| (result.y / result.x - 1.0).abs()).max_by(f32::total_cmp).unwrap();
    println!("the table is at most {worst} from the formulas");
    assert!(worst > 0.0 && worst < 0.01, "{worst}");
}
