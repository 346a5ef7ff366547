//! The path tracer, against closed forms.

use glam::vec3;
use voxlight_render::Show;

use crate::*;

pub fn traced(
    scene: &Scene,
    frames: u32,
    prepare: impl FnOnce(&mut Gpu, &mut Renderer),
) -> Picture {
    let gpu = &mut *gpu();
    let mut renderer = Renderer::new(gpu, scene, SIZE).unwrap();
    renderer.trace_paths(Some(scene));
    prepare(gpu, &mut renderer);
    for _ in 0..frames {
        renderer.draw(gpu, &scene.cameras[0]).unwrap();
    }
    Picture::read(gpu, &renderer)
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: Vec3, share: f32) {
    assert!((actual / expected - 1.0).abs().max_element() < share, "{actual} is not {expected}");
}

#[test]
fn a_closed_room_that_glows_sums_every_bounce() {
    let albedo = vec3(0.2, 0.5, 0.8);
    let walls = Material { emission: Vec3::ONE, double_sided: true, ..Material::diffuse(albedo) };
    let mut scene = Scene { cameras: vec![front_camera()], ..Scene::default() };
    scene.add(Mesh::cuboid(Vec3::NEG_ONE, Vec3::ONE), walls.clone());
    // Stretched and mirrored, so that triangles' chances differ from their areas.
    scene.instances[0].transform = DAffine3::from_scale(DVec3::new(-1.5, 2.0, 4.0));
    scene.add(Mesh::sphere(vec3(0.5, 0.0, -2.0), 0.7, 8), walls);
    assert_near(traced(&scene, 16, |_, _| {}).mean(), 1.0 / (1.0 - albedo), 0.02);
}

#[test]
fn white_materials_vanish_in_a_white_furnace() {
    for (metallic, roughness) in [(1.0, 0.0), (1.0, 0.4), (1.0, 1.0), (0.0, 0.3)] {
        let mut scene = wall(Material { metallic, roughness, ..Material::default() });
        scene.instances[0].transform = DAffine3::from_rotation_x(0.7);
        let picture = traced(&scene, 16, |gpu, renderer| renderer.set_sky(gpu, Vec3::ONE).unwrap());
        assert_near(picture.mean(), Vec3::ONE, 0.015);
    }
}

const TINY_HALF_SIDE: f32 = 0.005;

/// A white wall under an emitter that is so small that it lights as a point would.
fn under_tiny_emitter() -> Scene {
    let mut scene = wall(white());
    let radiance = Vec3::splat(4.0 * PI / (2.0 * TINY_HALF_SIDE).powi(2));
    let emitter = Mesh::quad(2.0 * Vec3::Z, Vec3::Y * TINY_HALF_SIDE, Vec3::X * TINY_HALF_SIDE);
    scene.add(emitter, glowing(radiance));
    scene
}

fn tiny_emitters_light(at: Vec2) -> Vec3 {
    Vec3::splat(16.0 / (4.0 + at.length_squared()).powi(2))
}

#[test]
fn a_tiny_emitter_lights_as_a_point_would_with_no_noise_and_only_from_its_front() {
    let mut scene = under_tiny_emitter();
    traced(&scene, 1, |_, _| {}).assert_is(0.01, tiny_emitters_light);
    scene.meshes[1] = square(2.0 * Vec3::Z, TINY_HALF_SIDE);
    traced(&scene, 1, |_, _| {}).assert_is(0.0, |_| Vec3::ZERO);
}

#[test]
fn an_emitter_shines_once_if_it_is_there_twice_through_glass_and_not_through_a_close_cover() {
    let (mut scene, tint) = (under_tiny_emitter(), vec3(0.9, 0.5, 0.1));
    scene.instances.push(scene.instances[1]);
    let glass = Material { transmission: 1.0, specular: 0.0, ..Material::diffuse(tint) };
    scene.add(square(1.5 * Vec3::Z, 1.0), glass);
    let expected = tint * Picture::from_fn(tiny_emitters_light).mean();
    assert_near(traced(&scene, 8, |_, _| {}).mean(), expected, 0.02);
    scene.add(square(1.99995 * Vec3::Z, 1.0), Material::diffuse(Vec3::ZERO));
    traced(&scene, 1, |_, _| {}).assert_is(0.0, |_| Vec3::ZERO);
}

#[test]
fn every_pixel_gets_a_path_in_each_frame_at_any_size() {
    let (mut scene, gpu) = (wall(glowing(Vec3::ONE)), &mut *gpu());
    scene.meshes[0] = square(Vec3::ZERO, 3.0);
    for size in [UVec2::ONE, UVec2::new(17, 9), UVec2::new(131, 161)] {
        let mut renderer = Renderer::new(gpu, &scene, size).unwrap();
        renderer.trace_paths(Some(&scene));
        for emission in [Vec3::X, Vec3::Y] {
            scene.materials[0].emission = emission;
            renderer.update(&scene, &[]).unwrap();
            renderer.draw(gpu, &front_camera()).unwrap();
            assert!(Picture::read(gpu, &renderer).0.iter().all(|&pixel| pixel == emission));
        }
    }
}

#[test]
fn a_small_sun_in_a_sky_image_is_found_in_a_few_frames() {
    let size = UVec2::new(256, 128);
    let (column, row) = (236, 40);
    let mut sky = vec![Vec3::ZERO; size.element_product() as usize];
    sky[row * 256 + column] = Vec3::splat(1e4);
    let (turn, tilt) =
        (2.0 * PI * ((column as f32 + 0.5) / 256.0 - 0.5), PI * (row as f32 + 0.5) / 128.0);
    let (solid_angle, cosine) = ((PI / 128.0).powi(2) * tilt.sin(), -turn.cos() * tilt.sin());
    let picture = traced(&wall(white()), 64, |gpu, it| it.set_sky_image(gpu, size, &sky).unwrap());
    let expected = Vec3::splat(1e4 * solid_angle * cosine / PI);
    assert_near(picture.mean(), expected, 0.02);
    // By the BRDF's rays alone, nearly every pixel would still be black.
    assert!(picture.mean_difference(&Picture::from_fn(|_| expected)) < 0.3 * expected.x);
}

#[test]
fn its_direct_light_is_that_of_shading_however_many_lamps_there_are() {
    let mut scene = wall(Material { roughness: 0.5, ..Material::default() });
    scene.add(square(vec3(0.3, 0.0, 1.5), 0.3), white());
    let lamp = |index: u32| {
        let place = Vec2::from_angle(index as f32).extend(2.0).as_dvec3();
        Light::point(place, vec3(0.1, 0.002 * index as f32, 0.05))
    };
    scene.lights = (0..100).map(lamp).collect();
    let direct = traced(&scene, 32, |_, renderer| renderer.show(Show::Direct));
    assert_near(direct.mean(), render(&scene, 32).mean(), 0.01);
}
