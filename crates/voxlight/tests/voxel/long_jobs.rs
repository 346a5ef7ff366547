//! A job that may take long is cut into several submissions, with the same result.

use glam::{DVec3, UVec3, Vec3, dvec3, vec3};
use voxlight::backend::Gpu;
use voxlight::plan::{Capabilities, Plan};
use voxlight::scene::{GridLayout, Mesh, Scene};
use voxlight::voxel::{
    Fill, GpuMesh, MeshStyle, Needs, Shape, Sweep, Triangles, Volume, VoxelError, Voxelizer,
};

use crate::reference::random_point;
use crate::shapes::scene_of;
use crate::{SOLID, SURFACE, maker, unit_grid};

const ALL: Needs = Needs { inside: true, attributes: true };

/// Boxes 2.5 voxels thick at every eighth voxel along x, which reach `size` to each side.
fn walls(size: f32) -> Scene {
    scene_of((0..256).map(|wall| {
        let start = vec3(8.0 * wall as f32 + 0.25, -size, -size);
        Mesh::cuboid(start, vec3(start.x + 2.5, size, size))
    }))
}

fn splits(scene: &Scene, layout: GridLayout, fill: Fill) -> usize {
    let (mut plan, capabilities) = (Plan::new(), Capabilities::default());
    let mesh = GpuMesh::new(&mut plan, capabilities, &Triangles::new(scene, ALL).unwrap()).unwrap();
    let keep = |_: &mut Plan, _| Ok::<_, VoxelError>(());
    Voxelizer::new(capabilities).occupancy(&mut plan, &mesh, layout, fill, keep).unwrap();
    plan.splits().len()
}

#[test]
fn only_long_jobs_are_split() {
    let ball = scene_of([Mesh::sphere(Vec3::splat(256.0), 250.0, 200)]);
    assert_eq!(splits(&ball, unit_grid(512, 512, 512), SOLID), 0);
    // 512 sheets of 2048² voxels, no two of them in one word.
    let billions = splits(&walls(2048.0), unit_grid(2048, 2048, 2048), SURFACE);
    assert!(billions >= 50, "{billions}");
    let elsewhere = GridLayout { origin: [0.0, 9e3, 0.0].into(), ..unit_grid(2048, 512, 512) };
    assert_eq!(splits(&walls(2048.0), elsewhere, SURFACE), 0);
}

#[test]
fn a_split_job_gives_the_same_grid() {
    // The grid sees so little of the large walls that they are in fact quick.
    let (large, small, layout) = (walls(2048.0), walls(40.0), unit_grid(2048, 32, 2));
    for fill in [SURFACE, Fill::Inside] {
        assert!(splits(&large, layout, fill) > 0 && splits(&small, layout, fill) == 0);
        let [split, whole] = [&large, &small].map(|scene| {
            maker().voxelize(&Triangles::new(scene, ALL).unwrap(), layout, fill).unwrap()
        });
        assert!(whole.bits.get(UVec3::X * 2042) && !whole.bits.get(UVec3::X * 2043));
        assert_eq!((split.bits, split.colors), (whole.bits, whole.colors));
    }
}

#[test]
fn only_long_work_on_a_volume_is_split() {
    let (mut plan, layout) = (Plan::new(), unit_grid(2048, 2048, 2048));
    let capabilities = Capabilities { max_buffer_bytes: 1 << 31, ..Capabilities::default() };
    let mut volume = Volume::new(&mut plan, capabilities, layout, 8.0).unwrap();
    let mut take_splits = |work: &dyn Fn(&mut Volume, &mut Plan)| {
        plan.clear();
        work(&mut volume, &mut plan);
        plan.splits().len()
    };
    let centre = DVec3::splat(1024.0);
    for (radius, rays, is_long) in [(12.0, 1000, false), (380.0, 100_000, true)] {
        let ball = Shape::Sphere { centre, radius };
        let splits = [
            take_splits(&|volume, plan| _ = volume.carve(plan, ball).unwrap()),
            take_splits(&|volume, plan| {
                let changed = volume.carve(&mut Plan::new(), ball).unwrap();
                volume.mesh(plan, changed, MeshStyle::Smooth).unwrap();
            }),
            take_splits(&|volume, plan| {
                volume.sweep(plan, &vec![Sweep::ray(centre, DVec3::X); rays]).unwrap();
            }),
        ];
        assert_eq!(splits.map(|count| count > 0), [is_long; 3], "{splits:?}");
    }
    assert!(take_splits(&|volume, plan| volume.clear(plan)) >= 30);
}

#[test]
fn split_queries_get_the_answers_of_whole_ones() {
    let (mut gpu, mut plan) = (Gpu::open_portable().unwrap(), Plan::new());
    let mut volume =
        Volume::new(&mut plan, Default::default(), unit_grid(2048, 8, 8), 2.0).unwrap();
    volume.add(&mut plan, Shape::Sphere { centre: dvec3(20.0, 4.0, 4.0), radius: 3.0 }).unwrap();
    let mut rng = fastrand::Rng::with_seed(3);
    // They are long, but all hit soon.
    let rays: Vec<_> =
        (0..15_000).map(|_| Sweep::ray(4.0 + random_point(&mut rng), DVec3::X)).collect();
    let [split, whole] = [f64::INFINITY, 30.0].map(|length| {
        let rays: Vec<_> = rays.iter().map(|&ray| Sweep { length, ..ray }).collect();
        let answers = volume.sweep(&mut plan, &rays).unwrap();
        assert_eq!(plan.splits().is_empty(), length.is_finite());
        gpu.run(&mut plan).unwrap();
        answers.get().unwrap()
    });
    assert!(split == whole && whole.iter().all(Option::is_some));
}
