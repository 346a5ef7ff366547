//! Light follows the scene, quickly and at a cost that follows the change.

use glam::{DAffine3, DVec3, UVec2, Vec3};
use voxlight_gi::{Error, Item, Revoxelize, Settings, Sky};
use voxlight_plan::Command;
use voxlight_scene::{Image, Instance, Light, Material, Scene, Texture};

use crate::rig::{Picture, Rig, assert_near};
use crate::scenes::*;

#[test]
fn an_emitter_gives_the_same_light_still_or_moving_and_leaves_no_trace() {
    let mut rig = Rig::new(scene([
        (room([-2.0, 0.0, -2.0], [2.0, 2.5, 2.0]), grey(0.5)),
        (cube(0.3), glowing(0.0, 20.0)),
    ]));
    rig.place(1, at(0.0, 1.5, 0.0));
    let floor_light = |rig: &mut Rig, frames| rig.look([0.0, 1.2, 0.0], [0.0; 3]).frames(frames);
    let still = floor_light(&mut rig, 40);
    for frame in 1..=24 {
        let swing = 0.02 * (f64::from(frame) * std::f64::consts::PI / 4.0).sin();
        rig.place(1, at(swing, 1.5, swing));
        rig.frames(1);
    }
    assert_near(floor_light(&mut rig, 1).mean().x, still.mean().x, 0.02);

    rig.place(1, at(1.5, 2.0, 1.5));
    let mut fresh = Rig::new(rig.scene.clone());
    assert_near(floor_light(&mut rig, 24).mean().x, floor_light(&mut fresh, 24).mean().x, 0.02);
    rig.remove(1);
    assert!(floor_light(&mut rig, 24).brightest() < 0.001 * still.mean().x);
}

#[test]
fn an_emitter_of_half_a_voxel_casts_a_round_and_steady_pool() {
    let mut rig =
        Rig::new(scene([(floor(0.0, 3.0), grey(1.0)), (cube(1.0), glowing(0.0, 1000.0))]));
    rig.place(1, at(0.0, 0.5, 0.0) * DAffine3::from_scale(DVec3::splat(0.01)));
    rig.look([0.0, 1.5, 0.0], [0.0; 3]).frames(1);
    let voxel = rig.gi.stats().voxel_size;
    let mut totals = Vec::new();
    for frame in -30..=0 {
        rig.place(
            1,
            at(0.1 * voxel * f64::from(frame), 0.5, 0.0)
                * DAffine3::from_scale(DVec3::splat(voxel / 2.0)),
        );
        totals.push(rig.frames(1).mean().x);
    }
    totals[10..].iter().for_each(|&total| assert_near(total, totals[30], 0.05));
    let pool = rig.frames(1);
    let toward =
        |heading: DVec3| pool.only(|seen| seen.position.distance(0.4 * heading) < 0.1).mean().x;
    for heading in [DVec3::NEG_Z, DVec3::X, DVec3::NEG_X] {
        assert_near(toward(heading), toward(DVec3::Z), 0.15);
    }
}

#[test]
fn resting_boxes_cost_nothing_and_moving_ones_their_volume() {
    let bricks_moving = |moving: usize| {
        let boxes = (0..100).map(|_| (cube(0.2), grey(0.5)));
        let mut rig = Rig::new(scene(boxes.chain([(room([-3.0; 3], [3.0; 3]), grey(0.5))])));
        let spot =
            |i: usize, lift| at((i % 10) as f64 * 0.5 - 2.5, lift, (i / 10) as f64 * 0.5 - 2.5);
        (0..100).for_each(|i| rig.place(i, spot(i, 0.0)));
        rig.gi.update(DVec3::ZERO).unwrap();
        (0..100).for_each(|i| rig.place(i, spot(i, if i < moving { 0.02 } else { 0.0 })));
        rig.gi.update(DVec3::ZERO).unwrap();
        rig.gi.stats().voxelized_bricks
    };
    assert_eq!(bricks_moving(0), 0);
    assert!((1..=8).contains(&bricks_moving(1)));
    assert!((100..=800).contains(&bricks_moving(100)));
}

