//! `render` and `doctor`, run as a user or a script runs them.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

/// A folder to run in, with a mesh that has no light or camera and a scene that has both.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let write = |name, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    write("bare mesh é.OBJ", b"v 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 2 3\r\n");
    // A glowing triangle fills camera 0's view, and has left it by 0.1 s. Camera 1 looks elsewhere.
    let numbers: [f32; 17] =
        [-9., -9., 0., 9., -9., 0., 0., 9., 0., 0., 0.1, 0., 0., 0., 99., 0., 0.];
    write("scene.bin", &numbers.map(f32::to_le_bytes).concat());
    let accessor = |first: u32, count, kind| json!({ "bufferView": 0, "byteOffset": 4 * first, "componentType": 5126, "count": count, "type": kind });
    let scene = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 1, 2] }],
        "nodes": [
            { "mesh": 0 },
            { "camera": 0, "translation": [0, 0, 1] },
            { "camera": 1, "translation": [0, 0, -1] },
        ],
        "cameras": vec![json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.1 } }); 2],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "emissiveFactor": [1, 0.5, 0.25] }],
        "animations": [{
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
            "samplers": [{ "input": 1, "output": 2 }],
        }],
        "accessors": [accessor(0, 3, "VEC3"), accessor(9, 2, "SCALAR"), accessor(11, 2, "VEC3")],
        "bufferViews": [{ "buffer": 0, "byteLength": 68 }],
        "buffers": [{ "uri": "scene.bin", "byteLength": 68 }],
    });
    write("scene.gltf", scene.to_string().as_bytes());
    write("truncated.gltf", &scene.to_string().as_bytes()[..99]);
    folder
}

/// `arguments` are separated by spaces.
fn voxlight(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_voxlight"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command.env_remove("NODEVICE_SELECT").env_remove("XDG_RUNTIME_DIR");
    command
}

#[track_caller]
fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output
}

#[track_caller]
fn assert_fails_in_one_line(command: &mut Command, words: &[&str]) {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
    assert!(
        message.starts_with("error: ") && words.iter().all(|word| message.contains(word)),
        "{message}"
    );
    assert!(output.stdout.is_empty());
}

fn exr_pixels(path: &Path) -> Vec<[f32; 3]> {
    let image = exr::prelude::read_first_rgba_layer_from_file(
        path,
        |size, _| vec![vec![[0.0; 3]; size.x()]; size.y()],
        |rows, at, (r, g, b, _): (f32, f32, f32, f32)| rows[at.y()][at.x()] = [r, g, b],
    );
    image.unwrap().layer_data.channel_data.pixels.concat()
}

#[test]
fn with_no_scene_it_renders_the_built_in_one_quietly() {
    let folder = folder();
    let output = succeed(&mut voxlight(folder.path(), "render -o out.PNG --size 64x36 --frames 2"));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let picture = image::open(folder.path().join("out.PNG")).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (64, 36));
    let has = |test: fn([u8; 3]) -> bool| picture.pixels().any(|pixel| test(pixel.0));
    assert!(has(|[r, g, _]| r / 3 * 2 > g) && has(|[r, _, b]| b / 3 * 2 > r));
}

#[test]
fn effects_have_their_own_views_and_fog_works_with_no_indirect_light() {
    let folder = folder();
    let middle = |options: &str| {
        let arguments = format!("render scene.gltf -o out.exr --size 9x9 --frames 2 {options}");
        succeed(&mut voxlight(folder.path(), &arguments));
        exr_pixels(&folder.path().join("out.exr"))[40]
    };
    assert!(middle("--show ao")[2] > 0.99);
    // The glowing triangle is 1 m away, and its plane reaches 9 m below the camera.
    for (options, depth) in [("", 0.5), ("--fog-falloff 9", 0.5 / std::f32::consts::E)] {
        let red = middle(&format!("--gi off --fog 0.5 {options}"))[0];
        assert!((red / (-depth).exp() - 1.0).abs() < 0.01, "{red} with {options}");
    }
    // One voxel, half a metre deep, on the line of sight.
    let binvox = b"#binvox 1\ndim 1 1 1\ntranslate -0.25 -0.25 0.25\nscale 0.5\ndata\n\x01\x01";
    std::fs::write(folder.path().join("smoke.binvox"), binvox).unwrap();
    let red = middle("--gi off --fog 2 --fog-grid smoke.binvox")[0];
    assert!((red * std::f32::consts::E - 1.0).abs() < 0.01, "{red}");
    let arguments = "render scene.gltf --json --quality fast --reflections sharp";
    assert_fails_in_one_line(&mut voxlight(folder.path(), arguments), &["sharp", "quality"]);
}

