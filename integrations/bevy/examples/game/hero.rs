//! A skinned figure with a torch, and the camera that follows it.

use bevy::light::NotShadowCaster;
use bevy::math::bounding::{BoundingSphere, IntersectsVolume, RayCast3d};
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy_voxlight::prelude::*;

use crate::house::Solid;

/// In metres and radians a second.
const SPEED: f32 = 2.5;
const TURNING: f32 = 2.2;
const TORCH_LUMENS: f32 = 1000.0;
/// The joint of each limb, its length, and how it swings with the stride. The last holds the torch.
const LIMBS: [(Vec3, f32, f32); 4] = [
    (Vec3::new(-0.11, 0.85, 0.0), 0.8, 1.0),
    (Vec3::new(0.11, 0.85, 0.0), 0.8, -1.0),
    (Vec3::new(-0.27, 1.4, 0.0), 0.6, -1.0),
    (Vec3::new(0.27, 1.4, 0.0), 0.6, 0.1),
];

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, ((walk, (swing, follow)).chain(), burn));
}

#[derive(Component, Default)]
pub struct Hero {
    /// Metres walked, and how briskly, from 0 to 1.
    distance: f32,
    pace: f32,
}

#[derive(Component)]
struct Limb {
    rest: Quat,
    swing: f32,
}

/// Joint 0 is the body. A limb follows its own joint, except near the top.
fn figure() -> Mesh {
    let bound = |part: Mesh, joint: u16, top: f32| {
        let positions = part.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|it| it.as_float3());
        let shares =
            positions.into_iter().flatten().map(|at| ((top - at[1]) / 0.15).clamp(0.0, 1.0));
        let weights = Vec::from_iter(shares.map(|share| [share, 1.0 - share, 0.0, 0.0]));
        let joints = VertexAttributeValues::Uint16x4(vec![[joint, 0, 0, 0]; weights.len()]);
        part.with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, joints)
            .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights)
    };
    let mut figure =
        bound(Mesh::from(Capsule3d::new(0.2, 0.35)).translated_by(Vec3::Y * 1.15), 0, 0.0);
    let head = bound(Mesh::from(Capsule3d::new(0.13, 0.04)).translated_by(Vec3::Y * 1.66), 0, 0.0);
    let limbs = (1..).zip(LIMBS).map(|(joint, (top, length, _))| {
        let limb = Capsule3d::new(0.07, length - 0.07).mesh().rings(6).build();
        bound(limb.translated_by(top - Vec3::Y * length / 2.0), joint, top.y + 0.1)
    });
    for part in limbs.chain([head]) {
        figure.merge(&part).expect("all parts have the same attributes");
    }
    figure
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut bind_poses: ResMut<Assets<SkinnedMeshInverseBindposes>>,
) {
    let start = Transform::from_xyz(-0.6, 0.0, 3.2).looking_to(Vec3::new(0.4, 0.0, -1.0), Vec3::Y);
    let hero = commands.spawn((Hero::default(), start, Visibility::default(), VoxlightFocus)).id();
    let mut joints = vec![hero];
    for (index, (top, _, swing)) in LIMBS.into_iter().enumerate() {
        let raised = Quat::from_rotation_y(-0.6) * Quat::from_rotation_x(1.7);
        let limb = Limb { rest: if index == 3 { raised } else { Quat::IDENTITY }, swing };
        let place = (Transform::from_translation(top), Visibility::default(), ChildOf(hero));
        joints.push(commands.spawn((limb, place)).id());
    }

    // A small mesh around a light is taken for its bulb, and lets the light out.
    let flame =
        StandardMaterial { emissive: LinearRgba::rgb(12.0, 5.0, 1.0), ..Color::BLACK.into() };
    commands.spawn((
        PointLight {
            color: Color::linear_rgb(1.0, 0.55, 0.2),
            shadow_maps_enabled: true,
            ..default()
        },
        Transform::from_xyz(0.0, -0.6, -0.4),
        ChildOf(joints[4]),
        children![(Mesh3d(meshes.add(Sphere::new(0.06))), MeshMaterial3d(materials.add(flame)))],
    ));

    commands.spawn((
        Mesh3d(meshes.add(Cuboid::new(0.03, 0.03, 0.4))),
        MeshMaterial3d(materials.add(Color::linear_rgb(0.05, 0.03, 0.02))),
        Transform::from_xyz(0.0, -0.6, -0.15),
        (ChildOf(joints[4]), NotShadowCaster),
    ));

    let rests = std::iter::once(Vec3::ZERO).chain(LIMBS.map(|limb| limb.0));
    let inverse_bindposes =
        bind_poses.add(Vec::from_iter(rests.map(|at| Mat4::from_translation(-at))));
    commands.spawn((
        Mesh3d(meshes.add(figure())),
        MeshMaterial3d(materials.add(Color::linear_rgb(0.8, 0.55, 0.08))),
        SkinnedMesh { inverse_bindposes, joints },
        ChildOf(hero),
    ));
}

fn walk(
    hero: Single<(&mut Hero, &mut Transform), Without<Solid>>,
    solids: Query<(&Solid, &Transform)>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let (mut hero, mut place) = hero.into_inner();
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let (ahead, seconds) = (axis(KeyCode::KeyS, KeyCode::KeyW), time.delta_secs());
    place.rotate_y(axis(KeyCode::KeyD, KeyCode::KeyA) * TURNING * seconds);
    hero.distance += ahead * SPEED * seconds;
    hero.pace.smooth_nudge(&ahead.abs(), 10.0, seconds);

    let contacts = |at: Vec3| {
        let body = BoundingSphere::new(at + Vec3::Y * 0.5, 0.3);
        solids.iter().filter(|(solid, place)| body.intersects(&solid.bounds(place))).count()
    };
    // One axis at a time, to slide along walls. A door that has shut on the hero does not hold it.
    let step = place.forward() * ahead * SPEED * seconds;
    for part in [step * Vec3::X, step * Vec3::Z] {
        if contacts(place.translation + part) <= contacts(place.translation) {
            place.translation += part;
        }
    }
}

fn swing(hero: Single<&Hero>, mut limbs: Query<(&Limb, &mut Transform)>) {
    let stride = 0.6 * hero.pace * (4.0 * hero.distance).sin();
    for (limb, mut joint) in &mut limbs {
        joint.rotation = limb.rest * Quat::from_rotation_x(limb.swing * stride);
    }
}

type Eye = (With<Camera3d>, Without<Hero>, Without<Solid>);

fn follow(
    mut camera: Single<&mut Transform, Eye>,
    hero: Single<&Transform, With<Hero>>,
    solids: Query<(&Solid, &Transform)>,
) {
    let head = hero.translation + Vec3::Y * 1.7;
    let ray =
        RayCast3d::new(head, hero.rotation * Dir3::new_unchecked(Vec3::new(0.0, 0.28, 0.96)), 3.0);
    let hits =
        solids.iter().filter_map(|(solid, place)| ray.aabb_intersection_at(&solid.bounds(place)));
    camera.translation = head + Vec3::from(ray.direction * (hits.fold(ray.max, f32::min) - 0.25));
    camera.look_to(-Vec3::from(*ray.direction), Vec3::Y);
}

fn burn(
    torch: Single<(&mut PointLight, &mut Visibility)>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let ((mut light, mut visibility), seconds) = (torch.into_inner(), time.elapsed_secs());
    light.intensity = TORCH_LUMENS * (1.0 + 0.08 * (7.0 * seconds).sin() * (11.3 * seconds).sin());
    if keys.just_pressed(KeyCode::KeyT) {
        visibility.toggle_inherited_hidden();
    }
}
