//! What an artist sets, and the views that show what it does.

use bevy::prelude::*;
use bevy::reflect::GetPath;
use bevy_voxlight::prelude::*;

use crate::*;

#[test]
fn strengths_and_the_floor_scale_the_light() {
    on_stage(|app| {
        app.floor_in_view();
        let roof = app.roof(Vec3::X);
        let parent = (Transform::IDENTITY, Visibility::Inherited, VoxlightStrength(0.5));
        app.world_mut().spawn(parent).add_child(roof);
        app.assert_roof("a weaker emitter", 0.5 * Vec3::X);
        let (floor_color, floor_brightness) = (LinearRgba::BLUE.into(), 0.4 * white());
        app.insert_resource(VoxlightControls {
            strength: 3.0,
            floor_color,
            floor_brightness,
            layers: None,
        });
        app.settled().assert_mean(
            "stronger, with a floor",
            Vec3::new(1.5 * LIT, 0.0, 0.4 * ALBEDO),
            0.03,
        );
        app.insert_resource(VoxlightControls::default());
        app.edit(roof).despawn();

        let lamp = signals::uplight(app);
        app.run(FRAMES);
        let full = app.settled().mean();
        app.edit(lamp).insert(VoxlightStrength(0.5));
        app.settled().assert_mean("a weaker light", 0.5 * full, 0.1 * full.x);
    });
}

#[test]
fn debug_views_show_the_light_the_voxels_and_where_the_focus_is() {
    on_stage(|app| {
        app.place(square(4.0), matt(Vec3::Y), Vec3::ZERO);
        app.roof(Vec3::X);
        let camera = app.camera((looking_down(0.5), VoxlightDebug::Diffuse));
        app.settled().assert_mean("the light alone", Vec3::X * LIT / ALBEDO, 0.04);
        let view = |app: &mut Headless, debug: VoxlightDebug| {
            app.edit(camera).insert(debug);
            app.settled().mean().normalize()
        };
        assert!(view(app, VoxlightDebug::Voxels).y > 0.95);

        let player = app.place(square(4.0), matt(Vec3::ONE), Vec3::X * 20.0);
        let near_the_camera = view(app, VoxlightDebug::Levels);
        app.edit(player).insert(VoxlightFocus);
        let near_the_player = view(app, VoxlightDebug::Levels);
        assert!(
            near_the_camera.max_position() == 0 && near_the_camera.distance(near_the_player) > 0.05,
            "{near_the_camera}, {near_the_player}"
        );
        app.world_mut().spawn(VoxlightFocus);
        let near_both = view(app, VoxlightDebug::Levels);
        assert!(near_both.distance(near_the_camera) < 0.01, "{near_both}");
    });
}

#[test]
fn an_inspector_can_edit_the_settings() {
    on_stage(|app| {
        let registry = app.world().resource::<AppTypeRegistry>().clone();
        for name in ["VoxlightSettings", "VoxlightControls", "VoxlightRole", "VoxlightDebug"] {
            assert!(registry.read().get_with_short_type_path(name).is_some(), "{name}");
        }
        let mut settings = app.world_mut().resource_mut::<VoxlightSettings>();
        *settings.path_mut::<f64>("lighting.reach").unwrap() = 50.0;
        assert_eq!(settings.lighting.reach, 50.0);
    });
}
