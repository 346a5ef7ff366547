//! Glass passes its tinted share of light, and a translucent sheet scatters its share onward.

use std::f32::consts::PI;

use glam::{DAffine3, DVec3, Vec3, vec3};
use voxlight_gi::{Gi, Settings, SizedLight, Sky};
use voxlight_scene::{Light, Material, Mesh, Scene};

use crate::baking::bake;
use crate::rig::{Picture, Rig, assert_near};
use crate::scenes::*;
use crate::shaders::{from_grid, with_grid};

const RED: Vec3 = vec3(0.9, 0.3, 0.1);
/// What a pane does not reflect head on.
const HEAD_ON: f32 = 0.96 / 1.04;

/// The cosine-weighted mean of what this many panes do not reflect.
fn unreflected(panes: i32) -> f32 {
    let at = |cosine: f32| {
        let reflectance = 0.04 + 0.96 * (1.0 - cosine).powi(5);
        ((1.0 - reflectance) / (1.0 + reflectance)).powi(panes)
    };
    (0..100).map(|step| at(((step as f32 + 0.5) / 100.0).sqrt())).sum::<f32>() / 100.0
}

fn glass(tint: Vec3) -> Material {
    Material { base_color: tint.extend(1.0), transmission: 1.0, ..Material::default() }
}

#[track_caller]
fn assert_color_near(found: Vec3, expected: Vec3, share: f32) {
    (0..3).for_each(|channel| assert_near(found[channel], expected[channel], share));
}

/// A black floor, under a wide roof and a white sky.
fn under(roof: Mesh, material: Material, turn: f64, settings: Settings) -> Rig {
    let tilt = DAffine3::from_axis_angle(DVec3::new(1.0, 0.5, 2.0).normalize(), turn);
    let roofed = scene([(floor(0.0, 6.0), grey(0.0)), (roof, material)]);
    let mut rig = Rig::with(transformed(roofed, tilt), settings);
    rig.gi.set_sky(Sky::uniform(Vec3::ONE));
    rig.look(tilt.transform_point3(DVec3::new(0.0, 0.3, 0.05)), DVec3::ZERO);
    rig
}

#[test]
fn a_pane_passes_the_sky_with_its_tint_less_what_each_skin_reflects() {
    let slab = || block([-6.0, 0.5, -6.0], [6.0, 0.501, 6.0]);
    for turn in [0.0, 0.6] {
        let light = |roof| under(roof, glass(RED), turn, Settings::default()).frames(8).mean();
        assert_color_near(
            light(ceiling(0.5, 6.0)),
            RED * unreflected(1) + (1.0 - RED) * 0.005,
            0.05,
        );
        assert_near(light(slab()).x, RED.x * RED.x * unreflected(2), 0.05);
    }
}

#[test]
fn the_grid_and_soft_shadows_see_through_glass_too() {
    let mut rig = under(ceiling(0.8, 6.0), glass(Vec3::splat(0.5)), 0.0, with_grid());
    let sun = SizedLight::Distant { direction: Vec3::NEG_Y, angular_radius: 0.01 };
    rig.frame.effects.shadows[0] = Some(sun);
    let picture = rig.frames(8);
    let picture = from_grid(&mut rig, picture);
    assert_near(picture.mean().x, 0.5 * unreflected(1), 0.08);
    assert_near(picture.mean_of(|seen| seen.shadows.x), 0.5 * HEAD_ON, 0.02);
}

#[test]
fn a_half_clear_pane_gives_its_own_light_and_half_of_what_is_behind() {
    let material = Material { transmission: 0.5, ..glowing(0.8, 0.3) };
    let picture = under(ceiling(0.5, 6.0), material, 0.0, Settings::default()).frames(24);
    assert_near(picture.mean().x, 0.3 + 0.5 * 0.8, 0.05);
}

#[test]
fn a_translucent_roof_glows_by_its_share_of_the_light_on_its_back() {
    let (diffuse_transmission, diffuse_transmission_color) = (0.6, RED);
    let material = Material { diffuse_transmission, diffuse_transmission_color, ..grey(0.5) };
    for turn in [0.0, 0.6] {
        let mut rig = under(ceiling(0.5, 6.0), material.clone(), turn, Settings::default());
        assert_color_near(rig.frames(24).mean(), 0.6 * RED + 0.005, 0.05);
    }
}

/// A sealed room, with a sheet laid on one wall, one standing on the floor and one through a corner.
fn room_with(sheet: Material) -> Scene {
    scene([
        (room([-2.0, 0.0, -2.0], [2.0, 2.5, 2.0]), grey(0.5)),
        (block([-1.0, 0.5, -2.0], [1.0, 2.0, -1.99]), sheet.clone()),
        (Mesh::sphere(vec3(0.0, 0.1, -1.0), 0.1, 8), sheet.clone()),
        (Mesh::sphere(vec3(-2.0, 0.0, -2.0), 0.5, 8), sheet),
    ])
}

#[test]
fn sheets_that_touch_a_wall_open_no_hole_in_it_whether_or_not_it_is_baked() {
    let picture = |rig: &mut Rig| -> Picture {
        rig.gi.set_sky(Sky::uniform(Vec3::splat(100.0)));
        rig.look([0.0, 1.2, 1.8], [-0.5, 0.5, -2.0]).frames(8)
    };
    for sheet in [glass(Vec3::ONE), Material { diffuse_transmission: 0.8, ..grey(0.5) }] {
        let mut rig = Rig::new(room_with(sheet));
        assert_eq!(picture(&mut rig).brightest(), 0.0);
        let baked = bake(&rig.scene, &Settings::default()).unwrap();
        rig.gi = Gi::new(Settings::default(), rig.gpu.backend.capabilities()).unwrap();
        rig.gi.add_baked_scene(&rig.scene, &baked).unwrap();
        rig.view = Default::default();
        assert_eq!(picture(&mut rig).brightest(), 0.0);
    }
}

#[test]
fn sunlight_through_a_roof_that_turns_to_glass_bounces_with_its_tint() {
    let mut sunlit = scene([(floor(0.0, 6.0), grey(0.5)), (ceiling(1.0, 6.0), grey(0.0))]);
    sunlit.add(ceiling(0.3, 0.02), grey(0.0));
    sunlit.lights.push(Light::directional(Vec3::NEG_Y, Vec3::splat(PI)));
    let mut rig = Rig::new(sunlit);
    let card = |picture: Picture| picture.only(|seen| seen.position.y < 0.5).mean();
    assert_eq!(card(rig.look([0.0, 0.25, 0.005], [0.0, 0.3, 0.0]).frames(4)), Vec3::ZERO);
    rig.gi.update_material(rig.ids.materials[1], &glass(RED)).unwrap();
    assert_color_near(card(rig.frames(40)), 0.5 * HEAD_ON * RED, 0.05);
}

#[test]
fn a_pane_stays_clear_while_the_pool_of_surfels_grows() {
    let settings = Settings { cells: 32, brick_budget: 64, ..Settings::default() };
    let mut rig = under(ceiling(0.5, 6.0), glass(RED), 0.0, settings);
    let (light, bytes) = (rig.frames(16).mean(), rig.gi.stats().bytes);
    let cellar = rig.gi.add_mesh(&floor(0.0, 6.0)).unwrap();
    for storey in 1..20 {
        let place = at(0.0, -0.25 * f64::from(storey), 0.0);
        rig.gi.add_instance(cellar, rig.ids.materials[0], place).unwrap();
    }
    (0..48).for_each(|_| assert_color_near(rig.frames(1).mean(), light, 0.03));
    assert!(rig.gi.stats().bytes > bytes + bytes / 4);
}
