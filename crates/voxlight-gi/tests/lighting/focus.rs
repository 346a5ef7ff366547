//! Detail goes where the view needs it, and what does not fit is told.

use std::f32::consts::PI;

use glam::{DAffine3, DVec3, Mat4, UVec2, Vec3, vec3};
use voxlight_gi::{Error, Gi, Overflow, Settings, Sky, Viewpoint};
use voxlight_plan::Capabilities;
use voxlight_scene::{Image, Light, Material, Mesh, Scene, Texture};

use crate::rig::{Picture, Rig, assert_near};
use crate::scenes::*;

#[track_caller]
fn assert_alike(picture: &Picture, expected: &Picture, share: f32) {
    for channel in 0..3 {
        assert_near(picture.mean()[channel], expected.mean()[channel], share);
    }
}

/// A sunlit corner with a red block, on wide ground. A mast keeps the scene's box from telling where it is.
fn corner() -> Rig {
    let mut yard = scene([
        (floor(0.0, 200.0), grey(0.3)),
        (block([-3.0, 0.0, -3.0], [3.0, 2.6, -2.8]), grey(0.8)),
        (block([-3.0, 0.0, -3.0], [-2.8, 2.6, 3.0]), grey(0.8)),
        (block([-2.2, 0.0, 0.8], [-1.2, 1.0, 2.2]), Material::diffuse(vec3(0.8, 0.1, 0.1))),
        (block([-150.0, 0.0, 150.0], [-149.0, 150.0, 151.0]), grey(0.5)),
    ]);
    yard.lights.push(Light::directional(vec3(0.4, -0.9, 0.25), Vec3::splat(3.0)));
    let mut rig = Rig::with(yard, Settings { cells: 32, ..Settings::default() });
    rig.gi.set_sky(Sky::uniform(vec3(0.3, 0.4, 0.6)));
    rig
}

#[test]
fn isometric_and_long_lenses_see_the_light_that_a_camera_nearby_does() {
    let (target, back) = (DVec3::new(-1.5, 0.5, 1.0), DVec3::new(1.0, 0.9, 1.3).normalize());
    let isometric = Mat4::orthographic_rh(-3.5, 3.5, -2.0, 2.0, 0.05, 2000.0);
    let telephoto = Mat4::perspective_infinite_reverse_rh(4.0 / 150.0, 1.75, 1.0);
    let beside_block = |rig: &mut Rig| {
        rig.frames(32)
            .only(|seen| seen.normal.x > 0.9 && seen.position.x < -2.7 && seen.position.y < 1.5)
    };
    let mut near = corner();
    near.look(target + 5.0 * back, target).frame.clip_from_view = isometric;
    near.viewpoints = vec![Viewpoint::at(target)];
    let expected = beside_block(&mut near);
    for lens in [isometric, telephoto] {
        let mut far = corner();
        far.look(target + 150.0 * back, target).frame.clip_from_view = lens;
        far.viewpoints = vec![far.frame.viewpoint()];
        assert_alike(&beside_block(&mut far), &expected, 0.03);
        assert!(far.gi.reference().distance(target) < 3.0, "{}", far.gi.reference());
        assert_eq!(far.gi.stats().voxelized_bricks, 0);
    }
}

#[test]
fn levels_stay_put_for_a_glance_and_follow_a_cut_by_degrees() {
    let mut rig = corner();
    let mut bricks_on_facing = |angle: f64| {
        let eye = DVec3::new(5.0, 2.0, 5.0);
        rig.look(eye, eye + DVec3::new(angle.cos(), 0.0, angle.sin()));
        rig.viewpoints = vec![rig.frame.viewpoint()];
        rig.frames(1);
        rig.gi.stats().voxelized_bricks
    };
    bricks_on_facing(0.0);
    assert_eq!([0.03, -0.03, 0.0].map(&mut bricks_on_facing), [0; 3]);
    let after_cut = [3.0; 8].map(bricks_on_facing);
    let most = after_cut.into_iter().max().unwrap();
    assert!((1..=Settings::default().brick_budget / 2).contains(&most), "{after_cut:?}");
}

