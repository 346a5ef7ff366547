//! Large worlds, and a camera that crosses them.

use glam::{DAffine3, DVec3, Mat4, Vec3, vec3};
use voxlight_gi::{Settings, Sky};
use voxlight_scene::{Light, Mesh, Scene};

use crate::rig::{Rig, assert_near};
use crate::scenes::*;

fn colonnade() -> Rig {
    let columns =
        (-50..50).map(|i| block([1.5, 0.0, 2.0 * i as f32], [2.0, 3.0, 2.0 * i as f32 + 0.5]));
    let shell = [
        block([-2.0, -0.5, -100.0], [4.0, 0.0, 100.0]),
        block([-2.0, 3.0, -100.0], [2.0, 3.3, 100.0]),
        block([-2.0, 0.0, -100.0], [-1.7, 3.0, 100.0]),
    ];
    let mut arcade = scene(columns.chain(shell).map(|mesh| (mesh, grey(0.6))));
    arcade.lights.push(Light::directional(vec3(-1.0, -1.0, 0.1), Vec3::splat(6.0)));
    let mut rig = Rig::new(arcade);
    rig.gi.set_sky(Sky::uniform(Vec3::splat(0.3)));
    rig
}

#[test]
fn a_wall_keeps_its_light_as_levels_scroll_over_it() {
    let mut rig = colonnade();
    let patch = |rig: &mut Rig, z: f64, frames| {
        rig.frame.clip_from_view =
            Mat4::perspective_infinite_reverse_rh(2.0 * (2.0 / z).atan() as f32, 16.0 / 9.0, 0.01);
        let picture = rig.look([1.0, 1.5, z], [-1.7, 1.5, 0.0]).frames(frames);
        picture
            .only(|seen| {
                seen.normal.x > 0.9
                    && seen.position.z.abs() < 1.0
                    && (seen.position.y - 1.5).abs() < 1.0
            })
            .mean()
            .x
    };
    let mut levels = vec![patch(&mut rig, 12.0, 24)];
    levels.extend((1..40).map(|step| patch(&mut rig, 12.0 - 0.25 * f64::from(step), 1)));
    levels.windows(2).for_each(|pair| assert_near(pair[1], pair[0], 0.03));
    assert_near(levels[39], levels[0], 0.1);
}

#[test]
fn no_ring_shows_where_levels_meet() {
    // Every stretch of the ground beside an endless wall has the same light.
    let wall = block([-3.0, 0.0, -100.0], [-2.0, 3.0, 100.0]);
    let mut rig = Rig::new(scene([(floor(0.0, 100.0), grey(0.5)), (wall, grey(0.5))]));
    rig.gi.set_sky(Sky::uniform(Vec3::ONE));
    rig.frame.clip_from_view = Mat4::orthographic_rh(-20.0, 20.0, -1.0, 1.0, 0.0, 5.0);
    rig.frame.world_from_view =
        DAffine3::look_at_rh(DVec3::Y * 1.5, DVec3::ZERO, DVec3::X).inverse();
    let picture = rig.frames(16);
    assert!(rig.gi.stats().levels > 3);
    for stretch in -8..8 {
        let there = picture.only(|seen| (seen.position.z / 2.5).floor() == f64::from(stretch));
        assert_near(there.mean().x, picture.mean().x, 0.02);
    }
}

#[test]
fn flight_stays_within_the_budget_and_the_picture_settles_after_a_jump() {
    let mut rig = colonnade();
    let mut z = -90.0;
    rig.look([0.0, 1.5, z], [0.0, 1.5, 100.0]).frames(1);
    for metres_a_frame in [1.0 / 60.0, 10.0 / 60.0, 100.0 / 60.0, 50.0] {
        for _ in 0..3 {
            z += metres_a_frame;
            rig.look([0.0, 1.5, z], [0.0, 1.5, 100.0]).frames(1);
            assert!(rig.gi.stats().voxelized_bricks <= Settings::default().brick_budget);
        }
    }
    let mut fresh = colonnade();
    fresh.frame.world_from_view = rig.frame.world_from_view;
    let difference = rig.frames(32).difference(&fresh.frames(32));
    assert!(difference < 0.05, "{difference}");
    assert_eq!(rig.gi.stats().voxelized_bricks, 0);
}

