//! Voxel edits and queries from game code.

use bevy::math::{DQuat, DVec3};
use bevy::prelude::*;
use bevy_voxlight::VoxelChunk;
use bevy_voxlight::prelude::*;
use bevy_voxlight::voxlight::scene::GridLayout;
use bevy_voxlight::voxlight::voxel::{MeshStyle, Shape, Sweep};

use crate::*;

#[test]
fn a_cave_is_dark_until_it_is_dug_open() {
    on_stage(|app| {
        app.insert_resource(sky(Vec3::ONE));
        app.camera(looking_down(0.5));
        let cuboid = |y, half_size| Shape::Cuboid {
            centre: DVec3::Y * y,
            half_size,
            rotation: DQuat::IDENTITY,
        };
        let layout =
            GridLayout { dims: UVec3::splat(40), origin: DVec3::splat(-2.0), voxel_size: 0.1 };
        let chunks =
            |app: &mut Headless| app.world_mut().query::<&VoxelChunk>().iter(app.world()).count();
        for style in [MeshStyle::Smooth, MeshStyle::Blocky] {
            let mut volume = VoxelVolume::new(layout, 0.2, style).unwrap();
            volume.add(cuboid(0.0, DVec3::splat(1.5))).unwrap();
            volume.carve(cuboid(0.5, DVec3::new(1.0, 0.5, 1.0))).unwrap();
            let up = [Sweep::ray(DVec3::Y * 0.5, DVec3::Y)];
            let roofed = volume.sweep(&up).unwrap();
            let material =
                MeshMaterial3d::<StandardMaterial>(app.world_mut().add_asset(matt(Vec3::Y)));
            let terrain = app.world_mut().spawn((volume, material)).id();
            app.run(FRAMES);
            app.settled().assert_mean("in the cave", Vec3::ZERO, 0.005);
            let roof = roofed.get().unwrap()[0].unwrap();
            assert!((roof.distance - 0.5).abs() < 0.02 && roof.normal.y < -0.99, "{roof:?}");

            let mut entity = app.edit(terrain);
            let mut volume = entity.get_mut::<VoxelVolume>().unwrap();
            volume.carve(cuboid(2.0, DVec3::new(3.0, 2.0, 3.0))).unwrap();
            let (open, ground) =
                (volume.sweep(&up).unwrap(), volume.probe(&[DVec3::NEG_Y]).unwrap());
            assert!(!volume.is_meshed());
            app.run(FRAMES);
            app.settled().assert_mean("in the open", Vec3::Y, 0.05);
            assert!(app.edit(terrain).get::<VoxelVolume>().unwrap().is_meshed());
            assert!(open.get() == Some(vec![None]) && ground.get().unwrap()[0].occupied);

            assert_eq!(chunks(app), 4);
            app.edit(terrain).remove::<VoxelVolume>();
            app.run(2);
            assert_eq!(chunks(app), 0);
        }
    });
}
