//! The right amount of light.

use std::f32::consts::PI;

use glam::{DAffine3, DVec3, UVec2, Vec3, vec3};
use voxlight_gi::{SETTLING_FRAMES, Settings, Sky};
use voxlight_scene::{AlphaMode, Image, Light, LightKind, Material, Mesh, Texture};

use crate::rig::{Rig, assert_near};
use crate::scenes::*;

#[test]
fn a_room_that_glows_everywhere_reaches_emission_over_one_less_albedo() {
    for (albedo, turn) in [(0.2, 0.0), (0.5, 0.5), (0.8, 0.0), (0.8, 0.5)] {
        let furnace = scene([(room([-2.0, -1.5, -2.5], [2.0, 1.5, 2.5]), glowing(albedo, 1.0))]);
        let tilt = DAffine3::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), turn);
        let mut rig = Rig::new(transformed(furnace, tilt));
        let picture = rig.look([0.0, 0.0, 1.0], [1.0, -1.0, -2.0]).frames(40);
        assert_near(picture.mean().x, 1.0 / (1.0 - albedo), 0.05);
        assert!(picture.brightest() < 1.05 / (1.0 - albedo));
    }
}

#[test]
fn a_single_bounce_takes_in_the_sky_and_large_emitters() {
    let settings = Settings { bounces: false, ..Settings::default() };
    // A black wall sees half the sky, and half a wide floor that the sky lights.
    let wall = Mesh::quad(Vec3::Y * 0.3, Vec3::X * 0.1, Vec3::Y * 0.1);
    let mut rig = Rig::with(scene([(floor(0.0, 4.0), grey(0.6)), (wall, grey(0.0))]), settings);
    rig.gi.set_sky(Sky::uniform(Vec3::ONE));
    let picture = rig.look([0.0, 0.3, 0.3], [0.0, 0.3, 0.0]).frames(8);
    assert_near(picture.only(|seen| seen.normal.z > 0.9).mean().x, 0.5 + 0.5 * 0.6, 0.05);

    let furnace = scene([(room([-2.0, -1.5, -2.5], [2.0, 1.5, 2.5]), glowing(0.5, 1.0))]);
    let picture = Rig::with(furnace, settings).look([0.0, 0.0, 1.0], [1.0, -1.0, -2.0]).frames(8);
    assert_near(picture.mean().x, 1.5, 0.05);
}

#[test]
fn a_lamp_in_a_sphere_gives_the_integrating_spheres_light() {
    let mut sphere = scene([(Mesh::sphere(Vec3::ZERO, 2.0, 24), grey(0.5))]);
    sphere.lights.push(Light::point(DVec3::new(0.7, 0.3, 0.0), Vec3::splat(4.0)));
    let picture = Rig::new(sphere).look([0.0, 0.0, 1.0], [0.0; 3]).frames(24);
    // The mean direct irradiance is I / r², and the bounces add a / (1 - a) of it evenly.
    assert_near(picture.mean().x, 1.0 / PI, 0.04);
}

#[test]
fn a_white_room_keeps_its_energy() {
    for albedo in [0.9, 0.95] {
        let mut sphere = scene([(Mesh::sphere(Vec3::ZERO, 2.0, 24), grey(albedo))]);
        sphere.lights.push(Light::point(DVec3::ZERO, Vec3::splat(4.0)));
        let mut rig = Rig::with(sphere, Settings { cells: 16, ..Settings::default() });
        let picture = rig.look([0.0, 0.0, 1.0], [0.0; 3]).frames(SETTLING_FRAMES);
        assert_near(picture.mean().x, albedo / (1.0 - albedo) / PI, 0.04);
    }
}