#[test]
fn json_is_one_object_whose_times_add_up() {
    let arguments = "render scene.gltf --json --size 16x16 --frames 1 --gi off";
    let output = succeed(&mut voxlight(folder().path(), arguments));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let number = |path| report.pointer(path).and_then(Value::as_f64).expect(path);
    assert!(report["adapter"].is_string());
    assert_eq!([number("/triangles"), number("/shaded_fraction")], [1.0; 2]);
    assert_eq!(["/gpu_ms/gi", "/gpu_ms/gi_worst", "/gpu_bytes/gi"].map(number), [0.0; 3]);
    assert!(
        number("/cpu_ms") > 0.0
            && number("/gpu_bytes/total") > 0.0
            && number("/passes/shade") > 0.0
    );
    let passes = report["passes"].as_object().unwrap().values().filter_map(Value::as_f64).sum();
    for sum in [number("/gpu_ms/raster") + number("/gpu_ms/shading"), passes] {
        assert!((sum - number("/gpu_ms/total")).abs() < 1e-9);
    }
}

#[test]
fn an_exr_is_linear_and_follows_camera_sky_time_and_play() {
    let folder = folder();
    for (options, expected) in [
        ("--frames 1 --exposure -3", [1.0, 0.5, 0.25]),
        ("--frames 1 --camera 1", [0.0; 3]),
        ("--frames 1 --camera 1 --sky 1e6,2,3", [1e6, 2.0, 3.0]),
        ("--frames 1 --time 0.1", [0.0; 3]),
        ("--frames 8", [1.0, 0.5, 0.25]),
        ("--frames 8 --play", [0.0; 3]),
        ("--frames 8 --play --time -1", [1.0, 0.5, 0.25]),
    ] {
        let arguments = format!("render scene.gltf -o out.exr --size 3x2 --gi off {options}");
        succeed(&mut voxlight(folder.path(), &arguments));
        let pixels = exr_pixels(&folder.path().join("out.exr"));
        let close = |pixel: &[f32; 3]| (0..3).all(|i| (pixel[i] - expected[i]).abs() < 1e-5);
        assert!(pixels.len() == 6 && pixels.iter().all(close), "{options}: {pixels:?}");
    }
}

#[test]
fn exposure_is_relative_to_the_automatic_one_unless_that_is_off() {
    let folder = folder();
    let stops = |options| {
        let arguments =
            format!("render scene.gltf -o out.png --size 4x4 --frames 1 --gi off --json {options}");
        let output = succeed(&mut voxlight(folder.path(), &arguments));
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["exposure"].as_f64().unwrap()
    };
    assert!((stops("--exposure 1.5") - stops("") - 1.5).abs() < 1e-5);
    assert_eq!(stops("--exposure -2 --no-auto-exposure"), -2.0);
}

#[test]
fn a_bare_mesh_gets_a_camera_a_sun_and_a_sky() {
    let folder = folder();
    let arguments = "render -o out.exr --size 32x32 --frames 1 --gi off";
    succeed(voxlight(folder.path(), arguments).arg("bare mesh é.OBJ"));
    let pixels = exr_pixels(&folder.path().join("out.exr"));
    let sky = voxlight::render::DEFAULT_SKY.to_array();
    let mesh: Vec<_> = pixels.iter().filter(|&&pixel| pixel != sky).collect();
    assert!(mesh.len() > 200 && mesh.iter().all(|pixel| pixel[0] > 0.1), "{}", mesh.len());
    let border = (0..32).flat_map(|i| [i, 31 * 32 + i, 32 * i, 32 * i + 31]);
    assert!(border.into_iter().all(|i| pixels[i] == sky));
}

#[test]
fn a_failure_is_one_line_that_names_the_cause_and_keeps_the_old_picture() {
    let folder = folder();
    let old = folder.path().join("old.png");
    std::fs::write(&old, "old").unwrap();
    for (arguments, words) in [
        ("render absent.glb -o old.png --json", &["absent.glb"][..]),
        ("render truncated.gltf -o old.png", &["truncated.gltf"]),
        ("render scene.bin -o old.png", &["scene.bin"]),
        ("render scene.gltf -o old.png --camera 2", &["scene.gltf", "camera 2"]),
        ("render -o old.png --size 999999x1", &["999999x1"]),
        ("render -o absent/out.png", &["absent/out.png"]),
        ("render -o out.gif", &["out.gif"]),
    ] {
        assert_fails_in_one_line(&mut voxlight(folder.path(), arguments), words);
    }
    assert_eq!(std::fs::read(old).unwrap(), b"old");
}

#[test]
fn the_path_tracer_and_the_voxels_show_the_scene_and_do_not_mix() {
    let folder = folder();
    let centre = |options: &str| {
        let arguments = format!("render scene.gltf -o out.exr --size 8x8 --frames 2 {options}");
        succeed(&mut voxlight(folder.path(), &arguments));
        exr_pixels(&folder.path().join("out.exr"))[36]
    };
    assert_eq!(centre("--gi reference"), [1.0, 0.5, 0.25]);
    let [red, green, _] = centre("--gi off --quality fast --show voxels");
    assert!(red > 0.3 && red < 1.0 && green <= red, "{red} {green}");
    for options in ["--show voxels", "--fog 0.1", "--rates adaptive"] {
        let arguments = format!("render -o out.png --gi reference {options}");
        assert_eq!(voxlight(folder.path(), &arguments).output().unwrap().status.code(), Some(2));
    }
}

