//! Random unions of closed parts, stored with every fault, against their closed forms.

use std::sync::LazyLock;

use fastrand::Rng;
use glam::{DAffine3, DVec3, IVec3, Vec3};
use voxlight::scene::{GridLayout, Mesh, Scene};
use voxlight::voxel::{Field, Fill, GridFit, Triangles};

use crate::reference::{Triangle, distance, random_point, voxels_between, world_triangles};
use crate::shapes::{inverted, scene_of, soup, tilted};
use crate::{INSIDE, centres, maker, voxelize};

/// Boxes have whole coordinates up to this, so that many touch and share faces.
const SIDE: i32 = 4;
const SEEDS: u64 = 600;

fn random_cell(rng: &mut Rng) -> IVec3 {
    IVec3::new(rng.i32(0..SIDE), rng.i32(0..SIDE), rng.i32(0..SIDE))
}

fn random_box(rng: &mut Rng, longest: i32) -> Mesh {
    let low = random_cell(rng);
    let high = (low + 1 + random_cell(rng) % longest).min(IVec3::splat(SIDE));
    Mesh::cuboid(low.as_vec3(), high.as_vec3())
}

fn random_boxes(rng: &mut Rng) -> Vec<Mesh> {
    let (longest, most) = [(1, 60), (2, 20), (SIDE, 8)][rng.usize(0..3)];
    (0..rng.usize(2..most)).map(|_| random_box(rng, longest)).collect()
}

fn random_sphere(rng: &mut Rng) -> Mesh {
    Mesh::sphere((2.0 + 1.5 * random_point(rng)).as_vec3(), 0.3 + 1.2 * rng.f32(), 5)
}

/// A convex part, as the outward normal and the offset of each face.
struct Convex(Vec<(DVec3, f64)>);

impl Convex {
    fn new(mesh: &Mesh) -> Self {
        let plane = |[a, b, c]: Triangle| {
            let normal = (b - a).cross(c - a);
            (normal.length() > 1e-5).then(|| (normal.normalize(), normal.normalize().dot(a)))
        };
        Self(world_triangles(&scene_of([mesh.clone()])).into_iter().filter_map(plane).collect())
    }

    /// Exact inside, and of the right sign outside.
    fn distance(&self, point: DVec3) -> f64 {
        self.0.iter().map(|(normal, offset)| normal.dot(point) - offset).fold(f64::MIN, f64::max)
    }
}

/// The parts as a careless exporter might store them.
fn with_faults(parts: &[Mesh], rng: &mut Rng, is_shuffled: bool) -> Scene {
    let mut triangles = Vec::new();
    for part in parts {
        // Turned inside out, such a one would be a cavity.
        let holds =
            |other| part.positions.iter().all(|&it| Convex::new(other).distance(it.into()) < 0.0);
        let is_enclosed = parts.iter().any(|other| !std::ptr::eq(other, part) && holds(other));
        let [front, back] =
            [part.clone(), inverted(part.clone())].map(|it| world_triangles(&scene_of([it])));
        match rng.u32(0..8) {
            0 | 1 if !is_enclosed => triangles.extend(back),
            2 => triangles.extend([front, back].concat()),
            3 => triangles.extend([back, front].concat()),
            4 => triangles.extend(front.into_iter().zip(back).flat_map(<[_; 2]>::from)),
            5 => triangles.extend(front.repeat(2)),
            _ => triangles.extend(front),
        }
    }
    if is_shuffled {
        rng.shuffle(&mut triangles);
    }
    let scene = scene_of([soup(&triangles)]);
    if rng.bool() { tilted(scene) } else { scene }
}

fn grid_around(triangles: &Triangles) -> GridLayout {
    GridFit { padding: 1, ..GridFit::resolution(17) }.layout(triangles.bounds()).unwrap()
}

fn into_parts(scene: &Scene) -> DAffine3 {
    scene.instances[0].transform.inverse()
}

#[test]
fn boxes_and_spheres_fill_their_union_with_no_warning() {
    assert_eq!(wrong_unions(SEEDS, false), [0; 0]);
}

/// Where parts share edges, nothing but a guess then tells which part a face is of.
static WRONG_IN_NO_ORDER: LazyLock<Vec<u64>> = LazyLock::new(|| wrong_unions(2000, true));

#[test]
fn with_their_triangles_in_no_order_99_in_100_do() {
    assert!(WRONG_IN_NO_ORDER.len() < 20, "{WRONG_IN_NO_ORDER:?}");
}

#[test]
#[should_panic = "these seeds"]
fn known_fault_triangles_in_no_order_do_not_always_fill_their_union() {
    assert!(WRONG_IN_NO_ORDER.is_empty(), "these seeds: {WRONG_IN_NO_ORDER:?}");
}

/// Of so many seeds, those that give a wrong voxel or a warning.
fn wrong_unions(seeds: u64, is_shuffled: bool) -> Vec<u64> {
    let is_right = |&seed: &u64| {
        let rng = &mut Rng::with_seed(seed);
        let mut parts = random_boxes(rng);
        parts.extend((0..rng.usize(0..3)).map(|_| random_sphere(rng)));
        let (scene, convex) =
            (with_faults(&parts, rng, is_shuffled), Vec::from_iter(parts.iter().map(Convex::new)));
        let triangles = Triangles::new(&scene, INSIDE).unwrap();
        let grid = voxelize(&scene, grid_around(&triangles), Fill::Inside);
        let back = into_parts(&scene);
        let agrees = |(voxel, centre)| {
            let point = back.transform_point3(centre);
            let exact = convex.iter().map(|it| it.distance(point)).fold(f64::MAX, f64::min);
            exact.abs() < 0.01 * grid.layout.voxel_size || grid.get(voxel) == (exact < 0.0)
        };
        triangles.warnings().is_empty() && centres(grid.layout).all(agrees)
    };
    (0..seeds).filter(|seed| !is_right(seed)).collect()
}

