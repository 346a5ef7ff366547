//! How the light reaches materials, and what it replaces.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Exposure, RenderTarget, Viewport};
use bevy::core_pipeline::prepass::{
    DeferredPrepass, DepthPrepass, MotionVectorPrepass, NormalPrepass,
};
use bevy::pbr::DefaultOpaqueRendererMethod;
use bevy::prelude::*;
use bevy_voxlight::prelude::*;

use crate::*;

/// Bevy turns MSAA off for a deferred camera that asks for it.
#[test]
fn a_standard_material_receives_light_in_place_of_ambient_on_every_path() {
    on_stage(|app| {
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
    });
}

/// Where only the camera moves, its vectors must lead where depth does. Two lamps light the floor
/// in opposite corners, so history that came from the wrong side would show.
#[test]
fn motion_vectors_carry_history_as_the_cameras_own_motion_does() {
    let [with, without] = [true, false].map(|has_vectors| {
        on_stage(move |app| {
            app.keep_history();
            app.floor();
            for (color, side) in [(Vec3::X, -0.4), (Vec3::Y, 0.4)] {
                app.place(square(0.5), glowing(4.0 * color), Vec3::new(side, 0.4, side));
            }
            let camera = app.camera(looking_down(0.3));
            app.run(1);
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
        })
    });
    let differences = with.0.iter().zip(&without.0).map(|(&a, &b)| (a - b).abs());
    let error = Picture(differences.collect()).mean().element_sum() / without.mean().element_sum();
    assert!(error < 0.02, "{error}");
}

/// A red card is lit by a red sky alone, and the green floor far below it by a green lamp alone. A
/// pixel that gave one of them the other's light would be dark.
#[test]
fn outlines_under_msaa_take_their_own_surfaces_light() {
    on_stage(|app| {
        app.insert_resource(sky(Vec3::X));
        app.place(square(4.0), matt(Vec3::Y), Vec3::ZERO);
        // Its outside is culled, so the camera looks in.
        let cull_mode = Some(wgpu::Face::Back);
        let inside_out = Mesh::from(Cuboid::new(3.0, 2.0, 3.0)).with_inverted_winding().unwrap();
        app.place(inside_out, StandardMaterial { cull_mode, ..glowing(Vec3::Y) }, Vec3::Y * 0.5);
        let card = app.place(square(0.6), matt(Vec3::X), Vec3::Y * 2.5);
        app.edit(card).get_mut::<Transform>().unwrap().rotate_y(0.4);
        let scaling_mode = bevy::camera::ScalingMode::FixedVertical { viewport_height: 1.0 };
        let lens = OrthographicProjection {
            scaling_mode,
            far: 5.0,
            ..OrthographicProjection::default_3d()
        };
        let camera = app.camera((looking_down(3.0), Msaa::Sample4));
        app.edit(camera).insert(Projection::from(lens));
        let picture = app.settled();
        let mixed = picture.0.iter().filter(|pixel| pixel.x > 0.1 && pixel.y > 0.1).count();
        let darkest = picture.0.iter().map(|pixel| pixel.x + pixel.y).fold(f32::MAX, f32::min);
        assert!(mixed > 50 && darkest > 0.8, "{mixed} mixed pixels, down to {darkest}");
    });
}

#[test]
fn split_screen_lights_only_the_cameras_that_ask() {
    on_stage(|app| {
        app.insert_resource(ambient(1.0));
        app.floor();
        app.place(Cuboid::from_length(3.0), glowing(GLOW), Vec3::Y);
        let cameras = [0, 1, 2].map(|third| {
            let (physical_position, physical_size) =
                (UVec2::new(32 * third, 8), UVec2::new(32, 48));
            let viewport = Some(Viewport { physical_position, physical_size, ..default() });
            app.camera((looking_down(0.5), Camera { viewport, order: third as isize, ..default() }))
        });
        app.edit(cameras[1]).remove::<Voxlight>();
        let brighter = Exposure { ev100: Exposure::default().ev100 - 1.0 };
        app.edit(cameras[2]).insert(brighter);
        let picture = app.settled();
        picture.within(0..32, 8..56).assert_mean("the first", ALBEDO * GLOW, 0.025);
        picture.within(32..64, 8..56).assert_mean(
            "the plain one",
            Vec3::splat(AMBIENT_SHARE * ALBEDO),
            0.01,
        );
        picture.within(64..96, 8..56).assert_mean("the third", 2.0 * ALBEDO * GLOW, 0.05);
    });
}

/// It draws first, as in Bevy's `render_to_texture` example, and has its own sky and layer.
#[test]
fn a_security_camera_leaves_the_main_view_alone() {
    on_stage(|app| {
        app.insert_resource(ambient(1.0));
        app.floor_in_view();
        let far = Vec3::X * 150.0;
        app.place(square(4.0), matt(Vec3::ONE), far);
        let second_layer = RenderLayers::layer(1);
        let hidden_roof = app.roof(Vec3::X);
        app.edit(hidden_roof).insert(second_layer.clone());
        let screen = Image::new_target_texture(32, 32, wgpu::TextureFormat::Rgba16Float, None);
        let target = RenderTarget::Image(app.world_mut().add_asset::<Image>(screen).into());
        let green =
            AmbientLight { color: LinearRgba::GREEN.into(), brightness: white(), ..default() };
        let pose = Transform::from_translation(far + Vec3::Y).looking_at(far, Vec3::NEG_Z);
        app.camera((target, Camera { order: -1, ..default() }, green, pose, second_layer.with(0)));
        app.settled().assert_mean("the main view", Vec3::splat(AMBIENT_SHARE * ALBEDO), 0.01);
    });
}

#[test]
fn a_camera_keeps_only_the_prepasses_that_it_has_for_other_reasons() {
    #[derive(Component)]
    #[require(MotionVectorPrepass)]
    struct Blur;

    on_stage(|app| {
        let prepasses = |app: &mut Headless, camera| {
            app.run(1);
            let camera = app.edit(camera);
            [
                camera.contains::<DepthPrepass>(),
                camera.contains::<NormalPrepass>(),
                camera.contains::<MotionVectorPrepass>(),
            ]
        };
        let camera = app.camera(());
        assert_eq!(prepasses(app, camera), [true; 3]);
        app.edit(camera).remove::<(NormalPrepass, MotionVectorPrepass)>();
        assert_eq!(prepasses(app, camera), [true, true, false]);
        app.edit(camera).remove::<Voxlight>();
        assert_eq!(prepasses(app, camera), [false; 3]);
        app.edit(camera).insert((Voxlight::default(), DepthPrepass));
        assert_eq!(prepasses(app, camera), [true; 3]);
        app.edit(camera).insert(Blur).remove::<Voxlight>();
        assert_eq!(prepasses(app, camera), [true, false, true]);
    });
}
