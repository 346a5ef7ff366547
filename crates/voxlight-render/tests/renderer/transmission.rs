//! Glass, translucent sheets, blended cards and area lights, against closed forms and the path tracer.

use glam::{dvec3, vec3};
use voxlight_gi::{Fog, Settings};
use voxlight_render::{Effects, camera_at};
use voxlight_scene::{AlphaMode, LightKind};

use crate::reference::{assert_near, traced};
use crate::*;

const RED: Vec3 = vec3(0.9, 0.3, 0.1);
/// What a pane does not reflect head on.
const HEAD_ON: f32 = 0.96 / 1.04;

fn glass(tint: Vec3) -> Material {
    let base_color = tint.extend(1.0);
    Material { base_color, transmission: 1.0, roughness: 0.0, ..Material::default() }
}

fn with_gi(scene: &Scene, sky: f32, effects: Effects) -> Picture {
    let gpu = &mut *gpu();
    let mut renderer = Renderer::new(gpu, scene, SIZE).unwrap();
    renderer.set_sky(gpu, Vec3::splat(sky)).unwrap();
    let settings = Settings { cells: 32, irradiance: true, ..Settings::default() };
    renderer.enable_gi(gpu, scene, settings, None).unwrap();
    renderer.set_effects(effects);
    for frame in 0..48 {
        if frame == 24 {
            renderer.restart_picture();
        }
        renderer.draw(gpu, &scene.cameras[0]).unwrap();
    }
    let picture = Picture::read(gpu, &renderer);
    renderer.free(gpu).unwrap();
    picture
}

fn under_sky(scene: &Scene, frames: u32) -> Picture {
    traced(scene, frames, |gpu, renderer| renderer.set_sky(gpu, Vec3::ONE).unwrap())
}

#[test]
fn glass_tints_the_sunlight_that_passes_it_and_the_view_through_it() {
    let mut scene = wall(white());
    scene.lights.push(sun(Vec3::NEG_Z));
    // The first is above the camera. The second is two coincident faces, in view.
    scene.add(square(vec3(-1.0, 0.0, 2.0), 1.0), glass(RED));
    for _ in 0..2 {
        scene.add(square(vec3(0.0, 1.0, 0.5), 1.0), Material { specular: 0.0, ..glass(RED) });
    }
    let expected = |at: Vec2| {
        (if at.x < 0.0 { HEAD_ON * RED } else { Vec3::ONE })
            * (if at.y > 0.0 { RED * RED } else { Vec3::ONE })
    };
    render(&scene, 1).assert_is(1e-3, expected);
    assert_near(traced(&scene, 16, |_, _| {}).mean(), Picture::from_fn(expected).mean(), 0.02);
}

#[test]
fn clear_glass_vanishes_under_a_white_sky_and_black_glass_mirrors_it() {
    for (tint, expected) in [(Vec3::ONE, 1.0), (Vec3::ZERO, 1.0 - HEAD_ON)] {
        let scene = wall(glass(tint));
        let expected = Vec3::splat(expected);
        assert_near(with_gi(&scene, 1.0, Effects::default()).mean(), expected, 0.03);
        assert_near(under_sky(&scene, 64).mean(), expected, 0.03);
    }
}

#[test]
fn a_translucent_sheet_shows_the_sun_and_the_sky_behind_it() {
    let (diffuse_transmission, diffuse_transmission_color) = (0.5, RED);
    let sheet = Material { diffuse_transmission, diffuse_transmission_color, ..white() };
    let mut scene = wall(sheet);
    scene.lights.push(sun(Vec3::Z));
    render(&scene, 1).assert_is(1e-3, |_| 0.5 * RED);
    assert_near(with_gi(&scene, 1.0, Effects::default()).mean(), 0.5 + RED, 0.04);
    assert_near(under_sky(&scene, 32).mean(), 0.5 + RED, 0.02);
}

/// Seen from inside, and lit by the sky through an opening that takes up one wall.
fn room() -> Scene {
    let mut scene = Scene::default();
    let mut walls = Mesh::cuboid(vec3(-1.5, 0.0, -1.5), vec3(1.5, 2.0, 1.5));
    let positions = walls.positions.clone();
    walls.triangles.retain(|corners| corners.iter().any(|&at| positions[at as usize].x < 0.0));
    scene.add(walls, Material::diffuse(Vec3::splat(0.6)));
    scene.cameras.push(camera_at(dvec3(0.0, 1.0, 1.4), dvec3(0.0, 1.0, 0.0), 0.9));
    scene
}

