//! What counts as inside.

use glam::{DVec3, Vec3};
use voxlight::scene::{GridLayout, Mesh, Scene};
use voxlight::voxel::{Fill, Triangles};

use crate::reference::{is_within, winding_number, world_triangles};
use crate::shapes::{inverted, ring, scene_of, tilted};
use crate::{INSIDE, SOLID, SURFACE, centres, fitted_grid, shared_scene, unit_grid, voxelize};

/// Checks every voxel whose centre is more than `slack` from the surface of a signed distance.
fn assert_inside(scene: &Scene, layout: GridLayout, slack: f64, distance: impl Fn(DVec3) -> f64) {
    let grid = voxelize(scene, layout, Fill::Inside);
    for (voxel, centre) in centres(layout).filter(|(_, centre)| distance(*centre).abs() > slack) {
        assert_eq!(grid.get(voxel), distance(centre) < 0.0, "{voxel} of {}", layout.dims);
    }
}

/// Intersection over union with the winding number of `truth`, on at most `samples` voxels.
fn agreement(scene: &Scene, truth: &Scene, resolution: u32, samples: u64) -> f64 {
    let layout = fitted_grid(truth, resolution);
    let (grid, triangles) = (voxelize(scene, layout, Fill::Inside), world_triangles(truth));
    let (mut rng, mut both, mut either) = (fastrand::Rng::with_seed(3), 0, 0);
    let voxels = layout.dims.as_u64vec3().element_product();
    for (voxel, centre) in centres(layout).filter(|_| rng.u64(0..voxels) < samples) {
        let inside = winding_number(&triangles, centre) > 0.5;
        both += u32::from(inside && grid.get(voxel));
        either += u32::from(inside || grid.get(voxel));
    }
    f64::from(both) / f64::from(either)
}

fn with_flips(mut scene: Scene) -> Scene {
    let mut rng = fastrand::Rng::with_seed(4);
    let faces = scene.meshes.iter_mut().flat_map(|mesh| &mut mesh.triangles);
    faces.filter(|_| rng.f32() < 0.1).for_each(|face| face.reverse());
    scene
}

#[test]
fn cubes_are_full_and_spheres_have_no_streaks_at_any_resolution() {
    let cube = scene_of([Mesh::cuboid(Vec3::splat(-0.3), Vec3::splat(0.4))]);
    let sphere = scene_of([Mesh::sphere(Vec3::ZERO, 1.0, 64)]);
    for resolution in [1, 8, 31, 33, 50, 100] {
        for fill in [SOLID, Fill::Inside] {
            let count = voxelize(&cube, fitted_grid(&cube, resolution), fill).count();
            assert_eq!(count, u64::from(resolution).pow(3));
        }
        assert_inside(&sphere, fitted_grid(&sphere, resolution), 1e-3, |p| p.length() - 1.0);
    }
}

#[test]
fn gaps_and_cavities_stay_empty() {
    let to_tube = |p: DVec3| (p.truncate().length() - 1.0).hypot(p.z) - 0.3;
    for turns in [1.0, 0.5] {
        let tube = scene_of([ring(0.3, turns)]);
        assert_inside(&tube, fitted_grid(&tube, 60), 0.01, to_tube);
    }
    let cavity = inverted(Mesh::sphere(Vec3::ZERO, 0.6, 40));
    let hollow = scene_of([Mesh::sphere(Vec3::ZERO, 1.0, 40), cavity]);
    for scene in [hollow.clone(), with_flips(hollow)] {
        assert_inside(&scene, fitted_grid(&scene, 47), 3e-3, |p| (p.length() - 0.8).abs() - 0.2);
    }
}

#[test]
fn a_sphere_less_a_twentieth_of_its_faces_is_full_and_reported_open() {
    let mut sphere = Mesh::sphere(Vec3::ZERO, 1.0, 32);
    let report = |mesh: &Mesh| Triangles::new(&scene_of([mesh.clone()]), INSIDE).unwrap().report();
    assert_eq!(report(&sphere).open_edges, 0);
    let mut rng = fastrand::Rng::with_seed(5);
    sphere.triangles.retain(|_| rng.f32() > 0.05);
    assert!(report(&sphere).open_edges > 400);
    let scene = scene_of([sphere]);
    assert_inside(&scene, fitted_grid(&scene, 64), 0.02, |p| p.length() - 1.0);
}

