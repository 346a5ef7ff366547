//! The renderer puts detail where each of its cameras needs it.

use glam::vec3;
use voxlight_gi::Settings;
use voxlight_render::{Show, camera_at};

use crate::*;

/// The mean indirect light that the last of `cameras` sees, by voxels or by paths.
fn indirect_light(scene: &Scene, cameras: &[Camera], traces_paths: bool) -> Vec3 {
    let gpu = &mut *gpu();
    let mut renderer = Renderer::new(gpu, scene, SIZE).unwrap();
    renderer.set_sky(gpu, vec3(0.3, 0.4, 0.6)).unwrap();
    renderer.show(Show::Indirect);
    let settings = Settings { cells: 32, ..Settings::default() };
    match traces_paths {
        true => renderer.trace_paths(Some(scene)),
        false => renderer.enable_gi(gpu, scene, settings, None).unwrap(),
    }
    for frame in 0..32 {
        if frame == 16 && !traces_paths {
            renderer.restart_picture();
        }
        renderer.draw_views(gpu, cameras).unwrap();
    }
    let light = Picture::read(gpu, &renderer).mean();
    renderer.free(gpu).map(|()| light).unwrap()
}

#[track_caller]
fn assert_within(light: Vec3, expected: Vec3, share: f32) {
    assert!((light / expected - 1.0).abs().max_element() < share, "{light} for {expected}");
}

fn ground(height: f32, half_side: f32) -> Scene {
    let mut scene = Scene::default();
    let plane = Mesh::quad(Vec3::Y * height, Vec3::Z * half_side, Vec3::X * half_side);
    scene.add(plane, Material::diffuse(Vec3::splat(0.3)));
    scene
}

fn red() -> Material {
    Material::diffuse(vec3(0.8, 0.1, 0.1))
}

#[test]
fn a_distant_isometric_camera_has_the_path_tracers_light_between_a_block_and_a_wall() {
    let mut scene = ground(0.0, 200.0);
    let wall = Mesh::cuboid(vec3(-3.0, 0.0, -3.0), vec3(-2.8, 2.6, 3.0));
    scene.add(wall, Material::diffuse(Vec3::splat(0.8)));
    scene.add(Mesh::cuboid(vec3(-2.2, 0.0, 0.8), vec3(-1.2, 1.0, 2.2)), red());
    scene.lights.push(sun(vec3(-0.4, -0.9, -0.25)));
    let target = DVec3::new(-2.8, 0.8, 1.5);
    let camera = [Camera {
        projection: Projection::Orthographic { half_height: 0.7 },
        ..camera_at(target + DVec3::new(80.0, 72.0, 104.0), target, 1.0)
    }];
    assert_within(
        indirect_light(&scene, &camera, false),
        indirect_light(&scene, &camera, true),
        0.05,
    );
}

#[test]
fn each_player_of_a_split_screen_on_a_vast_plane_sees_what_one_alone_does() {
    let add_room = |scene: &mut Scene, x: f32| {
        let walls = Mesh::cuboid(vec3(x - 2.0, 0.0, -2.0), vec3(x + 2.0, 2.5, 2.0));
        scene.add(walls, Material::diffuse(Vec3::splat(0.6)));
        scene.add(Mesh::cuboid(vec3(x - 1.0, 0.0, -1.5), vec3(x + 1.0, 0.1, 0.0)), red());
        scene.lights.push(Light::point(DVec3::new(x.into(), 1.8, -0.5), Vec3::splat(5.0)));
        camera_at(DVec3::new(x.into(), 1.2, 1.5), DVec3::X * f64::from(x), 1.0)
    };
    let (mut one, mut two) = (Scene::default(), ground(-0.1, 250_000.0));
    let alone = add_room(&mut one, 0.0);
    let expected = indirect_light(&one, &[alone], false);
    let [first, second] = [0.0, 150.0].map(|x| add_room(&mut two, x));
    for cameras in [[first, second], [second, first]] {
        assert_within(indirect_light(&two, &cameras, false), expected, 0.05);
    }
}
