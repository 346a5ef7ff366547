//! Where the sky's light comes from, and what an atmosphere does to the sun's.

use std::f32::consts::PI;

use bevy::camera::{Exposure, Hdr};
use bevy::light::atmosphere::ScatteringMedium;
use bevy::light::{Atmosphere, Skybox};
use bevy::pbr::AtmosphereSettings;
use bevy::prelude::*;
use bevy_voxlight::prelude::*;

use crate::*;

#[test]
fn the_sky_is_an_environment_map_or_the_one_given_and_follows_exposure() {
    on_stage(|app| {
        app.floor();
        let mut images = app.world_mut().resource_mut::<Assets<Image>>();
        let map = EnvironmentMapLight::solid_color(&mut images, LinearRgba::from_vec3(GLOW));
        let (cube, map) =
            (map.specular_map.id(), EnvironmentMapLight { intensity: white(), ..map });
        let camera = app.camera((looking_down(0.5), map.clone()));
        app.settled().assert_mean("a plain map", ALBEDO * GLOW, 0.02);

        // The faces along +x, +y and +z are red, green and blue. Each is turned to be overhead.
        let faces = [Vec3::X, Vec3::Y, Vec3::Z]
            .map(|color| [color, Vec3::ZERO].map(|face| face.extend(1.0)));
        let texels =
            faces.as_flattened().iter().flat_map(|face| face.to_array().map(half::f16::from_f32));
        let mut images = app.world_mut().resource_mut::<Assets<Image>>();
        images.get_mut(cube).unwrap().data =
            Some(texels.flat_map(half::f16::to_le_bytes).collect());
        for (channel, overhead) in [Vec3::X, Vec3::Y, Vec3::NEG_Z].into_iter().enumerate() {
            let rotation = Quat::from_rotation_arc(overhead, Vec3::Y);
            app.edit(camera)
                .insert(EnvironmentMapLight { rotation, ..map.clone() })
                .remove::<Voxlight>();
            assert_eq!(app.settled().mean().max_position(), channel, "in plain Bevy");
            app.edit(camera).insert(Voxlight::default());
            assert_eq!(app.settled().mean().max_position(), channel);
        }

        app.insert_resource(sky(GLOW));
        app.settled().assert_mean("a given sky", ALBEDO * GLOW, 0.02);
        app.edit(camera).insert(Exposure { ev100: Exposure::default().ev100 + 1.0 });
        app.settled().assert_mean("a stop darker", 0.5 * ALBEDO * GLOW, 0.01);
        app.edit(camera).remove::<Hdr>();
        app.settled().assert_mean("without HDR", 0.5 * ALBEDO * GLOW, 0.01);
    });
}

fn plain_map(app: &mut Headless, color: Vec3) -> EnvironmentMapLight {
    let mut images = app.world_mut().resource_mut::<Assets<Image>>();
    let map = EnvironmentMapLight::solid_color(&mut images, LinearRgba::from_vec3(color));
    EnvironmentMapLight { intensity: white(), ..map }
}

/// `shade` takes a texel's column, row and face.
fn grey_map(app: &mut Headless, side: u32, shade: impl Fn(UVec3) -> f32) -> EnvironmentMapLight {
    let map = plain_map(app, Vec3::ZERO);
    let places =
        (0..6 * side * side).map(|i| UVec3::new(i % side, i / side % side, i / side / side));
    let texels = places.flat_map(|place| [half::f16::from_f32(shade(place)); 4]);
    let mut images = app.world_mut().resource_mut::<Assets<Image>>();
    let mut cube = images.get_mut(&map.specular_map).unwrap();
    cube.texture_descriptor.size =
        wgpu::Extent3d { width: side, height: side, depth_or_array_layers: 6 };
    cube.data = Some(texels.flat_map(half::f16::to_le_bytes).collect());
    map
}

#[test]
fn a_bright_patch_in_a_map_lights_by_its_solid_angle() {
    on_stage(|app| {
        app.floor();
        let overhead = |texel: UVec3| (texel + UVec3::new(4, 4, 0)) / UVec3::new(8, 8, 1);
        let map = grey_map(app, 64, |texel| f32::from(overhead(texel) == UVec3::new(4, 4, 2)));
        app.camera((looking_down(0.5), EnvironmentMapLight { intensity: 40.0 * white(), ..map }));
        let solid_angle = 0.0612;
        app.settled().assert_mean("under it", Vec3::splat(ALBEDO * 40.0 * solid_angle / PI), 0.03);
    });
}

