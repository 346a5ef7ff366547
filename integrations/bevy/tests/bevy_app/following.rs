//! Changes to the world, seen in the light that a glowing roof throws on the floor.

use bevy::asset::RenderAssetUsages;
use bevy::camera::Exposure;
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::morph::{MeshMorphWeights, MorphAttributes};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy_voxlight::prelude::*;
use wgpu::{Extent3d, TextureDimension, TextureFormat};

use crate::*;

const AWAY: Vec3 = Vec3::new(0.0, -2.0, 0.0);

impl Headless {
    fn material_of(&mut self, entity: Entity, change: impl FnOnce(&mut StandardMaterial)) {
        let id = self.edit(entity).get::<MeshMaterial3d<StandardMaterial>>().unwrap().id();
        change(
            &mut self.world_mut().resource_mut::<Assets<StandardMaterial>>().get_mut(id).unwrap(),
        );
    }
}

#[test]
fn entities_count_while_they_are_visible_and_not_ignored() {
    on_stage(|app| {
        app.floor_in_view();
        app.assert_roof("with no roof", Vec3::ZERO);
        let roof = app.roof(Vec3::ONE);
        let parent = app
            .world_mut()
            .spawn((Transform::IDENTITY, Visibility::Inherited))
            .add_child(roof)
            .id();
        app.assert_roof("spawned", Vec3::ONE);
        app.edit(parent).insert(Visibility::Hidden);
        app.assert_roof("with its parent hidden", Vec3::ZERO);
        app.edit(parent).insert(Visibility::Inherited);
        app.assert_roof("shown", Vec3::ONE);
        app.edit(roof).insert(VoxlightIgnore);
        app.assert_roof("ignored", Vec3::ZERO);
        app.edit(roof).remove::<VoxlightIgnore>();
        app.assert_roof("no longer ignored", Vec3::ONE);
        app.edit(parent).insert(Transform::from_xyz(f32::NAN, 0.0, 0.0));
        app.assert_roof("nowhere", Vec3::ZERO);
        app.edit(parent).insert(Transform::IDENTITY);
        app.assert_roof("back", Vec3::ONE);

        let stand_in = VoxlightMaterial(app.world_mut().add_asset(glowing(Vec3::Z)));
        app.edit(roof).remove::<MeshMaterial3d<StandardMaterial>>().insert(stand_in);
        app.assert_roof("with a stand-in", Vec3::Z);
        app.edit(roof).remove::<Mesh3d>();
        app.assert_roof("with no mesh", Vec3::ZERO);
    });
}

#[test]
fn nine_tenths_of_a_lamps_bounce_have_gone_8_frames_after_it() {
    on_stage(|app| {
        app.keep_history();
        app.floor_in_view();
        let lamp = signals::uplight(app);
        app.run(3 * FRAMES);
        let lit = app.settled().mean().x;
        app.edit(lamp).despawn();
        // Reading takes the last of them.
        app.run(7);
        let left = Picture(app.read()).mean().x;
        assert!(lit > 0.1 && left < 0.1 * lit, "{left} of {lit}");
    });
}

#[test]
fn assets_are_followed_even_when_only_the_render_world_keeps_them() {
    on_stage(|app| {
        let camera = app.floor_in_view();
        let mesh = app.world().resource::<Assets<Mesh>>().reserve_handle();
        let roof = app.place(square(1.0), glowing(Vec3::X), ROOF);
        app.edit(roof).insert(Mesh3d(mesh.clone()));
        app.assert_roof("before its mesh has loaded", Vec3::ZERO);
        let store = |app: &mut Headless, mut shape: Mesh| {
            shape.asset_usage = RenderAssetUsages::RENDER_WORLD;
            app.world_mut().resource_mut::<Assets<Mesh>>().insert(&mesh, shape).unwrap();
        };
        store(app, square(ROOF_SIDE));
        app.assert_roof("loaded", Vec3::X);

        let (extent, format) =
            (Extent3d { width: 300, height: 200, ..default() }, TextureFormat::Bgra8UnormSrgb);
        let usage = RenderAssetUsages::RENDER_WORLD;
        let filled =
            |bgra: &[u8]| Image::new_fill(extent, TextureDimension::D2, bgra, format, usage);
        let image = app.world_mut().add_asset(filled(&[255, 188, 0, 255]));
        app.material_of(roof, |material| {
            (material.emissive, material.emissive_texture) =
                (LinearRgba::WHITE, Some(image.clone()));
        });
        app.assert_roof("textured", Vec3::new(0.0, 0.5, 1.0));
        let mut images = app.world_mut().resource_mut::<Assets<Image>>();
        images.insert(&image, filled(&[0, 255, 0, 255])).unwrap();
        app.assert_roof("with a changed image", Vec3::Y);

        app.edit(camera).insert(Exposure { ev100: 4.0 });
        app.assert_roof("emission that ignores exposure", Vec3::Y);
        app.material_of(roof, |material| {
            (material.emissive, material.emissive_exposure_weight) = (LinearRgba::WHITE * 9.6, 1.0);
        });
        app.assert_roof("emission in cd/m²", 0.5 * Vec3::Y);

        let mut settings = app.world_mut().resource_mut::<VoxlightSettings>();
        settings.lighting.bounces = false;
        app.assert_roof("under other settings", 0.5 * Vec3::Y);
        store(app, square(ROOF_SIDE).translated_by(AWAY));
        app.assert_roof("with its vertices moved", Vec3::ZERO);
    });
}

