//! A room that is lit through its window, by a sun that swings slowly.
//!
//! `cargo run --release -p bevy_voxlight --example room`

#[path = "common/switches.rs"]
mod switches;

use bevy::camera::Exposure;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;
use bevy_voxlight::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, VoxlightPlugin, switches::plugin))
        // With `Voxlight` this is the sky, and reaches only what can see it.
        .insert_resource(GlobalAmbientLight { color: SKY, brightness: 1000.0, ..default() })
        .insert_resource(ClearColor(SKY))
        .add_systems(Startup, (spawn_camera_and_sun, furnish))
        .add_systems(Update, swing_sun)
        .run()
}

const SKY: Color = Color::linear_rgb(0.6, 0.75, 1.0);

fn spawn_camera_and_sun(mut commands: Commands) {
    commands.spawn((
        Camera3d::default(),
        Voxlight::default(),
        VoxlightReflections,
        Exposure { ev100: 10.7 },
        Projection::from(PerspectiveProjection { fov: 0.95, ..default() }),
        Transform::from_xyz(-0.9, 1.5, 2.9).looking_at(Vec3::new(0.1, 1.15, -3.0), Vec3::Y),
    ));
    commands.spawn((
        DirectionalLight { illuminance: 40_000.0, shadow_maps_enabled: true, ..default() },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 8.0, ..default() }.build(),
    ));
}

fn swing_sun(mut sun: Single<&mut Transform, With<DirectionalLight>>, time: Res<Time>) {
    let direction = Vec3::new(-1.0, -0.62, -0.25 + 0.2 * (0.2 * time.elapsed_secs()).sin());
    sun.look_to(direction, Vec3::Y);
}

fn furnish(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let paint = |r, g, b| StandardMaterial {
        base_color: Color::linear_rgb(r, g, b),
        perceptual_roughness: 0.9,
        ..default()
    };
    let (plaster, wood) = (paint(0.8, 0.78, 0.74), paint(0.55, 0.36, 0.18));
    let blocks = [
        // The floor, the ceiling and three walls.
        ([-3.2, -0.2, -3.2], [3.2, 0.0, 3.2], plaster.clone()),
        ([-3.2, 3.0, -3.2], [3.2, 3.2, 3.2], plaster.clone()),
        ([-3.2, 0.0, -3.2], [3.2, 3.0, -3.0], plaster.clone()),
        ([-3.2, 0.0, 3.0], [3.2, 3.0, 3.2], plaster.clone()),
        ([-3.2, 0.0, -3.0], [-3.0, 3.0, 3.0], paint(0.04, 0.45, 0.5)),
        // The wall around the window, and its mullion.
        ([3.0, 0.0, -3.0], [3.2, 0.8, 3.0], plaster.clone()),
        ([3.0, 2.7, -3.0], [3.2, 3.0, 3.0], plaster.clone()),
        ([3.0, 0.8, -3.0], [3.2, 2.7, -1.8], plaster.clone()),
        ([3.0, 0.8, 1.0], [3.2, 2.7, 3.0], plaster.clone()),
        ([3.05, 0.8, -0.46], [3.15, 2.7, -0.34], plaster.clone()),
        // A rug, a table, a shelf and a pillar.
        ([-1.3, 0.0, -2.7], [1.0, 0.03, 0.2], paint(0.8, 0.09, 0.03)),
        ([-2.6, 0.7, -2.6], [-1.4, 0.8, -1.0], wood.clone()),
        ([-2.5, 0.0, -2.5], [-1.5, 0.7, -2.4], wood.clone()),
        ([-2.5, 0.0, -1.2], [-1.5, 0.7, -1.1], wood.clone()),
        ([-0.8, 1.7, -3.0], [1.2, 1.78, -2.6], wood),
        ([1.7, 0.0, -2.9], [2.3, 1.2, -2.3], plaster.clone()),
    ]
    .map(|(low, high, material)| {
        let (low, high) = (Vec3::from(low), Vec3::from(high));
        (Mesh::from(Cuboid::from_corners(low, high)), low.midpoint(high), material)
    });
    let brass =
        StandardMaterial { metallic: 1.0, perceptual_roughness: 0.1, ..paint(0.95, 0.75, 0.4) };
    let balls = [
        (0.3, Vec3::new(-2.0, 1.1, -1.7), brass),
        (0.4, Vec3::new(0.0, 0.43, -1.6), plaster),
        (0.25, Vec3::new(2.0, 1.45, -2.6), paint(0.85, 0.55, 0.05)),
    ]
    .map(|(radius, centre, material)| (Sphere::new(radius).into(), centre, material));
    for (mesh, centre, material) in blocks.into_iter().chain(balls) {
        commands.spawn((
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(materials.add(material)),
            Transform::from_translation(centre),
        ));
    }
}
