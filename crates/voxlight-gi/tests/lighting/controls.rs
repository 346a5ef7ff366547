//! Layers, roles, strengths, the ambient floor, and settings that change while it runs.

use std::f32::consts::PI;

use glam::{DVec3, Mat4, UVec2, Vec3};
use voxlight_gi::{
    Controls, Error, Fog, Frame, Gather, Gi, InstanceControls, Item, LightControls, Quality, Role,
    Settings, Sky, TextureSlot, View, VoxelSize, kernels,
};
use voxlight_plan::{Command, Texture};
use voxlight_scene::{Light, Material, Mesh, MorphTarget, Pose};

use crate::rig::{Rig, assert_near};
use crate::scenes::*;
use crate::shaders::{LIGHT, ask};

fn small() -> Settings {
    Settings { cells: 16, voxel_size: VoxelSize::About(0.06), ..Settings::default() }
}

fn changed<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut controls = T::default();
    change(&mut controls);
    controls
}

/// The mean light once nothing from before is left.
fn afresh(rig: &mut Rig) -> f32 {
    rig.gi.reset();
    rig.frames(8).mean().x
}

#[test]
fn roles_and_layers_decide_what_a_floor_gives_a_wall_under_the_sky() {
    let wall = Mesh::quad(Vec3::Y * 0.3, Vec3::X * 0.1, Vec3::Y * 0.1);
    let mut rig = Rig::with(scene([(floor(0.0, 30.0), grey(0.6)), (wall, grey(0.0))]), small());
    rig.gi.set_sky(Sky::uniform(Vec3::ONE));
    rig.look([0.0, 0.3, 0.3], [0.0, 0.3, 0.0]);
    let (floor, material) = (rig.ids.instances[0], rig.ids.materials[0]);
    // The wall sees half the sky, and below it the floor, or through that the other half.
    let expect = |rig: &mut Rig, below: f32| {
        let wall = rig.frames(24).only(|seen| seen.normal.z > 0.9);
        assert_near(wall.mean().x, 0.5 + 0.5 * below, 0.08);
    };
    let cast = |rig: &mut Rig, role, layers| {
        let controls = changed(|it: &mut InstanceControls| (it.role, it.layers) = (role, layers));
        rig.gi.set_instance_controls(floor, controls).unwrap();
    };
    for (role, below) in [(Role::Blocks, 0.0), (Role::Receives, 1.0), (Role::Bounces, 0.6)] {
        cast(&mut rig, role, 0b110);
        assert_eq!(rig.gi.remove_material(material), Err(Error::InUse(Item::Material)));
        assert_eq!(rig.gi.remove_mesh(rig.ids.meshes[0]), Err(Error::InUse(Item::Mesh)));
        expect(&mut rig, below);
    }
    rig.gi.set_controls(changed(|it: &mut Controls| it.layers = 0b001)).unwrap();
    expect(&mut rig, 1.0);

    // What happens to it while it is left out holds when it is back.
    rig.gi.set_transform(floor, at(0.0, 0.1, 0.0)).unwrap();
    rig.gi.update_material(material, &grey(0.3)).unwrap();
    rig.gi.set_controls(changed(|it: &mut Controls| it.layers = 0b101)).unwrap();
    expect(&mut rig, 0.3);
    assert_eq!(rig.gi.subject().min.y, 0.1);

    // Glass that only blocks still passes its tint.
    cast(&mut rig, Role::Blocks, 1);
    rig.gi.update_material(material, &Material { transmission: 0.5, ..grey(0.8) }).unwrap();
    expect(&mut rig, 0.4);
    rig.gi.remove_instance(floor).unwrap();
    rig.gi.remove_material(material).unwrap();
}

