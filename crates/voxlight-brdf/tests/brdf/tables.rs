//! What the baker writes.

use voxlight_brdf::{MAX_SIDE, TermError};
use voxlight_scene::Table;

use crate::*;

fn bake(kind: Kind, side: u32, precision: Precision) -> Table {
    let mut plan = Plan::new();
    let table = recipe(kind, side, precision).bake(&mut plan, "table").read(&mut plan);
    run(&mut plan);
    table.get().unwrap()
}

fn errors(kind: Kind, side: u32, precision: Precision) -> Vec<TermError> {
    let mut plan = Plan::new();
    let chart = recipe(kind, side, precision).bake(&mut plan, "table").measure(&mut plan);
    run(&mut plan);
    chart.get().unwrap().summary().collect()
}

/// Roughness, n·v, A, B and sheen, by Gauss-Legendre quadrature in double precision.
const REFERENCE: [[f32; 5]; 12] = [
    [0.25, 0.1, 0.5051, 0.3916, 0.8541],
    [0.25, 0.5, 0.9557, 0.0326, 0.0989],
    [0.25, 1.0, 0.9957, 0.0, 0.0002],
    [0.5, 0.1, 0.7519, 0.1397, 0.6393],
    [0.5, 0.5, 0.8349, 0.0223, 0.2296],
    [0.5, 1.0, 0.9158, 0.0, 0.0312],
    [0.75, 0.1, 0.7958, 0.0526, 0.5417],
    [0.75, 0.5, 0.6547, 0.0085, 0.2716],
    [0.75, 1.0, 0.6268, 0.0, 0.0935],
    [1.0, 0.1, 0.7363, 0.0239, 0.4940],
    [1.0, 0.5, 0.4477, 0.0030, 0.2873],
    [1.0, 1.0, 0.3068, 0.0, 0.1414],
];

#[test]
fn the_integrals_match_the_reference_values() {
    // No table has its texel centres on all the points, so read between those of a fine one.
    const SIDE: usize = 256;
    let table = bake(Kind::Dfg(Layout::Full), SIDE as u32, Precision::Float);
    let mut worst = 0f32;
    for [roughness, nv, expected @ ..] in REFERENCE {
        let [(row, up), (column, right)] = [roughness, nv].map(|value| {
            let place = value * SIDE as f32 - 0.5;
            let first = (place as usize).min(SIDE - 2);
            (first, place - first as f32)
        });
        let texel = |row, column| glam::Vec4::from(table.texels[row * SIDE + column]);
        let [low, high] =
            [row, row + 1].map(|r| texel(r, column).lerp(texel(r, column + 1), right));
        let off = (low.lerp(high, up).truncate() - glam::Vec3::from(expected)).abs();
        assert!(off.cmplt(glam::Vec3::splat(0.001)).all(), "{off} at {roughness}, {nv}");
        worst = worst.max(off.max_element());
    }
    println!("the integrals are at most {worst} from the reference values");
}

#[test]
fn layouts_arrange_the_same_integrals() {
    const SIDE: usize = 11;
    let [full, bevy, filament, three, unity] =
        LAYOUTS.map(|layout| bake(Kind::Dfg(layout), SIDE as u32, Precision::Float).texels);
    for (i, &[a, b, sheen, total]) in full.iter().enumerate() {
        assert_eq!(bevy[i][..2], [a, b]);
        assert_eq!(three[i % SIDE * SIDE + i / SIDE][..2], [a, b]);
        assert_eq!(filament[i][..3], [b, total, sheen]);
        assert!((total - a - b).abs() < 2e-4);
    }
    // Unity's corners are the closed forms. Head-on, Disney's term reflects 1 + (fd90 - 1) / 21
    // of the light at a constant fd90, which is a half when smooth.
    let [smooth_grazing, smooth, rough] = [0, SIDE - 1, SIDE * SIDE - 1].map(|i| unity[i]);
    for (value, expected) in [
        (smooth_grazing[0], 1.0),
        (smooth[0], 0.0),
        (smooth[1], 1.0),
        (smooth[2], (1.0 - 0.5 / 21.0) / 1.03571 - 0.5),
        (rough[1], 1.0 - 2f32.ln()),
        (rough[2], 0.5),
    ] {
        assert!((value - expected).abs() < 0.001, "{value} is not {expected}");
    }
}

#[test]
fn each_model_keeps_its_own_peak() {
    // Columns 2 and 4 of 21 hold roughness 0.1 and 0.2.
    for (model, peaks) in [(Model::Exact, [3183.0, 198.9]), (Model::Unity, [289.4, 191.5])] {
        let table = bake(Kind::Terms(model), 21, Precision::Float);
        for (column, peak) in [2, 4].into_iter().zip(peaks) {
            let baked = table.texels[column][1].exp2();
            assert!((baked / peak - 1.0).abs() < 0.001, "{model:?}: {baked} is not {peak}");
        }
    }
}

#[test]
fn every_texel_is_finite_at_any_size() {
    for kind in kinds() {
        for side in [2, 3, 33] {
            let table = bake(kind, side, Precision::Half);
            assert_eq!(table.texels.len() as u32, side * side);
            let sound = |texel: &[f32; 4]| texel.iter().all(|v| v.abs() < 65504.0);
            assert!(
                table.texels.iter().all(|texel| sound(texel) && *texel != [0.0; 4]),
                "{kind:?}"
            );
        }
        for side in [0, 1, MAX_SIDE + 1] {
            assert!(Recipe::new(kind, side, Precision::Half).is_err());
        }
    }
}

#[test]
fn the_reported_error_is_small_and_grows_with_fewer_texels_or_bits() {
    let worst = |kind, side, precision| {
        errors(kind, side, precision).iter().map(|term| term.max).max_by(f32::total_cmp).unwrap()
    };
    for kind in [Model::Exact, Model::Unity].map(Kind::Terms) {
        assert!(worst(kind, 256, Precision::Half) < 0.01);
        assert!(worst(kind, 256, Precision::Unorm16) < 0.01);
        assert!((0.03..0.1).contains(&worst(kind, 256, Precision::Unorm8)));
        assert!(worst(kind, 16, Precision::Half) > 0.1);
    }
    for kind in LAYOUTS.map(Kind::Dfg) {
        let [a, b] = [0, 1].map(|term| errors(kind, 32, Precision::Half)[term].mean);
        assert!(a < 0.002 && b < 0.002 && a > 1e-5, "{kind:?}: {a}, {b}");
    }
}