#[test]
fn a_light_probe_or_a_skybox_is_the_sky_of_a_camera_with_no_map() {
    on_stage(|app| {
        let camera = app.floor_in_view();
        for (color, side) in [(Vec3::Z, 2.0), (GLOW, 50.0)] {
            let map = plain_map(app, color);
            app.world_mut().spawn((
                LightProbe::new(),
                map,
                Transform::from_scale(Vec3::splat(side)),
            ));
        }
        app.settled().assert_mean("the larger probe", ALBEDO * GLOW, 0.02);
        let image = Some(plain_map(app, Vec3::Y).specular_map);
        app.edit(camera).insert(Skybox { image, brightness: white(), ..default() });
        app.settled().assert_mean("a skybox", ALBEDO * Vec3::Y, 0.02);
    });
}

/// Stripes of 1.4°, which a sky of 64 columns would turn grey.
#[test]
fn a_mirror_shows_the_sky_at_its_own_resolution() {
    on_stage(|app| {
        app.keep_history();
        let map = grey_map(app, 128, |texel| (texel.x / 2 % 2) as f32);
        let metal =
            StandardMaterial { metallic: 1.0, perceptual_roughness: 0.0, ..matt(Vec3::ONE) };
        app.place(square(4.0), metal, Vec3::ZERO);
        let lens = Projection::from(PerspectiveProjection { fov: 0.15, ..default() });
        let camera = app.camera((looking_down(2.0), map));
        app.edit(camera).insert(lens);
        let contrast = |app: &mut Headless| {
            app.run(FRAMES);
            app.settled().contrast()
        };
        let traced = contrast(app);
        app.world_mut().resource_mut::<VoxlightSettings>().lighting.reflections = false;
        let bevys = contrast(app);
        assert!(traced > 0.25 && bevys > 0.4, "{traced} traced, and {bevys} from Bevy's map");
    });
}

/// A wall faces the sun, and its bounce lights the back of a board in front of it. The bounce must
/// fade and redden as the wall does.
#[test]
fn the_sun_bounces_as_the_atmosphere_lets_it_through() {
    on_stage(|app| {
        app.place(Cuboid::new(4.0, 4.0, 0.1), matt(Vec3::ONE), Vec3::new(0.0, 2.0, -1.0));
        let sun = DirectionalLight { illuminance: PI * white(), ..default() };
        let sun = app.world_mut().spawn(sun).id();
        // The upper half of the picture is the wall. The lower is a floor that casts no shadow.
        let floor = app.floor();
        app.edit(floor).insert((
            VoxlightIgnore,
            Transform::from_xyz(0.0, 2.0, 0.0).with_rotation(Quat::from_rotation_x(-0.2)),
        ));
        let camera = app.camera(
            Transform::from_xyz(0.0, 2.5, 0.5).looking_at(Vec3::new(0.0, 1.8, -0.95), Vec3::Y),
        );
        let look = |app: &mut Headless, degrees: f32| {
            app.edit(sun)
                .insert(Transform::from_rotation(Quat::from_rotation_x(-degrees.to_radians())));
            app.run(FRAMES);
            let picture = app.settled();
            [4..20, 44..60].map(|rows| picture.within(32..64, rows).mean())
        };
        let [clear_wall, clear_floor] = look(app, 2.0);
        let medium = app.world_mut().add_asset(ScatteringMedium::earth(256, 16));
        app.world_mut().spawn(Atmosphere::earth(medium));
        let (small, tiny) = (UVec2::splat(16), UVec2::splat(4));
        let settings = AtmosphereSettings {
            multiscattering_lut_size: tiny,
            sky_view_lut_size: small,
            aerial_view_lut_size: tiny.extend(4),
            ..default()
        };
        app.edit(camera).insert(settings);
        let [wall, floor] = look(app, 2.0);
        let (direct, bounced) = (wall / clear_wall, floor / clear_floor);
        assert!(clear_floor.x > 0.05 && direct.z < 0.1 * direct.x, "{clear_floor}, {direct}");
        assert!(bounced.abs_diff_eq(direct, 0.03), "{bounced} bounces of {direct}");
        let [_, night] = look(app, -4.0);
        assert!(night.max_element() < 0.02 * clear_floor.x, "{night} at night");

        let zenith = Transform::from_xyz(0.0, 5.0, 0.0).looking_to(Vec3::Y, Vec3::Z);
        app.edit(camera).insert(zenith);
        app.edit(sun).insert(zenith.looking_to(Vec3::new(1.0, -1.0, 0.0), Vec3::Y));
        let clear = app.settled().mean().z;
        app.edit(camera).insert(VoxlightFog { density: 1.0, albedo: Color::BLACK, ..default() });
        let fogged = app.settled().mean().z;
        assert!(fogged < 0.01 * clear, "fog leaves {fogged} of a sky of {clear}");
    });
}
