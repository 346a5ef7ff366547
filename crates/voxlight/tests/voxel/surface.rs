//! Conservative and thin surfaces, and the grids that they go into.

use glam::{DAffine3, DVec3, UVec3, Vec3};
use voxlight::scene::{BitGrid, Bounds, GridLayout, Mesh};
use voxlight::voxel::{Fill, GridFit, GridSize, Needs, Thickness, Triangles, VoxelError};

use crate::reference::{is_within, leaks, overlapped, random_triangle, world_triangles};
use crate::shapes::{scene_of, soup, tilted};
use crate::{
    INSIDE, SOLID, SURFACE, centres, cramped_maker, fitted_grid, maker, shared_scene, unit_grid,
    voxelize,
};

/// In voxels: a triangle this close to touching a voxel may go either way.
const TIE: f64 = 2e-4;

#[test]
fn equals_the_cpu_overlap_test_and_repeats_exactly() {
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..60 {
        let dims = UVec3::new(rng.u32(1..100), rng.u32(1..40), rng.u32(1..40));
        let layout = GridLayout { dims, origin: -dims.as_dvec3() * 0.15, voxel_size: 0.3 };
        let (count, largest) = [(12, 25.0), (1500, 0.8), (6000, 0.25)][rng.usize(0..3)];
        let triangles: Vec<_> =
            (0..count).map(|_| random_triangle(&mut rng, 8.0, largest)).collect();
        let scene = scene_of([soup(&triangles)]);
        let grid = voxelize(&scene, layout, SURFACE);
        assert!(is_within(&overlapped(&triangles, layout, -TIE), &grid), "missing in {dims}");
        assert!(is_within(&grid, &overlapped(&triangles, layout, TIE)), "extra in {dims}");
        assert!(grid == voxelize(&scene, layout, SURFACE));
    }
}

#[test]
fn conservative_stops_diagonal_steps_and_thin_stops_straight_ones() {
    for mesh in [Mesh::sphere(Vec3::ZERO, 1.0, 40), Mesh::cuboid(-Vec3::ONE, Vec3::ONE)] {
        let scene = tilted(scene_of([mesh]));
        let layout = fitted_grid(&scene, 45);
        let thick = voxelize(&scene, layout, SURFACE);
        let thin = voxelize(&scene, layout, Fill::Surface(Thickness::Thin));
        assert!(!leaks(&thick, layout.dims / 2, true));
        assert!(!leaks(&thin, layout.dims / 2, false));
        assert!(is_within(&thin, &thick) && thin.count() * 10 < thick.count() * 7);
    }
}

#[test]
fn a_cube_on_voxel_borders_and_on_the_bounds_is_exactly_its_own_shell() {
    let scene = scene_of([Mesh::cuboid(Vec3::splat(0.1), Vec3::splat(0.8))]);
    for padding in [0, 2] {
        let layout = GridFit { padding, ..GridFit::resolution(37) }.layout(scene.bounds()).unwrap();
        for thickness in [Thickness::Conservative, Thickness::Thin] {
            let grid = voxelize(&scene, layout, Fill::Surface(thickness));
            for (voxel, _) in centres(layout) {
                let ring = (voxel.as_ivec3() - 18 - padding as i32).abs().max_element();
                assert_eq!(grid.get(voxel), ring == 18, "{voxel}, padded by {padding}");
            }
            assert!(!leaks(&grid, layout.dims / 2, true));
        }
    }
}

#[test]
fn a_sheet_on_a_voxel_border_is_the_same_however_finely_it_is_cut() {
    let sheet = |cuts: u32| {
        let half = 4.0 / cuts as f32;
        let middle = |i: u32| Vec3::new((i % cuts) as f32, (i / cuts) as f32, 0.0) * 2.0 * half;
        let corner = Vec3::new(1.0 + half, 1.0 + half, 2.0);
        let quad = |i| Mesh::quad(corner + middle(i), Vec3::X * half, Vec3::Y * half);
        voxelize(&scene_of((0..cuts * cuts).map(quad)), unit_grid(10, 10, 4), SURFACE)
    };
    assert_eq!(sheet(1).count(), 64);
    assert!(sheet(24) == sheet(1));
}

#[test]
fn one_triangle_across_512_beside_a_million_tiny_ones_is_covered() {
    let layout = unit_grid(512, 512, 512);
    let large = [[0.0, 0.0, 3.3], [511.7, 20.1, 9.2], [30.4, 511.9, 1.6]].map(DVec3::from);
    let tiny = (0..1 << 20).map(|i| UVec3::new(i % 512, i / 512 % 512, 100 + 90 * (i >> 18)));
    let corners = |at: UVec3| DVec3::AXES.map(|axis| at.as_dvec3() + 0.25 + axis * 0.5);
    let mut triangles: Vec<_> = tiny.clone().map(corners).collect();
    triangles.insert(1000, large);
    let grid = voxelize(&scene_of([soup(&triangles)]), layout, SURFACE);
    let [least, most] = [-1e-3, 1e-3].map(|margin| {
        let mut expected: BitGrid = overlapped(&[large], layout, margin);
        tiny.clone().for_each(|voxel| expected.set(voxel));
        expected
    });
    assert!(is_within(&least, &grid) && is_within(&grid, &most));
}

