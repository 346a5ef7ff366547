//! Scenes that are too much for one frame, in an app that waits for nothing.

use std::f32::consts::FRAC_PI_2;

use bevy::asset::RenderAssetUsages;
use bevy::core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass, NormalPrepass};
use bevy::log::LogPlugin;
use bevy::mesh::morph::{MeshMorphWeights, MorphAttributes};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy_voxlight::prelude::*;

use crate::stage::new_app;
use crate::*;

/// Bevy's ambient light, which is blue, on the floor.
const PLAIN: Vec3 = Vec3::new(0.0, 0.0, AMBIENT_SHARE * ALBEDO);
/// The light of the red roof, with the sky kept out.
const SEALED: Vec3 = Vec3::new(LIT, 0.0, 0.0);

fn dome(asset_usage: RenderAssetUsages) -> Mesh {
    let mut mesh = Sphere::new(2.5).mesh().uv(300, 300);
    mesh.asset_usage = asset_usage;
    mesh
}

impl Headless {
    /// Runs until the floor shows `wanted`, and returns what it showed before.
    #[track_caller]
    fn wait_for(&mut self, wanted: Vec3) -> Vec<Vec3> {
        let means = std::iter::repeat_with(|| Picture(self.read()).mean()).take(5000);
        let before = Vec::from_iter(means.take_while(|mean| !mean.abs_diff_eq(wanted, 0.02)));
        assert!(before.len() < 5000, "no picture of {wanted} came, but {:?}", before.last());
        before
    }

    /// Turns lighting on, and checks that the sky is out as soon as the roof's light shows.
    #[track_caller]
    fn assert_starts_sealed(&mut self, camera: Entity) {
        self.edit(camera).remove::<Voxlight>();
        self.wait_for(PLAIN);
        self.edit(camera).insert(Voxlight::default());
        for mean in self.wait_for(SEALED) {
            assert!(mean.abs_diff_eq(PLAIN, 0.005) || mean.z < 0.005, "the sky leaks: {mean}");
        }
    }

    /// Returns the parent of a cube's 4,056 tiles.
    fn tiled_room(&mut self) -> Entity {
        let world = self.world_mut();
        let tile = Mesh3d(world.add_asset(square(0.21)));
        let black = MeshMaterial3d::<StandardMaterial>(world.add_asset(matt(Vec3::ZERO)));
        let room = world.spawn((Transform::IDENTITY, Visibility::Inherited)).id();
        let turns = [0.0, 1.0, 2.0, 3.0].map(|quarters| Vec3::X * quarters);
        for turn in turns.into_iter().chain([Vec3::Z, Vec3::NEG_Z]) {
            let wall = Transform::from_rotation(Quat::from_scaled_axis(turn * FRAC_PI_2));
            for index in 0..26 * 26 {
                let place = IVec2::new(index % 26, index / 26).as_vec2() * 0.2 - 2.5;
                let place = wall * Transform::from_xyz(place.x, 2.5, place.y);
                world.spawn((tile.clone(), black.clone(), place, ChildOf(room)));
            }
        }
        room
    }
}

/// One test, since each such app compiles every kernel. Bevy's own pipelines come in the background
/// too, so the first pictures are black.
#[test]
fn frames_go_on_with_no_leak_while_kernels_compile_and_a_scene_comes_in() {
    let app = &mut new_app(|plugins| plugins.set(RenderPlugin::default()).disable::<LogPlugin>());
    app.insert_resource(GlobalAmbientLight { color: LinearRgba::BLUE.into(), ..ambient(1.0) });
    let (roof, camera) = (app.roof(Vec3::X), app.floor_in_view());
    app.edit(camera).remove::<Voxlight>().insert((
        DepthPrepass,
        NormalPrepass,
        MotionVectorPrepass,
    ));
    app.wait_for(PLAIN);
    app.edit(camera).insert(Voxlight::default());
    Picture(app.read()).assert_mean("while kernels compile", PLAIN, 0.01);
    app.wait_for(SEALED + PLAIN * (1.0 - LIT / ALBEDO));

    let room = app.tiled_room();
    app.assert_starts_sealed(camera);
    app.edit(room).despawn();
    let room = app.place(dome(RenderAssetUsages::all()), matt(Vec3::ZERO), Vec3::ZERO);
    app.assert_starts_sealed(camera);

    let other = Mesh3d(app.world_mut().add_asset(dome(RenderAssetUsages::RENDER_WORLD)));
    app.edit(room).insert(other);
    for _ in 0..FRAMES {
        Picture(app.read()).assert_mean("as the room changes its mesh", SEALED, 0.02);
    }
    app.assert_starts_sealed(camera);

    // It is morphed into place, so its rig must come through the task too.
    let mut mesh = Plane3d::new(Vec3::Y, Vec2::ONE).mesh().subdivisions(400).build();
    let lift = MorphAttributes { position: 2.0 * ROOF, ..default() };
    mesh.set_morph_targets(vec![lift; mesh.count_vertices()]);
    app.edit(roof).despawn();
    app.wait_for(Vec3::ZERO);
    let roof = app.place(mesh, glowing(Vec3::X), -ROOF);
    app.edit(roof).insert(MeshMorphWeights::Value { weights: vec![1.0] });
    app.run(4);
    Picture(app.read()).assert_mean("while a large mesh streams in", Vec3::ZERO, 0.02);
    app.wait_for(SEALED);
}
