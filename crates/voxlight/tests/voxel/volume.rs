//! Edits, meshing and queries.

use std::collections::HashMap;

use glam::{DQuat, DVec3, UVec3, Vec3};
use voxlight::backend::Gpu;
use voxlight::plan::Plan;
use voxlight::scene::{GridLayout, Mesh};
use voxlight::voxel::{GpuMesh, Hit, MeshStyle, Probe, Region, Shape, Sweep, Triangles, Volume};

use crate::INSIDE;
use crate::reference::{Triangle, random_point, world_triangles};
use crate::shapes::scene_of;

/// From -8 to 8 in voxels of 0.5.
const LAYOUT: GridLayout =
    GridLayout { dims: UVec3::splat(32), origin: DVec3::splat(-8.0), voxel_size: 0.5 };

struct World {
    gpu: Gpu,
    plan: Plan,
    volume: Volume,
}

impl World {
    /// Solid below y = 0.
    fn ground() -> Self {
        let (gpu, mut plan) = (Gpu::open_portable().unwrap(), Plan::new());
        let mut volume = Volume::new(&mut plan, gpu.backend.capabilities(), LAYOUT, 2.0).unwrap();
        let (centre, half_size) = (DVec3::NEG_Y * 50.0, DVec3::splat(50.0));
        volume
            .add(&mut plan, Shape::Cuboid { centre, half_size, rotation: DQuat::IDENTITY })
            .unwrap();
        Self { gpu, plan, volume }
    }

    fn carve_sphere(&mut self, centre: DVec3, radius: f64) -> Region {
        self.volume.carve(&mut self.plan, Shape::Sphere { centre, radius }).unwrap()
    }

    /// Sorted, so that two meshes can be compared.
    fn mesh(&mut self, region: Region, style: MeshStyle) -> Vec<Triangle> {
        let mut pending = self.volume.mesh(&mut self.plan, region, style).unwrap();
        loop {
            assert_eq!(pending.poll(&mut self.plan, &mut self.volume), Ok(None));
            self.gpu.run(&mut self.plan).unwrap();
            if let Some(mesh) = pending.poll(&mut self.plan, &mut self.volume).unwrap() {
                let mut triangles = world_triangles(&scene_of([mesh]));
                triangles.sort_by_key(|triangle| triangle.map(key));
                return triangles;
            }
        }
    }

    fn probe(&mut self, points: &[DVec3]) -> Vec<Probe> {
        let answers = self.volume.probe(&mut self.plan, points).unwrap();
        assert_eq!(answers.get(), None);
        self.gpu.run(&mut self.plan).unwrap();
        answers.get().unwrap()
    }

    fn sweep(&mut self, sweep: Sweep) -> Option<Hit> {
        let answers = self.volume.sweep(&mut self.plan, &[sweep]).unwrap();
        self.gpu.run(&mut self.plan).unwrap();
        answers.get().unwrap()[0]
    }
}

fn key(point: DVec3) -> [u64; 3] {
    point.to_array().map(f64::to_bits)
}

/// The volume within triangles, which have to be closed.
fn enclosed(triangles: &[Triangle]) -> f64 {
    let mut edges = HashMap::<_, i32>::new();
    for (p, q) in triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
        *edges.entry((key(p), key(q))).or_default() += 1;
        *edges.entry((key(q), key(p))).or_default() -= 1;
    }
    assert!(edges.values().all(|&surplus| surplus == 0), "the mesh is open");
    triangles.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum()
}

#[test]
fn chunks_join_into_a_closed_mesh_of_the_right_volume() {
    let mut world = World::ground();
    let chunks: Vec<_> = world.volume.region().chunks(12).collect();
    let volumes = |world: &mut World| {
        [MeshStyle::Blocky, MeshStyle::Smooth].map(|style| {
            enclosed(&chunks.iter().flat_map(|&chunk| world.mesh(chunk, style)).collect::<Vec<_>>())
        })
    };
    let before = volumes(&mut world);
    assert!((before[0] - 16.0 * 16.0 * 8.0).abs() < 1e-6, "{before:?}");
    world.carve_sphere(DVec3::new(0.1, -4.0, 0.2), 3.0);
    for (before, after) in before.into_iter().zip(volumes(&mut world)) {
        let ball = 36.0 * std::f64::consts::PI;
        assert!(((before - after) / ball - 1.0).abs() < 0.04, "{before} to {after}");
    }
}

