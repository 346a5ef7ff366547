//! `brdf`, with each file read back by another library.

use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

fn brdf(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_voxlight"));
    command.current_dir(folder).arg("brdf").args(arguments.split_whitespace()).output().unwrap()
}

/// The first two channels of each texel, in file order.
fn read(path: &Path) -> Vec<[f32; 2]> {
    let bytes = std::fs::read(path).unwrap();
    let pairs = |values: Vec<f32>| values.chunks(4).map(|texel| [texel[0], texel[1]]).collect();
    match path.extension().unwrap().to_str().unwrap() {
        "png" => {
            let gamma = [b"gAMA".as_slice(), &100_000u32.to_be_bytes()].concat();
            assert!(bytes.windows(8).any(|chunk| chunk == gamma), "it is not marked as linear");
            pairs(image::open(path).unwrap().into_rgba32f().into_raw())
        }
        "exr" => {
            let image = exr::prelude::read_first_flat_layer_from_file(path).unwrap();
            let [.., green, red] = &image.layer_data.channel_data.list[..] else { panic!() };
            let values = red.sample_data.values_as_f32().zip(green.sample_data.values_as_f32());
            values.map(Into::into).collect()
        }
        "ktx2" => {
            let reader = ktx2::Reader::new(&bytes).unwrap();
            assert_eq!(reader.header().format, Some(ktx2::Format::R16G16B16A16_SFLOAT));
            let halves = reader.levels().next().unwrap().data.as_chunks().0;
            pairs(
                halves.iter().map(|&half| exr::prelude::f16::from_le_bytes(half).into()).collect(),
            )
        }
        _ => {
            let data = &bytes[10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]))..];
            pairs(data.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect())
        }
    }
}

#[test]
fn each_format_has_the_right_corners_and_states_its_axes() {
    const SIDE: usize = 32;
    // By quadrature in double precision, at the centres of the corner texels.
    let corners = [
        (0, [0.0758, 0.9241]),
        (SIDE - 1, [1.0, 0.0]),
        (SIDE * (SIDE - 1), [0.8944, 0.0421]),
        (SIDE * SIDE - 1, [0.3257, 0.0001]),
    ];
    let folder = TempDir::new().unwrap();
    for name in ["dfg.ktx2", "dfg.exr", "dfg.png", "dfg.npy"] {
        assert!(brdf(folder.path(), &format!("dfg --size {SIDE} -o {name}")).status.success());
        let path = folder.path().join(name);
        let texels = read(&path);
        assert_eq!(texels.len(), SIDE * SIDE);
        for (index, [a, b]) in corners {
            let [read_a, read_b] = texels[index];
            assert!((read_a - a).abs().max((read_b - b).abs()) < 0.001, "{name}: texel {index}");
        }
        let text = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
        for words in ["u = n.v, v = perceptual roughness", "v = 0 is the first row", "scale on f0"]
        {
            assert!(text.contains(words), "{name} does not say {words}");
        }
    }
}

#[test]
fn a_picture_for_unity_starts_at_the_bottom() {
    let folder = TempDir::new().unwrap();
    for name in ["unity.png", "unity.exr"] {
        let output = brdf(folder.path(), &format!("dfg --layout unity --size 2 -o {name}"));
        assert!(output.status.success());
        let [_, rough, _, smooth] = read(&folder.path().join(name))[..] else { panic!() };
        assert!((rough[1] - 0.3069).abs() < 0.001 && smooth[1] > 0.999, "{rough:?} {smooth:?}");
    }
}

#[test]
fn it_reports_and_plots_its_error_and_writes_lookups() {
    let folder = TempDir::new().unwrap();
    let output = brdf(folder.path(), "terms --json --plot e.png --lookup t.HLSL --lookup t.glsl");
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!((1e-4..0.01).contains(&report["error"]["distribution"]["max"].as_f64().unwrap()));
    assert!(image::open(folder.path().join("e.png")).unwrap().width() > 1000);
    for (name, words) in [("t.HLSL", "float4 terms_at("), ("t.glsl", "vec4 terms_at(")] {
        assert!(std::fs::read_to_string(folder.path().join(name)).unwrap().contains(words));
    }
}

#[test]
fn wrong_requests_leave_no_file() {
    let folder = TempDir::new().unwrap();
    for (arguments, status) in [
        ("dfg -o t.jpg", 2),
        ("dfg -o t.png --size 1", 2),
        ("dfg -o t.png --size 99999", 2),
        ("dfg -o t.png --model unity", 2),
        ("terms -o t.png --lookup t.metal", 2),
        ("terms -o t.png --bits 32", 1),
        ("terms -o t.png --plot missing/e.png", 1),
    ] {
        assert_eq!(brdf(folder.path(), arguments).status.code(), Some(status), "{arguments}");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}
