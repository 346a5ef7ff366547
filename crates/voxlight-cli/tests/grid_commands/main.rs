//! `voxlight voxelize` and `voxlight sdf`, from files to files.

mod data_sets;
mod fields;
mod solids;

use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;
use voxlight::glam::UVec3;
use voxlight::io::read_voxels;

const CUBE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n\
    f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";
const TRIANGLE: &str = "OFF\n3 1 0\n5 0 0\n7 0 0\n5 2 0\n3 0 1 2\n";

struct Folder(TempDir);

impl Folder {
    /// A new one, which holds `cube.obj`.
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("cube.obj", CUBE);
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    /// The items of a `.npy` array, whose header ends at its first line break.
    fn floats(&self, name: &str) -> Vec<f32> {
        let bytes = self.read(name);
        let data = bytes.splitn(2, |&byte| byte == b'\n').nth(1).unwrap();
        data.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
    }

    /// Writes a glTF file whose accessors are `floats`, each with its type and its components.
    fn write_gltf(&self, name: &str, mut gltf: Value, floats: &[(&str, usize, &[f32])]) {
        let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
        for &(kind, width, values) in floats {
            let bound = |pick: fn(f32, f32) -> f32| -> Vec<_> {
                (0..width)
                    .map(|i| values[i..].iter().step_by(width).copied().reduce(pick))
                    .collect()
            };
            accessors.push(json!({
                "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "type": kind,
                "count": values.len() / width, "min": bound(f32::min), "max": bound(f32::max),
            }));
            bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        }
        accessors.extend(gltf["accessors"].as_array().into_iter().flatten().cloned());
        gltf["accessors"] = accessors.into();
        gltf["asset"] = json!({"version": "2.0"});
        gltf["buffers"] = json!([{"uri": "data.bin", "byteLength": bytes.len()}]);
        gltf["bufferViews"] = json!([{"buffer": 0, "byteLength": bytes.len()}]);
        self.write("data.bin", bytes);
        self.write(name, gltf.to_string());
    }

    fn command<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_voxlight"));
        command.args(arguments).current_dir(self.0.path());
        command
    }

    fn run<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Output {
        self.command(arguments).output().unwrap()
    }

    fn report(&self, line: &str) -> Value {
        self.report_and_messages(line).0
    }

    fn report_and_messages(&self, line: &str) -> (Value, String) {
        let output = self.run(line.split(' ').chain(["--json"]));
        let messages = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{line}: {messages}");
        (serde_json::from_slice(&output.stdout).unwrap(), messages)
    }

    /// All that a run prints, which has to fail.
    fn refusal(&self, line: &str) -> String {
        let output = self.run(line.split(' '));
        assert_eq!(output.status.code(), Some(1), "{line}");
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }
}

#[test]
fn options_place_and_fill_the_grid() {
    let folder = Folder::new();
    let cases = [
        ("voxelize cube.obj --resolution 10 --repeat 3", [10, 10, 10], 0.0, 488),
        ("voxelize cube.obj cube.obj --voxel-size 0.25 --solid --padding 1", [6, 6, 6], -0.25, 64),
        (
            "voxelize cube.obj --bounds -1,-1,-1,3,1,0.5 --resolution 8 --centres",
            [8, 4, 3],
            -1.0,
            4,
        ),
        (
            "voxelize cube.obj --bounds 0,0,0,1,1,2 --cubic --resolution 4 --thin",
            [4, 4, 4],
            -0.5,
            8,
        ),
        ("sdf cube.obj --resolution 4 --padding 2 --repeat 2 -o cube.npy", [8, 8, 8], -0.5, 64),
    ];
    for (line, dims, origin_x, voxels) in cases {
        let report = folder.report(line);
        let found = [&report["dims"], &report["origin"][0], &report["voxels"]];
        assert_eq!(found, [&json!(dims), &json!(origin_x), &json!(voxels)], "{line}");
    }
}

#[test]
fn json_before_the_subcommand_makes_the_output_optional() {
    let output = Folder::new().run("--json voxelize --resolution 10 -- cube.obj".split(' '));
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["voxels"], 488);
}

