//! Changes to the world, seen in the light that a glowing roof throws on the floor.

use bevy::asset::RenderAssetUsages;
use bevy::camera::Exposure;
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::morph::{MeshMorphWeights, MorphAttributes};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::{WgpuSettings, WgpuSettingsPriority};
use bevy_voxlight::prelude::*;
use wgpu::{Extent3d, TextureDimension, TextureFormat};

use crate::*;

const ROOF: Vec3 = Vec3::Y;
const ROOF_SIDE: f32 = 2.0;
/// The form factor from the floor in view to the roof, times the floor's albedo.
const LIT: f32 = 0.497 * ALBEDO;
const AWAY: Vec3 = Vec3::new(0.0, -2.0, 0.0);

fn stage() -> (Headless, Entity) {
    let mut app = app();
    app.floor();
    let camera = app.camera(looking_down(0.5));
    (app, camera)
}

impl Headless {
    #[track_caller]
    fn assert_roof(&mut self, what: &str, glow: Vec3) {
        self.settled().assert_mean(what, LIT * glow, 0.02);
    }

    fn material_of(&mut self, entity: Entity, change: impl FnOnce(&mut StandardMaterial)) {
        let id = self.edit(entity).get::<MeshMaterial3d<StandardMaterial>>().unwrap().id();
        change(
            &mut self.world_mut().resource_mut::<Assets<StandardMaterial>>().get_mut(id).unwrap(),
        );
    }
}

#[test]
fn entities_count_while_they_are_visible_and_not_ignored() {
    let (mut app, _) = stage();
    app.assert_roof("with no roof", Vec3::ZERO);
    let roof = app.place(square(ROOF_SIDE), glowing(Vec3::ONE), ROOF);
    let parent =
        app.world_mut().spawn((Transform::IDENTITY, Visibility::Inherited)).add_child(roof).id();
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
}

#[test]
fn assets_are_followed_even_when_only_the_render_world_keeps_them() {
    let (mut app, camera) = stage();
    let mesh = app.world().resource::<Assets<Mesh>>().reserve_handle();
    let roof = app.place(square(1.0), glowing(Vec3::X), ROOF);
    app.edit(roof).insert(Mesh3d(mesh.clone()));
    app.assert_roof("before its mesh has loaded", Vec3::ZERO);
    let store = |app: &mut Headless, mut shape: Mesh| {
        shape.asset_usage = RenderAssetUsages::RENDER_WORLD;
        app.world_mut().resource_mut::<Assets<Mesh>>().insert(&mesh, shape).unwrap();
    };
    store(&mut app, square(ROOF_SIDE));
    app.assert_roof("loaded", Vec3::X);

    let (extent, format) =
        (Extent3d { width: 300, height: 200, ..default() }, TextureFormat::Bgra8UnormSrgb);
    let usage = RenderAssetUsages::RENDER_WORLD;
    let filled = |bgra: &[u8]| Image::new_fill(extent, TextureDimension::D2, bgra, format, usage);
    let image = app.world_mut().add_asset(filled(&[255, 188, 0, 255]));
    app.material_of(roof, |material| {
        (material.emissive, material.emissive_texture) = (LinearRgba::WHITE, Some(image.clone()));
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
    app.assert_roof("made anew for other settings", 0.5 * Vec3::Y);
    store(&mut app, square(ROOF_SIDE).translated_by(AWAY));
    app.assert_roof("with its vertices moved", Vec3::ZERO);
}

#[test]
fn skins_and_morphs_are_posed() {
    let (mut app, _) = stage();
    let skinned = square(ROOF_SIDE)
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_INDEX,
            VertexAttributeValues::Uint16x4(vec![[0, 1, 0, 0]; 4]),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[0.5f32, 0.5, 0.0, 0.0]; 4]);
    let joints =
        [ROOF * 3.0, ROOF].map(|at| app.world_mut().spawn(Transform::from_translation(at)).id());
    let bind_poses = vec![Mat4::from_translation(-ROOF); 2];
    let inverse_bindposes = app.world_mut().add_asset::<SkinnedMeshInverseBindposes>(bind_poses);
    let roof = app.place(skinned, glowing(Vec3::ONE), AWAY);
    app.edit(roof).insert(SkinnedMesh { inverse_bindposes, joints: joints.to_vec() });
    app.assert_roof("between its joints", Vec3::ONE);
    app.edit(joints[0]).insert(Transform::from_translation(AWAY));
    app.assert_roof("pulled under the floor", Vec3::ZERO);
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
}

#[test]
fn bad_settings_and_effects_leave_the_app_running() {
    let (mut app, camera) = stage();
    app.place(square(ROOF_SIDE), glowing(Vec3::ONE), ROOF);
    let good = *app.world().resource::<VoxlightSettings>();
    app.world_mut().resource_mut::<VoxlightSettings>().lighting.cells = 7;
    app.assert_roof("with settings that are refused", Vec3::ZERO);
    app.insert_resource(good);
    let rates = VoxlightRates { coarseness: -1.0, ..default() };
    app.edit(camera).insert((VoxlightOcclusion { radius: f32::NAN }, rates));
    app.assert_roof("with effects that are refused", Vec3::ONE);
}

#[test]
fn a_device_with_too_few_storage_textures_keeps_bevys_ambient() {
    let limits = wgpu::Limits { max_storage_textures_per_shader_stage: 2, ..default() };
    let settings = WgpuSettings { priority: WgpuSettingsPriority::WebGPU, limits, ..default() };
    let render_creation = settings.into();
    let render =
        RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() };
    let mut app = app_with(|plugins| plugins.set(render));
    app.insert_resource(GlobalAmbientLight { brightness: white(), ..default() });
    app.floor();
    app.place(square(ROOF_SIDE), glowing(Vec3::X), ROOF);
    app.camera(looking_down(0.5));
    app.settled().assert_mean("unlit by the roof", Vec3::splat(0.4524 * ALBEDO), 0.01);
}