#[test]
fn each_light_and_emitter_has_its_strength_and_layers() {
    let material = Material { double_sided: true, ..glowing(0.5, 0.1) };
    let mut sphere = scene([(Mesh::sphere(Vec3::ZERO, 2.0, 12), material)]);
    sphere.lights.push(Light::point(DVec3::ZERO, Vec3::splat(4.0)));
    let mut rig = Rig::with(sphere, small());
    rig.look([0.0, 0.0, 1.0], [0.0; 3]);
    // The integrating sphere's light, and emission over one less albedo.
    let (lamp, glow) = (1.0 / PI, 0.2);
    for (strength, layers, emission, expected) in
        [(3.0, 1, 0.0, 3.0 * lamp), (3.0, 2, 4.0, 4.0 * glow), (0.5, 3, 1.0, 0.5 * lamp + glow)]
    {
        rig.gi.set_controls(changed(|it: &mut Controls| it.layers = 1)).unwrap();
        let light = changed(|it: &mut LightControls| (it.strength, it.layers) = (strength, layers));
        rig.gi.set_light_controls(rig.gi.light_ids()[0], light).unwrap();
        let emitter = changed(|it: &mut InstanceControls| it.emission = emission);
        rig.gi.set_instance_controls(rig.ids.instances[0], emitter).unwrap();
        assert_near(afresh(&mut rig), expected, 0.08);
    }
}

#[test]
fn an_instance_keeps_its_pose_in_and_out_of_the_voxels_and_leaves_nothing_behind() {
    let mut gi = Gi::new(small(), Default::default()).unwrap();
    let mut mesh = cube(1.0);
    let positions = vec![Vec3::X; mesh.positions.len()];
    mesh.morph_targets.push(MorphTarget { positions, ..MorphTarget::default() });
    let (mesh, material) =
        (gi.add_mesh(&mesh).unwrap(), gi.add_material(&glowing(0.5, 1.0)).unwrap());
    let id = gi.add_instance(mesh, material, at(0.0, 0.0, 0.0)).unwrap();
    let pose = |weight| Pose { morph_weights: vec![weight], ..Pose::default() };
    let cast = |gi: &mut Gi, role, emission| {
        let controls =
            changed(|it: &mut InstanceControls| (it.role, it.emission) = (role, emission));
        gi.set_instance_controls(id, controls).unwrap();
    };
    let reach = |gi: &mut Gi| gi.update(DVec3::ZERO).map(|()| gi.subject().max.x as f32).unwrap();

    gi.set_pose(id, &pose(2.0)).unwrap();
    cast(&mut gi, Role::Blocks, 1.0);
    assert_near(reach(&mut gi), 2.5, 0.01);
    cast(&mut gi, Role::Receives, 1.0);
    assert!(gi.set_pose(id, &pose(f32::NAN)).is_err() && gi.subject().is_empty());
    gi.set_pose(id, &pose(3.0)).unwrap();
    cast(&mut gi, Role::Bounces, 2.0);
    assert_near(reach(&mut gi), 3.5, 0.01);

    let bytes = gi.stats().bytes;
    for step in 0..10_000 {
        cast(
            &mut gi,
            [Role::Bounces, Role::Bounces, Role::Blocks, Role::Receives][step % 4],
            step as f32,
        );
    }
    assert_eq!(gi.stats().bytes, bytes);
    gi.remove_instance(id).unwrap();
    assert_eq!(
        gi.set_instance_controls(id, Default::default()),
        Err(Error::Removed(Item::Instance))
    );
    assert_eq!((gi.remove_mesh(mesh), gi.remove_material(material)), (Ok(()), Ok(())));
}

fn furnace(settings: Settings) -> Rig {
    let mut rig = Rig::with(scene([(room([-1.5; 3], [1.5; 3]), glowing(0.5, 1.0))]), settings);
    rig.look([0.0, 0.0, 1.0], [1.0, -1.0, -2.0]);
    rig
}