#[test]
fn an_open_mesh_is_reported() {
    let folder = Folder::new();
    folder.write("open.obj", CUBE.replace("f 5 6 7 8\n", ""));
    assert_eq!(folder.report("voxelize open.obj --solid --resolution 8")["open_edges"], 4);
    let warned = |name| {
        let output = folder.run(["voxelize", name, "--solid", "--resolution", "8", "-o", "a.npy"]);
        String::from_utf8_lossy(&output.stderr).contains("warning: the mesh is open")
    };
    assert!(warned("open.obj") && !warned("cube.obj"));
}

#[test]
fn a_refusal_names_its_cause_and_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("line.obj", "v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n");
    folder.write("old.vox", "old");
    let cases = [
        ("voxelize cube.obj -o old.vox --resolution 2100", 1, ".vox holds at most"),
        ("voxelize cube.obj -o a.npy --resolution 100000", 1, "would need 113.7 TiB"),
        ("sdf cube.obj -o a.npy --resolution 8192", 1, "would need 2.0 TiB"),
        ("voxelize line.obj -o old.vox", 1, "no triangle with an area"),
        ("voxelize gone.obj -o old.vox", 1, "gone.obj"),
        ("voxelize cube.obj -o gone/a.vox", 1, "cannot write in its folder"),
        ("sdf cube.obj -o a.npz --points cube.obj", 1, "one of .npy"),
        ("sdf cube.obj -o a.npy --unit-cube --resolution 8 --padding 4", 1, "whole unit cube"),
        ("sdf cube.obj -o a.npy --on-surface 9", 2, "need a .npz"),
        ("sdf cube.obj -o a.vdb --band 65", 2, "--band"),
        ("voxelize cube.obj", 2, "--output"),
        ("sdf cube.obj -o old.vox", 2, ".ktx2 .npy"),
        ("voxelize cube.obj -o old.vox --resolution 0", 2, "--resolution"),
        ("voxelize cube.obj -o old.vox --voxel-size -1", 2, "above 0"),
        ("voxelize cube.obj -o old.vox --voxel-size 1 --resolution 8", 2, "cannot be used with"),
        ("voxelize cube.obj -o old.vox --bounds 1,0,0,0,1,1", 2, "least corner"),
        ("voxelize . -o old.vox", 2, "give a folder"),
        ("sdf . -o grids --format vox", 2, ".ktx2 .npy"),
        ("voxelize . -o grids --report old.vox", 1, "not JSON Lines"),
        ("voxelize --list gone.txt -o grids", 1, "gone.txt"),
        ("voxelize grids -o more", 1, "no mesh files"),
    ];
    for (line, status, cause) in cases {
        let output = folder.run(line.split(' '));
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{line}: {message}");
        assert!(message.contains(cause), "{line}: {message}");
    }
    assert_eq!(std::fs::read(folder.0.path().join("old.vox")).unwrap(), b"old");
}

#[test]
#[cfg(target_os = "linux")]
fn a_warning_that_cannot_be_printed_stops_nothing() {
    let folder = Folder::new();
    folder.write("sheet.off", TRIANGLE);
    let full = std::fs::File::create("/dev/full").unwrap();
    let mut command = folder.command("voxelize sheet.off --solid -o a.npy --json".split(' '));
    assert!(command.stderr(full).output().unwrap().status.success());
}

#[test]
#[cfg(target_os = "linux")]
fn a_small_file_of_many_instances_is_refused_under_a_memory_cap() {
    let folder = Folder::new();
    let copies = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    let gltf = json!({
        "nodes": [{"mesh": 0, "extensions": copies}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    });
    let mut random = fastrand::Rng::with_seed(1);
    let points: Vec<_> = (0..3 * 18_000).map(|_| random.f32()).collect();
    folder.write_gltf("crowd.gltf", gltf, &[("VEC3", 3, &points)]);
    let line = "ulimit -v 4000000 && exec \"$0\" voxelize crowd.gltf --json";
    let mut shell = Command::new("sh");
    shell.args(["-c", line, env!("CARGO_BIN_EXE_voxlight")]).current_dir(folder.0.path());
    let output = shell.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("may not allocate"), "{message}");
}

