//! Colours and normals.

use glam::{DAffine3, DVec3, UVec2, UVec3, Vec3, Vec4};
use voxlight::scene::{GridLayout, Image, Material, Mesh, Scene, Texture, VoxelGrid, srgb};
use voxlight::voxel::{Fill, Needs, Triangles};

use crate::reference::{area_in_voxel, random_triangle};
use crate::shapes::{inverted, letter_f, scene_of, soup};
use crate::{SOLID, SURFACE, fitted_grid, maker, unit_grid};

fn colored(scene: &Scene, layout: GridLayout, fill: Fill) -> VoxelGrid {
    let needs = Needs { inside: fill.needs_inside(), attributes: true };
    maker().voxelize(&Triangles::new(scene, needs).unwrap(), layout, fill).unwrap()
}

#[test]
fn colour_is_weighted_by_area_in_linear_light_however_finely_a_part_is_cut() {
    let strip = |x: f32, width: f32| {
        Mesh::quad(Vec3::new(x + width / 2.0, 0.5, 0.5), Vec3::X * width / 2.0, Vec3::Y * 3.0)
    };
    let mut scene = Scene::default();
    scene.add(strip(-5.0, 5.75), Material::diffuse(Vec3::X));
    for i in 0..100 {
        let mut fine = strip(0.75 + i as f32 * 0.0025, 0.0025);
        fine.colors = vec![Vec4::new(0.0, 0.0, 1.0, 1.0); 4];
        scene.add(fine, Material::default());
    }
    let grid = colored(&scene, unit_grid(1, 1, 1), SURFACE);
    // Three quarters and one quarter, encoded as sRGB.
    assert_eq!(grid.colors, [[225, 0, 137, 255]]);
    assert!(grid.normals[0].distance(Vec3::Z) < 1e-4);
}

