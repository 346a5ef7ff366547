//! Two rooms with sliding doors, a clear window and a stained one, and the embers to find.

use bevy::light::NotShadowCaster;
use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;
use bevy_voxlight::prelude::*;

use crate::hero::Hero;

const HALF_SIZE: Vec3 = Vec3::new(4.0, 3.0, 6.0);
const DOOR_WIDTH: f32 = 1.4;
/// In metres.
const ARMS_REACH: f32 = 2.5;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build).add_systems(Update, (work_doors, collect_embers));
}

pub fn is_indoors(point: Vec3) -> bool {
    point.abs().cmplt(HALF_SIZE).all()
}

/// A box that stops the hero and the camera, by its half size.
#[derive(Component)]
pub struct Solid(Vec3);

impl Solid {
    pub fn bounds(&self, place: &Transform) -> Aabb3d {
        Aabb3d::new(place.translation, self.0)
    }
}

#[derive(Component)]
struct Door {
    is_open: bool,
}

#[derive(Component)]
pub struct Ember;

fn build(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let paint = |r, g, b| StandardMaterial {
        base_color: Color::linear_rgb(r, g, b),
        perceptual_roughness: 0.9,
        ..default()
    };
    let glass = |r, g, b| StandardMaterial {
        specular_transmission: 1.0,
        perceptual_roughness: 0.0,
        ..paint(r, g, b)
    };
    let ember =
        StandardMaterial { emissive: LinearRgba::rgb(2.0, 12.0, 16.0), ..paint(0.0, 0.0, 0.0) };
    let [grass, plaster, wood, rug, clear, stained, ember] = [
        paint(0.12, 0.22, 0.05),
        paint(0.75, 0.73, 0.68),
        paint(0.4, 0.24, 0.11),
        paint(0.7, 0.07, 0.03),
        glass(1.0, 1.0, 1.0),
        glass(0.15, 0.4, 1.0),
        ember,
    ]
    .map(|material| materials.add(material));
    let mut block = |low: [f32; 3], high: [f32; 3], material: &Handle<StandardMaterial>| {
        let (low, high) = (Vec3::from(low), Vec3::from(high));
        let shape = Cuboid::from_corners(low, high);
        let place = Transform::from_translation(low.midpoint(high));
        (Mesh3d(meshes.add(shape)), MeshMaterial3d(material.clone()), place, Solid(shape.half_size))
    };

    commands.spawn(block([-30.0, -0.3, -30.0], [30.0, -0.05, 30.0], &grass));
    commands.spawn(block([-4.2, -0.2, -6.2], [4.2, 0.0, 6.2], &wood));
    commands.spawn(block([0.3, 0.0, 1.2], [3.4, 0.02, 4.4], &rug));
    commands.spawn(block([-4.4, 3.0, -6.4], [4.4, 3.2, 6.4], &plaster));
    commands.spawn(block([-4.2, 0.0, -6.2], [-4.0, 3.0, 6.2], &plaster));
    commands.spawn(block([-4.0, 0.0, -6.2], [4.0, 3.0, -6.0], &plaster));
    commands.spawn(block([-3.6, 0.0, 1.0], [-2.4, 0.8, 3.0], &wood));
    commands.spawn(block([-3.0, 0.0, -4.4], [-2.0, 1.0, -3.4], &wood));
    // The front wall and the one between the rooms, each with a door.
    for (z, is_open) in [(6.0, false), (0.0, true)] {
        let side = DOOR_WIDTH / 2.0;
        commands.spawn(block([-4.0, 0.0, z], [-side, 3.0, z + 0.2], &plaster));
        commands.spawn(block([side, 0.0, z], [4.0, 3.0, z + 0.2], &plaster));
        commands.spawn(block([-side, 2.3, z], [side, 3.0, z + 0.2], &plaster));
        commands
            .spawn((block([-side, 0.0, z + 0.05], [side, 2.3, z + 0.15], &wood), Door { is_open }));
    }
    // The east wall, with a window in each room.
    commands.spawn(block([4.0, 0.0, -6.2], [4.2, 0.8, 6.2], &plaster));
    commands.spawn(block([4.0, 2.6, -6.2], [4.2, 3.0, 6.2], &plaster));
    for [from, to] in [[-6.2, -4.5], [-1.5, 1.8], [4.8, 6.2]] {
        commands.spawn(block([4.0, 0.8, from], [4.2, 2.6, to], &plaster));
    }
    for (from, pane) in [(1.8, &clear), (-4.5, &stained)] {
        // Bevy's shadow maps take glass as opaque. The voxels let light through it, and tint that.
        let roles = (NotShadowCaster, VoxlightRole::Bounces);
        commands.spawn((block([4.08, 0.8, from], [4.12, 2.6, from + 3.0], pane), roles));
    }

    let ball = meshes.add(Sphere::new(0.15));
    for place in
        [[-3.0, 1.0, 2.0], [-3.4, 0.3, -5.4], [3.0, 0.3, -5.0], [7.0, 0.3, -3.0], [-6.0, 0.3, 8.0]]
    {
        let place = Transform::from_translation(place.into());
        commands.spawn((Mesh3d(ball.clone()), MeshMaterial3d(ember.clone()), place, Ember));
    }
}

fn work_doors(
    mut doors: Query<(&mut Door, &mut Transform), Without<Hero>>,
    hero: Single<&Transform, With<Hero>>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    for (mut door, mut place) in &mut doors {
        let doorway = Vec3::Z * place.translation.z;
        if keys.just_pressed(KeyCode::KeyE) && hero.translation.distance(doorway) < ARMS_REACH {
            door.is_open = !door.is_open;
        }
        let goal = place.translation.with_x(if door.is_open { DOOR_WIDTH } else { 0.0 });
        place.translation = place.translation.move_towards(goal, 2.0 * time.delta_secs());
    }
}

fn collect_embers(
    mut commands: Commands,
    embers: Query<(Entity, &Transform), With<Ember>>,
    hero: Single<&Transform, With<Hero>>,
) {
    for (ember, place) in &embers {
        if place.translation.xz().distance(hero.translation.xz()) < ARMS_REACH / 2.0 {
            commands.entity(ember).despawn();
        }
    }
}