/// The signed distance to a union of boxes: to the nearest cell that is not as the point's own is.
fn to_boxes(boxes: &[Mesh]) -> impl Fn(DVec3) -> f64 + use<> {
    let convex: Vec<_> = boxes.iter().map(Convex::new).collect();
    let is_full = |middle: DVec3| convex.iter().any(|it| it.distance(middle) < 0.0);
    let middles = voxels_between(IVec3::NEG_ONE, IVec3::splat(SIDE)).map(|it| it.as_dvec3() + 0.5);
    let (full, empty): (Vec<_>, Vec<_>) = middles.partition(|&middle| is_full(middle));
    move |point| {
        let gap = |middle: &DVec3| ((point - middle).abs() - 0.5).max(DVec3::ZERO).length();
        let least = |cells: &[DVec3]| cells.iter().map(gap).fold(f64::MAX, f64::min);
        if least(&full) > 0.0 { least(&full) } else { -least(&empty) }
    }
}

#[test]
fn distance_is_to_the_boundary_of_a_union_of_boxes() {
    let is_right = |&seed: &u64| {
        let rng = &mut Rng::with_seed(seed);
        let parts = random_boxes(rng);
        let (scene, to_boxes) = (with_faults(&parts, rng, false), to_boxes(&parts));
        let (triangles, back) = (Triangles::new(&scene, INSIDE).unwrap(), into_parts(&scene));
        let layout = grid_around(&triangles);
        let points: Vec<_> = centres(layout).map(|(_, centre)| centre).collect();
        let dense = maker().distance(&triangles, layout).unwrap();
        let band = maker().band(&triangles, layout, 3.0).unwrap();
        let closest = maker().closest(&triangles, &points).unwrap();
        centres(layout).enumerate().all(|(index, (voxel, centre))| {
            let exact = to_boxes(back.transform_point3(centre));
            let error =
                |found: f32, exact: f64| (f64::from(found) - exact).abs() / layout.voxel_size;
            let cut = exact.clamp((-band.band).into(), band.band.into());
            error(dense.distances[index], exact) < 0.3
                && error(band.get(voxel), cut) < 0.01
                && error(closest.distances[index], exact) < 0.01
        })
    };
    let wrong: Vec<_> = (0..SEEDS / 5).filter(|seed| !is_right(seed)).collect();
    assert!(wrong.is_empty(), "{} seeds: {wrong:?}", wrong.len());
}

#[test]
fn no_nearest_point_is_buried_where_spheres_cut_each_other() {
    for seed in 0..SEEDS / 15 {
        let rng = &mut Rng::with_seed(seed);
        let mut parts: Vec<_> = (0..rng.usize(2..6)).map(|_| random_sphere(rng)).collect();
        parts.push(random_box(rng, SIDE));
        let (scene, convex) =
            (with_faults(&parts, rng, false), Vec::from_iter(parts.iter().map(Convex::new)));
        let (all, place) = (world_triangles(&scene_of(parts)), scene.instances[0].transform);
        let points: Vec<_> = (0..200).map(|_| 2.0 + 2.0 * random_point(rng)).collect();
        let placed: Vec<_> = points.iter().map(|&it| place.transform_point3(it)).collect();
        let triangles = Triangles::for_field(&scene, Field::default(), None).unwrap();
        let found = maker().closest(&triangles, &placed).unwrap();
        let union = |point| convex.iter().map(|it| it.distance(point)).fold(f64::MAX, f64::min);
        for ((&point, nearest), gap) in points.iter().zip(found.nearest).zip(found.distances) {
            let (nearest, gap) = (into_parts(&scene).transform_point3(nearest), f64::from(gap));
            assert!(union(nearest).abs() < 1e-4, "seed {seed}: {nearest}");
            if union(point) > 0.0 {
                assert!((gap - distance(&all, point)).abs() < 1e-4, "seed {seed}: {point}");
            } else {
                assert!(gap < union(point) + 1e-4, "seed {seed}: {point}");
                // Nothing nearer is outside.
                let mut ball = (0..50).map(|_| point + gap * random_point(rng).normalize());
                assert!(ball.all(|it| union(it) < 1e-4), "seed {seed}: {point}");
            }
        }
    }
}

#[test]
fn furniture_in_a_room_is_solid() {
    let room = inverted(Mesh::cuboid(Vec3::ZERO, Vec3::splat(8.0)));
    let mut open = room.clone();
    open.triangles.truncate(10);
    let layout = crate::unit_grid(8, 8, 8);
    for (walls, height) in [(&room, 0.0), (&room, 1.0), (&open, 0.0), (&open, 1.0)] {
        let table = Mesh::cuboid(Vec3::new(2.0, height, 2.0), Vec3::new(6.0, 4.0, 6.0));
        let grid = voxelize(&scene_of([walls.clone(), table]), layout, Fill::Inside);
        let mut within = voxels_between(IVec3::new(2, 1, 2), IVec3::new(5, 3, 5));
        assert!(within.all(|it| grid.get(it.as_uvec3())), "{} at {height}", walls.triangles.len());
    }
}

#[test]
fn hundreds_of_nested_boxes_are_full_whether_closed_or_open() {
    for faces in [12, 10] {
        let scene = scene_of((1..=300).map(|size| {
            let mut nested = Mesh::cuboid(Vec3::splat(-size as f32), Vec3::splat(size as f32));
            nested.triangles.truncate(faces);
            nested
        }));
        let layout = crate::fitted_grid(&scene, 24);
        assert_eq!(voxelize(&scene, layout, Fill::Inside).count(), 24 * 24 * 24, "{faces}");
    }
}
