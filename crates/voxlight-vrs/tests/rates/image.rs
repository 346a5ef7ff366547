//! Gaze, content and layers, alone and together.

use glam::{DVec2, Mat4, UVec2, Vec2, Vec3};
use voxlight_vrs::{
    Acuity, Content, Error, Eye, Foveation, Gaze, LayerRate, Layers, Motion, Rate, RateImage,
    RateSet, Sources, TileGrid,
};
use wgpu::TextureFormat;

use crate::reference::{check, content_size, gaze_size, layer_size, tile_pixels};
use crate::{Rig, pixels};

const SIZE: UVec2 = UVec2::new(301, 167);

/// Ripples whose strength varies widely, and differently along the two axes.
fn ripples(pixel: UVec2) -> f32 {
    let (point, share) = (pixel.as_vec2(), pixel.as_vec2() / SIZE.as_vec2());
    0.5 + 0.4 * share.y.powi(2) * (0.5 * point.x).sin()
        + 0.1 * share.x.powi(2) * (0.9 * point.y).sin()
}

#[test]
fn foveation_matches_the_reference_for_any_tile_lens_and_pair_of_eyes() {
    let mut rig = Rig::new();
    let half = UVec2::new(150, SIZE.y);
    let left = Eye {
        origin: UVec2::ZERO,
        size: half,
        clip_from_view: Mat4::frustum_rh(-0.13, 0.08, -0.1, 0.12, 0.1, 100.0),
        gaze: Gaze::along(Vec3::new(0.3, 0.4, -1.0)),
    };
    let right = Eye {
        origin: UVec2::new(150, 0),
        clip_from_view: Mat4::perspective_lh(1.8, 0.9, 0.1, 100.0),
        gaze: Gaze::untracked(Vec3::Z),
        ..left
    };
    let looking = |x, y| vec![Eye::symmetric(SIZE, 100f32.to_radians(), Vec2::new(x, y))];
    let cases = [
        (8, Acuity::BALANCED, looking(0.5, 0.5)),
        (16, Acuity::QUALITY, looking(0.9, 0.1)),
        (32, Acuity::PERFORMANCE, looking(-0.05, 0.6)),
        (8, Acuity::BALANCED, vec![left, right]),
    ];
    for (tile, acuity, eyes) in cases {
        let grid = TileGrid::new(SIZE, tile).unwrap();
        let mut image = RateImage::new(&mut rig.plan, grid, RateSet::ALL);
        let foveation = Foveation { eyes: &eyes, acuity };
        let sources = Sources { foveation: Some(foveation), ..Sources::default() };
        let map = rig.rates(&mut image, &sources);
        let expected = |tile, coarseness| gaze_size(&foveation, grid, tile, coarseness);
        assert_eq!(check(&map, grid, RateSet::ALL, expected), 3);
    }
}

#[test]
fn the_presets_begin_where_their_models_say() {
    let onsets = |acuity: Acuity| [2.0, 4.0].map(|width| acuity.onset_degrees(width).round());
    assert_eq!(onsets(Acuity::QUALITY), [18.0, 36.0]);
    assert_eq!(onsets(Acuity::BALANCED), [10.0, 19.0]);
    assert!(Acuity::BALANCED.onset_degrees(2.0) > 10.0);
}

#[test]
fn content_matches_the_reference_still_and_moving() {
    let mut rig = Rig::new();
    let picture = rig.grey(SIZE, ripples);
    let vectors = rig.texture(SIZE, TextureFormat::Rg32Float, |_| Vec2::new(4.5, 1.5));
    let by_vectors = Motion::Vectors { texture: vectors, scale: Vec2::new(2.0, -2.0) };
    let shift = Vec2::new(-13.0, -5.0) * 2.0 / SIZE.as_vec2();
    let by_camera = Motion::Camera {
        depth: rig.grey(SIZE, |_| 0.5),
        earlier_clip_from_clip: Mat4::from_translation(shift.extend(0.0)),
    };
    let cases = [
        (8, false, Motion::Still, DVec2::ZERO),
        (16, true, Motion::Still, DVec2::ZERO),
        (16, true, by_vectors, DVec2::new(9.0, -3.0)),
        (32, true, by_camera, DVec2::new(-13.0, 5.0)),
    ];
    for (tile, interpolated, motion, moved) in cases {
        let grid = TileGrid::new(SIZE, tile).unwrap();
        let mut image = RateImage::new(&mut rig.plan, grid, RateSet::ALL);
        let quarter_share = if tile == 16 { 0.6 } else { 1.0 };
        let content = Content { interpolated, motion, quarter_share, ..Content::new(picture) };
        let map = rig.rates(&mut image, &Sources { content: Some(content), ..Sources::default() });
        let expected =
            |tile, coarseness| content_size(&content, &ripples, moved, (grid, tile), coarseness);
        assert!(check(&map, grid, RateSet::ALL, expected) >= 4);
    }
}

#[test]
fn an_exposure_on_the_gpu_makes_a_dim_picture_count_as_a_bright_one() {
    let mut rig = Rig::new();
    let mut image = RateImage::new(&mut rig.plan, TileGrid::new(SIZE, 16).unwrap(), RateSet::ALL);
    let [bright, dim] = [1.0, 1.0 / 256.0].map(|scale| rig.grey(SIZE, |p| scale * ripples(p)));
    let stops = Some(rig.plan.create_buffer_from("stops", &[8f32]));
    let mut rates = |picture, exposure_stops| {
        let content = Some(Content { exposure_stops, ..Content::new(picture) });
        image.reset();
        rig.rates(&mut image, &Sources { content, ..Sources::default() })
    };
    assert_eq!(rates(dim, stops), rates(bright, None));
    assert_ne!(rates(dim, None), rates(bright, None));
}