#[test]
fn a_quad_has_the_same_colours_in_the_same_corners_as_obj_and_as_gltf() {
    let folder = Folder::new();
    // Top left, top right, bottom left, bottom right.
    let quadrants = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 0, 255]];
    let texel = |x: u32, y: u32| image::Rgba(quadrants[(x / 32 + y / 32 * 2) as usize]);
    image::RgbaImage::from_fn(64, 64, texel).save(folder.0.path().join("quad.png")).unwrap();
    folder.write("quad.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd quad.png\n");
    folder.write(
        "quad.obj",
        "mtllib quad.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n\
         vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n",
    );
    let primitive =
        json!({"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 6, "material": 0});
    let gltf = json!({
        "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "meshes": [{"primitives": [primitive]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": "quad.png"}],
    });
    let positions = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0];
    let uvs = [0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0];
    folder.write_gltf("quad.gltf", gltf, &[("VEC3", 3, &positions), ("VEC2", 2, &uvs)]);
    for name in ["quad.obj", "quad.gltf"] {
        folder.report(&format!("voxelize {name} --resolution 8 -o quad.vox"));
        let grid = read_voxels(folder.0.path().join("quad.vox")).unwrap();
        let quadrant = |voxel: UVec3| quadrants[(voxel.x / 4 + (7 - voxel.y) / 4 * 2) as usize];
        assert_eq!(grid.colors.len(), 64);
        assert_eq!(grid.colors, grid.bits.voxels().map(quadrant).collect::<Vec<_>>(), "{name}");
    }
}

#[test]
fn a_skinned_bar_is_voxelized_where_it_is_posed() {
    let folder = Folder::new();
    let attributes = json!({"POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": 5});
    // The bytes of the floats 0, 0, 0, 0 are joint 0 for all four vertices.
    let joints = json!({"bufferView": 0, "byteOffset": 112, "componentType": 5121, "type": "VEC4", "count": 4});
    let gltf = json!({
        "scenes": [{"nodes": [0, 1]}], "nodes": [{"mesh": 0, "skin": 0}, {}],
        "skins": [{"joints": [1]}], "accessors": [joints],
        "meshes": [{"primitives": [{"attributes": attributes, "mode": 6}]}],
        "animations": [{
            "samplers": [{"input": 3, "output": 4}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
        }],
    });
    let floats: [(_, _, &[f32]); 5] = [
        ("VEC3", 3, &[0.0, 0.0, 0.0, 4.0, 0.0, 0.0, 4.0, 1.0, 0.0, 0.0, 1.0, 0.0]),
        ("VEC4", 4, &[1.0, 0.0, 0.0, 0.0].repeat(4)),
        ("VEC4", 4, &[0.0; 4]),
        ("SCALAR", 1, &[0.0, 2.0]),
        ("VEC3", 3, &[0.0, 50.0, 0.0, 0.0, 150.0, 0.0]),
    ];
    folder.write_gltf("bar.gltf", gltf, &floats);
    let report = folder.report("voxelize bar.gltf --time 1 --resolution 16");
    assert_eq!([&report["origin"], &report["voxels"]], [&json!([0.0, 100.0, 0.0]), &json!(64)]);
    assert_eq!(folder.report("voxelize bar.gltf --rest-pose")["origin"], json!([0.0, 0.0, 0.0]));
}

#[test]
fn every_sample_gltf_is_voxelized_in_colour() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/gltf");
    let Ok(entries) = std::fs::read_dir(&samples) else {
        return println!("skipped: {} is not there", samples.display());
    };
    let paths = entries.map(|entry| entry.unwrap().path()).flat_map(|path| match path.read_dir() {
        Ok(inner) => inner.map(|entry| entry.unwrap().path()).collect(),
        Err(_) => vec![path],
    });
    let is_gltf = |path: &Path| path.extension().is_some_and(|end| end == "gltf" || end == "glb");
    let (folder, mut count) = (Folder::new(), 0);
    for path in paths.filter(|path| is_gltf(path)) {
        let output = folder.run(["voxelize", path.to_str().unwrap(), "--resolution=24", "-oa.vox"]);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert!(read_voxels(folder.0.path().join("a.vox")).unwrap().bits.count() > 0, "{path:?}");
        count += 1;
    }
    assert!(count > 0);
}
