//! One grid for each of many meshes.

use std::collections::BTreeMap;
use std::process::Stdio;

use serde_json::{Value, json};
use walkdir::WalkDir;

use super::{CUBE, Folder, TRIANGLE};

impl Folder {
    /// The files below `folder`, in order.
    fn files(&self, folder: &str) -> Vec<String> {
        let folder = self.0.path().join(folder);
        let entries = WalkDir::new(&folder).sort_by_file_name().into_iter().flatten();
        let name = |entry: walkdir::DirEntry| {
            entry.path().strip_prefix(&folder).unwrap().to_str().unwrap().replace('\\', "/")
        };
        entries.filter(|entry| entry.file_type().is_file()).map(name).collect()
    }

    /// The last line for each input.
    fn lines(&self, name: &str) -> BTreeMap<String, Value> {
        let text = String::from_utf8(self.read(name)).unwrap();
        let lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        lines.map(|line| (line["input"].as_str().unwrap().replace('\\', "/"), line)).collect()
    }
}

#[test]
fn grids_mirror_the_folder_and_a_bad_file_stops_no_other() {
    let folder = Folder::new();
    for name in ["a/model.obj", "b/c é/model.OBJ", "b/v1.2.obj", "twin.obj", ".git/model.obj"] {
        folder.write(&format!("set/{name}"), CUBE);
    }
    folder.write("set/twin.off", TRIANGLE);
    folder.write("set/a/bad.obj", "f 1 2 3\n");
    for name in ["a/model.binvox", "a/._model.obj", "notes.txt"] {
        folder.write(&format!("set/{name}"), "no mesh");
    }
    let output = folder.run("voxelize set -o set/out --resolution 8 --solid --json".split(' '));
    assert_eq!(output.status.code(), Some(1));
    let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!([&summary["made"], &summary["warned"], &summary["failed"]], [5, 1, 1]);
    let expected = "a/model.npy|b/c é/model.npy|b/v1.2.npy|report.jsonl|twin.obj.npy|twin.off.npy";
    assert_eq!(folder.files("set/out").join("|"), expected);

    let lines = folder.lines("set/out/report.jsonl");
    assert_eq!(lines.len(), 6);
    assert!(lines["set/a/bad.obj"]["error"].is_string());
    let twin = &lines["set/twin.off"];
    assert_eq!([&twin["origin"], &twin["voxel_size"]], [&json!([5.0, 0.0, 0.0]), &json!(0.25)]);
    folder.report("voxelize cube.obj -o one.npy --resolution 8 --solid");
    let written = lines["set/a/model.obj"]["output"].as_str().unwrap();
    assert_eq!(folder.read(written), folder.read("one.npy"));
}

#[test]
fn a_list_mirrors_its_common_folder_or_the_root() {
    let folder = Folder::new();
    for name in ["a/1", "a/2", "a/3", "b/4"] {
        folder.write(&format!("set/{name}/model.obj"), CUBE);
    }
    folder.write("list.txt", "\u{feff}set/a/1/model.obj\r\n\r\n# Both\r\nset/b/../a/2\r\n");
    folder.report("sdf --list list.txt -o common --format ktx2 --resolution 4");
    assert_eq!(folder.files("common"), ["1/model.ktx2", "2/model.ktx2", "report.jsonl"]);

    let line =
        "sdf gone.obj cube.obj --list - --root set -o rooted --report r.jsonl --resolution 4";
    let list = std::fs::File::open(folder.0.path().join("list.txt")).unwrap();
    let output = folder.command(line.split(' ')).stdin(list).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(folder.files("rooted"), ["a/1/model.npy", "a/2/model.npy"]);
    let lines = folder.lines("r.jsonl");
    assert!(lines["gone.obj"]["error"].is_string());
    assert!(lines["cube.obj"]["error"].as_str().unwrap().contains("--root"));
}

#[test]
fn a_grid_never_replaces_its_mesh() {
    let folder = Folder::new();
    folder.report("voxelize cube.obj -o cube.glb --resolution 2");
    let mesh = folder.read("cube.glb");
    for line in ["voxelize cube.glb -o . --format glb", "voxelize cube.obj cube.glb -o ./cube.glb"]
    {
        let output = folder.run(line.split(' '));
        assert_eq!((output.status.code(), &folder.read("cube.glb")), (Some(1), &mesh), "{line}");
    }
}

