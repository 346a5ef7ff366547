//! Doors and slits pass the right amount of light, however their edges fall on the voxels.

use std::f32::consts::PI;

use glam::{DAffine3, DVec3, Mat4, Vec2, Vec3, vec3};
use voxlight_gi::{SETTLING_FRAMES, Settings, Sky, VoxelSize};
use voxlight_scene::{Bounds, Light, Mesh};

use crate::rig::{Rig, SIZE, Seen, assert_near};
use crate::scenes::*;

const DOOR: Vec2 = Vec2::new(0.9, 2.0);
/// The light on the hut's back wall by path tracing, from two million paths.
const TRACED: f32 = 0.0169;

/// That light over what it should be, seen from where the door spans this many `voxels`.
fn hut_light(voxels: f64, placing: u64) -> f32 {
    let [width, height] = DOOR.into();
    let walls = [
        block([-3.0, 0.0, -3.2], [3.0, 3.0, -3.0]),
        block([-3.2, 0.0, -3.2], [-3.0, 3.0, 3.2]),
        block([3.0, 0.0, -3.2], [3.2, 3.0, 3.2]),
        block([-3.2, 3.0, -3.2], [3.2, 3.2, 3.2]),
        block([-3.0, 0.0, 3.0], [-width / 2.0, 3.0, 3.2]),
        block([width / 2.0, 0.0, 3.0], [3.0, 3.0, 3.2]),
        block([-width / 2.0, height, 3.0], [width / 2.0, 3.0, 3.2]),
        floor(0.0, 24.0),
    ];
    let (centre, voxel) = (placing_offset(placing), f64::from(width) / voxels);
    let settings = Settings {
        bounds: Some(Bounds { min: centre - 200.0, max: centre + 200.0 }),
        voxel_size: VoxelSize::Exact(f64::from(width) / 32.0),
        // Enough for the hut, which is all that is seen.
        relight_budget: 2000,
        ..Settings::default()
    };
    let mut rig = Rig::with(scene(walls.map(|mesh| (mesh, grey(0.5)))), settings);
    rig.gi.set_sky(Sky::uniform(Vec3::ONE));
    // A level serves from 64 to 128 of its voxels away.
    let distance = 86.0 * voxel;
    rig.frame.viewport = SIZE / 2;
    rig.frame.clip_from_view =
        Mat4::perspective_infinite_reverse_rh(0.6 / distance as f32, 1.0, 0.5);
    let settled = rig.look([0.0, 1.2, distance - 3.0], [0.0, 1.2, -3.0]).frames(SETTLING_FRAMES);
    settled.only(|seen| seen.position.z < -2.9).mean().x / TRACED
}

#[test]
fn a_hut_keeps_its_light_in_each_placing_while_its_door_spans_eight_voxels() {
    (0..4).for_each(|placing| assert_near(hut_light(8.0, placing), 1.0, 0.1));
}

/// About one placing in six is a little too bright.
#[test]
#[should_panic = "is not within"]
fn known_fault_a_hut_keeps_its_light_in_each_placing_while_its_door_spans_four_voxels() {
    for placing in 0..24 {
        let light = hut_light(4.0, placing);
        assert!((0.85..1.15).contains(&light), "worse than is known: {light}");
        assert_near(light, 1.0, 0.1);
    }
}

/// A door of two voxels has too few rows for its twins to even out.
#[test]
#[should_panic = "brightens"]
fn known_fault_a_hut_only_fades_from_farther_off() {
    for placing in 0..24 {
        let [far, farther] = [2.0, 1.0].map(|voxels| hut_light(voxels, placing));
        assert!(far < 1.1 && farther < 1.1 * far, "it brightens to {far} and {farther}");
    }
}