#[test]
fn skins_and_morphs_are_posed() {
    on_stage(|app| {
        app.floor_in_view();
        let skinned = square(ROOF_SIDE)
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_JOINT_INDEX,
                VertexAttributeValues::Uint16x4(vec![[0, 1, 0, 0]; 4]),
            )
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_JOINT_WEIGHT,
                vec![[0.5f32, 0.5, 0.0, 0.0]; 4],
            );
        let joints = [ROOF * 3.0, ROOF]
            .map(|at| app.world_mut().spawn(Transform::from_translation(at)).id());
        let bind_poses = vec![Mat4::from_translation(-ROOF); 2];
        let inverse_bindposes =
            app.world_mut().add_asset::<SkinnedMeshInverseBindposes>(bind_poses);
        let roof = app.place(skinned, glowing(Vec3::ONE), AWAY);
        app.edit(roof).insert(SkinnedMesh { inverse_bindposes, joints: joints.to_vec() });
        app.assert_roof("between its joints", Vec3::ONE);
        app.edit(joints[0]).insert(Transform::from_translation(AWAY));
        app.assert_roof("pulled under the floor", Vec3::ZERO);
        // Bevy culls a skin by its entity's place, and then leaves its joints alone.
        app.edit(roof).insert(Transform::from_xyz(100.0, 0.0, 0.0));
        app.edit(joints[0]).insert(Transform::from_translation(ROOF * 3.0));
        app.assert_roof("out of view", Vec3::ONE);
        assert!(!app.edit(roof).get::<ViewVisibility>().unwrap().get());
        app.edit(roof).despawn();

        let mut morphing = square(ROOF_SIDE);
        let targets = [Vec3::X * 9.0, 2.0 * (ROOF - AWAY)]
            .map(|position| MorphAttributes { position, ..default() });
        morphing.set_morph_targets(targets.into_iter().flat_map(|target| [target; 4]).collect());
        let roof = app.place(morphing, glowing(Vec3::ONE), AWAY);
        app.edit(roof).insert(MeshMorphWeights::Value { weights: vec![0.0, 0.0] });
        app.assert_roof("at rest", Vec3::ZERO);
        app.edit(roof).insert(MeshMorphWeights::Value { weights: vec![0.0, 0.5] });
        app.assert_roof("morphed", Vec3::ONE);
    });
}

#[test]
fn bad_settings_and_effects_leave_the_app_running() {
    on_stage(|app| {
        let camera = app.floor_in_view();
        app.roof(Vec3::ONE);
        let good = *app.world().resource::<VoxlightSettings>();
        app.world_mut().resource_mut::<VoxlightSettings>().lighting.cells = 7;
        app.assert_roof("with settings that are refused", Vec3::ZERO);
        app.insert_resource(good);
        let rates = VoxlightRates { coarseness: -1.0, ..default() };
        app.edit(camera).insert((VoxlightOcclusion { radius: f32::NAN }, rates));
        app.assert_roof("with effects that are refused", Vec3::ONE);
        app.world_mut().resource_mut::<VoxlightSettings>().lighting.time_budget = Some(1e-3);
        app.assert_roof("with a budget that cannot be met", Vec3::ONE);
    });
}

/// The roof is morphed into place, so its indices, vertices and targets must all come back.
#[test]
fn a_render_world_mesh_is_read_back_when_lighting_comes_on_later() {
    on_stage(|app| {
        let camera = app.floor_in_view();
        app.edit(camera).remove::<Voxlight>();
        let mut mesh = square(ROOF_SIDE);
        mesh.insert_indices(bevy::mesh::Indices::U16(vec![3, 1, 2, 0, 1, 3, 0, 0, 0]));
        mesh.set_morph_targets(vec![MorphAttributes { position: ROOF - AWAY, ..default() }; 4]);
        mesh.asset_usage = RenderAssetUsages::RENDER_WORLD;
        let roof = app.place(mesh, glowing(Vec3::ONE), AWAY);
        app.edit(roof).insert(MeshMorphWeights::Value { weights: vec![1.0] });
        app.run(3);
        app.edit(camera).insert(Voxlight::default());
        app.assert_roof("read back", Vec3::ONE);
    });
}

#[test]
fn far_and_vast_meshes_leave_a_sealed_room_as_it_was() {
    on_stage(|app| {
        app.insert_resource(sky(Vec3::Z));
        app.floor_in_view();
        app.place(Cuboid::from_length(3.0), glowing(Vec3::X), Vec3::Y);
        app.settled().assert_mean("at first", ALBEDO * Vec3::X, 0.025);
        let crate_far_away = (Mesh::from(Cuboid::from_length(0.3)), Vec3::X * 1000.0);
        for (mesh, at) in [crate_far_away, (square(500_000.0), Vec3::NEG_Y)] {
            app.place(mesh, matt(Vec3::ONE), at);
            for _ in 0..2 {
                Picture(app.read()).assert_mean(
                    &format!("with a mesh at {at}"),
                    ALBEDO * Vec3::X,
                    0.025,
                );
            }
        }
    });
}
