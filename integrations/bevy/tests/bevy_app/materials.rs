//! Materials of other types, and images that the GPU draws.

use bevy::camera::RenderTarget;
use bevy::camera::visibility::RenderLayers;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use bevy_voxlight::prelude::*;

use crate::*;

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Moss {}

impl MaterialExtension for Moss {}

type Mossy = ExtendedMaterial<StandardMaterial, Moss>;

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Neon {
    glow: Vec3,
}

impl Material for Neon {}

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Stranger {}

impl Material for Stranger {}

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Waving {}

impl Material for Waving {
    fn vertex_shader() -> ShaderRef {
        "waving.wgsl".into()
    }
}

pub fn plugin(app: &mut App) {
    app.add_plugins((
        MaterialPlugin::<Mossy>::default(),
        MaterialPlugin::<Neon>::default(),
        MaterialPlugin::<Stranger>::default(),
        VoxlightMaterialPlugin::<Mossy>::default(),
        VoxlightMaterialPlugin::new(|neon: &Neon| glowing(neon.glow)),
        VoxlightMaterialPlugin::new(|_: &Waving| default()),
    ));
}

#[test]
fn a_registered_type_is_followed_and_any_other_is_reported_once() {
    on_stage(|app| {
        app.floor_in_view();
        let roof = app.roof(Vec3::ZERO);
        let mossy = app
            .world_mut()
            .add_asset::<Mossy>(Mossy { base: glowing(Vec3::Y), extension: Moss {} });
        app.edit(roof).remove::<MeshMaterial3d<StandardMaterial>>().insert(MeshMaterial3d(mossy));
        app.assert_roof("extended", Vec3::Y);
        let neon = app.world_mut().add_asset::<Neon>(Neon { glow: Vec3::X });
        app.edit(roof).remove::<MeshMaterial3d<Mossy>>().insert(MeshMaterial3d(neon.clone()));
        app.assert_roof("custom", Vec3::X);
        app.world_mut().resource_mut::<Assets<Neon>>().get_mut(&neon).unwrap().glow = Vec3::Z;
        app.assert_roof("changed", Vec3::Z);

        assert_eq!(times_logged("Add VoxlightMaterialPlugin"), 0);
        let stranger = MeshMaterial3d::<Stranger>(app.world_mut().add_asset(Stranger {}));
        app.edit(roof).remove::<MeshMaterial3d<Neon>>().insert(stranger).clone_and_spawn();
        app.assert_roof("of an unknown type", Vec3::ZERO);
        assert_eq!(times_logged("Add VoxlightMaterialPlugin"), 1);
        assert_eq!(times_logged("Waving has a vertex shader but no prepass"), 1);
    });
}

#[test]
fn a_screen_lights_the_room_with_what_a_camera_draws_on_it() {
    on_stage(|app| {
        app.floor_in_view();
        let screen = Image::new_target_texture(8, 8, wgpu::TextureFormat::Rgba16Float, None);
        let screen = app.world_mut().add_asset::<Image>(screen);
        let emissive_texture = Some(screen.clone());
        app.place(
            square(ROOF_SIDE),
            StandardMaterial { emissive_texture, ..glowing(Vec3::ONE) },
            ROOF,
        );
        let filming = app.camera((RenderTarget::Image(screen.into()), RenderLayers::none()));
        app.edit(filming).remove::<Voxlight>();
        for color in [Vec3::Z, GLOW] {
            let clear_color = ClearColorConfig::Custom(LinearRgba::from_vec3(color).into());
            app.edit(filming).get_mut::<Camera>().unwrap().clear_color = clear_color;
            app.assert_roof("the screen", color);
        }
    });
}