#[test]
fn a_skipped_sliver_does_not_make_a_closed_mesh_open() {
    let Mesh { positions, triangles, .. } = Mesh::cuboid(Vec3::splat(1000.0), Vec3::splat(1002.0));
    let mut cube = Mesh { positions, triangles, ..Mesh::default() };
    let ([a, b, c], new) = (cube.triangles.swap_remove(0), cube.positions.len() as u32);
    let [from, to, apex] = [a, b, c].map(|vertex| cube.positions[vertex as usize]);
    cube.positions.push(from.midpoint(to).move_towards(apex, 1e-4));
    cube.triangles.extend([[a, b, new], [b, c, new], [c, a, new]]);
    let report = Triangles::new(&scene_of([cube]), INSIDE).unwrap().report();
    assert_eq!((report.skipped_triangles, report.open_edges), (1, 0));
}

#[test]
fn overlapping_cubes_fill_their_union_and_an_inverted_one_fills_too() {
    let cube = |low: f32| Mesh::cuboid(Vec3::splat(low), Vec3::splat(low + 10.0));
    let to_cube = |p: DVec3, middle: f64| (p - middle).abs().max_element() - 5.0;
    let (scene, layout) = (scene_of([cube(1.0), cube(6.0)]), unit_grid(18, 18, 18));
    assert_inside(&scene, layout, 0.0, |p| to_cube(p, 6.0).min(to_cube(p, 11.0)));
    assert_inside(&scene_of([inverted(cube(1.0))]), layout, 0.0, |p| to_cube(p, 6.0));
}

/// The agreement of the first `count` sides of a box, which share no vertex.
fn agreement_of_loose_sides(count: usize) -> f64 {
    let sides = [0, 1, 2].into_iter().flat_map(|axis| {
        let [normal, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
        [1.0, -1.0].map(|side| Mesh::quad(normal * side, u * side * 0.99, v * 0.99))
    });
    let scene = tilted(scene_of(sides.take(count)));
    agreement(&scene, &scene, 50, u64::MAX)
}

#[test]
fn loose_patches_agree_with_the_winding_number() {
    assert!(agreement_of_loose_sides(6) > 0.99);
}

/// Three rays of six leave by the opening, and a tie has to be outside for a sheet to have no inside.
#[test]
#[should_panic = "the agreement is 0.94"]
fn known_fault_a_missing_lid_leaves_a_dent() {
    let agreement = agreement_of_loose_sides(5);
    assert!(agreement > 0.95, "the agreement is {agreement}");
}

#[test]
fn a_grid_within_a_mesh_is_full() {
    let scene = scene_of([Mesh::sphere(Vec3::ZERO, 50_000.0, 6)]);
    assert_eq!(voxelize(&scene, unit_grid(40, 9, 9), Fill::Inside).count(), 40 * 81);
}

#[test]
fn solid_keeps_a_part_thinner_than_a_voxel() {
    let scene = scene_of([Mesh::cuboid(Vec3::splat(1.1), Vec3::new(6.9, 1.2, 6.9))]);
    let [surface, solid, inside] =
        [SURFACE, SOLID, Fill::Inside].map(|fill| voxelize(&scene, unit_grid(8, 3, 8), fill));
    assert!(is_within(&surface, &solid));
    assert_eq!((solid.count(), inside.count()), (36, 0));
}

#[test]
fn scans_with_holes_agree_with_the_winding_number_even_with_flipped_faces() {
    for (name, samples) in [("meshes/stanford-bunny.obj", 600), ("meshes/dragon_vrip.ply.gz", 60)] {
        let Some(scan) = shared_scene(name) else { return };
        assert!(agreement(&scan, &scan, 96, samples) >= 0.99, "{name}");
        let layout = fitted_grid(&scan, 96);
        let clean = voxelize(&scan, layout, Fill::Inside);
        let flipped = voxelize(&with_flips(scan), layout, Fill::Inside);
        let differing: u32 =
            clean.words.iter().zip(flipped.words).map(|(a, b)| (a ^ b).count_ones()).sum();
        assert!(u64::from(differing) * 1000 < clean.count(), "{name}: {differing}");
    }
}

#[test]
fn a_sheet_has_no_inside_at_any_angle() {
    let scene = tilted(scene_of([Mesh::quad(Vec3::ZERO, Vec3::X, Vec3::Y)]));
    assert_eq!(voxelize(&scene, fitted_grid(&scene, 40), Fill::Inside).count(), 0);
}
