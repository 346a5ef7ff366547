//! Fog against closed forms.

use std::f32::consts::PI;

use glam::{DVec3, Mat4, UVec3, Vec3, vec3};
use voxlight_gi::{Fog, FogGrid, FogShape, Settings, Sky};
use voxlight_scene::{BitGrid, GridLayout, Light, Scene};

use crate::rig::*;
use crate::scenes::*;

const EYE: Vec3 = vec3(0.0, 1.5, 2.5);

fn direct_fog(density: f32) -> Fog {
    Fog { indirect: false, anisotropy: 0.0, ..Fog::new(density) }
}

fn foggy(scene: Scene, fog: Fog) -> Rig {
    let mut rig = Rig::with(scene, Settings { irradiance: fog.indirect, ..Settings::default() });
    rig.frame.effects.fog = Some(fog);
    rig.look(EYE, [0.0; 3]);
    rig
}

fn ground(light: Light) -> Scene {
    Scene { lights: vec![light], ..scene([(floor(0.0, 3.0), grey(0.0))]) }
}

fn sun() -> Light {
    Light::directional(Vec3::NEG_Y, Vec3::splat(4.0 * PI))
}

/// The direction and length of a pixel's line of sight.
fn sight(seen: &Seen) -> (Vec3, f32) {
    (seen.position.as_vec3() - EYE).normalize_and_length()
}

#[track_caller]
fn assert_within(picture: &Picture, share: f32, ratio: impl Fn(&Seen) -> f32) {
    let worst = picture.0.iter().map(|seen| (ratio(seen) - 1.0).abs()).max_by(f32::total_cmp);
    println!("{}: at most {worst:?} off", std::panic::Location::caller());
    assert!(worst.unwrap() < share, "{worst:?}");
}

#[test]
fn uniform_fog_under_a_sun_matches_its_closed_forms() {
    for (density, g) in [(0.01, 0.0), (0.2, 0.4), (1.0, -0.3)] {
        let fog = Fog { albedo: vec3(0.8, 0.5, 1.0), anisotropy: g, ..direct_fog(density) };
        let mut rig = foggy(ground(sun()), fog);
        rig.exposure = 8.0;
        let picture = rig.frames(4);
        let passed = |seen: &Seen| (-density * sight(seen).1).exp();
        assert_within(&picture, 0.002, |seen| seen.fog.w / passed(seen));
        // The picture's edge has probes on one side only, and here they are a whole degree apart.
        let inner = picture.only(|seen| seen.position.z < 1.0 && seen.position.z > -2.0);
        assert_within(&inner, 0.02, |seen| {
            let phase = (1.0 - g * g) / (1.0 + g * g - 2.0 * g * sight(seen).0.y).powf(1.5);
            seen.fog.x / (0.8 * phase * (1.0 - passed(seen)))
        });
    }
}

#[test]
fn thin_fog_around_a_lamp_matches_its_closed_form() {
    let (lamp, density) = (vec3(0.0, 2.5, 0.0), 1e-3);
    let light = Light::point(lamp.into(), Vec3::splat(4.0 * PI));
    let picture = foggy(ground(light), direct_fog(density)).frames(48);
    // The integral of 1 / d² along a line that passes the lamp at a distance `miss`.
    let ratio = picture.mean_of(|seen| {
        let (direction, length) = sight(seen);
        let (nearest, miss) = (direction.dot(lamp - EYE), direction.cross(lamp - EYE).length());
        let swept = ((length - nearest) / miss).atan() + (nearest / miss).atan();
        seen.fog.x / (density * swept / miss)
    });
    assert_near(ratio, 1.0, 0.02);
}

#[test]
fn a_slit_in_a_roof_makes_a_shaft_and_a_sealed_room_stays_dark() {
    let density = 0.2;
    let mut slit = ground(sun());
    slit.add(block([-3.0, 2.0, -3.0], [3.0, 2.1, 0.5]), grey(0.0));
    slit.add(block([-3.0, 2.0, 1.5], [3.0, 2.1, 3.0]), grey(0.0));
    let picture = foggy(slit, direct_fog(density)).frames(48);
    let ratio = picture.only(|seen| seen.position.z < 0.0).mean_of(|seen| {
        let passed = |z: f32| (-density * (z - EYE.z) / sight(seen).0.z).exp();
        seen.fog.x / (passed(1.5) - passed(0.5))
    });
    assert_near(ratio, 1.0, 0.03);

    let sealed = scene([(room([-1.0, 0.0, -1.0], [1.0, 2.0, 3.0]), grey(0.5))]);
    let lights = vec![Light::directional(vec3(0.5, -0.6, 0.6), Vec3::splat(4.0 * PI))];
    let mut rig = foggy(Scene { lights, ..sealed }, Fog::new(density));
    rig.gi.set_sky(Sky::uniform(Vec3::ONE));
    assert!(rig.frames(8).0.iter().all(|seen| seen.fog.x < 1e-3));
}

#[test]
fn white_fog_in_a_glowing_room_is_as_bright_as_the_walls() {
    let walls = scene([(room([-2.0, 0.0, -1.0], [2.0, 3.0, 3.0]), glowing(0.0, 2.0))]);
    let picture = foggy(walls, Fog::new(0.3)).frames(32);
    assert_near(picture.mean_of(|seen| seen.fog.x / (1.0 - seen.fog.w)), 2.0, 0.02);
}

#[test]
fn fog_thins_with_height() {
    let (density, base, falloff) = (0.5, 0.25, 0.7);
    let shape = FogShape::Height { base: base.into(), falloff };
    let picture = foggy(ground(sun()), Fog { shape, ..direct_fog(density) }).frames(2);
    let above = |y: f32| density * falloff * ((base - y) / falloff).exp();
    let passed = |seen: &Seen| ((above(0.0) - above(EYE.y)) / sight(seen).0.y).exp();
    assert_within(&picture, 0.005, |seen| seen.fog.w / passed(seen));
    assert_within(&picture, 0.005, |seen| seen.fog.x / (1.0 - passed(seen)));
}

#[test]
fn a_grid_holds_fog_in_its_voxels_and_shades_itself() {
    // From above, in parallel lines: a layer 0.5 m deep over the half of the ground where x < 0.
    let origin = DVec3::new(-2.0, 0.25, -2.0);
    let layout = GridLayout { dims: UVec3::new(64, 8, 64), origin, voxel_size: 0.0625 };
    let mut voxels = BitGrid::empty(layout);
    (0..32 * 8 * 64).for_each(|i| voxels.set(UVec3::new(i % 32, i / 32 % 8, i / 256)));
    let mut rig = foggy(ground(sun()), direct_fog(0.0));
    let shape = FogShape::Grid(FogGrid::from_voxels(rig.gi.plan(), &voxels).unwrap());
    rig.frame.effects.fog = Some(Fog { shape, ..direct_fog(2.0) });
    rig.frame.clip_from_view = Mat4::orthographic_rh(-1.6, 1.6, -0.9, 0.9, 0.0, 4.0);
    let picture = rig.look([0.0, 2.0, 0.0], [0.0; 3]).frames(24);
    let covered = picture.only(|seen| seen.position.x < -0.3);
    assert_within(&covered, 0.005, |seen| seen.fog.w / (-1f32).exp());
    // Light crosses as much fog on its way in as on its way out.
    assert_near(covered.mean_of(|seen| seen.fog.x), (1.0 - (-2f32).exp()) / 2.0, 0.02);
    let clear = picture.only(|seen| seen.position.x > 0.1);
    assert!(clear.0.iter().all(|seen| seen.fog == glam::Vec4::W));
}
