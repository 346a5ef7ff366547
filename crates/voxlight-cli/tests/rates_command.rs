//! `rates`, `render --rates`, and what `doctor` says of hardware rates.

use std::path::Path;
use std::process::{Command, Output};

use image::{GrayImage, Luma};
use serde_json::{Value, json};
use tempfile::TempDir;

fn run(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_voxlight"));
    command.current_dir(folder).args(arguments.split_whitespace()).output().unwrap()
}

#[track_caller]
fn report(folder: &Path, arguments: &str) -> Value {
    let output = run(folder, &format!("{arguments} --json"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn codes(path: &Path) -> GrayImage {
    image::open(path).unwrap().as_luma8().unwrap().clone()
}

#[test]
fn every_format_holds_the_same_codes_with_full_rate_at_the_gaze() {
    let folder = TempDir::new().unwrap();
    for name in ["r.png", "r.NPY", "r.ktx2"] {
        let arguments = format!("rates -o {name} --size 2160x1200 --gaze 0.25,0.1 --density d.png");
        assert_eq!(report(folder.path(), &arguments)["tiles"], json!([135, 75]));
    }
    let png = codes(&folder.path().join("r.png"));
    assert_eq!([png[(33, 7)], png[(33, 22)], png[(134, 74)]], [[0], [5], [10]].map(Luma));
    let read = |name| std::fs::read(folder.path().join(name)).unwrap();
    assert!(read("r.NPY").ends_with(&png) && read("r.ktx2").ends_with(&png));
    let header = String::from_utf8_lossy(&read("r.NPY")[..80]).into_owned();
    assert!(header.contains("'|u1'") && header.contains("(75, 135, )"), "{header}");
    // VK_FORMAT_R8_UINT.
    assert_eq!(read("r.ktx2")[12], 13);
    let densities = image::open(folder.path().join("d.png")).unwrap().into_rgb8();
    assert_eq!([densities[(33, 7)].0, densities[(134, 74)].0], [[255, 255, 0], [63, 63, 0]]);
}

#[test]
fn a_frame_and_a_mask_decide_their_tiles() {
    let folder = TempDir::new().unwrap();
    let stripes = |x: u32, _| Luma([if x < 24 && x % 2 == 1 { 250 } else { 60 }]);
    GrayImage::from_fn(96, 32, stripes).save(folder.path().join("frame.png")).unwrap();
    let mask = GrayImage::from_fn(3, 1, |x, _| Luma([x as u8]));
    mask.save(folder.path().join("mask.png")).unwrap();
    let row = |more| {
        report(folder.path(), &format!("rates -o r.png --tile 32 --image frame.png {more}"));
        codes(&folder.path().join("r.png")).into_raw()
    };
    assert_eq!(row(""), [1, 10, 10]);
    assert_eq!(row("--supported 2x1,2x2"), [0, 5, 5]);
    assert_eq!(row("--layers mask.png --layer 0=4x2 --layer 2=max:2x1"), [9, 10, 4]);
}

#[test]
fn bad_input_gets_its_status_and_writes_nothing() {
    let folder = TempDir::new().unwrap();
    GrayImage::new(8, 8).save(folder.path().join("frame.png")).unwrap();
    for (status, arguments) in [
        (2, "-o r.png"),
        (2, "-o r.png --size 8x8 --tile 12"),
        (2, "-o r.png --size 8x8 --gaze 2,0"),
        (2, "-o r.png --size 8x8 --fov 180"),
        (1, "-o r.jpg --size 8x8"),
        (1, "-o r.png --size 99999x8"),
        (1, "-o r.png --size 9x8 --image frame.png"),
        (1, "-o r.png --image absent.png"),
    ] {
        let output = run(folder.path(), &format!("rates {arguments}"));
        assert_eq!(output.status.code(), Some(status), "{arguments}");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn doctor_says_why_a_pass_would_not_be_coarse() {
    let report = report(Path::new("."), "doctor --combiner passthrough");
    let adapters = report["adapters"].as_array().unwrap();
    for rates in adapters.iter().map(|it| &it["hardware_rates"]).filter(|it| !it.is_null()) {
        let cause = if rates["tier"] == "image" { "combiner:" } else { "tier:" };
        assert!(rates["obstacles"][0].as_str().unwrap().starts_with(cause), "{rates}");
    }
}

#[test]
fn render_shades_fewer_pixels_under_rates_and_the_governor_steers_them() {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("a.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    let shaded = |more: &str| {
        let arguments = format!("render a.obj --gi off --size 256x144 --frames 16 {more}");
        report(folder.path(), &arguments)["shaded_fraction"].as_f64().unwrap()
    };
    assert_eq!(shaded("--fov 100 --show rates -o rates.png"), 1.0);
    let foveated = shaded("--rates foveated --fov 100 --gaze 0.3,0.6");
    assert!(foveated < 0.3 && shaded("--rates adaptive") < 0.4, "{foveated}");
    // No frame takes a thousand seconds.
    assert!(shaded("--rates foveated --fov 100 --gaze 0.3,0.6 --target-ms 1e6") > foveated);
}
