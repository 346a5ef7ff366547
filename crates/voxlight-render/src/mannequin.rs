//! A skinned figure that runs on the spot, for benchmarks and tests that need a character.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3, Vec4, vec3};
use voxlight_scene::{Influences, Mesh, MorphTarget, Pose};

const JOINTS_PER_LIMB: usize = 10;
const STRIDES_PER_SECOND: f64 = 1.5;
/// The share by which the torso widens as it breathes in.
const BREATH: f32 = 0.15;

/// An ellipsoid that hangs from `root`, with a chain of joints down its axis.
struct Limb {
    root: Vec3,
    length: f32,
    radius: f32,
    /// The most that it turns about x at the root, in radians. It bends half as much again below.
    swing: f32,
}

const LIMBS: [Limb; 6] = [
    Limb { root: vec3(0.0, 1.55, 0.0), length: 0.8, radius: 0.2, swing: 0.05 },
    Limb { root: vec3(0.0, 1.78, 0.0), length: 0.28, radius: 0.11, swing: -0.05 },
    Limb { root: vec3(-0.23, 1.45, 0.0), length: 0.7, radius: 0.06, swing: 0.6 },
    Limb { root: vec3(0.23, 1.45, 0.0), length: 0.7, radius: 0.06, swing: -0.6 },
    Limb { root: vec3(-0.1, 1.0, 0.0), length: 1.0, radius: 0.09, swing: -0.5 },
    Limb { root: vec3(0.1, 1.0, 0.0), length: 1.0, radius: 0.09, swing: 0.5 },
];

/// A figure 1.8 m tall that stands on the origin and faces along z. It has at least `triangles`,
/// 60 joints with two on each vertex, and one morph target.
pub fn mannequin(triangles: u32) -> Mesh {
    // A sphere has 4 × rings × (rings − 1) triangles.
    let rings = (0.5 + (0.25 + triangles as f32 / (4 * LIMBS.len()) as f32).sqrt()).ceil();
    let ball = Mesh::sphere(Vec3::ZERO, 1.0, rings as u32);
    let (mut mesh, mut skin, mut breath) = <(Mesh, Influences, MorphTarget)>::default();
    for (index, limb) in LIMBS.iter().enumerate() {
        let first = mesh.positions.len() as u32;
        mesh.triangles.extend(ball.triangles.iter().map(|corners| corners.map(|i| first + i)));
        let radii = vec3(limb.radius, limb.length / 2.0, limb.radius);
        for &point in &ball.positions {
            mesh.positions.push(limb.root + (point - Vec3::Y) * radii);
            mesh.normals.push((point / radii).normalize());
            let along = (1.0 - point.y) / 2.0 * (JOINTS_PER_LIMB - 1) as f32;
            let upper = (along as usize).min(JOINTS_PER_LIMB - 2);
            let (joint, share) = ((index * JOINTS_PER_LIMB + upper) as u16, along - upper as f32);
            skin.joints.push([joint, joint + 1, 0, 0]);
            skin.weights.push(Vec4::new(1.0 - share, share, 0.0, 0.0));
            breath.positions.push((point * radii).with_y(0.0) * BREATH * f32::from(index == 0));
        }
    }
    Mesh { influences: vec![skin], morph_targets: vec![breath], ..mesh }
}

/// Sets `pose` to that of a [`mannequin`] at `seconds` into its run.
pub fn pose_mannequin(seconds: f64, pose: &mut Pose) {
    let phase = (TAU * (seconds * STRIDES_PER_SECOND).fract() as f32).sin();
    pose.joints.clear();
    for limb in &LIMBS {
        let mut parent = Affine3A::IDENTITY;
        for joint in 0..JOINTS_PER_LIMB {
            let pivot = limb.root - Vec3::Y * limb.length * joint as f32 / JOINTS_PER_LIMB as f32;
            let share = if joint == 0 { 1.0 } else { 0.5 / (JOINTS_PER_LIMB - 1) as f32 };
            let turn = Quat::from_rotation_x(limb.swing * phase * share);
            parent *= Affine3A::from_rotation_translation(turn, pivot - turn * pivot);
            pose.joints.push(parent);
        }
    }
    pose.morph_weights.clear();
    pose.morph_weights.push(0.5 + 0.5 * phase);
}