#[test]
fn unusable_triangles_change_nothing_and_are_counted() {
    let clean = Mesh::cuboid(Vec3::ZERO, Vec3::ONE);
    let mut dirty = clean.clone();
    dirty.uvs.clear();
    let line = [0.1, 0.2, 0.3].map(|step| Vec3::new(1.0, 2.0, 3.0) * step * 9.0);
    dirty.positions.extend(line.into_iter().chain([Vec3::NAN, Vec3::INFINITY]));
    let [a, b, c] = clean.triangles[3];
    dirty.triangles.extend([[24, 24, 24], [0, 26, 26], [24, 25, 26], [0, 1, 27], [0, 1, 28]]);
    dirty.triangles.extend([[a, b, c], [c, b, a]]);
    let (clean, dirty) = (scene_of([clean]), scene_of([dirty]));
    let layout = fitted_grid(&clean, 20);
    assert_eq!(fitted_grid(&dirty, 20), layout);
    for fill in [SURFACE, SOLID, Fill::Inside] {
        assert!(voxelize(&dirty, layout, fill) == voxelize(&clean, layout, fill));
    }
    let skipped = |needs| Triangles::new(&dirty, needs).unwrap().report().skipped_triangles;
    assert_eq!((skipped(Needs::default()), skipped(INSIDE)), (5, 7));
}

#[test]
fn a_scene_10_000_km_away_gives_the_same_voxels() {
    let near = scene_of([Mesh::sphere(Vec3::ZERO, 1.0, 12)]);
    let mut far = near.clone();
    far.instances[0].transform = DAffine3::from_translation(DVec3::splat(1e7));
    let [near, far] = [near, far].map(|scene| voxelize(&scene, fitted_grid(&scene, 41), SOLID));
    assert!(near.words == far.words);
}

#[test]
fn slabs_join_without_a_seam() {
    let mut open = Mesh::sphere(Vec3::ZERO, 1.0, 12);
    open.triangles.truncate(380);
    let mut cramped = cramped_maker(40_000);
    for mesh in [Mesh::sphere(Vec3::ZERO, 1.0, 160), open] {
        let scene = tilted(scene_of([mesh]));
        let triangles = Triangles::new(&scene, Needs { inside: true, attributes: true }).unwrap();
        let layout = fitted_grid(&scene, 75);
        for fill in [SURFACE, Fill::Inside] {
            let whole = maker().voxelize(&triangles, layout, fill).unwrap();
            let cut = cramped.voxelize(&triangles, layout, fill).unwrap();
            assert!(cut.bits == whole.bits && cut.colors == whole.colors, "{fill:?}");
            assert!(cut.normals.iter().zip(whole.normals).all(|(a, b)| a.distance(b) < 0.02));
        }
    }
}

#[test]
fn a_grid_past_the_default_buffer_limit_runs_in_slabs() {
    let scene = scene_of([Mesh::cuboid(Vec3::ZERO, Vec3::new(4096.0, 4096.0, 70.0))]);
    let triangles = Triangles::new(&scene, Needs::default()).unwrap();
    let count = maker().count(&triangles, fitted_grid(&scene, 4096), SURFACE).unwrap();
    assert_eq!(count, 4096 * 4096 * 70 - 4094 * 4094 * 68);
}

#[test]
fn a_grid_fits_its_bounds_or_is_refused_with_its_size() {
    let bounds = Bounds { min: DVec3::ONE, max: DVec3::new(3.0, 2.1, 1.0) };
    let tight = GridFit::resolution(8).layout(bounds).unwrap();
    assert_eq!(tight, GridLayout { dims: [8, 5, 1].into(), origin: DVec3::ONE, voxel_size: 0.25 });
    let cubic = GridFit { cubic: true, ..GridFit::resolution(8) }.layout(bounds).unwrap();
    assert_eq!((cubic.dims, cubic.origin), (UVec3::splat(8), DVec3::new(1.0, 0.55, 0.0)));
    let fine = GridFit { size: GridSize::VoxelSize(1e-5), cubic: true, ..GridFit::resolution(1) };
    assert!(fine.layout(bounds).unwrap_err().to_string().contains("909.5 TiB"));
    assert!(matches!(GridFit::resolution(0).layout(bounds), Err(VoxelError::Invalid(_))));
    assert_eq!(GridFit::resolution(8).layout(Bounds::EMPTY), Err(VoxelError::NoTriangles));
}

/// The counts are cuda_voxelizer's, on its own grid.
#[test]
fn scans_count_the_same_as_another_voxelizer() {
    let scans = [
        ("meshes/stanford-bunny.obj", [56_157.0, 224_609.0, 897_975.0]),
        ("meshes/dragon_vrip.ply.gz", [41_677.0, 167_400.0, 670_605.0]),
    ];
    for (name, counts) in scans {
        let Some(scene) = shared_scene(name) else { return };
        let triangles = Triangles::new(&scene, Needs::default()).unwrap();
        let bounds = Bounds::around(world_triangles(&scene).into_flattened());
        let half = bounds.size().max_element() * (0.5 + 1.0 / 10_001.0);
        let cube = Bounds { min: bounds.centre() - half, max: bounds.centre() + half };
        for (resolution, expected) in [128, 256, 512].into_iter().zip(counts) {
            let layout = GridFit::resolution(resolution).layout(cube).unwrap();
            let count = maker().count(&triangles, layout, SURFACE).unwrap() as f64;
            assert!((count / expected - 1.0).abs() < 2e-4, "{name} at {resolution}: {count}");
        }
    }
}
