//! No light where there is none.

use glam::{DAffine3, DVec3, Mat4, Vec3, vec3};
use voxlight_gi::{Quality, Settings, Sky, VoxelSize};
use voxlight_scene::{Light, Mesh, Scene};

use crate::rig::{Rig, assert_near};
use crate::scenes::*;

/// The lamp is where x is negative. Floor and ceiling run on under the wall.
pub fn two_rooms(wall: f32) -> Scene {
    let divider = match wall {
        0.0 => Mesh::quad(Vec3::Y * 1.25, Vec3::Y * 1.25, Vec3::Z * 2.0),
        _ => block([0.0, 0.0, -2.0], [wall, 2.5, 2.0]),
    };
    let mut rooms =
        scene([(room([-3.0, 0.0, -2.0], [3.0, 2.5, 2.0]), grey(0.7)), (divider, grey(0.7))]);
    rooms.lights.push(Light::point(DVec3::new(-1.5, 1.8, 0.0), Vec3::splat(10.0)));
    rooms
}

fn assert_dark_room_is_dark(settings: Settings, wall_voxels: f32, turn: DAffine3) {
    let mut sizing = Rig::with(transformed(two_rooms(0.0), turn), settings);
    sizing.gi.update(DVec3::ZERO).unwrap();
    let wall = wall_voxels * sizing.gi.stats().voxel_size as f32;
    let mut rig = Rig::with(transformed(two_rooms(wall), turn), settings);
    let mut look = |x: f64, frames| {
        rig.view.reset();
        let [eye, target] = [DVec3::new(x, 1.2, 1.5), DVec3::new(0.0, 1.0, -1.0)];
        rig.look(turn.transform_point3(eye), turn.transform_point3(target)).frames(frames)
    };
    let (lit, dark) = (look(-2.0, 16), look(2.0, 8));
    let leak = dark.mean().x / lit.mean().x;
    assert!(leak < 0.001, "a wall of {wall_voxels} voxels leaks {leak}");
    assert!(dark.brightest() < 0.01 * lit.mean().x, "a bright spot of {}", dark.brightest());
    let darkest = lit.0.iter().map(|seen| seen.diffuse.x).fold(f32::MAX, f32::min);
    assert!(darkest > 0.6 * lit.mean().x, "a blotch of {darkest} in {}", lit.mean());
}

#[test]
fn no_wall_is_too_thin_to_stop_light() {
    for wall_voxels in [0.0, 0.25, 1.0, 2.0] {
        for degrees in [0.0, 30f64] {
            assert_dark_room_is_dark(
                Settings::default(),
                wall_voxels,
                DAffine3::from_rotation_y(degrees.to_radians()),
            );
        }
    }
}

#[test]
fn every_quality_stops_light_at_any_slant() {
    let turn = DAffine3::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), 0.6);
    for quality in [Quality::Low, Quality::Fast, Quality::Balanced, Quality::High] {
        assert_dark_room_is_dark(quality.into(), 0.0, turn);
    }
    assert_dark_room_is_dark(crate::budgets::reduced(), 0.0, turn);
}

#[test]
fn the_corners_of_a_closed_box_are_dark_under_a_bright_sky() {
    let mut random = fastrand::Rng::with_seed(7);
    for turns in 0..4 {
        let axis = DVec3::from_array([0; 3].map(|_| random.f64() - 0.5)).normalize();
        let turn = DAffine3::from_axis_angle(axis, f64::from(turns));
        // The ground makes the scene large, so that rays in the box cross several levels.
        let mut sealed = transformed(scene([(room([-6.0; 3], [6.0; 3]), grey(0.8))]), turn);
        sealed.add(floor(-12.0, 30.0), grey(0.5));
        sealed.lights.push(Light::directional(vec3(0.3, -1.0, 0.2), Vec3::splat(100.0)));
        let mut rig = Rig::new(sealed);
        rig.gi.set_sky(Sky::uniform(Vec3::splat(100.0)));
        let picture = rig
            .look(
                turn.transform_point3(DVec3::splat(3.0)),
                turn.transform_point3(DVec3::splat(6.0)),
            )
            .frames(6);
        assert!(picture.brightest() < 0.01, "{} after {turns} turns", picture.brightest());
    }
}

#[test]
fn the_far_walls_of_a_sealed_hall_are_dark() {
    // Lines of sight run so close to the floor that they stay within a far voxel of it.
    for (half_side, height, skin, degrees) in [(30.0, 6.0, 0.1, 22f64), (45.0, 4.0, 0.3, 51.0)] {
        let shells = [0.0, skin].map(|more| {
            let outer = half_side + more;
            (room([-outer, 0.0, -outer], [outer, height + more, outer]), grey(0.7))
        });
        let turn = DAffine3::from_rotation_y(degrees.to_radians());
        let mut hall = transformed(scene(shells), turn);
        hall.add(floor(0.0, 200.0), grey(0.7));
        hall.lights.push(Light::directional(vec3(-1.0, -1.5, -0.4), Vec3::splat(10.0)));
        let mut rig = Rig::with(hall, Settings { cells: 32, ..Settings::default() });
        rig.gi.set_sky(Sky::uniform(Vec3::ONE));
        rig.frame.clip_from_view = Mat4::perspective_infinite_reverse_rh(0.15, 8.0, 0.05);
        let eye = turn.transform_point3(DVec3::new(0.5, 0.0, 0.7) * f64::from(half_side));
        let picture = rig.look(eye + 1.7 * DVec3::Y, [0.0, 1.4, 0.0]).frames(6);
        assert!(picture.brightest() < 1e-4, "{} in a hall of {half_side}", picture.brightest());
    }
}