#[test]
fn a_killed_run_goes_on_where_it_stopped() {
    const MESHES: u64 = 200;
    let folder = Folder::new();
    (0..MESHES).for_each(|index| folder.write(&format!("set/{index}.obj"), CUBE));
    let line = "voxelize set -o out --resolution 32 --skip-existing";
    let grids = || folder.files("out").into_iter().filter(|name| name.ends_with(".npy"));
    let mut child = folder.command(line.split(' ')).stdout(Stdio::null()).spawn().unwrap();
    while grids().count() < 3 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let done = grids().count() as u64;
    folder.write("out/report.jsonl", [&folder.read("out/report.jsonl")[..], b"{\"cut"].concat());

    let summary = folder.report(line);
    assert_eq!([&summary["skipped"], &summary["made"]], [done, MESHES - done]);
    let (lines, whole) = (folder.lines("out/report.jsonl"), folder.read("out/0.npy"));
    assert_eq!(lines.len() as u64, MESHES);
    assert!(lines.values().all(|line| folder.read(line["output"].as_str().unwrap()) == whole));
}

#[test]
fn a_missing_device_ends_the_run_with_one_line() {
    let folder = Folder::new();
    (0..9).for_each(|index| folder.write(&format!("set/{index}.obj"), CUBE));
    let mut command = folder.command("voxelize set -o out".split(' '));
    let output = command.env("WGPU_ADAPTER_NAME", "no such adapter").output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(
        (output.status.code(), message.matches("no graphics adapter").count()),
        (Some(1), 1)
    );
}

#[test]
fn a_grid_of_another_mesh_is_neither_replaced_nor_skipped() {
    let folder = Folder::new();
    folder.write("set/chair/1/model.obj", CUBE);
    folder.write("set/table/1/model.off", TRIANGLE);
    folder.report("voxelize set/chair -o out/ --resolution 4");
    let chair = folder.read("out/1/model.npy");
    for option in ["--jobs=1", "--skip-existing", "--overwrite"] {
        let line = format!("voxelize set/table -o out/ --resolution 4 {option}");
        assert!(folder.refusal(&line).contains("--root"));
        assert_eq!(folder.read("out/1/model.npy"), chair);
    }
    assert_eq!(folder.report("voxelize set/table -o out/ --root set")["made"], 1);
}

#[test]
fn two_meshes_of_one_run_never_share_a_name() {
    let folder = Folder::new();
    ["a.obj", "a.obj.obj"].iter().for_each(|name| folder.write(&format!("set/{name}"), CUBE));
    folder.write("set/a.off", TRIANGLE);
    assert!(folder.refusal("voxelize set -o out --resolution 4").contains("2 made"));
    assert_eq!(folder.files("out"), ["a.obj.npy", "a.off.npy", "report.jsonl"]);
}

#[test]
fn a_grid_is_skipped_only_if_its_mesh_and_options_are_unchanged() {
    let folder = Folder::new();
    folder.write("set/a.obj", CUBE);
    let line = "voxelize set -o out --resolution 4 --skip-existing";
    assert_eq!([&folder.report(line)["made"], &folder.report(line)["skipped"]], [1, 1]);
    let grid = folder.read("out/a.npy");
    for other in
        [line.replace("voxelize", "sdf"), line.replace('4', "5"), format!("{line} --solid")]
    {
        assert!(folder.refusal(&other).contains("other options"), "{other}");
        assert_eq!(folder.read("out/a.npy"), grid);
    }
    folder.write("set/a.obj", CUBE.replace("f 5 6 7 8\n", ""));
    assert_eq!(folder.report(line)["made"], 1);
    assert_eq!(folder.report(&format!("{line} --solid --overwrite"))["made"], 1);

    folder.write("out/a.npy", "someone else's");
    assert!(folder.refusal(line).contains("does not say what made it"));
}

#[test]
fn files_that_are_not_read_are_counted_and_earlier_results_are_no_inputs() {
    let folder = Folder::new();
    folder.write("set/a.obj", CUBE);
    ["b.dae", "c.DAE", "d.3mf", "a.mtl"]
        .iter()
        .for_each(|it| folder.write(&format!("set/{it}"), ""));
    for _ in 0..2 {
        let summary = folder.report("voxelize set -o set/ --format glb --resolution 2");
        assert_eq!(
            [&summary["made"], &summary["unread"]],
            [&json!(1), &json!({"dae": 2, "3mf": 1})]
        );
    }
}
