//! GPU storage is as large as the scene needs, and its size changes no light.

use glam::{DVec3, Vec3};
use voxlight_gi::{Settings, VoxelSize};
use voxlight_scene::{Light, Mesh};

use crate::rig::{Rig, assert_near};
use crate::scenes::*;

fn pool_bytes(rig: &Rig) -> u64 {
    rig.gpu.backend.allocations().find(|&(label, _)| label == "surfaces").unwrap().1
}

#[test]
fn the_surfel_pool_grows_for_a_scene_that_needs_more_than_expected() {
    let sheets = (0..60).map(|layer| (floor(0.1 + 0.1 * layer as f32, 3.0), grey(0.0)));
    let mut rig = Rig::new(scene(sheets.chain([(floor(0.0, 3.0), glowing(0.0, 1.0))])));
    // Under the lowest sheet, the floor is nearly all that there is to see.
    rig.scene.instances.truncate(1);
    rig.look([0.0, 0.05, 0.0], [0.0, 1.0, 0.0]).frames(1);
    let first_bytes = rig.gi.stats().bytes;
    assert_near(rig.frames(24).mean().x, 1.0, 0.02);
    assert!(rig.gi.stats().bytes > first_bytes);
}

#[test]
fn a_surfel_pool_that_was_guessed_too_large_is_trimmed_and_loses_nothing_that_arrives_meanwhile() {
    let settings = Settings { cells: 32, ..Settings::default() };
    let lining = room([-2.0, 0.0, -2.0], [2.0, 2.5, 2.0]);
    let walls = room([-2.3, -0.3, -2.3], [2.3, 2.8, 2.3]);
    // Copies add to the area that the guess goes by, and to no surfel.
    let copies = Mesh { triangles: walls.triangles.repeat(20), ..walls };
    // Each surface reflects half of what it gets and adds a half, so the light is 1 everywhere.
    let furnace = scene([(copies, grey(0.0)), (lining, glowing(0.5, 0.5))]);
    for arrival in [None, Some(1), Some(2), Some(3)] {
        let mut rig = Rig::with(furnace.clone(), settings);
        rig.look([0.0, 0.1, 1.8], [0.0, 0.1, 0.0]).frames(1);
        let first_bytes = pool_bytes(&rig);
        if let Some(frames) = arrival {
            rig.frames(frames);
            let shelf = rig.gi.add_mesh(&block([-1.9, 0.0, -1.9], [1.9, 0.05, 1.9])).unwrap();
            for height in 1..12 {
                let place = at(0.0, 0.2 * f64::from(height), 0.0);
                rig.gi.add_instance(shelf, rig.ids.materials[1], place).unwrap();
            }
        }
        assert_near(rig.frames(32).mean().x, 1.0, 0.03);
        assert!(!rig.gi.stats().overflow.surfels);
        assert_eq!(pool_bytes(&rig) < first_bytes * 3 / 4, arrival.is_none());
    }
}

#[test]
fn the_list_of_fragments_is_large_only_while_a_dense_mesh_keeps_moving() {
    let tile = floor(0.5, 0.1);
    let dense = Mesh { triangles: tile.triangles.repeat(75_000), ..tile };
    let settings = Settings { cells: 16, voxel_size: VoxelSize::Exact(0.1), ..Settings::default() };
    let far_cube = Mesh::cuboid(Vec3::splat(1.8), Vec3::splat(1.9));
    let parts = [floor(0.0, 2.0), dense, far_cube].map(|mesh| (mesh, grey(0.5)));
    let mut rig = Rig::with(scene(parts), settings);
    let mut bytes_after = |mover: Option<usize>| {
        for frame in 0..34 {
            mover.inspect(|&it| rig.place(it, at(0.0, 0.1 * f64::from(frame % 2), 0.0)));
            rig.gi.update(DVec3::Y).unwrap();
            rig.gpu.run(rig.gi.plan()).unwrap();
        }
        rig.gi.stats().bytes
    };
    let [resting, moving, later] = [None, Some(1), Some(2)].map(&mut bytes_after);
    assert_eq!(later, resting);
    assert!(moving > resting + (2 << 20), "{moving} after {resting}");
}

#[test]
fn shelves_that_come_and_go_need_no_larger_a_pool_than_shelves_that_stay() {
    let settings = Settings { cells: 32, ..Settings::default() };
    let furnace = scene([(room([-2.0, 0.0, -2.0], [2.0, 2.5, 2.0]), glowing(0.5, 0.5))]);
    let [staying, passing] = [(11, 24), (1, 1)].map(|(fewest, frames)| {
        let mut rig = Rig::with(furnace.clone(), settings);
        rig.look([0.0, 0.1, 1.8], [0.0, 0.1, 0.0]).frames(8);
        let shelf = rig.gi.add_mesh(&block([-1.9, 0.0, -1.9], [1.9, 0.05, 1.9])).unwrap();
        for count in fewest..12 {
            let places = (1..=count).map(|height| at(0.0, 0.2 * f64::from(height), 0.0));
            let shelves: Vec<_> = places
                .map(|place| rig.gi.add_instance(shelf, rig.ids.materials[0], place).unwrap())
                .collect();
            rig.frames(frames);
            shelves.into_iter().for_each(|id| rig.gi.remove_instance(id).unwrap());
            rig.frames(6);
        }
        assert_near(rig.frames(16).mean().x, 1.0, 0.03);
        pool_bytes(&rig)
    });
    assert!(passing <= staying + staying / 8, "{passing} bytes for {staying}");
}

#[test]
fn a_room_is_the_same_with_the_largest_narrow_indices_and_with_wide_ones() {
    let plain = room([-2.0, 0.0, -2.0], [2.0, 2.5, 2.0]);
    let light_with = |vertices: usize| {
        let unused = vertices - plain.positions.len();
        let positions = [vec![plain.positions[0]; unused], plain.positions.clone()].concat();
        let shifted = plain.triangles.iter().map(|corners| corners.map(|i| i + unused as u32));
        // An odd number of triangles leaves half a quad.
        let triangles: Vec<_> = [[0; 3]].into_iter().chain(shifted).collect();
        let mut lit = scene([(Mesh { positions, triangles, ..Mesh::default() }, grey(0.5))]);
        lit.lights.push(Light::point(DVec3::new(0.0, 1.8, 0.0), Vec3::splat(5.0)));
        let mut rig = Rig::with(lit, Settings { cells: 16, ..Settings::default() });
        rig.look([0.0, 1.2, 1.8], [0.0, 0.8, 0.0]).frames(2)
    };
    let expected = light_with(plain.positions.len());
    assert!(expected.mean().x > 0.1);
    for vertices in [1 << 21, (1 << 21) + 1] {
        assert!(light_with(vertices).difference(&expected) < 1e-3, "{vertices} vertices");
    }
}
