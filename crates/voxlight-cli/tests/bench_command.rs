//! `voxlight bench`. It checks what is measured, never how long that takes.

use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

fn bench(folder: &TempDir, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_voxlight"));
    command.current_dir(folder).arg("bench").args(arguments.split_whitespace()).output().unwrap()
}

/// The JSON's cases, and the text.
fn cases(folder: &TempDir, arguments: &str) -> (Vec<Value>, String) {
    let output = bench(folder, &format!("--json {arguments}"));
    let text = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{text}");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    (report["cases"].as_array().unwrap().clone(), text)
}

#[test]
fn each_kind_of_case_has_a_time_a_limit_and_its_baseline() {
    let folder = TempDir::new().unwrap();
    let names = [
        "gi/game-crowd/240x135",
        "voxelize/statue/32",
        "sdf/statue/16",
        "dig/32",
        "rate-image/240x135",
        "table-dfg/16",
    ];
    let (cases, text) = cases(
        &folder,
        &format!("--scale small --time-each-pass --pictures seen {}", names.join(" ")),
    );
    assert_eq!(cases.iter().map(|case| &case["name"]).collect::<Vec<_>>(), names);
    for (case, name) in cases.iter().zip(names) {
        let is_positive = |field: &str| case[field].as_f64().is_some_and(|ms| ms > 0.0);
        assert!(is_positive("ms") && is_positive("limit_ms"), "{case}");
        assert_eq!(is_positive("baseline_ms"), !["sdf", "rat"].contains(&&name[..3]), "{case}");
        assert!(text.lines().any(|line| line.starts_with(name)), "{text}");
    }
    let is_share =
        |case: &Value, field| case[field].as_f64().is_some_and(|it| 0.0 < it && it < 1.0);
    assert!(["flip", "shimmer"].iter().all(|it| is_share(&cases[0], it) && cases[1][it].is_null()));
    // 240 × 135 pixels have 120 × 68 probes, of which those on the sky trace nothing.
    let count = |field| cases[0]["counts"][field].as_u64().unwrap();
    assert!((4 * 120 * 68..1_000_000).contains(&count("rays")), "{}", cases[0]);
    assert!((2 * count("rays")..100 * count("rays")).contains(&count("steps")));
    assert!(count("bytes_read") > 16 * count("steps") && count("bytes_written") > 16 * 240 * 135);
    let details = &cases[0]["details"];
    let passes = ["raster", "pose", "motion", "gi.cache.trace"];
    assert!(passes.iter().all(|pass| details["passes"][pass].is_f64()), "{details}");
    let picture = image::open(folder.path().join("seen/gi-game-crowd-240x135.png")).unwrap();
    assert!(picture.into_rgb8().pixels().any(|pixel| pixel[0] / 2 > pixel[1]));
}

#[test]
fn a_file_takes_the_place_of_the_generated_scenes() {
    let folder = TempDir::new().unwrap();
    std::fs::write(
        folder.path().join("sheet.obj"),
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n",
    )
    .unwrap();
    let (names, _) = cases(&folder, "--scene sheet.obj --list");
    assert!(names.len() > 10 && names.iter().all(|name| name.as_str().unwrap().contains("/file/")));
    let (cases, _) =
        cases(&folder, "--scene sheet.obj --scale small --times-only voxelize/file/32 reference");
    assert!(cases.iter().all(|case| case["details"]["triangles"] == 2), "{cases:?}");
    assert_eq!(cases[1]["details"]["voxels"], 32 * 32);
    for wrong in ["no-such-case", "--scene missing.glb"] {
        let output = bench(&folder, wrong);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
    }
}
