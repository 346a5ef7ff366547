//! A small game: find the embers in and around a house, by day or by torchlight.
//!
//! `cargo run --release -p bevy_voxlight --example game`

mod hero;
mod house;
mod panel;

use std::f32::consts::TAU;

use bevy::camera::Exposure;
use bevy::light::atmosphere::ScatteringMedium;
use bevy::light::light_consts::lux;
use bevy::light::{Atmosphere, AtmosphereEnvironmentMapLight, CascadeShadowConfigBuilder};
use bevy::pbr::AtmosphereSettings;
use bevy::prelude::*;
use bevy_voxlight::prelude::*;

const SECONDS_A_DAY: f32 = 240.0;
/// In lux, and far more than the real one gives.
const MOONLIGHT: f32 = 6.0;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, VoxlightPlugin, hero::plugin, house::plugin, panel::plugin))
        .insert_resource(GlobalAmbientLight::NONE)
        .insert_resource(Clock { hour: 9.0 })
        .add_systems(Startup, spawn_camera_and_sky)
        .add_systems(Update, (turn_sky, adapt_exposure).chain())
        .run()
}

#[derive(Resource)]
struct Clock {
    hour: f32,
}

impl Clock {
    fn to_sun(&self) -> Vec3 {
        Quat::from_rotation_x(0.5) * Quat::from_rotation_z(TAU * self.hour / 24.0) * Vec3::NEG_Y
    }
}

/// The sun has 1, and the moon, which is always opposite, −1.
#[derive(Component)]
struct Orbit(f32);

fn spawn_camera_and_sky(mut commands: Commands, mut media: ResMut<Assets<ScatteringMedium>>) {
    commands.spawn((
        Camera3d::default(),
        Projection::from(PerspectiveProjection { fov: 1.1, ..default() }),
        Exposure { ev100: 12.0 },
        AtmosphereSettings::default(),
        AtmosphereEnvironmentMapLight { size: UVec2::splat(64), ..default() },
        Voxlight::default(),
        VoxlightReflections,
    ));
    commands.spawn(Atmosphere::earth(media.add(ScatteringMedium::default())));
    for (illuminance, color, side) in [
        (lux::RAW_SUNLIGHT, Color::WHITE, 1.0),
        (MOONLIGHT, Color::linear_rgb(0.5, 0.7, 1.0), -1.0),
    ] {
        commands.spawn((
            DirectionalLight { illuminance, color, shadow_maps_enabled: true, ..default() },
            CascadeShadowConfigBuilder { num_cascades: 2, maximum_distance: 40.0, ..default() }
                .build(),
            Orbit(side),
        ));
    }
}

fn turn_sky(
    mut clock: ResMut<Clock>,
    mut lights: Query<(&mut Transform, &Orbit)>,
    time: Res<Time>,
) {
    clock.hour = (clock.hour + 24.0 * time.delta_secs() / SECONDS_A_DAY) % 24.0;
    for (mut light, Orbit(side)) in &mut lights {
        light.look_to(-side * clock.to_sun(), Vec3::Z);
    }
}

fn adapt_exposure(camera: Single<(&mut Exposure, &Transform)>, clock: Res<Clock>, time: Res<Time>) {
    let (mut exposure, eye) = camera.into_inner();
    let by_day = if house::is_indoors(eye.translation) { 10.5 } else { 14.0 };
    let daylight = f32::inverse_lerp(-0.15, 0.15, clock.to_sun().y).clamp(0.0, 1.0);
    exposure.ev100.smooth_nudge(&4.0.lerp(by_day, daylight), 3.0, time.delta_secs());
}
