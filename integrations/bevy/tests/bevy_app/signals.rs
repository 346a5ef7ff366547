//! What Bevy's own components say about light.

use std::f32::consts::PI;

use bevy::camera::visibility::RenderLayers;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_voxlight::prelude::*;

use crate::*;

/// A lamp under a white roof, which it lights and the floor does not see. It is out of the picture.
pub fn uplight(app: &mut Headless) -> Entity {
    app.place(square(ROOF_SIDE), StandardMaterial { cull_mode: None, ..matt(Vec3::ONE) }, ROOF);
    let spot =
        SpotLight { intensity: 100.0 * white(), inner_angle: 0.8, outer_angle: 1.0, ..default() };
    app.world_mut()
        .spawn((spot, Transform::from_xyz(0.0, 0.6, 0.0).looking_to(Vec3::Y, Vec3::Z)))
        .id()
}

#[test]
fn only_the_layers_that_a_camera_sees_count() {
    on_stage(|app| {
        let camera = app.floor_in_view();
        let hidden = RenderLayers::from_layers(&[70]);
        let roof = app.roof(Vec3::ONE);
        app.edit(roof).insert(hidden.clone());
        app.assert_roof("on a hidden layer", Vec3::ZERO);
        app.edit(camera).insert(hidden.clone().with(0));
        app.assert_roof("seen", Vec3::ONE);
        app.edit(roof).despawn();

        let lamp = uplight(app);
        app.edit(lamp).insert(hidden);
        assert!(app.settled().mean().x > 0.1);
        app.edit(camera).remove::<RenderLayers>();
        app.run(FRAMES);
        app.assert_roof("with a light on a hidden layer", Vec3::ZERO);
    });
}

#[test]
fn a_sky_box_that_casts_no_shadow_lets_the_sky_in() {
    on_stage(|app| {
        app.insert_resource(sky(Vec3::ONE));
        app.floor_in_view();
        let unlit = StandardMaterial { unlit: true, cull_mode: None, ..default() };
        let sky_box = app.place(Cuboid::from_length(5.0), unlit, Vec3::ZERO);
        app.edit(sky_box).insert(NotShadowCaster);
        app.settled().assert_mean("under it", Vec3::splat(ALBEDO), 0.02);
        app.edit(sky_box).insert(VoxlightRole::Blocks);
        app.settled().assert_mean("when it is told to block", Vec3::ZERO, 0.02);
    });
}

#[test]
fn a_bulb_lets_its_light_out() {
    on_stage(|app| {
        app.floor_in_view();
        let lamp = uplight(app);
        app.run(FRAMES);
        let bare = app.settled().mean();
        let bulb = app.place(Sphere::new(0.1), matt(Vec3::ONE), Vec3::ZERO);
        app.edit(lamp).add_child(bulb);
        app.settled().assert_mean("with a bulb", bare, 0.05 * bare.x);
        assert!(bare.x > 0.1, "{bare}");
    });
}

#[test]
fn a_marker_on_an_ancestor_counts() {
    on_stage(|app| {
        app.floor_in_view();
        let roof = app.roof(Vec3::ONE);
        let node = (Transform::IDENTITY, Visibility::Inherited);
        let parent = app.world_mut().spawn(node).add_child(roof).id();
        let root = app.world_mut().spawn(node).add_child(parent).id();
        app.assert_roof("with no marker", Vec3::ONE);
        app.edit(root).insert(VoxlightIgnore);
        app.assert_roof("under an ignored root", Vec3::ZERO);
        app.edit(parent).remove::<ChildOf>();
        app.assert_roof("taken from under it", Vec3::ONE);
    });
}

#[test]
fn a_rectangle_light_bounces_as_a_glowing_panel_of_its_power() {
    const SIDE: f32 = 0.2;
    on_stage(|app| {
        app.floor_in_view();
        let lamp = uplight(app);
        let (shown, at) = (100.0, Vec3::Y * 0.6);
        let panel =
            StandardMaterial { cull_mode: Some(wgpu::Face::Back), ..glowing(Vec3::splat(shown)) };
        let panel = app.place(square(SIDE), panel, at);
        app.edit(lamp).remove::<SpotLight>();
        app.run(FRAMES);
        let glowed = app.settled().mean();
        app.edit(panel).despawn();
        let intensity = PI * SIDE * SIDE * shown * white();
        app.edit(lamp).insert(RectLight { intensity, width: SIDE, height: SIDE, ..default() });
        app.run(FRAMES);
        app.settled().assert_mean("from the light", glowed, 0.1 * glowed.x);
        assert!(glowed.x > 0.1, "{glowed}");
    });
}