#[test]
fn a_glazed_room_has_the_path_tracers_light_in_each_channel() {
    for tint in [Vec3::ONE, RED] {
        let mut scene = room();
        scene.add(Mesh::quad(vec3(1.5, 1.0, 0.0), Vec3::Y, Vec3::Z * 1.5), glass(tint));
        scene.lights.push(sun(vec3(-1.0, -0.7, -0.3)));
        let truth = under_sky(&scene, 64).mean();
        assert_near(with_gi(&scene, 1.0, Effects::default()).mean(), truth, 0.05);
    }
}

#[test]
fn a_blended_card_is_lit_like_an_opaque_one_with_and_without_fog() {
    for fog in [None, Some(Fog { reach: 10.0, ..Fog::new(0.3) })] {
        let middle = |card: Option<(f32, AlphaMode)>| {
            let mut scene = room();
            // Behind the card is a dark recess.
            scene.add(square(vec3(0.0, 1.0, -1.4), 1.0), Material::diffuse(Vec3::ZERO));
            if let Some((alpha, alpha_mode)) = card {
                let card = Material { base_color: Vec3::ONE.extend(alpha), alpha_mode, ..white() };
                scene.add(square(vec3(0.0, 1.0, 0.0), 0.4), card);
            }
            let picture = with_gi(&scene, 1.0, Effects { fog, ..Effects::default() });
            let rows = picture.0.chunks(SIDE as usize).skip(12).take(8);
            rows.flat_map(|row| &row[12..20]).sum::<Vec3>() / 64.0
        };
        let (opaque, behind) = (middle(Some((1.0, AlphaMode::Opaque))), middle(None));
        assert_near((middle(Some((0.5, AlphaMode::Blend))) - 0.5 * behind) / 0.5, opaque, 0.1);
    }
}

#[test]
fn dark_glass_has_only_the_fog_that_lies_before_it() {
    let fog = Some(Fog { indirect: false, anisotropy: 0.0, reach: 20.0, ..Fog::new(0.4) });
    let seen = |depth: f32, material| {
        let mut scene = wall(Material::diffuse(Vec3::ZERO));
        scene.instances[0].transform = DAffine3::from_translation(DVec3::Z * -6.0);
        scene.add(square(Vec3::Z * depth, 1.2), material);
        // A roof shades the line of sight between 2 and 4 from the camera.
        let roof = Mesh::quad(vec3(0.0, 1.5, -2.0), Vec3::X * 2.0, Vec3::Z);
        scene.add(roof, Material::diffuse(Vec3::ZERO));
        scene.lights.push(sun(Vec3::NEG_Y));
        with_gi(&scene, 0.0, Effects { fog, ..Effects::default() }).mean()
    };
    for depth in [0.0, -2.0, -4.0] {
        let opaque = seen(depth, Material::diffuse(Vec3::ZERO));
        assert_near(seen(depth, glass(Vec3::ZERO)), opaque, 0.03);
    }
}

#[test]
fn area_lights_give_their_closed_forms() {
    let panel = LightKind::Rectangle { half_sides: [Vec3::X * 2.0, Vec3::Y * 2.0] };
    // The form factor of a square of side 4 from 2 away, by that of its quarters.
    let quarter = (0.5f32.sqrt() * 0.5f32.sqrt().atan()) / PI;
    for (kind, expected) in
        [(LightKind::Sphere { radius: 1.5 }, 1.0 / (4.0 * PI)), (panel, 4.0 * quarter / 16.0)]
    {
        let mut scene = wall(white());
        scene.cameras[0].projection = Projection::Orthographic { half_height: 0.01 };
        let light = Light::point(DVec3::Z * 2.0, Vec3::ONE);
        scene.lights.push(Light { kind, direction: Vec3::NEG_Z, ..light });
        assert_near(render(&scene, 16).mean(), Vec3::splat(expected), 0.01);
        assert_near(traced(&scene, 16, |_, _| {}).mean(), Vec3::splat(expected), 0.01);
    }
}
