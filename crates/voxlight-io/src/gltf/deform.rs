//! Morphs and skins meshes.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec3, Mat3A, Vec3, Vec3A, Vec4};
use rayon::prelude::*;
use voxlight_scene::Mesh;

use super::accessor::Accessor;
use super::buffers::Data;
use super::hierarchy::{Node, affine};
use super::primitive::normalize_directions;
use super::schema::lookup;
use crate::Cause;
use crate::error::{Locate, fail};

/// Vertices that are worth a task of their own.
const VERTICES_PER_TASK: usize = 4096;

/// What may deform a mesh.
#[derive(Debug)]
pub(super) struct Deformation {
    pub targets: Vec<MorphTarget>,
    pub influences: Vec<Influences>,
}

/// Offsets for each vertex; any of them may be empty.
#[derive(Debug)]
pub(super) struct MorphTarget {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec3>,
}

/// Four joints and their weights for each vertex.
#[derive(Debug)]
pub(super) struct Influences {
    pub joints: Vec<[u16; 4]>,
    pub weights: Vec<Vec4>,
}

/// Each joint's node and inverse bind matrix. There is at least one.
#[derive(Debug)]
pub(super) struct Skin(pub Vec<(usize, DAffine3)>);

impl Skin {
    pub fn read(data: &Data, index: usize) -> Result<Self, Cause> {
        let skin = lookup(&data.document.skins, index, "skin")?;
        let matrices = match skin.inverse_bind_matrices {
            Some(index) => (Accessor::open(data, index)?.read_finite(&data.budget))
                .within("inverse bind matrices")?
                .iter()
                .map(|matrix| affine(&matrix.map(f64::from)))
                .collect(),
            None => vec![DAffine3::IDENTITY; skin.joints.len()],
        };
        if skin.joints.is_empty() || matrices.len() < skin.joints.len() {
            fail!(
                Invalid,
                "a skin has {} joints and {} matrices",
                skin.joints.len(),
                matrices.len()
            );
        }
        for &joint in &skin.joints {
            lookup(&data.document.nodes, joint, "node")?;
        }
        Ok(Self(skin.joints.iter().copied().zip(matrices).collect()))
    }

    /// Checks that every joint with weight is one of this skin's.
    pub fn check(&self, deformation: &Deformation) -> Result<(), Cause> {
        for set in &deformation.influences {
            let weights = set.weights.iter().flat_map(Vec4::to_array);
            for (&joint, _) in
                set.joints.as_flattened().iter().zip(weights).filter(|(_, w)| *w > 0.0)
            {
                lookup(&self.0, joint.into(), "joint")?;
            }
        }
        Ok(())
    }

    /// The space of the posed vertices. It follows the first joint, so that `f32` is enough far
    /// from the origin, and mirrors when that joint does, so that faces keep their outside.
    pub fn frame(&self, nodes: &[Node]) -> DAffine3 {
        let (joint, inverse_bind) = &self.0[0];
        let world = nodes[*joint].world;
        let handedness = 1f64.copysign((world.matrix3 * inverse_bind.matrix3).determinant());
        DAffine3::from_translation(world.translation)
            * DAffine3::from_scale(DVec3::new(handedness, 1.0, 1.0))
    }

    fn palette(&self, nodes: &[Node]) -> Vec<Affine3A> {
        let to_frame = self.frame(nodes).inverse();
        let matrix = |(joint, inverse_bind): &(usize, DAffine3)| {
            (to_frame * nodes[*joint].world * *inverse_bind).as_affine3a()
        };
        self.0.iter().map(matrix).collect()
    }
}

/// Keeps one mesh of the scene posed for one node.
#[derive(Clone, Debug)]
pub(super) struct Deformer {
    /// Index into the scene's meshes.
    pub mesh: usize,
    pub node: usize,
    pub skin: Option<Arc<Skin>>,
    pub rest: Arc<(Mesh, Deformation)>,
    /// The morph weights and joint matrices that the mesh has now.
    pub applied: Option<(Vec<f64>, Vec<Affine3A>)>,
}

impl Deformer {
    /// Poses `mesh`, and says whether it changed.
    pub fn apply(&mut self, nodes: &[Node], mesh: &mut Mesh) -> bool {
        let (rest, deformation) = &*self.rest;
        let palette = self.skin.as_ref().map_or(Vec::new(), |skin| skin.palette(nodes));
        let pose = (nodes[self.node].weights.clone(), palette);
        if self.applied.as_ref() == Some(&pose) {
            return false;
        }
        let (weights, palette) = self.applied.insert(pose);
        mesh.positions.clone_from(&rest.positions);
        mesh.normals.clone_from(&rest.normals);
        mesh.tangents.clone_from(&rest.tangents);
        for (target, &weight) in deformation.targets.iter().zip(&*weights) {
            if weight != 0.0 {
                morph(mesh, target, weight as f32);
            }
        }
        if !palette.is_empty() {
            skin(mesh, &deformation.influences, palette);
        }
        normalize_directions(mesh);
        true
    }
}

fn morph(mesh: &mut Mesh, target: &MorphTarget, weight: f32) {
    for (values, offsets) in
        [(&mut mesh.positions, &target.positions), (&mut mesh.normals, &target.normals)]
    {
        values.iter_mut().zip(offsets).for_each(|(value, offset)| *value += weight * offset);
    }
    for (tangent, offset) in mesh.tangents.iter_mut().zip(&target.tangents) {
        *tangent += (weight * offset).extend(0.0);
    }
}

fn skin(mesh: &mut Mesh, influences: &[Influences], palette: &[Affine3A]) {
    let Mesh { positions, normals, tangents, .. } = mesh;
    let (mut normals, mut tangents) =
        (normals.chunks_mut(VERTICES_PER_TASK), tangents.chunks_mut(VERTICES_PER_TASK));
    let tasks: Vec<_> = (positions.chunks_mut(VERTICES_PER_TASK))
        .map(|run| (run, normals.next().unwrap_or_default(), tangents.next().unwrap_or_default()))
        .collect();
    tasks.into_par_iter().enumerate().for_each(|(task, (positions, normals, tangents))| {
        for (i, position) in positions.iter_mut().enumerate() {
            let blend = blend(influences, task * VERTICES_PER_TASK + i, palette);
            *position = blend.transform_point3(*position);
            if let Some(normal) = normals.get_mut(i) {
                *normal = blend.matrix3.inverse_or_zero().transpose() * *normal;
            }
            if let Some(tangent) = tangents.get_mut(i) {
                *tangent = (blend.matrix3 * tangent.truncate()).extend(tangent.w);
            }
        }
    });
}

/// The weighted mean of a vertex's joints. One without weights follows the first joint.
fn blend(influences: &[Influences], vertex: usize, palette: &[Affine3A]) -> Affine3A {
    let (mut matrix, mut translation, mut total) = (Mat3A::ZERO, Vec3A::ZERO, 0.0);
    for set in influences {
        for (joint, weight) in set.joints[vertex].into_iter().zip(set.weights[vertex].to_array()) {
            if weight > 0.0 {
                let joint = &palette[usize::from(joint)];
                matrix += joint.matrix3 * weight;
                translation += joint.translation * weight;
                total += weight;
            }
        }
    }
    if total == 0.0 {
        return palette[0];
    }
    Affine3A { matrix3: matrix / total, translation: translation / total }
}