/// A sealed room with a lamp and a red rug, to see from [`EYE`].
fn add_room(scene: &mut Scene, place: DVec3) {
    let rug = block([-1.0, 0.0, -1.5], [1.0, 0.1, 0.0]);
    let walls = room([-2.0, 0.0, -2.0], [2.0, 2.5, 2.0]);
    for (mesh, albedo) in [(walls, Vec3::splat(0.6)), (rug, vec3(0.8, 0.1, 0.1))] {
        scene.add(mesh, Material::diffuse(albedo));
        scene.instances.last_mut().unwrap().transform = DAffine3::from_translation(place);
    }
    scene.lights.push(Light::point(place + DVec3::new(0.0, 1.8, -0.5), Vec3::splat(5.0)));
}

const EYE: DVec3 = DVec3::new(0.0, 1.2, 1.5);

#[test]
fn two_players_far_apart_each_see_what_one_alone_does() {
    let places = [DVec3::ZERO, DVec3::new(150.0, 0.0, 0.0)];
    let open = || {
        let mut rooms = Scene::default();
        places.into_iter().for_each(|place| add_room(&mut rooms, place));
        let mut rig = Rig::with(rooms, Settings { cells: 32, ..Settings::default() });
        rig.gi.set_sky(Sky::uniform(Vec3::ONE));
        rig
    };
    let alone = open().look(EYE, DVec3::ZERO).frames(24);
    let mut rig = open();
    rig.viewpoints = places.map(|place| rig.look(place + EYE, place).frame.viewpoint()).into();
    let see_both = |rig: &mut Rig| {
        places.map(|place| {
            rig.view.reset();
            rig.look(place + EYE, place).frames(16)
        })
    };
    see_both(&mut rig).iter().for_each(|picture| assert_alike(picture, &alone, 0.05));
    assert_eq!((rig.gi.stats().clipmaps, rig.gi.stats().overflow), (2, Overflow::default()));

    // Both clipmaps follow a change to the lights.
    rig.scene.lights.iter_mut().for_each(|light| light.intensity *= 2.0);
    rig.gi.set_lights(&rig.scene.lights).unwrap();
    for picture in see_both(&mut rig) {
        assert_near(picture.mean().x, 2.0 * alone.mean().x, 0.08);
    }
}

#[test]
fn near_cameras_share_a_clipmap_and_one_that_is_not_needed_is_freed() {
    let mut gi = Gi::new(Settings::default(), Capabilities::default()).unwrap();
    gi.add_scene(&scene([(floor(0.0, 500.0), grey(0.5))])).unwrap();
    let mut update = |places: &[f64]| {
        let viewpoints: Vec<_> = places.iter().map(|&x| Viewpoint::at(DVec3::X * x)).collect();
        gi.plan().clear();
        gi.update_for(&viewpoints).map(|()| gi.stats())
    };
    let eyes = update(&[0.0, 0.06]).unwrap();
    assert_eq!(eyes.clipmaps, 1);
    let bytes = update(&[0.0]).unwrap().bytes;
    // The newcomer takes nothing from the one who was there, wherever it comes in the list.
    let parted = update(&[150.0, 0.0]).unwrap();
    assert_eq!((parted.clipmaps, parted.voxelized_bricks), (2, eyes.voxelized_bricks));
    let crowd = update(&[0.0, 150.0, 300.0, -150.0, -300.0]).unwrap();
    assert_eq!((crowd.clipmaps, crowd.overflow.clipmaps), (4, true));
    assert_eq!(update(&[0.0]).unwrap().clipmaps, 4);
    let last = (0..120).map(|_| update(&[0.0]).unwrap()).last().unwrap();
    assert_eq!((last.clipmaps, last.bytes, last.overflow), (1, bytes, Overflow::default()));
    assert!(update(&[400.0]).unwrap().overflow.bricks);
    assert!(matches!(update(&[]), Err(Error::Invalid(_))));
}