#[test]
fn wrong_usage_exits_with_two() {
    let options = [
        "--size 0x9",
        "--size 9",
        "--sky 1,2",
        "--sky -1,0,0",
        "--sky nan,0,0",
        "--frames 0",
        "--time inf",
        "--exposure 1e9",
        "--gi maybe",
        "--camera -1",
    ];
    let commands = options.map(|option| format!("render -o out.png {option}"));
    let folder = folder();
    for arguments in ["", "paint", "render"].into_iter().chain(commands.iter().map(String::as_str))
    {
        let output = voxlight(folder.path(), arguments).output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{arguments}");
    }
}

#[test]
fn doctor_lists_the_adapter_that_it_would_use_first() {
    let output = succeed(&mut voxlight(folder().path(), "doctor --json"));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["adapters"][0]["name"], report["adapter"].as_str().unwrap());
    assert_eq!(report["adapters"][0]["lacking_limits"], json!([]));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_driver_it_says_what_to_install() {
    let folder = folder();
    for arguments in ["doctor", "render -o out.png"] {
        let mut command = voxlight(folder.path(), arguments);
        command.envs(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, "absent.json")));
        assert_fails_in_one_line(&mut command, &["no graphics adapter", "mesa-vulkan-drivers"]);
    }
}

#[test]
fn every_shared_sample_file_renders_something() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/gltf");
    let Ok(samples) = std::fs::read_dir(samples) else {
        return println!("skipped: there is no ../shared/data/gltf");
    };
    let folder = folder();
    let files = samples.flat_map(|sample| std::fs::read_dir(sample.unwrap().path()).unwrap());
    let is_scene =
        |path: &std::path::PathBuf| path.extension().is_some_and(|e| e == "gltf" || e == "glb");
    let scenes: Vec<_> = files.map(|file| file.unwrap().path()).filter(is_scene).collect();
    assert!(!scenes.is_empty());
    for scene in scenes {
        succeed(
            voxlight(folder.path(), "render -o out.exr --size 48x48 --frames 2 --play --gi off")
                .arg(&scene),
        );
        let pixels = exr_pixels(&folder.path().join("out.exr"));
        assert!(pixels.iter().any(|&pixel| pixel != pixels[0]), "{}", scene.display());
    }
}

#[test]
fn a_baked_file_serves_its_own_scene_and_no_other() {
    let folder = folder();
    let run = |arguments| voxlight(folder.path(), arguments);
    let wedge = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 4 2\n";
    std::fs::write(folder.path().join("wedge.obj"), wedge).unwrap();
    succeed(&mut run("bake wedge.obj -o wedge.baked --quality fast"));
    succeed(&mut run(
        "render wedge.obj -o live.exr --size 16x9 --frames 2 --quality fast --show indirect",
    ));
    succeed(&mut run(
        "render wedge.obj -o baked.exr --size 16x9 --frames 2 --quality fast --show indirect --baked wedge.baked",
    ));
    let total = |name| exr_pixels(&folder.path().join(name)).as_flattened().iter().sum::<f32>();
    assert!((total("baked.exr") / total("live.exr") - 1.0).abs() < 0.01);

    let foreign = &mut run("render scene.gltf -o out.png --baked wedge.baked");
    assert_fails_in_one_line(foreign, &["wedge.baked", "another scene"]);
    assert_fails_in_one_line(
        &mut run("render wedge.obj -o out.png --baked scene.bin"),
        &["scene.bin", "not a baked"],
    );
    assert_fails_in_one_line(
        &mut run("bake scene.gltf -o out.baked"),
        &["scene.gltf", "nothing still"],
    );
    assert_fails_in_one_line(&mut run("bake wedge.obj -o ./wedge.obj"), &["replace the input"]);
}

#[test]
fn voxel_files_render_as_the_mesh_that_they_came_from() {
    let folder = folder();
    let run = |arguments| voxlight(folder.path(), arguments);
    std::fs::write(
        folder.path().join("sheet.obj"),
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n",
    )
    .unwrap();
    succeed(&mut run("voxelize sheet.obj -o sheet.vox --resolution 64"));
    succeed(&mut run(
        "render sheet.obj -o mesh.exr --size 16x9 --frames 2 --sky 1,1,1 --show indirect",
    ));
    succeed(&mut run(
        "render sheet.vox -o voxels.exr --size 16x9 --frames 2 --sky 1,1,1 --show indirect",
    ));
    let total = |name| exr_pixels(&folder.path().join(name)).as_flattened().iter().sum::<f32>();
    let ratio = total("voxels.exr") / total("mesh.exr");
    assert!((0.7..1.3).contains(&ratio), "{ratio}");
}