/// The light on the ceiling of a black room, over what it should be, when the sun falls on its grey
/// floor through a slit. Lengths are in voxels, which `placing` moves.
fn slit_light(width: f32, thickness: f32, degrees: f64, placing: u64) -> f32 {
    const SIDE: f32 = 20.0;
    let (sill, lintel, sun) = (4.0, 28.0, vec3(-1.0, -0.9, -0.1).normalize());
    let part = |y: [f32; 2], z: [f32; 2]| match thickness {
        0.0 => Mesh::quad(
            vec3(SIDE, (y[0] + y[1]) / 2.0, (z[0] + z[1]) / 2.0),
            Vec3::Y * (y[1] - y[0]) / 2.0,
            Vec3::Z * (z[1] - z[0]) / 2.0,
        ),
        _ => block([SIDE, y[0], z[0]], [SIDE + thickness, y[1], z[1]]),
    };
    let walls = [
        part([0.0, sill], [-SIDE, SIDE]),
        part([lintel, 32.0], [-SIDE, SIDE]),
        part([sill, lintel], [-SIDE, 0.0]),
        part([sill, lintel], [width, SIDE]),
        block([-SIDE - 1.0, 0.0, -SIDE], [-SIDE, 32.0, SIDE]),
        block([-SIDE, 0.0, -SIDE - 1.0], [SIDE, 32.0, -SIDE]),
        block([-SIDE, 0.0, SIDE], [SIDE, 32.0, SIDE + 1.0]),
        ceiling(32.0, SIDE),
    ];
    let mut room = scene(walls.map(|mesh| (mesh, grey(0.0))));
    room.add(floor(0.0, SIDE), grey(0.5));
    let turn = DAffine3::from_rotation_y(degrees.to_radians());
    let mut room = transformed(room, turn);
    room.lights
        .push(Light::directional(turn.transform_vector3(sun.as_dvec3()).as_vec3(), Vec3::ONE));
    let centre = 16.0 * DVec3::Y + placing_offset(placing) / 4.0;
    let bounds = Some(Bounds { min: centre - 32.0, max: centre + 32.0 });
    let voxel_size = VoxelSize::Exact(1.0);
    let mut rig =
        Rig::with(room, Settings { cells: 32, bounds, voxel_size, ..Settings::default() });
    let picture = rig.look([0.0, 20.0, 0.0], [0.0, 32.0, 0.0]).frames(48);

    // The beam's flux, and the form factors of its patch in a hundred pieces.
    let (low, high) = (sill, lintel - thickness * sun.y / sun.x);
    let flux = -sun.x * (high - low) * (width - thickness * sun.z / sun.x);
    let expected = |seen: &Seen| {
        let point = turn.inverse().transform_point3(seen.position).as_vec3();
        let pieces = (0..100).map(|i| {
            let height = low + (high - low) * (i as f32 + 0.5) / 100.0;
            let lit = vec3(SIDE, height, width / 2.0) - sun * height / sun.y;
            (32.0 / lit.distance_squared(point)).powi(2) / 100.0
        });
        0.5 * flux / (PI * PI) * pieces.sum::<f32>()
    };
    picture.mean().x / picture.mean_of(expected)
}

fn placing_offset(placing: u64) -> DVec3 {
    let mut random = fastrand::Rng::with_seed(placing);
    DVec3::from_array([0; 3].map(|_| 4.0 * random.f64() - 2.0))
}

#[test]
fn a_room_that_is_lit_through_a_slit_gets_its_light() {
    for (width, degrees) in [(1.5, 0.0), (2.3, 0.0), (2.3, 30.0)] {
        for placing in 0..3 {
            assert_near(slit_light(width, 0.0, degrees, placing), 1.0, 0.1);
        }
    }
}

/// The staircases that stand for its jambs stop a third of the beam.
#[test]
#[should_panic = "is not within"]
fn known_fault_a_slit_in_a_thick_slanted_wall_is_too_dark() {
    assert_near(slit_light(2.5, 2.5, 20.0, 0), 1.0, 0.1);
}

#[test]
fn a_seam_between_ceiling_panels_casts_no_smudges() {
    // Lengths are in voxels, and a row of links runs up through the seam.
    for height in [0.0, 0.25, 0.5, 0.75] {
        let panels = [[-20.0, 0.0], [0.6, 20.0]]
            .map(|[from, to]| (block([from, height, -20.0], [to, height + 1.5, 20.0]), grey(0.0)));
        let bounds = Some(Bounds { min: DVec3::splat(-24.0), max: DVec3::splat(24.0) });
        let voxel_size = VoxelSize::Exact(1.0);
        let settings = Settings { cells: 16, bounds, voxel_size, ..Settings::default() };
        let mut rig = Rig::with(scene(panels), settings);
        rig.gi.set_sky(Sky::uniform(Vec3::ONE));
        let picture = rig.look([0.0, -8.0, 0.0], [0.0; 3]).frames(4);
        for seen in picture.only(|seen| seen.normal.y < -0.9).0 {
            assert_near(seen.diffuse.x, 1.0, 0.02);
        }
    }
}
