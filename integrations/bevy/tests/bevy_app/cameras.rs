//! How the light reaches materials, and what it replaces.

use bevy::camera::{Exposure, Hdr, Viewport};
use bevy::core_pipeline::prepass::{DeferredPrepass, MotionVectorPrepass};
use bevy::pbr::DefaultOpaqueRendererMethod;
use bevy::prelude::*;
use bevy_voxlight::prelude::*;
use bevy_voxlight::voxlight::gi::Sky;

use crate::*;

const GLOW: Vec3 = Vec3::new(1.0, 0.6, 0.2);

fn ambient(shown: f32) -> GlobalAmbientLight {
    GlobalAmbientLight { brightness: shown * white(), ..default() }
}

/// Bevy turns MSAA off for a deferred camera that asks for it.
#[test]
fn a_standard_material_receives_light_in_place_of_ambient_on_every_path() {
    let mut app = app();
    app.insert_resource(ambient(1.0));
    for deferred in [false, true] {
        if deferred {
            app.insert_resource(DefaultOpaqueRendererMethod::deferred());
        }
        let floor = app.floor();
        for msaa in [Msaa::Off, Msaa::Sample4] {
            let path = format!("deferred: {deferred}, {msaa:?}");
            let camera = app.camera((looking_down(0.5), msaa));
            if deferred {
                app.edit(camera).insert(DeferredPrepass);
            }
            app.edit(camera).remove::<Voxlight>();
            let plain = app.settled().mean();
            assert!(plain.x > 0.2, "{path}: Bevy's ambient gives {plain}");

            app.edit(camera).insert(Voxlight::default());
            app.settled().assert_mean(&format!("{path}, in the open"), plain, 0.01);
            let room = app.place(Cuboid::from_length(3.0), glowing(GLOW), Vec3::Y);
            app.settled().assert_mean(&format!("{path}, shut in"), ALBEDO * GLOW, 0.025);

            app.edit(camera).remove::<Voxlight>();
            app.settled().assert_mean(&format!("{path}, off again"), plain, 1e-3);
            [camera, room].into_iter().for_each(|entity| app.edit(entity).despawn());
        }
        app.edit(floor).despawn();
    }
}

/// Where only the camera moves, its vectors must lead where depth does. Two lamps light the floor
/// in opposite corners, so history that came from the wrong side would show.
#[test]
fn motion_vectors_carry_history_as_the_cameras_own_motion_does() {
    let [with, without] = [true, false].map(|has_vectors| {
        let mut app = app_with_history();
        app.insert_resource(ambient(0.0));
        app.floor();
        for (color, side) in [(Vec3::X, -0.4), (Vec3::Y, 0.4)] {
            app.place(square(0.5), glowing(4.0 * color), Vec3::new(side, 0.4, side));
        }
        let camera = app.camera(looking_down(0.3));
        if !has_vectors {
            app.edit(camera).remove::<MotionVectorPrepass>();
        }
        app.settled();
        for _ in 0..FRAMES {
            app.edit(camera).get_mut::<Transform>().unwrap().translation +=
                Vec3::new(0.03, 0.0, 0.02);
            app.run(1);
        }
        Picture(app.read())
    });
    let differences = with.0.iter().zip(&without.0).map(|(&a, &b)| (a - b).abs());
    let error = Picture(differences.collect()).mean().element_sum() / without.mean().element_sum();
    assert!(error < 0.02, "{error}");
}

/// A red card is lit by a red sky alone, and the green floor far below it by a green lamp alone. A
/// pixel that gave one of them the other's light would be dark.
#[test]
fn outlines_under_msaa_take_their_own_surfaces_light() {
    let mut app = app();
    app.insert_resource(VoxlightSky(Sky::uniform(Vec3::X * white())));
    app.place(square(4.0), matt(Vec3::Y), Vec3::ZERO);
    // Its outside is culled, so the camera looks in.
    let cull_mode = Some(wgpu::Face::Back);
    let inside_out = Mesh::from(Cuboid::new(3.0, 2.0, 3.0)).with_inverted_winding().unwrap();
    app.place(inside_out, StandardMaterial { cull_mode, ..glowing(Vec3::Y) }, Vec3::Y * 0.5);
    let card = app.place(square(0.6), matt(Vec3::X), Vec3::Y * 2.5);
    app.edit(card).get_mut::<Transform>().unwrap().rotate_y(0.4);
    let scaling_mode = bevy::camera::ScalingMode::FixedVertical { viewport_height: 1.0 };
    let lens =
        OrthographicProjection { scaling_mode, far: 5.0, ..OrthographicProjection::default_3d() };
    let camera = app.camera((looking_down(3.0), Msaa::Sample4));
    app.edit(camera).insert(Projection::from(lens));
    let picture = app.settled();
    let mixed = picture.0.iter().filter(|pixel| pixel.x > 0.1 && pixel.y > 0.1).count();
    let darkest = picture.0.iter().map(|pixel| pixel.x + pixel.y).fold(f32::MAX, f32::min);
    assert!(mixed > 50 && darkest > 0.8, "{mixed} mixed pixels, down to {darkest}");
}