#[test]
fn area_lights_fill_an_integrating_sphere_by_their_power() {
    let panel = LightKind::Rectangle { half_sides: [Vec3::X * 0.8, Vec3::Z * 0.4] };
    for (kind, steradians) in [(LightKind::Sphere { radius: 1.0 }, 4.0 * PI), (panel, PI)] {
        let mut sphere = scene([(Mesh::sphere(Vec3::ZERO, 2.0, 24), grey(0.5))]);
        sphere.lights.push(Light { kind, ..Light::point(DVec3::Y * 0.5, Vec3::splat(4.0)) });
        let picture = Rig::new(sphere).look([0.0, 0.0, 1.0], [0.0; 3]).frames(24);
        assert_near(picture.mean().x, steradians / (4.0 * PI) / PI, 0.04);
    }
}

#[test]
fn a_small_emitter_lights_the_floor_by_its_form_factor_from_its_front_only() {
    let panel = |mesh| scene([(floor(0.0, 4.0), grey(0.0)), (mesh, glowing(0.0, 100.0))]);
    let picture = Rig::new(panel(ceiling(2.0, 0.1))).look([0.0, 1.5, 0.0], [0.0; 3]).frames(16);
    for seen in picture.only(|seen| seen.position.length() < 0.7).0 {
        let expected = 100.0 * 0.04 * 4.0
            / (PI * seen.position.distance_squared(DVec3::Y * 2.0).powi(2) as f32);
        assert_near(seen.diffuse.x, expected, 0.08);
    }
    let behind = Rig::new(panel(floor(2.0, 0.1))).look([0.0, 1.5, 0.0], [0.0; 3]).frames(4);
    assert_eq!(behind.brightest(), 0.0);
}

#[test]
fn a_panel_just_under_a_ceiling_has_no_halo_and_all_its_light() {
    for gap in [0.002, 0.02, 0.05] {
        let parts = [
            (room([-2.0, 0.0, -2.0], [2.0, 2.5, 2.0]), grey(0.0)),
            (ceiling(2.5 - gap, 1.0), glowing(0.0, 1.0)),
            (floor(2.2, 0.3), grey(0.0)),
        ];
        let mut rig = Rig::with(scene(parts), Settings { cells: 16, ..Settings::default() });
        let above = rig.look([1.0, 1.0, 0.0], [1.0, 2.5, 0.0]).frames(4);
        assert_eq!(above.only(|seen| seen.position.y > 2.499).brightest(), 0.0);
        rig.view.reset();
        let below = rig.look([0.0, 2.3, 0.0], [0.0; 3]).frames(8);
        // The form factor from a point to a square over it.
        let sine = (1.0 + (0.3 - gap).powi(2)).sqrt().recip();
        assert_near(below.mean().x, 4.0 / PI * sine * sine.atan(), 0.03);
    }
}

#[test]
fn an_emitter_that_varies_within_a_cell_gives_its_mean() {
    let mut checks = [Mesh::default(), Mesh::default()];
    for (x, z) in (0..32).flat_map(|x| (0..32).map(move |z| (x, z))) {
        let centre = vec3(x as f32 - 15.5, 2.0, z as f32 - 15.5) / 16.0;
        let tile = Mesh::quad(centre, Vec3::X / 32.0, Vec3::Z / 32.0);
        let mesh = &mut checks[(x + z) % 2];
        let first = mesh.positions.len() as u32;
        mesh.triangles.extend(tile.triangles.iter().map(|corners| corners.map(|i| first + i)));
        mesh.positions.extend(tile.positions);
    }
    let [red, blue] = [vec3(3.0, 1.0, 1.0), vec3(1.0, 1.0, 3.0)]
        .map(|emission| Material { emission, ..grey(0.0) });
    let parts = checks.into_iter().zip([red, blue]).chain([(floor(0.0, 1.0), grey(0.0))]);
    let mut rig = Rig::with(scene(parts), Settings { cells: 16, ..Settings::default() });
    rig.frame.clip_from_view = glam::Mat4::orthographic_rh(-0.6, 0.6, -0.6, 0.6, 0.0, 1.0);
    let light = rig.look([0.0, 0.1, 0.0], [0.0; 3]).frames(8).mean();
    assert_near(light.x, 2.0 * light.y, 0.1);
    assert_near(light.z, 2.0 * light.y, 0.1);
}

