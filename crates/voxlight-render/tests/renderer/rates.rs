//! Pictures under software shading rates, against those at full rate.

use glam::{DAffine3, DVec3, UVec2, Vec2, Vec3};
use voxlight_gi::{Gather, Quality, Settings};
use voxlight_render::{BUILT_IN_SKY, Effects, Rates, Renderer, built_in_scene};
use voxlight_scene::{Camera, Mesh, Scene};
use voxlight_vrs::Rate;
use voxlight_wgpu::Gpu;

use crate::{Picture, front_camera, glowing, gpu, square, sun, wall, white};

/// The coarsest rate in every tile but those at the top left corner.
fn coarse() -> Option<Rates> {
    Some(Rates { gaze: Some(Vec2::ZERO), coarseness: 20.0, ..Rates::default() })
}

fn shaded_fraction(gpu: &mut Gpu, renderer: &Renderer) -> f64 {
    renderer.read_rates(gpu).unwrap().map_or(1.0, |report| report.shaded_fraction)
}

#[test]
fn objects_keep_their_outlines_at_any_size_and_rates_can_be_turned_off_again() {
    let mut scene = wall(glowing(Vec3::X));
    scene.add(square(Vec3::new(0.11, 0.07, 0.2), 0.43), glowing(Vec3::Y));
    let gpu = &mut *gpu();
    for size in [UVec2::ONE, UVec2::new(17, 9), UVec2::new(161, 131)] {
        let mut renderer = Renderer::new(gpu, &scene, size).unwrap();
        let mut twin = Renderer::new(gpu, &scene, size).unwrap();
        for rates in [coarse(), None, Some(Rates::default())] {
            renderer.set_rates(rates).unwrap();
            for renderer in [&mut renderer, &mut twin] {
                renderer.restart_picture();
                renderer.draw(gpu, &front_camera()).unwrap();
            }
            let (picture, full) = (Picture::read(gpu, &renderer), Picture::read(gpu, &twin));
            assert!(picture.differences(&full).all(|difference| difference < 1e-6));
            let shaded = shaded_fraction(gpu, &renderer);
            assert!(if rates == coarse() { size.x < 100 || shaded < 0.25 } else { shaded == 1.0 });
        }
    }
}

#[test]
fn a_shadow_that_moves_into_coarse_tiles_brings_them_back_to_full_rate() {
    let mut scene = wall(white());
    // Above the camera, so that only its shadow shows, and no edge of depth.
    let blind = scene.add(square(Vec3::new(9.0, 0.0, 2.0), 0.3), white());
    scene.lights.push(sun(Vec3::NEG_Z));
    let gpu = &mut *gpu();
    let mut renderer = Renderer::new(gpu, &scene, UVec2::splat(80)).unwrap();
    renderer.set_rates(Some(Rates { adaptive: true, ..Rates::default() })).unwrap();
    let mut rate_at_corner = |scene: &Scene| {
        renderer.update(scene, &[]).unwrap();
        // The edge shows in full once anti-aliasing has diluted the coarse frames.
        (0..44).for_each(|_| renderer.draw(gpu, &front_camera()).unwrap());
        renderer.read_rates(gpu).unwrap().unwrap().map.rates()[6]
    };
    assert_eq!(rate_at_corner(&scene), Rate::R4x4);
    scene.instances[blind].transform = DAffine3::from_translation(DVec3::new(-9.1, 0.1, 0.0));
    assert_eq!(rate_at_corner(&scene), Rate::R1x1);
}

#[test]
fn a_moving_gaze_sharpens_what_it_comes_to_and_leaves_the_rest_of_its_mean_alone() {
    let mut scene = wall(white());
    // Slats above the camera, whose shadows are too fine for coarse rates.
    for slat in -8..=8 {
        let centre = Vec3::new(0.13 * slat as f32, 0.0, 2.0);
        scene.add(Mesh::quad(centre, 0.03 * Vec3::X, Vec3::new(0.2, 1.0, 0.0)), white());
    }
    scene.lights.push(sun(Vec3::NEG_Z));
    let gpu = &mut *gpu();
    let [mut renderer, mut twin] =
        [(); 2].map(|()| Renderer::new(gpu, &scene, UVec2::splat(80)).unwrap());
    // The greatest difference from full rate in the top left tile.
    let mut error_after = |frames: u32, gaze: fn(u32) -> Vec2| {
        for frame in 0..frames {
            renderer
                .set_rates(Some(Rates { gaze: Some(gaze(frame)), ..Rates::default() }))
                .unwrap();
            renderer.draw(gpu, &front_camera()).unwrap();
            twin.draw(gpu, &front_camera()).unwrap();
        }
        let (picture, full) = (Picture::read(gpu, &renderer), Picture::read(gpu, &twin));
        let rows = Vec::from_iter(picture.differences(&full).take(16 * 80));
        rows.chunks(80).flat_map(|row| &row[..16]).copied().fold(0.0, f32::max)
    };
    let trembling = |frame| Vec2::splat(0.1 + 0.01 * (frame % 2) as f32);
    assert!(error_after(12, trembling) < 1e-5);
    assert!(error_after(40, |_| Vec2::ONE) > 0.4);
    let error = error_after(16, trembling);
    assert!(error < 0.2, "{error}");
}

#[test]
fn indirect_light_and_effects_follow_the_rates_while_the_camera_moves() {
    let scene = built_in_scene();
    let gpu = &mut *gpu();
    let settings = Settings::from(Quality::Fast);
    let gather = Gather::Rays { rays: 16, probe_rows: 20, history: true };
    let settings = Settings { gather, reflections: true, ..settings };
    let [full, coarse] = [None, coarse()].map(|rates| {
        let mut renderer = Renderer::new(gpu, &scene, UVec2::new(192, 108)).unwrap();
        renderer.set_sky(gpu, BUILT_IN_SKY).unwrap();
        renderer.enable_gi(gpu, &scene, settings, None).unwrap();
        let effects = Effects { occlusion: Some(0.5), reflections: true, ..Effects::default() };
        renderer.set_effects(effects);
        renderer.show(voxlight_render::Show::Indirect);
        renderer.set_rates(rates).unwrap();
        for frame in 0..10 {
            let turn = DAffine3::from_rotation_y(0.01 * f64::from(frame));
            let camera = scene.cameras[0];
            renderer.draw(gpu, &Camera { transform: camera.transform * turn, ..camera }).unwrap();
        }
        assert_eq!(shaded_fraction(gpu, &renderer) < 0.8, rates.is_some());
        Picture::read(gpu, &renderer)
    });
    let level = full.mean().max_element();
    let error = coarse.mean_difference(&full) / level;
    assert!(coarse.mean().abs_diff_eq(full.mean(), 0.02 * level) && error < 0.08, "{error}");
}
