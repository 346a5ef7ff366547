//! Bevy's ambient light stays for as long as there is no other.

use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::{WgpuSettings, WgpuSettingsPriority};
use bevy::shader::Source;
use bevy_voxlight::prelude::*;

use crate::stage::new_app;
use crate::*;

/// Returns the camera. The roof would turn the floor red.
fn under_a_roof(app: &mut Headless) -> Entity {
    app.insert_resource(ambient(1.0));
    app.roof(Vec3::X);
    app.floor_in_view()
}

fn is_lighting(shader: &Shader) -> bool {
    shader.path.ends_with("render/pbr_functions.wgsl")
}

/// It lacks storage textures, as WebGL2 does.
#[test]
fn a_weak_device_is_reported_and_its_shaders_and_cameras_are_left_alone() {
    on_stage(|_| {
        let limits = wgpu::Limits { max_storage_textures_per_shader_stage: 2, ..default() };
        let settings = WgpuSettings { priority: WgpuSettingsPriority::WebGPU, limits, ..default() };
        let render_creation = settings.into();
        let render =
            RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() };
        let app = &mut new_app(|plugins| plugins.set(render).disable::<LogPlugin>());
        let camera = under_a_roof(app);
        app.settled().assert_mean("unlit by the roof", Vec3::splat(AMBIENT_SHARE * ALBEDO), 0.01);
        assert!(!app.edit(camera).contains::<DepthPrepass>());
        let shaders = app.world().resource::<Assets<Shader>>();
        let (_, lighting) = shaders.iter().find(|(_, shader)| is_lighting(shader)).unwrap();
        assert!(!lighting.source.as_str().contains("voxlight"));
        assert_eq!(times_logged("as WebGL2 does"), 1);
    });
}

#[test]
fn a_shader_that_cannot_be_patched_is_reported_and_keeps_bevys_ambient() {
    /// It changes the shader as it loads, before the plugin sees it.
    fn reword(mut shaders: ResMut<Assets<Shader>>) {
        let is_plain = |shader: &Shader| {
            is_lighting(shader) && shader.source.as_str().contains("var direct_light:")
        };
        let Some((id, _)) = shaders.iter().find(|(_, shader)| is_plain(shader)) else { return };
        let shader = shaders.get_mut_untracked(id).unwrap();
        let reworded = shader.source.as_str().replace("var direct_light:", "var direct_light :");
        shader.source = Source::Wgsl(reworded.into());
    }

    on_stage(|_| {
        let rewording = |app: &mut App| _ = app.add_systems(Update, reword);
        let app = &mut new_app(|plugins| plugins.add(rewording).disable::<LogPlugin>());
        let camera = under_a_roof(app);
        app.edit(camera).insert(VoxlightFog { density: 1.0, ..default() });
        app.settled().assert_mean("unlit by the roof", Vec3::splat(AMBIENT_SHARE * ALBEDO), 0.01);
        assert_eq!(times_logged("is not that of Bevy"), 1);
    });
}

#[test]
fn the_wrong_order_of_plugins_is_reported() {
    on_stage(|_| {
        let mut app = App::new();
        app.add_plugins((VoxlightPlugin, headless::plugins().disable::<LogPlugin>()));
        headless::finish(&mut app);
        assert_eq!(times_logged("after DefaultPlugins"), 1);
    });
}
