//! Meshes whose solids are easy to get wrong, as files of boxes.

use std::fmt::Write;

use voxlight::glam::{DVec3, dvec3};

use super::Folder;

const OUTWARD: [[usize; 4]; 6] =
    [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

/// OBJ text for boxes between pairs of corners. One that is mirrored on an axis is inside out.
fn boxes(corners: impl IntoIterator<Item = [DVec3; 2]>) -> String {
    let mut text = String::new();
    for ([from, to], first) in corners.into_iter().zip((1..).step_by(8)) {
        for corner in 0..8 {
            let [x, y, z] = [0, 1, 2].map(|axis| [from, to][corner >> axis & 1][axis]);
            writeln!(text, "v {x} {y} {z}").unwrap();
        }
        for [a, b, c, d] in OUTWARD.map(|face| face.map(|corner| first + corner)) {
            writeln!(text, "f {a} {b} {c} {d}").unwrap();
        }
    }
    text
}

fn stacked_cubes() -> String {
    let low = |index: u32| dvec3((index / 9).into(), (index / 3 % 3).into(), (index % 3).into());
    boxes((0..27).map(|index| [low(index), low(index) + 1.0]))
}

/// Runs `line` on `mesh`, which has to bring no warning.
fn run(mesh: &str, line: &str) -> (Folder, u64) {
    let folder = Folder::new();
    folder.write("mesh.obj", mesh);
    let (report, messages) = folder.report_and_messages(&format!("{line} mesh.obj -o out.npy"));
    assert!(!messages.contains("warning"), "{messages}");
    (folder, report["voxels"].as_u64().unwrap())
}

fn centres(mesh: &str, options: &str) -> u64 {
    run(mesh, &format!("voxelize --centres {options}")).1
}

#[test]
fn cubes_that_touch_lose_none() {
    assert_eq!(centres(&stacked_cubes(), "--resolution 96"), 96_u64.pow(3));
}

#[test]
fn a_cube_that_is_stored_for_both_sides_is_full() {
    let mut mesh = boxes([[DVec3::ZERO, DVec3::ONE]]);
    for [a, b, c, d] in OUTWARD.map(|face| face.map(|corner| corner + 1)) {
        writeln!(mesh, "f {d} {c} {b} {a}").unwrap();
    }
    assert_eq!(centres(&mesh, "--resolution 64"), 64_u64.pow(3));
}

#[test]
fn a_mirrored_arm_takes_nothing_from_the_body() {
    let arm = |side: f64| [dvec3(0.5 * side, 1.25, -0.25), dvec3(2.0 * side, 1.75, 0.25)];
    let mesh = boxes([[dvec3(-1.0, 0.0, -0.5), dvec3(1.0, 2.0, 0.5)], arm(1.0), arm(-1.0)]);
    assert_eq!(centres(&mesh, "--resolution 96"), 48 * 48 * 24 + 2 * 24 * 12 * 12);
}

#[test]
fn as_many_nested_boxes_as_would_overflow_a_byte_are_full() {
    let half_sides = (1000..1256).map(|it| DVec3::splat(f64::from(it) / 1000.0));
    let mesh = boxes(half_sides.map(|half_side| [-half_side, half_side]));
    assert_eq!(centres(&mesh, "--resolution 48"), 48_u64.pow(3));
}

#[test]
fn a_small_box_on_a_wide_site_keeps_its_size() {
    let (small, far) = (dvec3(500_000.100_3, 4_000_000.100_3, 100.1003), dvec3(52e4, 402e4, 100.0));
    let mesh = boxes([[small, small + 0.02], [far, far + 1.0]]);
    let bounds = "500000.09,4000000.09,100.09,500000.13,4000000.13,100.13";
    assert_eq!(centres(&mesh, &format!("--voxel-size 0.0005 --bounds {bounds}")), 40_u64.pow(3));
}

#[test]
fn faces_that_are_buried_in_an_overlap_are_not_measured_to() {
    let mesh = boxes([0.0, 0.75].map(|y| [DVec3::Y * y, dvec3(1.0, y + 1.25, 1.0)]));
    let distances = run(&mesh, "sdf --resolution 64").0.floats("out.npy");
    let found = distances[(16 * 64 + 40) * 32 + 16];
    assert!((found + 15.5 / 32.0).abs() < 0.3 / 32.0, "{found}");
}

#[test]
fn a_small_crop_deep_in_stacked_cubes_measures_to_their_outside() {
    let line = "sdf --resolution 64 --bounds 1.45,1.45,1.45,1.55,1.55,1.55";
    let found = run(&stacked_cubes(), line).0.floats("out.npy")[(32 * 64 + 32) * 64 + 32];
    assert!((found + 1.5).abs() < 0.1 / 64.0, "{found}");
}