#[test]
fn an_edit_changes_no_mesh_outside_the_region_that_it_returns() {
    let (mut world, mut rng) = (World::ground(), fastrand::Rng::with_seed(2));
    let layers: Vec<_> =
        (0..32).map(|x| Region { low: UVec3::X * x, end: UVec3::new(x + 1, 32, 32) }).collect();
    let meshes = |world: &mut World| -> Vec<_> {
        layers.iter().map(|&layer| world.mesh(layer, MeshStyle::Smooth)).collect()
    };
    let mut before = meshes(&mut world);
    for _ in 0..4 {
        let changed = world.carve_sphere(random_point(&mut rng) * DVec3::new(3.0, 0.5, 3.0), 2.0);
        let after = meshes(&mut world);
        let differing: Vec<_> =
            (0..32).filter(|&x| before[x as usize] != after[x as usize]).collect();
        assert!(differing.len() >= 7 && changed.size().x <= 15);
        assert!(differing.iter().all(|x| (changed.low.x..changed.end.x).contains(x)));
        before = after;
    }
    assert_eq!(world.carve_sphere(DVec3::splat(99.0), 1.0).chunks(8).count(), 0);
}

#[test]
fn a_region_with_more_surface_than_expected_is_meshed_whole() {
    let mut world = World::ground();
    world.volume.clear(&mut world.plan);
    for layer in 0..16 {
        let centre = DVec3::Y * (f64::from(layer) - 7.75);
        let slab =
            Shape::Cuboid { centre, half_size: [9.0, 0.25, 9.0].into(), rotation: DQuat::IDENTITY };
        world.volume.add(&mut world.plan, slab).unwrap();
    }
    let triangles = world.mesh(world.volume.region(), MeshStyle::Blocky);
    assert_eq!(triangles.len(), 16 * 2 * (2 * 32 * 32 + 4 * 32));
    assert!((enclosed(&triangles) - 16.0 * 16.0 * 8.0).abs() < 1e-6);
}

#[test]
fn a_mesh_edits_as_the_box_that_it_is() {
    let (centre, half_size) = (DVec3::new(6.1, 0.3, -1.2), DVec3::new(3.0, 1.5, 2.0));
    let rotation = DQuat::from_scaled_axis([0.3, 0.5, 0.7].into());
    let mut scene = scene_of([Mesh::cuboid(-half_size.as_vec3(), half_size.as_vec3())]);
    scene.instances[0].transform = glam::DAffine3::from_quat(rotation);
    let mut rng = fastrand::Rng::with_seed(6);
    let points: Vec<_> = (0..2000).map(|_| centre + random_point(&mut rng) * 4.0).collect();
    for edit in [Volume::add, Volume::carve] {
        let [by_box, by_mesh] = [false, true].map(|use_mesh| {
            let mut world = World::ground();
            let triangles = Triangles::new(&scene, INSIDE).unwrap();
            let mesh = GpuMesh::new(&mut world.plan, Default::default(), &triangles).unwrap();
            let shape = match use_mesh {
                true => Shape::Mesh { mesh: &mesh, offset: centre },
                false => Shape::Cuboid { centre, half_size, rotation },
            };
            edit(&mut world.volume, &mut world.plan, shape).unwrap();
            world.probe(&points)
        });
        assert_ne!(by_box, World::ground().probe(&points));
        assert!(by_box.iter().zip(by_mesh).all(|(a, b)| (a.distance - b.distance).abs() < 0.1));
    }
}