#[test]
fn an_open_plane_sees_the_whole_sky_and_the_foot_of_a_wall_half() {
    let mut rig = Rig::new(scene([(floor(0.0, 4.0), grey(0.0))]));
    rig.gi.set_sky(Sky::uniform(Vec3::splat(2.0)));
    assert_near(rig.look([0.0, 1.0, 0.0], [0.0; 3]).frames(2).mean().x, 2.0, 0.01);
    let wall = Mesh::quad(Vec3::Y * 4.0, Vec3::X * 4.0, Vec3::Y * 4.0);
    let mut rig = Rig::new(scene([(floor(0.0, 4.0), grey(0.0)), (wall, grey(0.0))]));
    rig.gi.set_sky(Sky::uniform(Vec3::ONE));
    let picture = rig.look([0.0, 0.3, 0.1], [0.0, 0.0, 0.1]).frames(8);
    assert_near(
        picture.only(|seen| seen.normal.y > 0.9 && seen.position.z < 0.15).mean().x,
        0.5,
        0.05,
    );
}

#[test]
fn a_lone_plane_does_not_light_itself_around_a_shadow() {
    for turn in [0.0, 0.2, 0.7] {
        let tilt = DAffine3::from_axis_angle(DVec3::new(1.0, 0.0, 0.6).normalize(), turn);
        let mut plane = transformed(
            scene([
                (floor(0.0, 4.0), grey(0.9)),
                (block([-0.5, 1.0, -0.5], [0.5, 1.5, 0.5]), grey(0.0)),
            ]),
            tilt,
        );
        plane.lights.push(Light::directional(vec3(0.3, -1.0, 0.0), Vec3::splat(PI)));
        let picture = Rig::new(plane)
            .look(tilt.transform_point3(DVec3::new(0.0, 0.9, 2.0)), [0.0, -0.5, 0.0])
            .frames(8);
        let on_plane = picture.only(|seen| tilt.inverse().transform_point3(seen.position).y < 0.01);
        assert!(on_plane.brightest() < 0.005, "{}", on_plane.brightest());
    }
}

#[test]
fn scaling_every_light_scales_the_picture() {
    let picture = |scale: f32| {
        let mut yard = scene([
            (floor(0.0, 3.0), grey(0.6)),
            (block([-1.0, 0.0, -1.5], [1.0, 2.0, -1.0]), grey(0.6)),
            (block([0.5, 0.2, 0.0], [0.8, 0.5, 0.3]), glowing(0.0, 5.0 * scale)),
        ]);
        yard.lights.push(Light::directional(vec3(0.2, -1.0, -0.5), Vec3::splat(3.0 * scale)));
        yard.lights.push(Light::point(DVec3::new(-0.5, 1.0, 0.0), Vec3::splat(scale)));
        let mut rig = Rig::new(yard);
        rig.gi.set_sky(Sky::uniform(vec3(0.2, 0.3, 0.5) * scale));
        rig.exposure = scale.recip();
        rig.look([0.0, 1.0, 2.5], [0.0, 0.5, 0.0]).frames(8).mean() / scale
    };
    let plain = picture(1.0);
    for scale in [0.001, 100_000.0] {
        assert_near(picture(scale).length(), plain.length(), 0.01);
    }
}

