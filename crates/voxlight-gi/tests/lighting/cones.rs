//! Gathering by cones gives the right amount of light, from the right directions.

use glam::{DAffine3, DVec3, Vec3};
use voxlight_gi::{Gather, Settings, Sky};
use voxlight_scene::{Material, Mesh, Scene};

use crate::rig::{Rig, assert_near};
use crate::scenes::*;

fn with_cones(scene: Scene) -> Rig {
    Rig::with(scene, Settings { gather: Gather::Cones, cells: 32, ..Settings::default() })
}

fn tilt(turn: f64) -> DAffine3 {
    DAffine3::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), turn)
}

#[test]
fn a_room_that_glows_everywhere_reaches_emission_over_one_less_albedo() {
    // A slanted wall's steps show a cone some faces of its dark outer side.
    for (length, turn, share) in [(2.5, 0.0, 0.1), (12.0, 0.0, 0.1), (2.5, 0.5, 0.2)] {
        let walls = room([-2.0, -1.5, -length], [2.0, 1.5, length]);
        let mut rig = with_cones(transformed(scene([(walls, glowing(0.5, 1.0))]), tilt(turn)));
        let picture = rig.look([0.0, 0.0, 1.0], [1.0, -1.0, -2.0]).frames(4);
        assert_near(picture.mean().x, 2.0, share);
        assert!(picture.brightest() < 2.1);
    }
}

#[test]
fn an_open_plane_sees_the_whole_sky_at_any_slant_and_across_levels() {
    for (turn, share) in [(0.0, 0.02), (0.4, 0.1), (1.1, 0.1)] {
        let mut rig = with_cones(transformed(scene([(floor(0.0, 20.0), grey(0.0))]), tilt(turn)));
        rig.gi.set_sky(Sky::uniform(Vec3::splat(2.0)));
        let eye = tilt(turn).transform_point3(DVec3::new(0.0, 1.0, 3.0));
        let picture = rig.look(eye, [0.0; 3]).frames(1);
        assert_near(picture.mean().x, 2.0, share);
    }
}

#[test]
fn a_well_lights_its_floor_by_its_form_factor_however_wide_the_ground() {
    // Its rim is 30° from the normal, where the cones part. Any that bent upward would miss its wall.
    let (radius, height) = (1.0, 3f32.sqrt());
    let corner = |i: u32| Vec3::X.rotate_y(std::f32::consts::TAU * i as f32 / 24.0) * radius;
    let panel = |i| {
        let (middle, half) = ((corner(i) + corner(i + 1)) / 2.0, (corner(i) - corner(i + 1)) / 2.0);
        let wall = Mesh::quad(middle + Vec3::Y * height / 2.0, half, Vec3::Y * height / 2.0);
        (wall, Material { double_sided: true, ..glowing(0.0, 1.0) })
    };
    for half_side in [3.0, 100.0] {
        let mut rig =
            with_cones(scene((0..24).map(panel).chain([(floor(0.0, half_side), grey(0.0))])));
        let picture = rig.look([0.0, 0.1, 0.0], [0.0; 3]).frames(1);
        assert_near(picture.mean().x, 0.75, 0.03);
    }
}