#[test]
fn the_sky_is_an_environment_map_or_the_one_given_and_follows_exposure() {
    let mut app = app();
    app.floor();
    let mut images = app.world_mut().resource_mut::<Assets<Image>>();
    let map = EnvironmentMapLight::solid_color(&mut images, LinearRgba::from_vec3(GLOW));
    let (cube, map) = (map.specular_map.id(), EnvironmentMapLight { intensity: white(), ..map });
    let camera = app.camera((looking_down(0.5), map.clone()));
    app.settled().assert_mean("a plain map", ALBEDO * GLOW, 0.02);

    // The faces along +x, +y and +z are red, green and blue. Each is turned to be overhead.
    let faces =
        [Vec3::X, Vec3::Y, Vec3::Z].map(|color| [color, Vec3::ZERO].map(|face| face.extend(1.0)));
    let texels =
        faces.as_flattened().iter().flat_map(|face| face.to_array().map(half::f16::from_f32));
    let mut images = app.world_mut().resource_mut::<Assets<Image>>();
    images.get_mut(cube).unwrap().data = Some(texels.flat_map(half::f16::to_le_bytes).collect());
    for (channel, overhead) in [Vec3::X, Vec3::Y, Vec3::NEG_Z].into_iter().enumerate() {
        let rotation = Quat::from_rotation_arc(overhead, Vec3::Y);
        app.edit(camera)
            .insert(EnvironmentMapLight { rotation, ..map.clone() })
            .remove::<Voxlight>();
        assert_eq!(app.settled().mean().max_position(), channel, "in plain Bevy");
        app.edit(camera).insert(Voxlight::default());
        assert_eq!(app.settled().mean().max_position(), channel);
    }

    app.insert_resource(VoxlightSky(Sky::uniform(GLOW * white())));
    app.settled().assert_mean("a given sky", ALBEDO * GLOW, 0.02);
    app.edit(camera).insert(Exposure { ev100: Exposure::default().ev100 + 1.0 });
    app.settled().assert_mean("a stop darker", 0.5 * ALBEDO * GLOW, 0.01);
    app.edit(camera).remove::<Hdr>();
    app.settled().assert_mean("without HDR", 0.5 * ALBEDO * GLOW, 0.01);
}

#[test]
fn split_screen_lights_only_the_cameras_that_ask() {
    let mut app = app();
    app.insert_resource(ambient(1.0));
    app.floor();
    app.place(Cuboid::from_length(3.0), glowing(GLOW), Vec3::Y);
    let cameras = [0, 1, 2].map(|third| {
        let (physical_position, physical_size) = (UVec2::new(32 * third, 8), UVec2::new(32, 48));
        let viewport = Some(Viewport { physical_position, physical_size, ..default() });
        app.camera((looking_down(0.5), Camera { viewport, order: third as isize, ..default() }))
    });
    app.edit(cameras[1]).remove::<Voxlight>();
    let brighter = Exposure { ev100: Exposure::default().ev100 - 1.0 };
    app.edit(cameras[2]).insert(brighter);
    let picture = app.settled();
    picture.within(0..32, 8..56).assert_mean("the first", ALBEDO * GLOW, 0.025);
    picture.within(32..64, 8..56).assert_mean("the plain one", Vec3::splat(0.4524 * ALBEDO), 0.01);
    picture.within(64..96, 8..56).assert_mean("the third", 2.0 * ALBEDO * GLOW, 0.05);
}

#[test]
fn glass_shows_the_lit_floor_and_blended_and_translucent_surfaces_are_lit() {
    let mut app = app();
    app.insert_resource(ambient(1.0));
    app.floor();
    app.place(Cuboid::from_length(3.0), glowing(GLOW), Vec3::Y);
    app.camera(looking_down(0.5));
    let glass = StandardMaterial {
        specular_transmission: 1.0,
        perceptual_roughness: 0.0,
        ..matt(Vec3::ONE)
    };
    let film = StandardMaterial { alpha_mode: AlphaMode::Blend, ..matt(Vec3::ONE) };
    let leaf = StandardMaterial { diffuse_transmission: 0.5, ..matt(Vec3::ONE) };
    let panes = [(glass, -0.5, 0.0), (film, 0.5, 0.0), (leaf, 0.0, 0.5)].map(|(material, x, z)| {
        let pane = app.place(square(0.5), material, Vec3::new(x, 0.2, z));
        app.edit(pane).insert(VoxlightIgnore).id()
    });
    let picture = app.settled();
    picture.within(4..28, 20..44).assert_mean("through glass", ALBEDO * GLOW, 0.04);
    picture.within(36..60, 20..44).assert_mean("beside it", ALBEDO * GLOW, 0.04);
    picture.within(68..92, 20..44).assert_mean("blended", GLOW, 0.08);
    picture.within(36..60, 52..64).assert_mean("translucent", GLOW, 0.08);
    panes.into_iter().for_each(|pane| app.edit(pane).despawn());
    app.settled().assert_mean("with no glass", ALBEDO * GLOW, 0.025);
}