#[test]
fn a_vast_scene_is_voxelized_a_level_a_frame_and_ends_up_the_same() {
    let mut light = colonnade();
    let mut vast = colonnade();
    // Eight million triangles, too small to block anything.
    let speck = floor(0.0, 1e-4);
    let specks = Mesh { triangles: speck.triangles.repeat(4096), ..speck };
    let mesh = vast.gi.add_mesh(&specks).unwrap();
    let material = vast.gi.add_material(&grey(0.5)).unwrap();
    for _ in 0..1024 {
        vast.gi.add_instance(mesh, material, DAffine3::IDENTITY).unwrap();
    }
    let [first_light, first_vast] = [&mut light, &mut vast].map(|rig| {
        rig.look([0.0, 1.5, 0.0], [0.0, 1.5, 100.0]).frames(1);
        rig.gi.stats()
    });
    let level = Settings::default().brick_budget;
    assert_eq!(first_light.voxelized_bricks, first_light.levels * level);
    assert_eq!(first_vast.voxelized_bricks, level);
    let difference = vast.frames(32).difference(&light.frames(32));
    assert!(difference < 0.03, "{difference}");
}

#[test]
fn creeping_things_are_voxelized_every_few_frames_and_once_more_when_they_stop() {
    let things = [(floor(0.0, 10.0), grey(0.5)), (block([0.0; 3], [0.5; 3]), grey(0.5))];
    let mut rig = Rig::with(scene(things), Settings { cells: 16, ..Settings::default() });
    rig.look([0.0, 0.5, 0.7], [0.0; 3]).frames(2);
    let voxel = rig.gi.stats().voxel_size;
    let mut x = 0.0;
    let voxelized = [0.2, 0.2, 0.2, 0.6, 0.2, 0.0, 0.0].map(|voxels| {
        x += voxels * voxel;
        rig.place(1, DAffine3::from_translation(DVec3::X * x));
        rig.frames(1);
        rig.gi.stats().voxelized_bricks > 0
    });
    assert_eq!(voxelized, [false, false, true, true, false, true, false]);
}

#[test]
fn a_room_is_the_same_ten_thousand_kilometres_out_or_two_centimetres_wide() {
    let picture = |offset: f64, scale: f64| {
        let mut lit: Scene = scene([
            (room([-2.0, 0.0, -2.0], [2.0, 2.5, 2.0]), grey(0.6)),
            (block([-1.0, 0.0, -1.0], [0.0, 1.0, 0.0]), grey(0.3)),
        ]);
        lit.lights.push(Light::point(
            DVec3::new(0.5, 1.8, 0.0),
            Vec3::splat(5.0 * (scale * scale) as f32),
        ));
        let place = DAffine3::from_translation(DVec3::new(offset, -offset / 3.0, offset / 7.0))
            * DAffine3::from_scale(DVec3::splat(scale));
        let mut rig = Rig::new(transformed(lit, place));
        rig.frame.clip_from_view =
            Mat4::perspective_infinite_reverse_rh(1.0, 16.0 / 9.0, 0.01 * scale as f32);
        let picture = rig
            .look(place.transform_point3(DVec3::new(1.0, 1.2, 1.8)), place.translation)
            .frames(8);
        (picture, rig.gi.stats().bytes)
    };
    let (home, bytes) = picture(0.0, 1.0);
    for (other, other_bytes) in [picture(1e7, 1.0), picture(0.0, 0.005)] {
        assert!(other.difference(&home) < 0.005, "{}", other.difference(&home));
        assert_eq!(other_bytes, bytes);
    }
}
