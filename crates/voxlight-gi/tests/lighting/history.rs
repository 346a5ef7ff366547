//! History is dropped where light changes, and only there.

use glam::{DVec3, Vec3};
use voxlight_gi::Sky;
use voxlight_scene::Light;

use crate::rig::{Picture, Rig, assert_near};
use crate::scenes::*;

const SETTLED: u32 = 80;

fn lamp(x: f64, intensity: f32) -> Light {
    Light::point(DVec3::new(x, 1.8, 0.0), Vec3::splat(intensity))
}

/// The room from x = -2 to 2 is in view. A wall with a doorway parts it from another, up to x = 5,
/// and the door is the first instance.
fn two_rooms(lamp: Light) -> Rig {
    let parts = [
        block([1.95, 0.0, -0.7], [2.05, 2.1, 0.7]),
        block([1.95, 0.0, -2.0], [2.05, 2.5, -0.6]),
        block([1.95, 0.0, 0.6], [2.05, 2.5, 2.0]),
        block([1.95, 2.0, -0.6], [2.05, 2.5, 0.6]),
        room([-2.0, 0.0, -2.0], [5.0, 2.5, 2.0]),
    ];
    let mut rooms = scene(parts.map(|mesh| (mesh, grey(0.5))));
    rooms.lights.push(lamp);
    let mut rig = Rig::new(rooms);
    rig.look([0.0, 1.2, 1.8], [0.0, 0.8, 0.0]);
    rig
}

/// The greatest change to any pixel, as a share of its light.
fn worst_change(a: &Picture, b: &Picture) -> f32 {
    let pairs = a.0.iter().zip(&b.0);
    pairs.map(|(a, b)| (a.diffuse.x - b.diffuse.x).abs() / b.diffuse.x).fold(0.0, f32::max)
}

#[test]
fn nine_tenths_of_a_switch_show_within_8_frames_at_albedo_half_and_30_at_four_fifths() {
    for (albedo, frames) in [(0.5, 8), (0.8, 30)] {
        let mut rig = Rig::lamp_room(grey(albedo));
        let on = rig.frames(SETTLED).mean().x;
        rig.gi.set_lights(&[]).unwrap();
        let left = rig.frames(frames).mean().x / on;
        assert!(left < 0.1, "{left} is left at albedo {albedo}");
        rig.frames(SETTLED);
        rig.gi.set_lights(&rig.scene.lights).unwrap();
        assert_near(rig.frames(frames).mean().x, on, 0.1);
    }
}

#[test]
fn nine_tenths_of_a_door_shutting_or_opening_show_within_8_frames() {
    let mut rig = two_rooms(lamp(3.5, 5.0));
    let (shut, open) = (at(0.0, 0.0, 0.0), at(0.0, 0.0, 1.3));
    rig.place(0, open);
    let lit = rig.frames(SETTLED).mean().x;
    rig.place(0, shut);
    let left = rig.frames(8).mean().x / lit;
    assert!(left < 0.1, "{left} is left");
    rig.frames(SETTLED);
    rig.place(0, open);
    assert_near(rig.frames(8).mean().x, lit, 0.1);
}

#[test]
fn a_flash_of_one_frame_shows_in_it_and_has_gone_four_frames_later() {
    let mut rig = Rig::lamp_room(grey(0.5));
    let before = rig.frames(SETTLED).mean().x;
    let flash = rig.gi.add_light(&lamp(1.0, 20.0)).unwrap();
    let added = rig.frames(1).mean().x - before;
    assert!(added > before, "{added} on {before}");
    rig.gi.remove_light(flash).unwrap();
    let left = (rig.frames(4).mean().x - before) / added;
    assert!(left.abs() < 0.1, "{left} is left");
}

#[test]
fn a_flickering_lamp_and_a_moving_prop_behind_a_wall_leave_a_room_steady() {
    let mut rig = two_rooms(lamp(0.0, 5.0));
    let (mesh, material) = (rig.gi.add_mesh(&cube(0.5)).unwrap(), rig.ids.materials[0]);
    let prop = rig.gi.add_instance(mesh, material, at(3.5, 1.0, 0.0)).unwrap();
    let torch = rig.gi.add_light(&lamp(4.0, 5.0)).unwrap();
    let mut play = |frames: std::ops::Range<u32>| {
        let pictures = frames.map(|frame| {
            let angle = f64::from(frame) / 10.0;
            rig.gi.set_transform(prop, at(3.5 + 0.5 * angle.cos(), 1.0, angle.sin())).unwrap();
            rig.gi.update_light(torch, &lamp(4.0, (frame * 7 % 10) as f32)).unwrap();
            rig.frames(1)
        });
        pictures.reduce(|_, last| last).unwrap()
    };
    let (early, late) = (play(0..120), play(120..128));
    assert!(late.difference(&early) < 0.005, "{}", late.difference(&early));
}

#[test]
fn an_object_that_appears_a_kilometre_away_changes_no_pixel_nearby() {
    let [mut alone, mut visited] = [(); 2].map(|()| {
        let mut rig = Rig::lamp_room(grey(0.5));
        rig.gi.set_sky(Sky::uniform(Vec3::splat(100.0)));
        rig.frames(SETTLED);
        rig
    });
    let (mesh, material) = (visited.gi.add_mesh(&cube(2.0)).unwrap(), visited.ids.materials[0]);
    visited.gi.add_instance(mesh, material, at(1000.0, 0.0, 0.0)).unwrap();
    for frame in 0..24 {
        let change = worst_change(&visited.frames(1), &alone.frames(1));
        assert!(change < 0.01, "{change} in frame {frame}");
    }
    assert!(visited.gi.stats().levels > alone.gi.stats().levels);
}

#[test]
fn a_bright_room_catches_up_when_a_dark_block_is_taken_out() {
    let mut rig = Rig::lamp_room(grey(0.8));
    let expected = rig.frames(120).mean().x;
    let mesh = rig.gi.add_mesh(&block([-1.8, 0.1, -1.8], [1.8, 1.2, 0.0])).unwrap();
    let black = rig.gi.add_material(&grey(0.0)).unwrap();
    let instance = rig.gi.add_instance(mesh, black, at(0.0, 0.0, 0.0)).unwrap();
    rig.gi.reset();
    assert!(rig.frames(60).mean().x < 0.7 * expected);
    rig.gi.remove_instance(instance).unwrap();
    assert_near(rig.frames(120).mean().x, expected, 0.04);
}