#[test]
fn moved_deformed_and_repainted_things_light_as_if_loaded_so() {
    let mut rig = Rig::lamp_room(grey(0.5));
    let mesh = rig.gi.add_mesh(&cube(0.3)).unwrap();
    let material = rig.gi.add_material(&grey(0.5)).unwrap();
    let instance = rig.gi.add_instance(mesh, material, at(1.0, 1.0, 0.0)).unwrap();
    for frame in 0..8 {
        rig.gi.set_transform(instance, at(0.7 - 0.1 * f64::from(frame), 0.6, 0.0)).unwrap();
        rig.frames(1);
    }
    let (slab, red) = (block([-1.0, 0.0, -1.0], [1.0, 0.1, 1.0]), Material::diffuse(Vec3::X));
    rig.gi.update_mesh(mesh, &slab).unwrap();
    rig.gi.update_material(material, &red).unwrap();
    let added = rig.scene.add(slab, red);
    rig.scene.instances[added].transform = at(0.0, 0.6, 0.0);
    let mut fresh = Rig::new(rig.scene.clone());
    fresh.frame.world_from_view = rig.frame.world_from_view;
    let difference = rig.frames(64).difference(&fresh.frames(64));
    assert!(difference < 0.03, "{difference}");

    assert_eq!(rig.gi.remove_mesh(mesh), Err(Error::InUse(Item::Mesh)));
    rig.gi.remove_instance(instance).unwrap();
    assert_eq!(
        rig.gi.set_transform(instance, DAffine3::IDENTITY),
        Err(Error::Removed(Item::Instance))
    );
    assert_eq!((rig.gi.remove_mesh(mesh), rig.gi.remove_material(material)), (Ok(()), Ok(())));
}

#[test]
fn scattered_instances_all_move_and_a_removed_one_does_not() {
    let boxes = || (0..24).map(|_| (cube(0.3), Material::diffuse(Vec3::X)));
    let mut rig = Rig::new(scene(boxes().chain([(floor(0.0, 3.0), grey(0.5))])));
    rig.gi.set_sky(Sky::uniform(Vec3::ONE));
    rig.look([0.0, 4.0, 0.1], [0.0, 0.0, 0.0]).frames(1);
    for (step, index) in (0..24).step_by(2).enumerate() {
        rig.place(index, at(9.0, 9.0, 9.0));
        rig.place(index, at((step % 4) as f64 - 1.5, 0.2, (step / 4) as f64 - 1.0));
    }
    rig.remove(4);
    rig.gi.reset();
    let mut fresh = Rig::new(rig.scene.clone());
    fresh.gi.set_sky(Sky::uniform(Vec3::ONE));
    fresh.frame.world_from_view = rig.frame.world_from_view;
    let difference = rig.frames(8).difference(&fresh.frames(8));
    assert!(difference < 0.02, "{difference}");
}

#[test]
fn a_scene_that_arrives_after_the_first_frame_gets_the_same_voxels() {
    let hall = scene([(room([-3.0; 3], [3.0; 3]), grey(0.5))]);
    let [at_once, late] = [0, 2].map(|empty_frames| {
        let mut gi = voxlight_gi::Gi::new(Settings::default(), Default::default()).unwrap();
        (0..empty_frames).for_each(|_| gi.update(DVec3::ZERO).unwrap());
        gi.add_scene(&hall).unwrap();
        gi.update(DVec3::ZERO).unwrap();
        gi.stats()
    });
    assert_eq!(late, at_once);
}

