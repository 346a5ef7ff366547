//! Smooth edges, at rest and as things change.

use glam::{dvec3, vec3};
use voxlight_render::Error;

use crate::*;

/// Draws a frame after each of `steps` calls of `change`, which returns the deformed meshes.
pub fn animate(
    scene: &mut Scene,
    steps: u32,
    mut change: impl FnMut(&mut Scene) -> Vec<usize>,
) -> Picture {
    let gpu = &mut *gpu();
    let mut renderer = Renderer::new(gpu, scene, SIZE).unwrap();
    renderer.draw(gpu, &scene.cameras[0]).unwrap();
    for _ in 0..steps {
        let deformed = change(scene);
        renderer.update(scene, &deformed).unwrap();
        renderer.set_lights(&scene.lights);
        renderer.draw(gpu, &scene.cameras[0]).unwrap();
    }
    Picture::read(gpu, &renderer)
}

#[test]
fn a_still_edge_converges_to_its_coverage_of_each_pixel() {
    let mut scene = wall(glowing(Vec3::ONE));
    let (pixel, edge) = (2.0 / SIDE as f32, 0.02);
    scene.meshes[0] = square(Vec3::X * (edge - 2.0), 2.0);
    render(&scene, 64)
        .assert_is(0.03, |point| Vec3::splat(((edge - point.x) / pixel + 0.5).clamp(0.0, 1.0)));
}

#[test]
fn moving_edges_stay_smooth_and_leave_no_trail() {
    let step = dvec3(0.017, 0.009, 0.0);
    for moves_camera in [false, true] {
        let mut scene = wall(glowing(Vec3::ONE));
        scene.meshes[0] = Mesh::quad(Vec3::ZERO, vec3(0.4, 0.15, 0.0), vec3(-0.15, 0.4, 0.0));
        let moving = animate(&mut scene, 24, |scene| {
            match moves_camera {
                true => scene.cameras[0].transform.translation += step,
                false => scene.instances[0].transform.translation += step,
            }
            Vec::new()
        });
        let (settled, aliased) = (render(&scene, 64), render(&scene, 1));
        let ratio = moving.mean_difference(&settled) / aliased.mean_difference(&settled);
        assert!(ratio < 1.0, "{ratio} times the error of samples at pixel centres");
    }
}

#[test]
fn shadows_follow_moved_instances_deformed_meshes_and_new_lights() {
    let changes: [fn(&mut Scene) -> Vec<usize>; 4] = [
        |scene| {
            scene.instances[1].transform.translation.x = 1.0;
            Vec::new()
        },
        // This leap makes the hierarchy over instances worth building again.
        |scene| {
            scene.instances[1].transform.translation = dvec3(1.0, 0.0, 5000.0);
            Vec::new()
        },
        |scene| {
            scene.meshes[1].positions.iter_mut().for_each(|position| position.x += 1.0);
            vec![1]
        },
        |scene| {
            let quarter =
                Light::directional(vec3(1.0, 0.0, -2.0), Vec3::splat(PI / 4.0 * 1.25f32.sqrt()));
            scene.lights = vec![quarter; 4];
            Vec::new()
        },
    ];
    for change in changes {
        let mut scene = Scene { lights: vec![sun(Vec3::NEG_Z)], ..wall(white()) };
        scene.add(square(vec3(-0.5, 0.0, 2.0), 0.25), white());
        let picture = animate(&mut scene, 1, change);
        // Pixels on the shadows' edges hold some of both frames.
        let at = |x: u32| picture.0[(SIDE * SIDE / 2 + x) as usize].x;
        assert!((at(8) - 1.0).abs() < 1e-4 && at(24) == 0.0, "{} {}", at(8), at(24));
    }
}

#[test]
fn an_update_that_adds_something_is_refused() {
    let mut scene = wall(white());
    let mut renderer = Renderer::new(&mut gpu(), &scene, SIZE).unwrap();
    scene.meshes[0].triangles.push([0, 1, 2]);
    assert!(matches!(renderer.update(&scene, &[0]), Err(Error::Restructured)));
    scene.instances.push(scene.instances[0]);
    assert!(matches!(renderer.update(&scene, &[]), Err(Error::Restructured)));
}

#[test]
fn one_instance_among_thousands_takes_its_shadow_along() {
    let (gpu, mut scene) = (&mut *gpu(), wall(white()));
    scene.lights.push(sun(Vec3::NEG_Z));
    let mover = scene.add(square(2.0 * Vec3::Z, 0.25), white());
    let tile = scene.instances[mover];
    scene.instances.extend((0..4000).map(|index| {
        let place = DVec3::new(3.0 + f64::from(index % 64), f64::from(index / 64), 0.0);
        voxlight_scene::Instance { transform: DAffine3::from_translation(place), ..tile }
    }));
    let mut renderer = Renderer::new(gpu, &scene, SIZE).unwrap();
    for place in [Vec2::new(0.5, 0.5), Vec2::new(-0.5, 0.0)] {
        scene.instances[mover].transform.translation = place.extend(0.0).as_dvec3();
        renderer.update(&scene, &[]).unwrap();
        renderer.restart_picture();
        renderer.draw(gpu, &scene.cameras[0]).unwrap();
        let expected = Picture::from_fn(|at| lit((at - place).abs().max_element() > 0.25));
        // The second frame samples pixels' corners, which lie on the shadow's edge.
        assert!(Picture::read(gpu, &renderer).mean_difference(&expected) < 0.04);
    }
}