fn dome(radius: f32) -> Mesh {
    let mut dome = Mesh::sphere(Vec3::ZERO, radius, 8);
    dome.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    dome
}

#[test]
fn a_vast_plane_or_a_sky_dome_changes_neither_a_rooms_voxels_nor_its_light() {
    let light_with = |backdrop: Option<(Mesh, Material)>| {
        let mut all = scene(backdrop.into_iter().chain([(ceiling(2.0, 0.1), glowing(0.0, 300.0))]));
        add_room(&mut all, DVec3::ZERO);
        let mut rig = Rig::new(all);
        (rig.look(EYE, DVec3::ZERO).frames(16), rig.gi.stats())
    };
    let (expected, alone) = light_with(None);
    for (backdrop, is_out_of_reach) in
        [((floor(-0.1, 250_000.0), grey(0.5)), true), ((dome(1000.0), glowing(0.0, 1.0)), false)]
    {
        let (picture, stats) = light_with(Some(backdrop));
        assert_alike(&picture, &expected, 0.03);
        assert_eq!((stats.voxel_size, stats.overflow.reach), (alone.voxel_size, is_out_of_reach));
        assert!(stats.bytes < 170_000_000, "{stats:?}");
    }
}

#[test]
fn a_glowing_dome_lights_the_ground_from_within_reach_or_beyond() {
    for radius in [300.0, 400_000.0] {
        let parts = [(floor(0.0, 2.0), grey(0.0)), (dome(radius), glowing(0.0, PI))];
        let mut rig = Rig::with(scene(parts), Settings { cells: 16, ..Settings::default() });
        assert_near(rig.look([0.0, 1.0, 0.0], [0.0; 3]).frames(16).mean().x, PI, 0.05);
        assert_eq!(rig.gi.stats().overflow.reach, radius > 1e5);
    }
}

#[test]
fn a_vast_scene_with_nothing_small_in_it_is_held_whole() {
    let mut gi = Gi::new(Settings::default(), Capabilities::default()).unwrap();
    gi.add_scene(&scene([(room([-1e5; 3], [1e5; 3]), grey(0.5))])).unwrap();
    gi.update(DVec3::ZERO).unwrap();
    assert!(!gi.stats().overflow.reach);
    gi.add_scene(&scene([(cube(5.0), grey(0.5))])).unwrap();
    gi.update(DVec3::ZERO).unwrap();
    assert!(gi.stats().overflow.reach && gi.stats().voxel_size < 0.03);
}

#[test]
fn a_full_pool_of_surfels_and_a_full_atlas_show_in_the_stats() {
    let mut rig = Rig::new(Scene::default());
    let settings = Settings { cells: 32, max_levels: 1, ..Settings::default() };
    let small = Capabilities { max_buffer_bytes: 1 << 20, ..rig.gpu.backend.capabilities() };
    rig.gi = Gi::new(settings, small).unwrap();
    let mut overflow_with = |scene: Scene| {
        rig.gi.add_scene(&scene).unwrap();
        rig.frames(4);
        rig.gi.stats().overflow
    };
    let floors = |count| scene((0..count).map(|i| (floor(i as f32 / 16.0, 1.0), grey(0.5))));
    assert_eq!(overflow_with(floors(2)), Overflow::default());
    let mut lacking_surfels = Overflow::default();
    lacking_surfels.surfels = true;
    assert_eq!(overflow_with(floors(30)), lacking_surfels);
    let image = Image { size: UVec2::splat(512), texels: vec![[255; 4]; 512 * 512] };
    let poster = Material { emission_texture: Some(Texture::new(image)), ..glowing(0.5, 1.0) };
    assert!(overflow_with(scene([(floor(0.5, 1.0), poster)])).textures);
}
