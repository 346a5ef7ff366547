//! Signed distance.

use glam::{DVec3, Vec3};
use voxlight::scene::{GridLayout, Mesh, Scene};
use voxlight::voxel::{GridFit, Triangles};

use crate::reference::{Triangle, distance, random_triangle, winding_number, world_triangles};
use crate::shapes::{letter_f, letter_f_boundary, ring, scene_of, soup, tilted};
use crate::{INSIDE, centres, cramped_maker, fitted_grid, maker, shared_scene, unit_grid};

/// Returns the greatest error, in voxels.
fn assert_exact(scene: &Scene, layout: GridLayout, signed: bool) -> f64 {
    assert_exact_to(&world_triangles(scene), scene, layout, signed)
}

fn assert_exact_to(boundary: &[Triangle], scene: &Scene, layout: GridLayout, signed: bool) -> f64 {
    let grid = maker().distance(&Triangles::new(scene, INSIDE).unwrap(), layout).unwrap();
    let triangles = world_triangles(scene);
    let mut worst = 0f64;
    for ((voxel, centre), &found) in centres(layout).zip(&grid.distances) {
        let exact = distance(boundary, centre) / layout.voxel_size;
        let error = (f64::from(found.abs()) / layout.voxel_size - exact).abs();
        assert!(
            error < if exact <= 2.0 { 0.005 } else { 0.3 },
            "{voxel}: {exact} is off by {error}"
        );
        worst = worst.max(error);
        if signed && exact > 0.01 {
            assert_eq!(found < 0.0, winding_number(&triangles, centre) > 0.5, "{voxel}");
        }
    }
    worst
}

#[test]
fn is_exact_near_corners_curves_and_overlaps_and_close_everywhere() {
    let cube = scene_of([Mesh::cuboid(Vec3::ZERO, Vec3::ONE)]);
    let torus = scene_of([ring(0.3, 1.0)]);
    for (scene, boundary, resolution, padding) in [
        (cube.clone(), cube, 31, 14),
        (letter_f(), letter_f_boundary(), 40, 5),
        (torus.clone(), torus, 21, 1),
    ] {
        let (scene, boundary) = (tilted(scene), world_triangles(&tilted(boundary)));
        let fit = GridFit { padding, ..GridFit::resolution(resolution) };
        assert_exact_to(&boundary, &scene, fit.layout(scene.bounds()).unwrap(), true);
    }
}

#[test]
fn is_close_just_beyond_the_band_of_a_wall_along_the_grid() {
    let room = scene_of([Mesh::cuboid(Vec3::new(6.0, 6.3, 5.6), Vec3::new(22.0, 21.1, 20.5))]);
    assert!(assert_exact(&room, unit_grid(28, 28, 27), true) < 0.13);
}

#[test]
fn measures_to_slivers_and_to_parts_outside_the_grid() {
    let mut rng = fastrand::Rng::with_seed(11);
    for _ in 0..6 {
        let triangles: Vec<_> = (0..25).map(|_| random_triangle(&mut rng, 25.0, 20.0)).collect();
        let layout =
            GridLayout { dims: [37, 30, 33].into(), origin: DVec3::splat(-17.3), voxel_size: 1.0 };
        assert_exact(&scene_of([soup(&triangles)]), layout, false);
    }
}

#[test]
fn a_small_grid_in_a_vast_scene_measures_to_what_is_near() {
    let cube = |low: f32| Mesh::cuboid(Vec3::splat(low), Vec3::splat(low + 8.0));
    assert_exact(&scene_of([-5000.0, -9.5, 5000.0].map(cube)), unit_grid(12, 12, 12), true);
}

#[test]
fn slabs_give_the_same_distances() {
    let scene = tilted(letter_f());
    let (triangles, layout) = (Triangles::new(&scene, INSIDE).unwrap(), fitted_grid(&scene, 45));
    let whole = maker().distance(&triangles, layout).unwrap();
    let cut = cramped_maker(120_000).distance(&triangles, layout).unwrap();
    let apart = whole.distances.iter().zip(&cut.distances).map(|(a, b)| (a - b).abs());
    assert!(apart.fold(0.0, f32::max) < 0.02 * layout.voxel_size as f32);

    let tiled = cramped_maker(40_000).distance(&triangles, layout).unwrap();
    let boundary = world_triangles(&tilted(letter_f_boundary()));
    for ((voxel, centre), found) in centres(layout).zip(tiled.distances) {
        let error = f64::from(found.abs()) - distance(&boundary, centre);
        assert!(error.abs() < 0.3 * layout.voxel_size, "{voxel} is off by {error}");
    }
    let refusal =
        cramped_maker(10_000).distance(&triangles, layout).map(drop).unwrap_err().to_string();
    assert!(refusal.contains("would need") && refusal.contains("9.8 KiB"), "{refusal}");
}

/// A true distance changes by at most a voxel from one to the next, so a step shows a miss.
#[test]
fn has_no_step_far_from_a_part_with_sharp_edges() {
    let Some(scene) = shared_scene("meshes/fandisk.obj") else { return };
    let triangles = Triangles::new(&scene, INSIDE).unwrap();
    let fit = GridFit { cubic: true, ..GridFit::resolution(256) };
    let grid = maker().distance(&triangles, fit.layout(triangles.bounds()).unwrap()).unwrap();
    let limit = 1.5 * grid.layout.voxel_size as f32;
    for stride in [1, 256, 256 * 256] {
        let mut pairs =
            grid.distances.chunks(256 * stride).flat_map(|c| c.iter().zip(&c[stride..]));
        assert!(pairs.all(|(a, b)| (a - b).abs() < limit));
    }
}
