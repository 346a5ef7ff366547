//! Skins and morph targets, as glTF defines them: morphs first, then linear blend skinning.

use glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec4};

use crate::Mesh;

/// Four joints and their weights for each vertex of a mesh.
///
/// A vertex's positive weights are scaled to sum to 1. One that has none follows joint 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Influences {
    /// Indices into [`Pose::joints`].
    pub joints: Vec<[u16; 4]>,
    /// The weight of each.
    pub weights: Vec<Vec4>,
}

/// A blend shape: what a weight of 1 adds to each vertex. Any of the lists may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    /// Added to the positions.
    pub positions: Vec<Vec3>,
    /// Added to the normals.
    pub normals: Vec<Vec3>,
    /// Added to the tangents.
    pub tangents: Vec<Vec3>,
}

/// What deforms one instance of a mesh. The default is the rest pose.
#[derive(Debug, Default, PartialEq)]
pub struct Pose {
    /// Skinning matrices, from the mesh's space to the instance's: each joint's transform times its
    /// inverse bind matrix. With none, the mesh is not skinned.
    pub joints: Vec<Affine3A>,
    /// The weight of each morph target. A missing one is 0.
    pub morph_weights: Vec<f32>,
}

/// Why a [`Pose`] does not suit a mesh.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PoseError {
    /// There is nothing to pose.
    #[error("the mesh has no skin and no morph targets")]
    NotDeformable,
    /// A vertex follows a joint that is not there.
    #[error("the mesh needs {needed} joints, but the pose has {given}")]
    TooFewJoints {
        /// One more than the highest joint with weight.
        needed: usize,
        /// The length of [`Pose::joints`].
        given: usize,
    },
    /// A number is infinite or NaN.
    #[error("a pose's joints and weights must be finite")]
    NotFinite,
}

impl Clone for Pose {
    fn clone(&self) -> Self {
        Self { joints: self.joints.clone(), morph_weights: self.morph_weights.clone() }
    }

    /// Unlike the derived one, this reuses the lists' memory.
    fn clone_from(&mut self, source: &Self) {
        self.joints.clone_from(&source.joints);
        self.morph_weights.clone_from(&source.morph_weights);
    }
}

impl Pose {
    /// A joint's matrix, or the identity if it has none.
    #[inline]
    pub fn joint(&self, index: usize) -> &Affine3A {
        self.joints.get(index).unwrap_or(&Affine3A::IDENTITY)
    }

    /// A morph target's weight.
    #[inline]
    pub fn morph_weight(&self, target: usize) -> f32 {
        self.morph_weights.get(target).copied().unwrap_or(0.0)
    }
}

impl Mesh {
    /// Whether it has a skin or morph targets.
    pub fn is_deformable(&self) -> bool {
        !self.influences.is_empty() || !self.morph_targets.is_empty()
    }

    /// The joints that a vertex follows, each with its positive weight.
    pub fn influences_on(&self, vertex: usize) -> impl Iterator<Item = (u16, f32)> + Clone {
        let sets = self.influences.iter().filter_map(move |set| {
            Some(set.joints.get(vertex)?.iter().copied().zip(set.weights.get(vertex)?.to_array()))
        });
        sets.flatten().filter(|&(_, weight)| weight > 0.0)
    }

    /// A rigid copy in `pose`, worked out on the CPU. This is for voxelizing or exporting one moment:
    /// lighting and the renderer pose meshes on the GPU.
    pub fn posed(&self, pose: &Pose) -> Self {
        let mut mesh = Self {
            positions: self.positions.clone(),
            normals: self.normals.clone(),
            tangents: self.tangents.clone(),
            uvs: self.uvs.clone(),
            second_uvs: self.second_uvs.clone(),
            colors: self.colors.clone(),
            triangles: self.triangles.clone(),
            ..Self::default()
        };
        let targets = self.morph_targets.iter().zip(&pose.morph_weights);
        for (target, &weight) in targets.filter(|&(_, &weight)| weight != 0.0) {
            mesh.morph(target, weight);
        }
        if !pose.joints.is_empty() {
            mesh.skin(|vertex| self.skinning_matrix(vertex, pose));
        }
        mesh.normalize_directions();
        mesh
    }

    /// Makes normals and tangents unit again, as after quantizing them.
    pub fn normalize_directions(&mut self) {
        for normal in &mut self.normals {
            *normal = normal.normalize_or_zero();
        }
        for tangent in &mut self.tangents {
            *tangent = tangent.truncate().normalize_or_zero().extend(1f32.copysign(tangent.w));
        }
    }

    fn morph(&mut self, target: &MorphTarget, weight: f32) {
        for (values, deltas) in
            [(&mut self.positions, &target.positions), (&mut self.normals, &target.normals)]
        {
            values.iter_mut().zip(deltas).for_each(|(value, delta)| *value += weight * delta);
        }
        for (tangent, delta) in self.tangents.iter_mut().zip(&target.tangents) {
            *tangent += (weight * delta).extend(0.0);
        }
    }

    fn skin(&mut self, matrix_of: impl Fn(usize) -> Affine3A) {
        for (vertex, position) in self.positions.iter_mut().enumerate() {
            let matrix = matrix_of(vertex);
            *position = matrix.transform_point3(*position);
            if let Some(normal) = self.normals.get_mut(vertex) {
                *normal = matrix.matrix3.inverse_or_zero().transpose() * *normal;
            }
            if let Some(tangent) = self.tangents.get_mut(vertex) {
                *tangent = (matrix.matrix3 * tangent.truncate()).extend(tangent.w);
            }
        }
    }

    fn skinning_matrix(&self, vertex: usize, pose: &Pose) -> Affine3A {
        let (mut matrix, mut translation, mut total) = (Mat3A::ZERO, Vec3A::ZERO, 0.0);
        for (joint, weight) in self.influences_on(vertex) {
            let joint = pose.joint(joint.into());
            matrix += joint.matrix3 * weight;
            translation += joint.translation * weight;
            total += weight;
        }
        if total == 0.0 {
            return *pose.joint(0);
        }
        Affine3A { matrix3: matrix / total, translation: translation / total }
    }
}
