//! Watertight meshes.

use std::collections::{HashMap, HashSet};

use glam::{DVec3, Vec3};
use voxlight::scene::{GridLayout, Mesh, Scene};
use voxlight::voxel::{Field, GridFit, REMESH_BAND, Triangles, remesh};

use crate::reference::{random_triangle, world_triangles};
use crate::shapes::{scene_of, soup, tilted};
use crate::{maker, unit_grid};

/// Checks that the result is closed and manifold, and returns it with its volume.
fn remeshed(scene: &Scene, layout: GridLayout) -> (Scene, f64) {
    let triangles = Triangles::for_field(scene, Field::default(), None).unwrap();
    let closed = remesh(&maker().band(&triangles, layout, REMESH_BAND.into()).unwrap());
    let mesh = &closed.meshes[0];
    // For each vertex, the neighbour that follows each other one round it.
    let mut fans = vec![HashMap::new(); mesh.positions.len()];
    for (a, b, c) in mesh.triangles.iter().flat_map(|&[a, b, c]| [(a, b, c), (b, c, a), (c, a, b)])
    {
        assert!(fans[a as usize].insert(b, c).is_none(), "an edge has too many triangles");
    }
    for fan in &fans {
        let first = *fan.keys().next().unwrap();
        let round = std::iter::successors(Some(fan[&first]), |it| (*it != first).then(|| fan[it]));
        assert_eq!(round.count(), fan.len(), "a vertex has two fans");
    }
    let places: HashSet<_> =
        mesh.positions.iter().map(|it| it.to_array().map(f32::to_bits)).collect();
    assert_eq!(places.len(), mesh.positions.len());
    let volume = world_triangles(&closed).iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
    (closed, volume)
}

fn padded(scene: &Scene, resolution: u32) -> GridLayout {
    GridFit { padding: REMESH_BAND, ..GridFit::resolution(resolution) }
        .layout(scene.bounds())
        .unwrap()
}

#[test]
fn any_soup_becomes_closed_and_manifold_even_where_the_grid_cuts_it() {
    let mut rng = fastrand::Rng::with_seed(41);
    for count in [1, 10, 100, 1000] {
        let triangles: Vec<_> = (0..count).map(|_| random_triangle(&mut rng, 20.0, 30.0)).collect();
        let scene = scene_of([soup(&triangles)]);
        assert!(remeshed(&scene, padded(&scene, 70)).1 > 0.0);
        remeshed(&scene, GridLayout { origin: DVec3::splat(-16.0), ..unit_grid(32, 37, 29) });
    }
}

#[test]
fn a_sphere_keeps_its_shape_and_a_grid_within_it_gives_a_box() {
    let scene = scene_of([Mesh::sphere(Vec3::ZERO, 100.0, 80)]);
    let layout = padded(&scene, 70);
    let (closed, volume) = remeshed(&scene, layout);
    let corners = world_triangles(&closed).into_flattened();
    assert!(corners.iter().all(|it| (it.length() - 100.0).abs() < 0.05 * layout.voxel_size));
    assert!((volume / (4e6 / 3.0 * std::f64::consts::PI) - 1.0).abs() < 0.005);
    assert!((remeshed(&scene, unit_grid(40, 40, 40)).1 / 64_000.0 - 1.0).abs() < 0.005);
}

#[test]
fn a_sheet_becomes_one_body_with_no_holes() {
    let flat = scene_of([Mesh::quad(Vec3::ZERO, Vec3::X, Vec3::Y)]);
    for scene in [flat.clone(), tilted(flat)] {
        let Mesh { positions, triangles, .. } = &remeshed(&scene, padded(&scene, 50)).0.meshes[0];
        // Euler's characteristic, with three edges for every two triangles.
        assert_eq!(positions.len(), 2 + triangles.len() / 2);
    }
}

#[test]
fn a_speck_survives_wherever_it_is_in_its_voxel() {
    for step in 0..=8 {
        let centre = Vec3::splat(32.0 - step as f32 / 16.0);
        let scene = scene_of([Mesh::sphere(centre, 0.01, 4)]);
        assert!(remeshed(&scene, unit_grid(40, 40, 40)).1 > 0.0, "{centre}");
    }
}