#[test]
fn a_reset_leaves_nothing_of_the_red_room() {
    let mut rig = Rig::lamp_room(Material::diffuse(Vec3::X * 0.8));
    assert!(rig.frames(8).mean().x > 0.1);
    rig.gi.update_material(rig.ids.materials[0], &Material::diffuse(Vec3::Z * 0.8)).unwrap();
    rig.gi.reset();
    let first = rig.frames(1).mean();
    assert!(first.x == 0.0 && first.z > 0.1, "{first}");
}

#[test]
fn on_request_a_change_waits_for_the_request() {
    let parts = [(floor(0.0, 2.0), grey(0.0)), (floor(0.2, 2.0), grey(0.0))];
    let mut rig = Rig::with(
        scene(parts),
        Settings { revoxelize: Revoxelize::OnRequest, ..Settings::default() },
    );
    rig.gi.set_sky(Sky::uniform(Vec3::ONE));
    rig.look([0.0, 0.1, 0.0], [0.0; 3]).frames(1);
    rig.remove(1);
    assert!(rig.frames(4).mean().x < 0.05);
    rig.gi.request_revoxelize();
    assert!(rig.frames(12).mean().x > 0.9);
}

#[test]
fn a_still_picture_stops_changing_and_a_slow_move_does_not_smear_a_relief() {
    let ridge = |i: i32| block([0.3 * i as f32, 0.0, -2.0], [0.3 * i as f32 + 0.15, 2.5, -1.85]);
    let shell = room([-2.0, 0.0, -2.0], [2.0, 2.5, 2.0]);
    let mut relief = scene((-6..6).map(ridge).chain([shell]).map(|mesh| (mesh, grey(0.6))));
    relief.lights.push(Light::point(DVec3::new(1.0, 1.8, 0.0), Vec3::splat(5.0)));
    let mut rig = Rig::new(relief);
    let mut stand = |z: f64, frames| rig.look([0.1, 1.2, z], [0.0, 1.2, -2.0]).frames(frames);
    let settled = stand(-0.8, 120);
    let change = stand(-0.8, 1).difference(&settled);
    assert!(change < 0.002, "{change}");

    let moving =
        (1..=30).map(|frame| stand(-0.8 - 0.005 * f64::from(frame), 1)).reduce(|_, last| last);
    let (moving, rested) = (moving.unwrap(), stand(-0.95, 100));
    assert!(moving.difference(&rested) < 0.03, "{}", moving.difference(&rested));
    let groove = |picture: &Picture| {
        picture.only(|seen| seen.position.z < -1.99).mean().x
            / picture.only(|seen| seen.position.z > -1.851).mean().x
    };
    assert!(groove(&rested) < 0.9);
    assert_near(1.0 - groove(&moving), 1.0 - groove(&rested), 0.2);
    assert!(rig.gi.is_settled());
}

#[test]
fn a_thousand_textured_materials_in_ten_thousand_instances_take_no_more_dispatches_than_one() {
    let dispatches = |materials: usize, instances: usize| {
        let textured = |i: usize| {
            let image = Image { size: UVec2::splat(16), texels: vec![[255, i as u8, 0, 255]; 256] };
            Material { base_color_texture: Some(Texture::new(image)), ..grey(0.9) }
        };
        let instance = |i: usize| Instance {
            mesh: 0,
            material: i % materials,
            transform: at((i % 100) as f64 * 0.1, 0.0, (i / 100) as f64 * 0.1),
        };
        let mut rig = Rig::new(Scene {
            meshes: vec![cube(0.08)],
            materials: (0..materials).map(textured).collect(),
            instances: (0..instances).map(instance).collect(),
            ..Scene::default()
        });
        rig.gi.update(DVec3::ZERO).unwrap();
        rig.gi.gather(&mut rig.view, &rig.frame).unwrap();
        rig.gi
            .plan()
            .commands()
            .iter()
            .filter(|command| matches!(command, Command::Dispatch(_)))
            .count()
    };
    assert_eq!(dispatches(1000, 10_000), dispatches(1, 1));
}