#[test]
fn a_texture_finer_than_the_grid_is_averaged() {
    let checks =
        (0..256 * 256).map(|i| if (i + i / 256) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let image = Image { size: UVec2::splat(256), texels: checks.collect() };
    let mut scene = Scene::default();
    let material =
        Material { base_color_texture: Some(Texture::new(image)), ..Material::default() };
    scene.add(Mesh::quad(Vec3::ZERO, Vec3::X, Vec3::Y), material);
    let grid = colored(&scene, fitted_grid(&scene, 8), SURFACE);
    assert_eq!(grid.colors.len(), 64);
    assert!(grid.colors.iter().all(|color| color[0].abs_diff(188) <= 2), "{:?}", grid.colors);
}

#[test]
fn a_strip_of_a_trim_sheet_takes_no_colour_from_the_strips_beside_it() {
    let rows =
        (0..256).map(|y| [if y / 4 == 33 { [255, 0, 0, 255] } else { [0, 255, 0, 255] }; 256]);
    let image = Image { size: UVec2::splat(256), texels: rows.flatten().collect() };
    let mut wall = Mesh::quad(Vec3::ZERO, Vec3::X, Vec3::Y);
    wall.uvs.iter_mut().for_each(|uv| *uv = glam::vec2(40.0 * uv.x, (132.0 + 4.0 * uv.y) / 256.0));
    let mut scene = Scene::default();
    scene.add(
        wall,
        Material { base_color_texture: Some(Texture::new(image)), ..Material::default() },
    );
    assert_eq!(colored(&scene, fitted_grid(&scene, 8), SURFACE).colors, [[255, 0, 0, 255]; 64]);
}

#[test]
fn every_voxel_of_a_solid_has_its_colour_and_the_surface_faces_out() {
    let mut scene = Scene::default();
    scene.add(Mesh::sphere(Vec3::splat(12.0), 11.0, 30), Material::diffuse(Vec3::Y));
    for fill in [SURFACE, SOLID, Fill::Inside] {
        let grid = colored(&scene, unit_grid(24, 24, 24), fill);
        assert_eq!(grid.colors, vec![[0, 255, 0, 255]; grid.bits.count() as usize]);
        for (voxel, normal) in grid.bits.voxels().zip(&grid.normals) {
            let outward = voxel.as_vec3() - 11.5;
            if fill == SURFACE || outward.length() > 10.5 {
                assert!(normal.dot(outward.normalize()) > 0.99, "{fill:?} at {voxel}: {normal}");
            } else if outward.length() < 9.0 {
                assert_eq!(*normal, Vec3::ZERO);
            }
        }
    }
}

#[test]
fn a_mirrored_letter_has_mirrored_voxels_outward_normals_and_the_same_inside() {
    let mut mirrored = letter_f();
    let mirror =
        DAffine3::from_translation(DVec3::X * 8.0) * DAffine3::from_scale([-1.0, 1.0, 1.0].into());
    mirrored.instances.iter_mut().for_each(|instance| instance.transform = mirror);
    for fill in [SURFACE, Fill::Inside] {
        let [plain, image] =
            [&letter_f(), &mirrored].map(|f| colored(f, unit_grid(8, 12, 3), fill));
        let reflect = |voxel: UVec3| voxel.with_x(7 - voxel.x);
        assert_eq!(plain.bits.count(), image.bits.count());
        assert!(plain.bits.voxels().all(|voxel| image.bits.get(reflect(voxel))));
        let back = image.bits.voxels().position(|voxel| voxel == UVec3::new(7, 2, 1)).unwrap();
        assert!(image.normals[back].distance(Vec3::X) < 1e-3, "{}", image.normals[back]);
    }
    // A mirrored part that overlaps a plain one must not cancel it.
    let mut both = scene_of(letter_f().meshes.into_iter().cycle().take(6));
    both.instances[3..].iter_mut().for_each(|instance| instance.transform = mirror);
    assert!(colored(&both, unit_grid(8, 12, 3), Fill::Inside).bits.get(UVec3::new(4, 10, 1)));
}

/// Each triangle has a pure colour, so a voxel's colour gives the ratios of their areas in it.
#[test]
fn colour_follows_the_areas_of_random_triangles_in_a_voxel() {
    let mut rng = fastrand::Rng::with_seed(51);
    let layout = GridLayout { origin: DVec3::splat(-3.0), ..unit_grid(6, 6, 6) };
    for _ in 0..60 {
        let triangles = [(); 3].map(|()| random_triangle(&mut rng, 1.0, 40.0));
        let mut scene = Scene::default();
        for (triangle, color) in triangles.iter().zip(Vec3::AXES) {
            scene.add(soup(&[*triangle]), Material::diffuse(color));
        }
        let grid = colored(&scene, layout, SURFACE);
        for (voxel, color) in grid.bits.voxels().zip(&grid.colors) {
            let areas = triangles.map(|it| area_in_voxel(it, layout.origin + voxel.as_dvec3()));
            let sum: f64 = areas.iter().sum();
            for (area, &byte) in areas.iter().zip(color).filter(|_| sum > 0.05) {
                let found = f64::from(srgb::to_linear(f32::from(byte) / 255.0));
                assert!((found - area / sum).abs() < 0.015, "{voxel}: {color:?} for {areas:?}");
            }
        }
    }
}

#[test]
fn a_gradient_is_sampled_in_the_middle_of_what_is_in_each_voxel() {
    let mut slope = Mesh::quad(Vec3::new(4.0, 4.0, 2.3), Vec3::new(4.0, 0.0, 1.7), Vec3::Y * 4.0);
    slope.colors = slope.positions.iter().map(|it| (it / 8.0).extend(1.0)).collect();
    let grid = colored(&scene_of([slope]), unit_grid(8, 8, 5), SURFACE);
    for (voxel, color) in grid.bits.voxels().zip(&grid.colors) {
        let low = voxel.as_vec3();
        let x_at = |z: f32| (4.0 + (z - 2.3) * 4.0 / 1.7).clamp(low.x, low.x + 1.0);
        let expected = [x_at(low.z).midpoint(x_at(low.z + 1.0)), low.y + 0.5];
        for (byte, expected) in color.iter().zip(expected) {
            assert!(byte.abs_diff(srgb::to_byte(expected / 8.0)) <= 1, "{voxel}: {color:?}");
        }
    }
}

#[test]
fn hundreds_of_layers_in_one_voxel_do_not_overflow() {
    let mut scene = Scene::default();
    for layer in 0..400 {
        let sheet = Mesh::quad(Vec3::new(0.5, 0.5, 0.1 + layer as f32 / 500.0), Vec3::X, Vec3::Y);
        let sheet = if layer < 300 { inverted(sheet) } else { sheet };
        scene.add(sheet, Material::diffuse(if layer < 300 { Vec3::X } else { Vec3::Z }));
    }
    let grid = colored(&scene, unit_grid(1, 1, 1), SURFACE);
    assert_eq!(grid.colors, [[225, 0, 137, 255]]);
    assert!(grid.normals[0].abs_diff_eq(Vec3::NEG_Z, 1e-6));
}