#[test]
fn strength_and_the_ambient_floor_hold_for_every_result_and_feed_no_bounce() {
    let mut rig = furnace(Settings { irradiance: true, ..small() });
    (rig.roughness, rig.exposure) = (0.6, 0.25);
    let controls = changed(|it: &mut Controls| (it.strength, it.ambient) = (3.0, Vec3::Y * 10.0));
    for (controls, frames, [red, green]) in
        [(controls, 16, [6.0, 10.0]), (Controls::default(), 1, [2.0; 2])]
    {
        rig.gi.set_controls(controls).unwrap();
        let picture = rig.frames(frames);
        let in_air = ask(&mut rig, &LIGHT, &[(DVec3::ZERO, Vec3::Y)])[0];
        for (channel, expected) in [red, green].into_iter().enumerate() {
            assert_near(picture.mean()[channel], expected, 0.05);
            assert_near(picture.mean_of(|seen| seen.specular[channel]), expected, 0.05);
            assert_near(in_air[channel], expected, 0.1);
        }
    }
    let negative = changed(|it: &mut Controls| it.strength = -1.0);
    assert!(matches!(rig.gi.set_controls(negative), Err(Error::Invalid(_))));
    assert_eq!(rig.gi.controls(), Controls::default());
}

#[test]
fn new_settings_keep_the_scene_and_where_they_can_the_light() {
    let mut rig = furnace(small());
    assert_near(rig.frames(16).mean().x, 2.0, 0.05);
    let allocated =
        |rig: &Rig| rig.gpu.backend.allocations().filter(|it| it.0 != "queries").count();
    let before = allocated(&rig);

    rig.gi.set_settings(Settings { reflections: false, brick_budget: 64, ..small() }).unwrap();
    assert_near(rig.frames(1).mean().x, 2.0, 0.05);
    assert_eq!(rig.gi.stats().voxelized_bricks, 0);

    rig.gi.set_settings(Settings { irradiance: true, ..small() }).unwrap();
    assert_near(rig.frames(1).mean().x, 2.0, 0.05);
    rig.frames(4);
    assert_near(ask(&mut rig, &LIGHT, &[(DVec3::ZERO, Vec3::Y)])[0].x, 2.0, 0.1);

    let voxel_size = VoxelSize::Exact(0.1);
    rig.gi.set_settings(Settings { bounces: false, voxel_size, ..small() }).unwrap();
    assert_near(rig.frames(8).mean().x, 1.5, 0.05);
    assert_eq!(rig.gi.stats().voxel_size, 0.1);

    assert!(rig.gi.set_settings(Settings { cells: 17, ..small() }).is_err());
    rig.gi.set_settings(small()).unwrap();
    assert_near(rig.frames(16).mean().x, 2.0, 0.05);
    assert_eq!(allocated(&rig), before);
}

#[test]
fn no_change_of_settings_plans_a_kernel_that_is_not_warmed_up() {
    let glass = Material { transmission: 1.0, ..glowing(0.5, 1.0) };
    let mut gi = Gi::new(small(), Default::default()).unwrap();
    let ids = gi.add_scene(&scene([(cube(1.0), glass)])).unwrap();
    gi.copy_texture(ids.materials[0], TextureSlot::Emission, Texture::external()).unwrap();
    gi.set_controls(changed(|it: &mut Controls| it.strength = 2.0)).unwrap();
    gi.set_needs_irradiance(true);
    let lens = Mat4::perspective_rh(0.2, 1.0, 0.1, 10.0);
    let mut frame = Frame::new(UVec2::splat(1024), Texture::external(), at(0.0, 0.0, 3.0), lens);
    (frame.effects.occlusion, frame.effects.fog) = (Some(1.0), Some(Fog::new(0.1)));
    let cones = Settings { gather: Gather::Cones, ..small() };
    for (settings, normals) in [(Quality::Low.into(), Some(frame.depth)), (cones, None)] {
        gi.set_settings(settings).unwrap();
        gi.set_transform(ids.instances[0], at(settings.cells.into(), 0.0, 0.0)).unwrap();
        gi.update_for(&[frame.viewpoint()]).unwrap();
        gi.gather(&mut View::new(), &Frame { normals, ..frame }).unwrap();
    }
    let warm: Vec<_> = kernels().map(|kernel| kernel.address()).collect();
    for command in gi.plan().commands() {
        if let Command::Dispatch(dispatch) = command {
            assert!(warm.contains(&dispatch.kernel.address()), "{}", dispatch.kernel.name);
        }
    }
}