#[test]
fn all_three_sources_together_match_the_reference_for_each_set_of_rates() {
    let mut rig = Rig::new();
    let rules = [
        LayerRate::ANY,
        LayerRate::Fixed(Rate::R1x1),
        LayerRate::AtMost(Rate::R2x2),
        LayerRate::Fixed(Rate::R4x4),
        LayerRate::Fixed(Rate::R2x1),
    ];
    // Bands, with single pixels of interface strewn over them.
    let layer = |pixel: UVec2| match (pixel.x * 31 + pixel.y * 17).is_multiple_of(1999) {
        true => 1u8,
        false => [0, 2, 3, 4, 200][(pixel.x / 70) as usize],
    };
    let mask = rig.texture(SIZE, TextureFormat::R8Uint, layer);
    let content = Content::new(rig.grey(SIZE, ripples));
    let eyes = [Eye::symmetric(SIZE, 1.0, Vec2::new(0.2, 0.7))];
    let foveation = Foveation { eyes: &eyes, acuity: Acuity::BALANCED };
    let sources = Sources {
        foveation: Some(foveation),
        content: Some(content),
        layers: Some(Layers { mask, rates: &rules }),
        coarseness: 1.3,
    };
    let least_of_vulkan = RateSet::from_iter([Rate::R2x1, Rate::R2x2]);
    for (tile, supported) in [(8, RateSet::ALL), (16, RateSet::BASIC), (16, least_of_vulkan)] {
        let grid = TileGrid::new(SIZE, tile).unwrap();
        let mut image = RateImage::new(&mut rig.plan, grid, supported);
        let expected = |tile, nudge: f64| {
            let flat = content_size(&content, &ripples, DVec2::ZERO, (grid, tile), 1.3 * nudge);
            let rule = |pixel| *rules.get(usize::from(layer(pixel))).unwrap_or(&LayerRate::ANY);
            let chosen = gaze_size(&foveation, grid, tile, 1.3 * nudge).max(flat);
            layer_size(tile_pixels(grid, tile).map(rule), chosen)
        };
        assert!(check(&rig.rates(&mut image, &sources), grid, supported, expected) >= 3);
    }
}

#[test]
fn a_small_mask_reaches_each_tile_that_it_touches_and_densities_follow() {
    let mut rig = Rig::new();
    let grid = TileGrid::new(UVec2::new(48, 16), 16).unwrap();
    let mut image = RateImage::new(&mut rig.plan, grid, RateSet::ALL);
    let mask = rig.texture(UVec2::new(2, 1), TextureFormat::R32Uint, |texel| texel.x);
    let rates = &[LayerRate::Fixed(Rate::R4x2), LayerRate::Fixed(Rate::R2x4)];
    let sources = Sources { layers: Some(Layers { mask, rates }), ..Sources::default() };
    let map = rig.rates(&mut image, &sources);
    assert_eq!(map.rates(), [Rate::R4x2, Rate::R2x2, Rate::R2x4]);
    assert!((map.shaded_fraction() - 1.0 / 6.0).abs() < 1e-12);

    let densities = image.density_map(&mut rig.plan);
    let densities = rig.plan.read_buffer(densities, 0..8);
    rig.run();
    assert_eq!(densities.bytes().unwrap()[..6], [63, 127, 127, 127, 127, 63]);
}

#[test]
fn shares_count_only_the_pixels_of_a_tile_that_are_in_the_picture() {
    let mut rig = Rig::new();
    let size = UVec2::new(17, 9);
    let mut image = RateImage::new(&mut rig.plan, TileGrid::new(size, 8).unwrap(), RateSet::ALL);
    let mask = rig.texture(size, TextureFormat::R32Uint, |pixel| pixel.x / 16);
    let layers = Some(Layers { mask, rates: &[LayerRate::ANY, LayerRate::Fixed(Rate::R4x4)] });
    let shares = rig.rates(&mut image, &Sources { layers, ..Sources::default() }).shares();
    assert_eq!([shares[0], shares[6]], [(Rate::R1x1, 16.0 / 17.0), (Rate::R4x4, 1.0 / 17.0)]);
    let map = rig.rates(&mut image, &Sources::default());
    assert!(pixels(image.grid().tiles()).zip(map.rates()).all(|(_, &rate)| rate == Rate::R1x1));
}

#[test]
fn bad_input_is_refused_and_plans_nothing() {
    assert_eq!(TileGrid::new(SIZE, 12), Err(Error::Tile(12)));
    assert_eq!(TileGrid::new(UVec2::X, 8), Err(Error::Size(UVec2::X)));
    let mut plan = voxlight_plan::Plan::new();
    let mut image = RateImage::new(&mut plan, TileGrid::new(SIZE, 8).unwrap(), RateSet::ALL);
    plan.clear();
    let eye = Eye::symmetric(SIZE, 1.0, Vec2::ZERO);
    let bad_eyes = [
        vec![],
        vec![eye; 3],
        vec![Eye { clip_from_view: Mat4::IDENTITY, ..eye }],
        vec![Eye { clip_from_view: Mat4::ZERO, ..eye }],
        vec![Eye { size: UVec2::ZERO, ..eye }],
        vec![Eye { gaze: Gaze::along(Vec3::NAN), ..eye }],
    ];
    for eyes in &bad_eyes {
        let foveation = Some(Foveation { eyes, acuity: Acuity::BALANCED });
        assert!(image.update(&mut plan, &Sources { foveation, ..Sources::default() }).is_err());
    }
    let nan = Sources { coarseness: f32::NAN, ..Sources::default() };
    assert!(image.update(&mut plan, &nan).is_err() && plan.commands().is_empty());
}