#[test]
fn probes_rays_and_spheres_find_the_ground_and_a_crater_in_it() {
    let mut world = World::ground();
    world.carve_sphere(DVec3::ZERO, 4.0);
    let points = [[6.0, 1.2, 0.0], [6.0, -0.7, 0.0], [0.0, -3.0, 0.0], [0.0, -20.0, 0.0]];
    let probes = world.probe(&points.map(DVec3::from));
    let expected = [(1.2, Vec3::Y), (-0.7, Vec3::Y), (1.0, Vec3::Y), (12.0, Vec3::NEG_Y)];
    for (probe, (distance, gradient)) in probes.iter().zip(expected) {
        assert_eq!(probe.occupied, distance < 0.0);
        assert!((probe.distance - distance).abs() < 0.03 && probe.gradient.dot(gradient) > 0.999);
    }
    let slant = DVec3::new(0.6, -0.8, 0.0);
    let cases = [
        (Sweep::ray(DVec3::new(6.0, 1e9, 0.0), DVec3::NEG_Y * 3.0), Some((1e9, Vec3::Y))),
        (Sweep::ray(DVec3::ZERO, slant), Some((4.0, -slant.as_vec3()))),
        (Sweep { radius: 2.0, ..Sweep::ray(DVec3::Y * 7.0, DVec3::NEG_Y) }, Some((9.0, Vec3::Y))),
        (
            Sweep { radius: 1.0, ..Sweep::ray([6.0, 0.5, 0.0].into(), DVec3::X) },
            Some((0.0, Vec3::Y)),
        ),
        (Sweep { length: 3.9, ..Sweep::ray(DVec3::ZERO, slant) }, None),
        (Sweep::ray(DVec3::Y, DVec3::X), None),
        (Sweep::ray(DVec3::Y * 99.0, DVec3::Y), None),
        (Sweep::ray(DVec3::Y, DVec3::ZERO), None),
    ];
    for (sweep, expected) in cases {
        let hit = world.sweep(sweep);
        assert_eq!(hit.is_some(), expected.is_some(), "{sweep:?}");
        if let Some((hit, (distance, normal))) = hit.zip(expected) {
            assert!(
                (hit.distance - distance).abs() < 0.04 && hit.normal.dot(normal) > 0.999,
                "{hit:?}"
            );
        }
    }
    let too_wide = Sweep { radius: 2.1, ..Sweep::ray(DVec3::Y, DVec3::X) };
    assert!(world.volume.sweep(&mut world.plan, &[too_wide]).is_err());
    assert_eq!(world.probe(&[]), []);
}

#[test]
fn a_sphere_outside_the_grid_stops_where_it_touches() {
    let mut world = World::ground();
    // Two balls just inside the grid's face at x = 8.
    let balls = [(DVec3::new(5.5, 5.0, -2.0), 2.0), (DVec3::new(6.2, 4.6, 2.5), 1.5)];
    for (centre, radius) in balls {
        world.volume.add(&mut world.plan, Shape::Sphere { centre, radius }).unwrap();
    }
    let mut rng = fastrand::Rng::with_seed(4);
    for (centre, _) in balls.into_iter().cycle().take(40) {
        let start = centre + DVec3::new(20.0, 3.0, 0.0) + 6.0 * random_point(&mut rng);
        let direction = (centre + random_point(&mut rng) - start).normalize();
        let hit = world.sweep(Sweep { radius: 2.0, ..Sweep::ray(start, direction) }).unwrap();
        let stop = start + hit.distance * direction;
        let gaps = balls.map(|(centre, radius)| stop.distance(centre) - radius);
        assert!(stop.x > 8.0 && (gaps[0].min(gaps[1]) - 2.0).abs() < 0.08, "{gaps:?} at {stop}");
        let away = (stop - balls[usize::from(gaps[1] < gaps[0])].0).normalize().as_vec3();
        assert!(hit.normal.dot(away) > 0.98 || (gaps[0] - gaps[1]).abs() < 0.5, "{hit:?}");
    }
    // It clears the ground's rim by a tenth of its radius.
    let start = DVec3::new(8.0 + 1.56, 1.56, -20.0);
    let mut world = World::ground();
    assert_eq!(world.sweep(Sweep { radius: 2.0, ..Sweep::ray(start, DVec3::Z) }), None);
}
