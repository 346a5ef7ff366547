//! Hills to dig with the left mouse button and build on with the right. Light follows into the holes.
//!
//! `cargo run --release -p bevy_voxlight --example terrain`

#[path = "common/switches.rs"]
mod switches;

use bevy::camera::Hdr;
use bevy::math::{DQuat, DVec3};
use bevy::prelude::*;
use bevy_voxlight::prelude::*;
use bevy_voxlight::voxlight::scene::GridLayout;
use bevy_voxlight::voxlight::voxel::{Answers, Hit, MeshStyle, Shape, Sweep};

const HALF_SIDE: f64 = 8.0;
const BRUSH_RADIUS: f64 = 0.9;
/// How far a stroke reaches past the surface.
const BITE: f64 = 0.3;
const SKY: Color = Color::linear_rgb(0.45, 0.65, 1.0);

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, VoxlightPlugin, switches::plugin))
        .insert_resource(GlobalAmbientLight { color: SKY, brightness: 900.0, ..default() })
        .insert_resource(ClearColor(SKY))
        .add_systems(Startup, spawn)
        .add_systems(Update, sculpt)
        .run()
}

fn spawn(mut commands: Commands, mut materials: ResMut<Assets<StandardMaterial>>) -> Result {
    let origin = DVec3::splat(-HALF_SIDE);
    let layout = GridLayout { dims: UVec3::splat(128), origin, voxel_size: HALF_SIDE / 64.0 };
    let mut ground = VoxelVolume::new(layout, 0.0, MeshStyle::Smooth)?;
    let (centre, half_size) = (DVec3::NEG_Y * 2.0, DVec3::new(7.5, 2.0, 7.5));
    ground.add(Shape::Cuboid { centre, half_size, rotation: DQuat::IDENTITY })?;
    for (x, z, radius) in [(-3.0, -2.0, 3.6), (1.0, -3.5, 3.9), (4.0, -0.5, 2.6)] {
        ground.add(Shape::Sphere { centre: DVec3::new(x, 0.0, z), radius })?;
    }
    for step in 0..16 {
        let centre = DVec3::new(-3.5, 0.9, 1.5) + DVec3::new(0.25, 0.0, -0.35) * f64::from(step);
        ground.carve(Shape::Sphere { centre, radius: 1.2 })?;
    }
    let base_color = Color::linear_rgb(0.75, 0.42, 0.2);
    let sand =
        materials.add(StandardMaterial { base_color, perceptual_roughness: 1.0, ..default() });
    commands.spawn((ground, MeshMaterial3d(sand)));

    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::Y, Vec3::Y);
    let sun = DirectionalLight { illuminance: 6000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, from(-6.0, 5.0, 1.0)));
    commands.spawn((Camera3d::default(), Voxlight::default(), Hdr, from(-3.0, 3.5, 10.0)));
    Ok(())
}

/// A ray from the pointer, whose answer is on its way.
struct Stroke {
    ray: Sweep,
    digs: bool,
    answers: Answers<Option<Hit>>,
}

fn sculpt(
    mut ground: Single<&mut VoxelVolume>,
    (camera, window): (Single<(&Camera, &GlobalTransform)>, Single<&Window>),
    buttons: Res<ButtonInput<MouseButton>>,
    mut pending: Local<Option<Stroke>>,
) -> Result {
    if let Some(Stroke { ray, digs, answers }) = &*pending {
        let Some(hits) = answers.get() else { return Ok(()) };
        if let Some(hit) = hits[0] {
            let short = if *digs { BRUSH_RADIUS - BITE } else { BITE - BRUSH_RADIUS };
            let centre = ray.start + ray.direction * (hit.distance - short);
            let ball = Shape::Sphere { centre, radius: BRUSH_RADIUS };
            if *digs { ground.carve(ball) } else { ground.add(ball) }?;
        }
        *pending = None;
    }
    let digs = buttons.pressed(MouseButton::Left);
    if let Some(pointer) = window.cursor_position()
        && (digs || buttons.pressed(MouseButton::Right))
    {
        let ray = camera.0.viewport_to_world(camera.1, pointer)?;
        let ray = Sweep::ray(ray.origin.as_dvec3(), ray.direction.as_dvec3());
        *pending = Some(Stroke { ray, digs, answers: ground.sweep(&[ray])? });
    }
    Ok(())
}
