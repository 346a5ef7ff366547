//! A job that may take long is cut into several submissions, with the same result.

use glam::{UVec3, Vec3, vec3};
use voxlight::plan::{Capabilities, Plan};
use voxlight::scene::{GridLayout, Mesh, Scene};
use voxlight::voxel::{Fill, GpuMesh, Needs, Triangles, VoxelError, Voxelizer};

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
