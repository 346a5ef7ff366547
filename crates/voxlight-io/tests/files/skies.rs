//! The kinds of HDR and EXR picture that a sky comes as.

use exr::meta::attribute::{Chromaticities, EnvironmentMap};
use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, Layer, Vec2, WritableImage};
use glam::{UVec2, Vec3, vec3};
use voxlight_io::{Environment, Error, read_environment};

use crate::{Folder, assert_fails};

/// Its pixels are the greys 1 to 6, in the file's order.
fn hdr(header: &str, resolution: &str) -> Environment {
    let text = format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n{header}\n{resolution}\n");
    let pixels = (1..=6).flat_map(|grey| [32 * grey, 32 * grey, 32 * grey, 131]);
    let folder = Folder::new();
    read_environment(folder.write("a.hdr", text.bytes().chain(pixels).collect::<Vec<_>>())).unwrap()
}

#[test]
fn hdr_exposure_and_colour_correction_are_undone() {
    let sky = hdr("EXPOSURE=2\nEXPOSURE= 2.0\nCOLORCORR=1 2 0.5\n", "-Y 2 +X 3");
    assert_eq!(sky.pixels[0], vec3(0.25, 0.125, 0.5));
}

#[test]
fn hdr_scanlines_may_run_any_way() {
    for (resolution, greys) in [
        ("-Y 2 +X 3", [1u8, 2, 3, 4, 5, 6]),
        ("+Y 2 +X 3", [4, 5, 6, 1, 2, 3]),
        ("-Y 2 -X 3", [3, 2, 1, 6, 5, 4]),
        ("+X 3 +Y 2", [2, 4, 6, 1, 3, 5]),
    ] {
        let pixels = greys.map(|grey| Vec3::splat(grey.into())).into();
        assert_eq!(hdr("", resolution), Environment { size: UVec2::new(3, 2), pixels });
    }
}

type Picture = Image<Layer<AnyChannels<FlatSamples>>>;

/// The one pixel of a file with these channels.
fn exr(channels: &[(&str, f32)], edit: impl Fn(&mut Picture)) -> Result<Vec3, Error> {
    let channel =
        |&(name, value): &(&str, f32)| AnyChannel::new(name, FlatSamples::F32(vec![value]));
    let mut image =
        Image::from_channels((1, 1), AnyChannels::sort(channels.iter().map(channel).collect()));
    edit(&mut image);
    let folder = Folder::new();
    image.write().to_file(folder.path("a.exr")).unwrap();
    Ok(read_environment(folder.path("a.exr"))?.pixels[0])
}

#[test]
fn exr_channels_may_be_grey_or_in_a_layer() {
    assert_eq!(exr(&[("A", 0.5), ("Y", 2.0)], |_| {}).unwrap(), Vec3::splat(2.0));
    let layers = [
        ("View.AO.R", 9.0),
        ("View.AO.G", 9.0),
        ("View.AO.B", 9.0),
        ("View.Combined.R", 1.0),
        ("View.Combined.G", 2.0),
        ("View.Combined.B", 3.0),
    ];
    assert_eq!(exr(&layers, |_| {}).unwrap(), vec3(1.0, 2.0, 3.0));
    assert_fails(
        exr(&[("Y", 1.0), ("RY", 0.0), ("BY", 0.0)], |_| {}),
        "its channels are BY, RY, Y",
    );
}

#[test]
fn exr_primaries_are_converted_and_a_cube_is_refused() {
    // Rec. 709's red in ACES 2065-1.
    let red = [("R", 0.4397), ("G", 0.0898), ("B", 0.0175)];
    let aces = Chromaticities {
        red: Vec2(0.7347, 0.2653),
        green: Vec2(0.0, 1.0),
        blue: Vec2(0.0001, -0.077),
        white: Vec2(0.32168, 0.33767),
    };
    let pixel = exr(&red, |image| image.attributes.chromaticities = Some(aces)).unwrap();
    assert!(pixel.abs_diff_eq(Vec3::X, 0.002), "{pixel}");
    let cube = Some(EnvironmentMap::Cube);
    assert_fails(exr(&red, |image| image.layer_data.attributes.environment_map = cube), "cube map");
}