#[test]
fn a_sheet_that_is_half_holes_passes_half_the_light() {
    let light_under = |alphas: [u8; 4]| {
        let image =
            Image { size: UVec2::splat(2), texels: alphas.map(|alpha| [0, 0, 0, alpha]).into() };
        let checks = Texture {
            transform: glam::Affine2::from_scale([23.0; 2].into()),
            ..Texture::new(image)
        };
        let sheet = Material {
            base_color_texture: Some(checks),
            alpha_mode: AlphaMode::Mask(0.5),
            ..grey(0.0)
        };
        let parts = [
            (floor(0.0, 3.0), grey(0.0)),
            (floor(1.0, 3.0), sheet),
            (ceiling(2.0, 0.5), glowing(0.0, 10.0)),
        ];
        Rig::new(scene(parts)).look([0.0, 0.9, 0.0], [0.0; 3]).frames(8).mean().x
    };
    assert_near(light_under([0, 255, 255, 0]), 0.5 * light_under([0; 4]), 0.1);
    assert_eq!(light_under([255; 4]), 0.0);
}

#[test]
fn hundreds_of_lights_add_up() {
    let mut sphere = scene([(Mesh::sphere(Vec3::ZERO, 2.0, 24), grey(0.5))]);
    let mut random = fastrand::Rng::with_seed(1);
    let mut light = || {
        Light::point(
            DVec3::from_array([0; 3].map(|_| random.f64() - 0.5)) * 1.5,
            Vec3::splat(4.0 / 300.0),
        )
    };
    sphere.lights = (0..300).map(|_| light()).collect();
    let picture = Rig::new(sphere).look([0.0, 0.0, 1.0], [0.0; 3]).frames(20);
    assert_near(picture.mean().x, 1.0 / PI, 0.04);
}

#[test]
fn a_sun_in_a_sky_image_lights_evenly_and_casts_a_shadow() {
    let size = UVec2::new(256, 128);
    let mut pixels = vec![Vec3::splat(0.1); size.element_product() as usize];
    // 45° up, toward +X, giving a facing surface an irradiance of 10.
    let solid_angle = (PI / 128.0).powi(2) * (PI * 32.5 / 128.0).sin();
    pixels[32 * 256 + 192] = Vec3::splat(10.0 / solid_angle);
    let mut rig = Rig::new(scene([(floor(0.0, 4.0), grey(0.0)), (floor(2.0, 0.5), grey(0.0))]));
    rig.gi.set_sky(Sky::equirectangular(size, &pixels).unwrap());
    let picture = rig.look([-1.0, 1.9, 0.0], [-1.0, 0.0, 0.0]).frames(96);
    let sunlit = 0.1 + 10.0 * (PI * 32.5 / 128.0).cos() / PI;
    for seen in picture.only(|seen| seen.position.x > -0.8).0 {
        assert_near(seen.diffuse.x, sunlit, 0.03);
    }
    let shadow = picture.only(|seen| seen.position.distance(DVec3::NEG_X * 2.0) < 0.15);
    assert!(shadow.brightest() < 0.15, "{}", shadow.brightest());
}

#[test]
fn a_glossy_floor_mirrors_a_red_wall_and_the_sky_above_it() {
    let wall = Mesh::quad(vec3(0.0, 0.5, -2.0), Vec3::X * 4.0, Vec3::Y * 0.5);
    let mut rig = Rig::new(scene([
        (floor(0.0, 4.0), grey(0.0)),
        (wall, Material { emission: Vec3::X, ..grey(0.0) }),
    ]));
    rig.gi.set_sky(Sky::uniform(Vec3::Z));
    rig.roughness = 0.05;
    let picture = rig.look([0.0, 1.0, 1.0], [0.0, 0.0, -0.5]).frames(8);
    // From a metre up, the wall's top is mirrored half way to it.
    for seen in picture
        .only(|seen| {
            seen.normal.y > 0.9
                && (seen.position.z + 0.5).abs() > 0.3
                && seen.position.x.abs() < 1.0
        })
        .0
    {
        let expected = if seen.position.z < -0.5 { Vec3::X } else { Vec3::Z };
        assert!(seen.specular.distance(expected) < 0.05, "{} at {}", seen.specular, seen.position);
    }
}
