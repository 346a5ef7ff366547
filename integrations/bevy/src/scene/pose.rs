//! Skins and morph targets, posed on the CPU.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::mesh::morph::{MeshMorphWeights, MorphWeights};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use voxlight::scene;

use super::meshes::Geometry;

/// What poses the main world's meshes.
#[derive(SystemParam)]
pub(super) struct Rigs<'w, 's> {
    skins: Query<'w, 's, &'static SkinnedMesh>,
    bind_poses: Res<'w, Assets<SkinnedMeshInverseBindposes>>,
    joints: Query<'w, 's, &'static GlobalTransform>,
    morphs: Query<'w, 's, &'static MeshMorphWeights>,
    shared_weights: Query<'w, 's, &'static MorphWeights>,
}

#[derive(Default, PartialEq)]
struct Pose {
    /// From the mesh's space to the world's. Empty with no skin.
    joints: Vec<Mat4>,
    weights: Vec<f32>,
}

impl Rigs<'_, '_> {
    fn joints(&self, entity: Entity) -> Option<Vec<Mat4>> {
        let skin = self.skins.get(entity).ok()?;
        let bind_poses = self.bind_poses.get(&skin.inverse_bindposes)?;
        let placed = |(&joint, &bind)| Some(self.joints.get(joint).ok()?.to_matrix() * bind);
        skin.joints.iter().zip(bind_poses.iter()).map(placed).collect()
    }

    fn weights(&self, entity: Entity) -> Option<Vec<f32>> {
        Some(match self.morphs.get(entity).ok()? {
            MeshMorphWeights::Value { weights } => weights.clone(),
            &MeshMorphWeights::Reference(owner) => {
                self.shared_weights.get(owner).ok()?.weights().to_vec()
            }
        })
    }
}

/// One entity's own copy of a mesh.
pub(super) struct PosedMesh {
    geometry: Arc<Geometry>,
    pose: Pose,
    pub mesh: scene::Mesh,
}

impl PosedMesh {
    pub fn new(geometry: Arc<Geometry>) -> Self {
        Self { mesh: geometry.rest.clone(), geometry, pose: Pose::default() }
    }

    /// Joints place a skin in the world, whatever its entity's transform.
    pub fn is_in_world(&self) -> bool {
        !self.pose.joints.is_empty()
    }

    /// True if the vertices have changed.
    pub fn follow(&mut self, rigs: &Rigs, entity: Entity) -> bool {
        let Geometry { rest, joints, weights, morphs } = &*self.geometry;
        let has_skin = !joints.is_empty() && !weights.is_empty();
        let pose = Pose {
            joints: rigs.joints(entity).filter(|_| has_skin).unwrap_or_default(),
            weights: rigs.weights(entity).unwrap_or_default(),
        };
        if pose == self.pose || rest.positions.is_empty() {
            return false;
        }
        let positions = &mut self.mesh.positions;
        positions.copy_from_slice(&rest.positions);
        let targets = morphs.chunks(positions.len()).zip(&pose.weights);
        for (target, &weight) in targets.filter(|(_, weight)| **weight != 0.0) {
            positions.iter_mut().zip(target).for_each(|(at, step)| *at += *step * weight);
        }
        if !pose.joints.is_empty() {
            for ((position, joints), weights) in positions.iter_mut().zip(joints).zip(weights) {
                let moved = |(&joint, weight): (&u16, f32)| {
                    Some(*pose.joints.get(usize::from(joint))? * position.extend(1.0) * weight)
                };
                let sum: Vec4 = joints.iter().zip(weights.to_array()).filter_map(moved).sum();
                *position = sum.truncate();
            }
        }
        self.pose = pose;
        true
    }
}
