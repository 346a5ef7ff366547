//! The BRDF's tables, in whole pictures.

use glam::vec3;
use voxlight_gi::Settings;
use voxlight_render::Effects;

use crate::*;

fn white_metal(roughness: f32) -> Material {
    Material { metallic: 1.0, roughness, ..white() }
}

fn in_perspective(mesh: Mesh, material: Material) -> Scene {
    let mut scene = Scene::default();
    scene.add(mesh, material);
    let transform = DAffine3::from_translation(2.0 * DVec3::Z);
    let projection = Projection::Perspective { vertical_fov: 1.2 };
    scene.cameras.push(Camera { transform, projection, near: 0.1, far: f32::INFINITY });
    scene
}

#[test]
fn a_white_metal_sphere_and_plane_vanish_in_a_white_furnace() {
    let gpu = &mut *gpu();
    let settings = Settings { cells: 16, ..Settings::default() };
    for mesh in [Mesh::sphere(Vec3::ZERO, 1.0, 48), square(Vec3::ZERO, 1.0)] {
        for (roughness, reflections) in
            [(0.0, true), (0.0, false), (0.3, true), (0.6, false), (1.0, false)]
        {
            let scene = in_perspective(mesh.clone(), white_metal(roughness));
            let mut renderer = Renderer::new(gpu, &scene, SIZE).unwrap();
            renderer.set_sky(gpu, Vec3::ONE).unwrap();
            renderer.enable_gi(gpu, &scene, settings, None).unwrap();
            renderer.set_effects(Effects { reflections, ..Effects::default() });
            for _ in 0..12 {
                renderer.restart_picture();
                renderer.draw(gpu, &scene.cameras[0]).unwrap();
            }
            Picture::read(gpu, &renderer).assert_is(0.01, |_| Vec3::ONE);
        }
    }
}

#[test]
fn a_picture_from_the_table_is_within_a_percent_of_that_from_formulas() {
    let gpu = &mut *gpu();
    for roughness in [0.1, 0.35, 1.0] {
        let mut scene = in_perspective(square(Vec3::ZERO, 2.0), white_metal(roughness));
        scene.lights.push(sun(vec3(0.2, 0.1, -1.0)));
        let [formulas, table] = [false, true].map(|from_table| {
            let mut renderer = Renderer::new(gpu, &scene, SIZE).unwrap();
            renderer.shade_from_table(from_table);
            renderer.draw(gpu, &scene.cameras[0]).unwrap();
            Picture::read(gpu, &renderer)
        });
        assert!(table.mean_difference(&formulas) > 0.0);
        for (a, b) in formulas.0.iter().zip(&table.0) {
            assert!((b.x / a.x - 1.0).abs() < 0.01, "{b} is not {a} at roughness {roughness}");
        }
    }
}
