//! Entities' joint matrices and morph weights.

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::mesh::morph::{MeshMorphWeights, MorphWeights};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::pbr::SkinUniforms;
use bevy::prelude::*;
use voxlight::scene::Pose;

/// What poses the main world's meshes.
#[derive(SystemParam)]
pub(super) struct Rigs<'w, 's> {
    skins: Query<'w, 's, &'static SkinnedMesh>,
    bind_poses: Res<'w, Assets<SkinnedMeshInverseBindposes>>,
    joints: Query<'w, 's, &'static GlobalTransform>,
    morphs: Query<'w, 's, &'static MeshMorphWeights>,
    shared_weights: Query<'w, 's, &'static MorphWeights>,
}

impl Rigs<'_, '_> {
    /// Fills `pose` with an entity's. Its joints lead into the world, whatever the entity's transform.
    pub fn read(&self, entity: Entity, has_skin: bool, drawn: &SkinUniforms, pose: &mut Pose) {
        pose.joints.clear();
        if has_skin && self.read_joints(entity, drawn, &mut pose.joints).is_none() {
            pose.joints.clear();
        }
        pose.morph_weights.clear();
        pose.morph_weights.extend(self.weights(entity).unwrap_or_default());
    }

    fn read_joints(
        &self,
        entity: Entity,
        drawn: &SkinUniforms,
        joints: &mut Vec<Affine3A>,
    ) -> Option<()> {
        let skin = self.skins.get(entity).ok()?;
        let bind_poses = self.bind_poses.get(&skin.inverse_bindposes)?;
        let count = skin.joints.len().min(bind_poses.len());
        // Bevy has already worked out those of a skin that is in view.
        if let Some(first) = drawn.skin_index(entity.into()) {
            let matrices = drawn.current_staging_buffer.get(first as usize..)?.get(..count)?;
            joints.extend(matrices.iter().copied().map(Affine3A::from_mat4));
            return Some(());
        }
        for (&joint, &inverse_bind) in skin.joints.iter().zip(bind_poses.iter()) {
            joints.push(self.joints.get(joint).ok()?.affine() * Affine3A::from_mat4(inverse_bind));
        }
        Some(())
    }

    fn weights(&self, entity: Entity) -> Option<&[f32]> {
        Some(match self.morphs.get(entity).ok()? {
            MeshMorphWeights::Value { weights } => weights,
            &MeshMorphWeights::Reference(owner) => self.shared_weights.get(owner).ok()?.weights(),
        })
    }
}
