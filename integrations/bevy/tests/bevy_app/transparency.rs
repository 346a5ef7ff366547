//! Surfaces that are in no prepass.

use bevy::camera::Hdr;
use bevy::mesh::Indices;
use bevy::prelude::*;
use bevy_voxlight::prelude::*;

use crate::*;

fn glass() -> StandardMaterial {
    StandardMaterial { specular_transmission: 1.0, perceptual_roughness: 0.0, ..matt(Vec3::ONE) }
}

fn blended(color: Vec3) -> StandardMaterial {
    StandardMaterial { alpha_mode: AlphaMode::Blend, ..matt(color) }
}

#[test]
fn glass_shows_the_lit_floor_and_blended_and_translucent_surfaces_are_lit() {
    on_stage(|app| {
        app.insert_resource(ambient(1.0));
        app.floor();
        app.place(Cuboid::from_length(3.0), glowing(GLOW), Vec3::Y);
        app.camera(looking_down(0.5));
        let leaf = StandardMaterial { diffuse_transmission: 0.5, ..matt(Vec3::ONE) };
        let panes = [(glass(), -0.5, 0.0), (blended(Vec3::ONE), 0.5, 0.0), (leaf, 0.0, 0.5)].map(
            |(material, x, z)| {
                let pane = app.place(square(0.5), material, Vec3::new(x, 0.2, z));
                app.edit(pane).insert(VoxlightIgnore).id()
            },
        );
        let picture = app.settled();
        picture.within(4..28, 20..44).assert_mean("through glass", ALBEDO * GLOW, 0.04);
        picture.within(36..60, 20..44).assert_mean("beside it", ALBEDO * GLOW, 0.04);
        picture.within(68..92, 20..44).assert_mean("blended", GLOW, 0.08);
        picture.within(36..60, 52..64).assert_mean("translucent", GLOW, 0.08);
        panes.into_iter().for_each(|pane| app.edit(pane).despawn());
        app.settled().assert_mean("with no glass", ALBEDO * GLOW, 0.025);
    });
}

/// Two cards are in a green room under a red sky. Through its window is nothing, and then a floor that
/// the sky lights.
#[test]
fn a_blended_card_has_the_light_of_its_own_place() {
    on_stage(|app| {
        app.insert_resource(ambient(1.0)).insert_resource(sky(Vec3::X));
        // The window is all of its last face, the bottom.
        let mut room = Mesh::from(Cuboid::from_length(3.0));
        room.insert_indices(Indices::U32(
            room.indices().unwrap().iter().take(30).map(|it| it as u32).collect(),
        ));
        app.place(room, glowing(Vec3::Y), Vec3::ZERO);
        for (material, x) in [(matt(Vec3::ONE), -0.4), (blended(Vec3::ONE), 0.4)] {
            let card = app.place(square(0.7), material, Vec3::X * x);
            app.edit(card).insert(VoxlightIgnore);
        }
        app.camera(looking_down(0.2));
        for behind in ["nothing", "a floor"] {
            let picture = app.settled();
            let opaque = picture.within(8..40, 16..48).mean();
            picture.within(56..88, 16..48).assert_mean(behind, opaque, 0.05);
            assert!(opaque.y > 0.9, "{opaque}");
            app.place(square(3.0), matt(Vec3::ONE), Vec3::NEG_Y * 3.0);
        }
    });
}

/// The nearest probes of the grid are out from under the roof.
#[test]
#[should_panic = "under the roof"]
fn known_fault_a_blended_card_close_under_a_small_roof_is_as_dark_as_an_opaque_one() {
    on_stage(|app| {
        app.insert_resource(sky(Vec3::ONE));
        app.place(square(3.0), matt(Vec3::ZERO), Vec3::Y * 0.3);
        for (material, x) in [(matt(Vec3::ONE), -0.4), (blended(Vec3::ONE), 0.4)] {
            let card = app.place(square(0.7), material, Vec3::X * x);
            app.edit(card).insert(VoxlightIgnore);
        }
        app.camera(looking_down(0.2));
        let picture = app.settled();
        let opaque = picture.within(8..40, 16..48).mean();
        picture.within(56..88, 16..48).assert_mean("under the roof", opaque, 0.05);
    });
}

#[test]
fn frosted_glass_in_a_sealed_room_has_only_the_rooms_light() {
    on_stage(|app| {
        app.insert_resource(ambient(1.0));
        app.floor();
        app.place(Cuboid::from_length(3.0), glowing(Vec3::Y), Vec3::Y);
        let frosted = StandardMaterial { specular_transmission: 0.5, ..glass() };
        let pane = app.place(square(2.0), frosted, Vec3::Y * 0.2);
        app.edit(pane).insert(VoxlightIgnore);
        let camera = app.camera(looking_down(0.5));
        for format in ["HDR", "8 bits"] {
            // Half is the floor through it, and half its own diffuse light.
            app.settled().assert_mean(format, Vec3::Y * (0.5 * ALBEDO + 0.5), 0.06);
            app.edit(camera).remove::<Hdr>();
        }
    });
}

#[test]
fn stained_glass_tints_the_sky() {
    on_stage(|app| {
        app.insert_resource(sky(Vec3::ONE));
        app.floor_in_view();
        let red = StandardMaterial { base_color: LinearRgba::RED.into(), ..glass() };
        app.place(Cuboid::from_length(3.0), red, Vec3::Y);
        let floor = app.settled().mean();
        assert!(floor.x > 0.7 * ALBEDO && floor.y < 0.1 * ALBEDO, "{floor}");
    });
}

/// Black fog halves the light over each metre. The cards are one metre away, with nothing behind.
#[test]
fn a_blended_card_is_fogged_as_an_opaque_one_beside_it() {
    on_stage(|app| {
        for (alpha_mode, x) in [(AlphaMode::Opaque, -0.4), (AlphaMode::Blend, 0.4)] {
            app.place(
                square(0.7),
                StandardMaterial { alpha_mode, ..glowing(Vec3::ONE) },
                Vec3::X * x,
            );
        }
        let fog = VoxlightFog { density: 2f32.ln(), albedo: Color::BLACK, ..default() };
        let camera = app.camera((looking_down(1.0), fog));
        for lens in ["orthographic", "perspective"] {
            let picture = app.settled();
            let opaque = picture.within(12..40, 20..44).mean();
            assert!((0.45..0.51).contains(&opaque.x), "{lens}: {opaque}");
            picture.within(56..84, 20..44).assert_mean(lens, opaque, 0.03);
            app.edit(camera).insert(Projection::default());
        }
    });
}
