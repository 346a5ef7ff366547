//! Narrow bands, and the kinds of field.

use glam::{DVec3, UVec3, Vec3};
use voxlight::scene::{GridLayout, Mesh};
use voxlight::voxel::{Field, Fill, GridFit, Triangles};

use crate::reference::{distance, random_triangle, winding_number, world_triangles};
use crate::shapes::{ring, scene_of, soup, tilted};
use crate::{INSIDE, centres, cramped_maker, maker, unit_grid, voxelize};

const UNSIGNED: Field = Field { unsigned: true, thickness: 0.0 };

/// Checks both the band and the dense field, in voxels of side 1.
fn assert_field(mesh: &Triangles, layout: GridLayout, width: f64, exact: impl Fn(DVec3) -> f64) {
    let band = maker().band(mesh, layout, width).unwrap();
    let dense = maker().distance(mesh, layout).unwrap();
    for ((voxel, centre), &far) in centres(layout).zip(&dense.distances) {
        let (exact, near) = (exact(centre), f64::from(band.get(voxel)));
        assert!((near - exact.clamp(-width, width)).abs() < 1e-3, "{voxel}: {near} for {exact}");
        assert!((f64::from(far) - exact).abs() < 0.3, "{voxel}: {far} for {exact}");
    }
}

#[test]
fn is_exact_for_any_triangles_at_any_width() {
    let mut rng = fastrand::Rng::with_seed(21);
    for width in [0.4, 1.0, 3.0, 7.5] {
        let triangles: Vec<_> = (0..25).map(|_| random_triangle(&mut rng, 22.0, 20.0)).collect();
        let layout = GridLayout { origin: DVec3::splat(-17.3), ..unit_grid(37, 30, 33) };
        let mesh = Triangles::for_field(&scene_of([soup(&triangles)]), UNSIGNED, None).unwrap();
        assert_field(&mesh, layout, width, |centre| distance(&triangles, centre));
    }
}

#[test]
fn tiles_give_the_same_band_and_its_signs_are_those_of_the_centres() {
    let scene = tilted(scene_of([ring(0.4, 1.0)]));
    let mesh = Triangles::new(&scene, INSIDE).unwrap();
    let layout = GridFit { padding: 2, ..GridFit::resolution(70) }.layout(mesh.bounds()).unwrap();
    let [whole, cut] = [&mut *maker(), &mut cramped_maker(60_000)]
        .map(|maker| maker.band(&mesh, layout, 2.0).unwrap());
    let (inside, triangles) = (voxelize(&scene, layout, Fill::Inside), world_triangles(&scene));
    for (index, (voxel, centre)) in centres(layout).enumerate() {
        assert!((whole.get(voxel) - cut.get(voxel)).abs() < 1e-5, "{voxel}");
        assert_eq!(whole.get(voxel) < 0.0, inside.get(voxel), "{voxel}");
        if index % 257 == 0 {
            let sign = if winding_number(&triangles, centre) > 0.5 { -1.0 } else { 1.0 };
            let exact = sign * distance(&triangles, centre).min(whole.band.into());
            assert!((f64::from(whole.get(voxel)) - exact).abs() < 1e-5, "{voxel}");
        }
    }
    assert_eq!(whole.count_inside(), inside.count());
}

#[test]
fn a_wide_grid_is_made_within_default_limits() {
    let (centre, radius) = (Vec3::new(4000.0, 4000.0, 20.0), 12.0);
    let mesh = Triangles::new(&scene_of([Mesh::sphere(centre, radius, 60)]), INSIDE).unwrap();
    let band = maker().band(&mesh, unit_grid(4096, 4096, 40), 3.0).unwrap();
    band.for_each_voxel(|voxel, found| {
        assert!((found - ((voxel.as_vec3() + 0.5).distance(centre) - radius)).abs() < 0.02);
    });
    let shell = 4.0 / 3.0 * std::f64::consts::PI * (15f64.powi(3) - 9f64.powi(3));
    assert!((band.count() as f64 / shell - 1.0).abs() < 0.02);
    assert_eq!(band.get(UVec3::new(4000, 4000, 20)), -3.0);
}

#[test]
fn a_thickness_makes_a_cup_hollow_and_leaves_a_closed_part_solid() {
    let closed = Mesh::cuboid(Vec3::splat(4.2), Vec3::splat(15.7));
    let mut cup = closed.clone();
    cup.triangles.truncate(10);
    for (part, is_closed) in [(cup, false), (closed, true)] {
        let scene = scene_of([part]);
        let triangles = world_triangles(&scene);
        let mesh =
            Triangles::for_field(&scene, Field { unsigned: false, thickness: 2.5 }, None).unwrap();
        assert!(mesh.warnings().is_empty());
        assert_field(&mesh, unit_grid(20, 20, 20), 2.0, |centre| {
            let is_inside = is_closed && winding_number(&triangles, centre) > 0.5;
            distance(&triangles, centre) * if is_inside { -1.0 } else { 1.0 } - 1.25
        });
    }
}

#[test]
fn a_small_crop_of_a_large_mesh_measures_to_what_is_far() {
    let scene = tilted(scene_of([Mesh::cuboid(Vec3::splat(-9000.0), Vec3::splat(7000.0))]));
    let (mesh, triangles) = (Triangles::new(&scene, INSIDE).unwrap(), world_triangles(&scene));
    assert_field(&mesh, unit_grid(20, 17, 9), 3.0, |centre| -distance(&triangles, centre));
}

#[test]
fn a_band_that_is_empty_or_too_wide_is_refused() {
    let mesh = Triangles::new(&scene_of([Mesh::cuboid(Vec3::ZERO, Vec3::ONE)]), INSIDE).unwrap();
    for width in [0.0, -1.0, 65.0, f64::NAN] {
        let refusal = maker().band(&mesh, unit_grid(4, 4, 4), width).unwrap_err();
        assert!(refusal.to_string().contains("at most 64 voxels"), "{refusal}");
    }
}
