//! The kinds of distance, and what else `voxlight sdf` makes of them. The Python package's tests
//! read these files with NumPy, OpenVDB and trimesh.

use serde_json::json;

use super::{CUBE, Folder, TRIANGLE};

#[test]
fn a_band_is_counted_and_a_level_set_is_padded_to_hold_it() {
    let folder = Folder::new();
    let shell = 10_u64.pow(3) - 6_u64.pow(3);
    let report = folder.report("sdf cube.obj --resolution 10 --band 2 -o a.npz");
    assert_eq!([&report["voxels"], &report["band_voxels"]], [1000, shell]);
    assert_eq!(folder.report("sdf cube.obj --resolution 10 -o a.vdb")["dims"], json!([16, 16, 16]));
    let beside = folder.report_and_messages("sdf cube.obj --bounds 5,5,5,6,6,6 -o a.vdb").1;
    assert!(beside.contains("warning: no surface"), "{beside}");
    folder.report("sdf cube.obj --resolution 10 --band 2 -o a.npy");
    let at_limit = folder.floats("a.npy").into_iter().filter(|&distance| distance == -0.2);
    assert_eq!(at_limit.count() as u64, 1000 - shell);
}

#[test]
fn a_sheet_is_warned_of_until_it_is_unsigned_or_thick() {
    let folder = Folder::new();
    folder.write("sheet.off", TRIANGLE);
    let run = |options| {
        let line = format!("sdf sheet.off --resolution 32 --padding 2 {options}");
        let (report, messages) = folder.report_and_messages(&line);
        (report["voxels"] != 0, messages.contains("give it a thickness"), messages.contains("open"))
    };
    assert_eq!(run("--cubic"), (false, true, true));
    assert_eq!(run("--unsigned"), (false, false, false));
    assert_eq!(run("--thickness 0.2"), (true, false, false));
}

#[test]
fn the_unit_cube_has_its_padding_inside_the_resolution() {
    let folder = Folder::new();
    let report = folder.report("sdf cube.obj --unit-cube --resolution 16 --padding 4 -o a.npy");
    let found = ["dims", "origin", "centre", "scale", "voxels"].map(|name| &report[name]);
    let expected = json!([[16, 16, 16], [-0.5, -0.5, -0.5], [0.5, 0.5, 0.5], 2.0, 512]);
    assert_eq!(json!(found), expected);
    assert!((folder.floats("a.npy")[(4 * 16 + 8) * 16 + 8] + 0.5 / 16.0).abs() < 1e-4);
}

#[test]
fn a_remeshed_file_is_closed_and_replaces_only_its_own_kind() {
    let folder = Folder::new();
    folder.write("open.obj", CUBE.replace("f 5 6 7 8\n", ""));
    for name in ["a.obj", "a.ply", "a.stl", "a.glb"] {
        for _ in 0..2 {
            folder.report(&format!("sdf open.obj --resolution 12 -o {name}"));
        }
        let report = folder.report(&format!("voxelize {name} --centres"));
        assert_eq!([&report["open_edges"], &report["flipped_triangles"]], [0, 0], "{name}");
    }
    assert!(folder.refusal("sdf open.obj -o cube.obj").contains("--overwrite"));
    assert_eq!(folder.read("cube.obj"), CUBE.as_bytes());
    folder.report("sdf open.obj --resolution 4 -o cube.obj --overwrite");
}

#[test]
fn points_are_drawn_and_measured() {
    let report = Folder::new().report("sdf cube.obj --in-volume 100 -o a.npz");
    assert_eq!([&report["points"], &report["inside"]], [100, 100]);
}
