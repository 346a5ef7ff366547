//! The components beside `Voxlight`, and the times that they report.

use bevy::core_pipeline::prepass::DeferredPrepass;
use bevy::pbr::DefaultOpaqueRendererMethod;
use bevy::prelude::*;
use bevy_voxlight::prelude::*;

use crate::*;

#[test]
fn black_fog_dims_by_its_depth_and_white_fog_glows() {
    on_stage(|app| {
        app.insert_resource(sky(Vec3::ONE));
        app.floor();
        let black = VoxlightFog { density: 0.5, albedo: Color::BLACK, ..default() };
        for msaa in [Msaa::Off, Msaa::Sample4] {
            let camera = app.camera((looking_down(2.0), msaa, black));
            let dimmed = ALBEDO * (-1f32).exp();
            app.settled().assert_mean("black", Vec3::splat(dimmed), 0.01);
            app.edit(camera).insert(VoxlightFog { albedo: Color::WHITE, ..black });
            let glow = app.settled().mean().x - dimmed;
            // It stops 63% of the light, and scatters that of the sky above and the floor below.
            assert!((0.63 * ALBEDO..0.63).contains(&glow), "{glow}");
            app.edit(camera).remove::<VoxlightFog>();
            app.settled().assert_mean("clear", Vec3::splat(ALBEDO), 0.02);
            app.edit(camera).despawn();
        }
    });
}

#[test]
fn occlusion_darkens_the_foot_of_a_wall_at_any_rate() {
    on_stage(|app| {
        app.insert_resource(sky(Vec3::ONE));
        app.floor();
        app.place(Cuboid::new(0.2, 2.0, 4.0), matt(Vec3::ONE), Vec3::new(-0.86, 1.0, 0.0));
        let camera = app.camera(looking_down(0.5));
        let ends = |picture: &Picture| {
            [0..8, 88..96].map(|columns| picture.within(columns, 0..64).mean().x)
        };
        let plain = ends(&app.settled());
        app.edit(camera).insert(VoxlightOcclusion { radius: 1.0 });
        let full_rate = app.settled();
        let occluded = ends(&full_rate);
        let kept = [0, 1].map(|end| occluded[end] / plain[end]);
        assert!((0.45..0.7).contains(&kept[0]) && kept[1] > 0.97, "{kept:?}");
        assert!(app.diagnostic("gi.*/elapsed_gpu") > Some(0.0));
        assert!(app.diagnostic("elapsed_gpu") > app.diagnostic("gi.*/elapsed_gpu"));
        assert!(app.diagnostic("encoding/elapsed_cpu") > Some(0.0));
        assert!(app.diagnostic("elapsed_cpu") > app.diagnostic("encoding/elapsed_cpu"));
        assert_eq!(app.diagnostic("rates.list/elapsed_gpu"), None);

        let foveated = VoxlightRates { gaze: Some(Vec2::ONE), adaptive: false, ..default() };
        for rates in [foveated, VoxlightRates::default()] {
            app.edit(camera).insert(rates);
            let coarse = app.settled();
            let errors = coarse.0.iter().zip(&full_rate.0).map(|(a, b)| (*a - *b).abs()).collect();
            let (errors, row) = (Picture(errors), coarse.within(0..96, 8..9).0);
            let repeats = row.windows(2).filter(|pair| pair[0] == pair[1]).count();
            errors.assert_mean("at a coarse rate", Vec3::ZERO, 0.025);
            assert!(repeats > 30, "only {repeats} pixels share a sample");
            assert!(app.diagnostic("rates.list/elapsed_gpu") > Some(0.0));
        }
    });
}

/// It mirrors an even glow, so all that varies is noise.
#[test]
fn a_polished_floor_is_not_speckled() {
    on_stage(|app| {
        app.keep_history();
        let metal =
            StandardMaterial { metallic: 1.0, perceptual_roughness: 0.15, ..matt(Vec3::ONE) };
        app.place(square(4.0), metal, Vec3::ZERO);
        app.place(Cuboid::new(4.0, 2.0, 0.1), glowing(Vec3::ONE), Vec3::new(0.0, 1.0, -1.0));
        app.camera(Transform::from_xyz(0.0, 0.4, 1.5).looking_at(Vec3::NEG_Z, Vec3::Y));
        let mirrored = app.settled().within(24..72, 38..54);
        assert!(mirrored.mean().x > 0.8 && mirrored.contrast() < 0.05, "{}", mirrored.contrast());
    });
}

/// The wall is unlit, so the voxels have it black and only the screen knows its colour.
#[test]
fn a_mirror_shows_the_voxels_and_with_sharp_reflections_the_screen() {
    on_stage(|app| {
        app.keep_history();
        for deferred in [false, true] {
            if deferred {
                app.insert_resource(DefaultOpaqueRendererMethod::deferred());
            }
            let metal =
                StandardMaterial { metallic: 1.0, perceptual_roughness: 0.0, ..matt(Vec3::ONE) };
            let unlit = StandardMaterial { unlit: true, ..matt(Vec3::Y) };
            let mirror = app.place(square(4.0), metal, Vec3::ZERO);
            let walls = [(glowing(Vec3::X), -1.0), (unlit, 1.0)].map(|(material, x)| {
                app.place(Cuboid::new(2.0, 2.0, 0.1), material, Vec3::new(x, 1.0, -1.0))
            });
            let pose = Transform::from_xyz(0.0, 0.4, 1.5).looking_at(Vec3::NEG_Z, Vec3::Y);
            let camera = app.camera(pose);
            if deferred {
                app.edit(camera).insert(DeferredPrepass);
            }
            let halves = |app: &mut Headless| {
                app.run(FRAMES);
                let picture = app.settled();
                [16..40, 56..80].map(|columns| picture.within(columns, 38..54))
            };
            let [left, right] = halves(app);
            left.assert_mean("a glowing wall", Vec3::X, 0.15);
            right.assert_mean("an unlit wall", Vec3::ZERO, 0.15);
            app.edit(camera).insert(VoxlightReflections);
            let [left, right] = halves(app);
            left.assert_mean("a sharp glowing wall", Vec3::X, 0.1);
            right.assert_mean("a sharp unlit wall", Vec3::Y, 0.1);
            walls.into_iter().chain([mirror, camera]).for_each(|entity| app.edit(entity).despawn());
        }
    });
}