/// The mean light in the rooms on either side of a wall with no thickness, with voxels of 12 cm.
/// `add_light` is given the wall's place on x, which is `shift` voxels from where it began.
fn light_beside_wall(shift: f64, degrees: f64, add_light: impl Fn(&mut Scene, f32)) -> [f32; 2] {
    let x = 0.12 * shift as f32;
    let wall = Mesh::quad(vec3(x, 1.25, 0.0), Vec3::Y * 1.25, Vec3::Z * 2.0);
    let mut rooms = scene([room([-2.0, 0.0, -2.0], [2.0, 2.5, 2.0]), wall].map(|m| (m, grey(0.5))));
    add_light(&mut rooms, x);
    let turn = DAffine3::from_rotation_y(degrees.to_radians());
    let settings =
        Settings { cells: 16, voxel_size: VoxelSize::Exact(0.12), ..Settings::default() };
    let mut rig = Rig::with(transformed(rooms, turn), settings);
    [-1.0, 1.0].map(|side| {
        rig.view.reset();
        let [eye, target] = [DVec3::new(0.4 * side, 1.2, 1.5), DVec3::new(2.0 * side, 1.0, -1.0)];
        rig.look(turn.transform_point3(eye), turn.transform_point3(target)).frames(8).mean().x
    })
}

/// Whatever the wall's place among the voxels, and whichever side the light is on.
fn assert_lights_one_side(add_light: impl Fn(&mut Scene, f32, f32)) {
    let mut lit_rooms = Vec::new();
    for (shift, degrees) in [(0.0, 0.0), (0.5, 0.0), (0.1, 30.0)] {
        for side in [-1.0, 1.0] {
            let light = light_beside_wall(shift, degrees, |rooms, x| add_light(rooms, x, side));
            let [lit, dark] = if side < 0.0 { light } else { [light[1], light[0]] };
            assert!(dark < 0.001 * lit, "{dark} beside {lit} at {shift}, {degrees}°, {side}");
            lit_rooms.push(lit);
        }
    }
    let mean = lit_rooms.iter().sum::<f32>() / lit_rooms.len() as f32;
    lit_rooms.into_iter().for_each(|lit| assert_near(lit, mean, 0.2));
}

#[test]
fn a_lamp_on_a_thin_wall_lights_one_side_only() {
    assert_lights_one_side(|rooms, wall, side| {
        let place = vec3(wall + 0.01 * side, 1.6, 0.2);
        rooms.lights.push(Light::point(place.as_dvec3(), Vec3::splat(5.0)));
    });
}

#[test]
fn an_emitter_on_a_thin_wall_lights_one_side_only() {
    for half_side in [0.04, 0.6] {
        assert_lights_one_side(|rooms, wall, side| {
            let (centre, half) =
                (vec3(wall + 0.02 * side, 1.4, 0.2), vec3(0.015, half_side, half_side));
            rooms.add(block(centre - half, centre + half), glowing(0.0, half_side.powi(-2)));
        });
    }
}

#[test]
fn a_wall_of_more_triangles_than_any_list_holds_is_as_tight_and_as_bright() {
    // Tiles of about two cells. Beside them, the room's own triangles need large teams.
    let (columns, rows) = (20, 12);
    let half = Vec3::new(0.0, 1.25 / rows as f32, 2.0 / columns as f32);
    // Copies of the first row fill the lists before the other rows come.
    let tiles = (0..columns).cycle().take(40_000).chain(0..columns * rows).map(|i| {
        let place = Vec3::new(0.0, (i / columns) as f32, (i % columns) as f32);
        Mesh::quad(half * (2.0 * place + 1.0) - 2.0 * Vec3::Z, half * Vec3::Y, half * Vec3::Z)
    });
    let mut wall = Mesh::default();
    for tile in tiles {
        let first = wall.positions.len() as u32;
        wall.triangles.extend(tile.triangles.iter().map(|corners| corners.map(|i| first + i)));
        wall.positions.extend(tile.positions);
    }
    let mut plain = Rig::new(two_rooms(0.0));
    let mut fine = Rig::new(two_rooms(0.0));
    // The rig's own rays need only the plain wall.
    fine.gi.update_mesh(fine.ids.meshes[1], &wall).unwrap();
    let [expected, lit] =
        [&mut plain, &mut fine].map(|rig| rig.look([-2.0, 1.2, 1.5], [0.0, 1.0, -1.0]).frames(12));
    assert!(lit.difference(&expected) < 0.01, "{}", lit.difference(&expected));
    fine.view.reset();
    let dark = fine.look([2.0, 1.2, 1.5], [0.0, 1.0, -1.0]).frames(4);
    assert!(dark.mean().x < 0.001 * lit.mean().x, "{}", dark.mean());
}
