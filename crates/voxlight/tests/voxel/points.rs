//! Exact queries, and the points of a training set.

use glam::{DVec3, Vec3};
use voxlight::scene::{Bounds, Mesh};
use voxlight::voxel::{Field, Sampling, Triangles};

use crate::reference::{distance, random_point, random_triangle, winding_number, world_triangles};
use crate::shapes::{ring, scene_of, soup, tilted};
use crate::{INSIDE, maker};

#[test]
fn distance_point_and_face_are_those_of_a_search_through_all_triangles() {
    let mut rng = fastrand::Rng::with_seed(31);
    for count in [1, 5, 64, 700] {
        let triangles: Vec<_> = (0..count).map(|_| random_triangle(&mut rng, 20.0, 15.0)).collect();
        let field = Field { unsigned: true, thickness: 0.0 };
        let mesh = Triangles::for_field(&scene_of([soup(&triangles)]), field, None).unwrap();
        let points: Vec<_> = (0..301).map(|_| 30.0 * random_point(&mut rng)).collect();
        let found = maker().closest(&mesh, &points).unwrap();
        for (row, &point) in points.iter().enumerate() {
            let (exact, nearest) = (distance(&triangles, point), found.nearest[row]);
            assert!((f64::from(found.distances[row]) - exact).abs() < 1e-4, "{point}");
            assert!((nearest.distance(point) - exact).abs() < 1e-4, "{point}");
            assert!(distance(&[triangles[found.faces[row] as usize]], nearest) < 1e-4, "{point}");
        }
    }
}

#[test]
fn signs_are_those_of_the_winding_number() {
    let mut rng = fastrand::Rng::with_seed(32);
    let scene = tilted(scene_of([ring(0.45, 1.0)]));
    let (mesh, triangles) = (Triangles::new(&scene, INSIDE).unwrap(), world_triangles(&scene));
    let points: Vec<_> = (0..1000).map(|_| 1.5 * random_point(&mut rng)).collect();
    for (point, found) in points.iter().zip(maker().closest(&mesh, &points).unwrap().distances) {
        assert_eq!(found < 0.0, winding_number(&triangles, *point) > 0.5, "{point}");
    }
}

/// From there every leaf has to be visited, which takes many dispatches.
#[test]
fn the_middle_of_a_fine_sphere_is_measured_and_a_bad_point_refused() {
    let scene = scene_of([Mesh::sphere(Vec3::ZERO, 1.0, 160)]);
    let (mesh, point) = (Triangles::new(&scene, INSIDE).unwrap(), DVec3::splat(1e-4));
    let found = maker().closest(&mesh, &[point]).unwrap();
    assert!(
        (f64::from(found.distances[0]) + distance(&world_triangles(&scene), point)).abs() < 1e-6
    );
    assert!(maker().closest(&mesh, &[]).unwrap().distances.is_empty());
    assert!(maker().closest(&mesh, &[DVec3::NAN]).is_err());
}

#[test]
fn samples_are_spread_by_area_over_the_boundary_alone() {
    // Together a box of 3 × 1 × 1, of whose area the two ends have a seventh.
    let scene =
        scene_of([0.0, 1.0].map(|x| Mesh::cuboid(Vec3::X * x, Vec3::new(x + 2.0, 1.0, 1.0))));
    let mesh = Triangles::new(&scene, INSIDE).unwrap();
    let sampling = Sampling { surface: 20_000, near: 20_000, volume: 100, spread: 0.002, seed: 5 };
    let bounds = Bounds { min: DVec3::splat(7.0), max: DVec3::splat(8.0) };
    let points = sampling.points(&mesh, bounds).unwrap();
    assert_eq!(points, sampling.points(&mesh, bounds).unwrap());
    let to_box = |it: &DVec3| {
        ((it - DVec3::new(1.5, 0.5, 0.5)).abs() - DVec3::new(1.5, 0.5, 0.5)).max_element()
    };
    let (surface, near, volume) = (&points[..20_000], &points[20_000..40_000], &points[40_000..]);
    assert!(surface.iter().all(|it| to_box(it).abs() < 1e-6));
    let at_ends = surface.iter().filter(|it| (it.x - 1.5).abs() > 1.5 - 1e-6).count();
    assert!((at_ends as f64 / 20_000.0 - 1.0 / 7.0).abs() < 0.01, "{at_ends}");
    let deviation = (near.iter().map(|it| to_box(it).powi(2)).sum::<f64>() / 20_000.0).sqrt();
    assert!((deviation / 0.006 - 1.0).abs() < 0.05, "{deviation}");
    assert!(volume.len() == 100 && volume.iter().all(|it| (it - 7.5).abs().max_element() <= 0.5));
}
