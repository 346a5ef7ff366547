//! The tree of nodes.

use std::collections::BTreeSet;

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::buffers::Data;
use super::schema::lookup;
use crate::Cause;
use crate::error::fail;

/// A node in its current pose.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub parent: Option<usize>,
    /// Stands in for the translation, rotation and scale.
    pub matrix: Option<DAffine3>,
    pub translation: [f64; 3],
    pub rotation: [f64; 4],
    pub scale: [f64; 3],
    pub weights: Vec<f64>,
    /// Its own flag. A hidden parent hides it too.
    pub is_visible: bool,
    pub world: DAffine3,
    pub is_hidden: bool,
}

/// All nodes of a document.
pub(super) struct Hierarchy {
    pub nodes: Vec<Node>,
    /// Every node, parents first.
    pub order: Vec<usize>,
    /// The nodes of the default scene, in the file's order.
    pub shown: Vec<usize>,
}

impl Hierarchy {
    pub fn read(data: &Data) -> Result<Self, Cause> {
        let document = data.document;
        let mut nodes = Vec::with_capacity(document.nodes.len());
        for node in &document.nodes {
            let mesh = node.mesh.map(|mesh| lookup(&document.meshes, mesh, "mesh")).transpose()?;
            let weights = node.weights.as_ref().or(mesh.map(|mesh| &mesh.weights));
            data.budget.spend(weights.map_or(0, Vec::len), size_of::<f64>())?;
            nodes.push(Node {
                parent: None,
                matrix: node.matrix.as_ref().map(affine).filter(|m| *m != DAffine3::IDENTITY),
                translation: node.translation,
                rotation: node.rotation,
                scale: node.scale,
                weights: weights.cloned().unwrap_or_default(),
                is_visible: node.extensions.visibility.visible,
                world: DAffine3::IDENTITY,
                is_hidden: false,
            });
        }
        for (parent, node) in document.nodes.iter().enumerate() {
            for &child in &node.children {
                lookup(&nodes, child, "node")?;
                if nodes[child].parent.replace(parent).is_some() {
                    fail!(Invalid, "node {child} has two parents or is part of a cycle");
                }
            }
        }
        let mut order: Vec<_> = (0..nodes.len()).filter(|&i| nodes[i].parent.is_none()).collect();
        let mut shown = vec![false; nodes.len()];
        let roots = match (document.scene, document.scenes.is_empty()) {
            (None, true) => &order,
            (scene, _) => &lookup(&document.scenes, scene.unwrap_or(0), "scene")?.nodes,
        };
        for &root in roots {
            lookup(&nodes, root, "node")?;
            shown[root] = true;
        }
        let mut visited = 0;
        while let Some(&index) = order.get(visited) {
            shown[index] |= nodes[index].parent.is_some_and(|parent| shown[parent]);
            update_world(&mut nodes, index);
            // Geometry is `f32` from here on.
            if !nodes[index].world.as_affine3a().is_finite() {
                fail!(Invalid, "the transform of node {index} is not finite");
            }
            order.extend(&document.nodes[index].children);
            visited += 1;
        }
        if order.len() < nodes.len() {
            fail!(Invalid, "the nodes form a cycle");
        }
        Ok(Self { shown: (0..nodes.len()).filter(|&i| shown[i]).collect(), nodes, order })
    }

    /// For each node, whether it is hidden at all times, given those whose visibility is animated.
    pub fn always_hidden(&self, animated: &BTreeSet<usize>) -> Vec<bool> {
        let mut hidden = vec![false; self.nodes.len()];
        for &index in &self.order {
            let node = &self.nodes[index];
            hidden[index] = !node.is_visible && !animated.contains(&index)
                || node.parent.is_some_and(|parent| hidden[parent]);
        }
        hidden
    }
}

/// Places a node under its parent, which must be up to date.
pub(super) fn update_world(nodes: &mut [Node], index: usize) {
    let node = &nodes[index];
    let local = node.matrix.unwrap_or_else(|| compose(node.translation, node.rotation, node.scale));
    let parent = node.parent.map(|parent| &nodes[parent]);
    let is_hidden = !node.is_visible || parent.is_some_and(|parent| parent.is_hidden);
    nodes[index].world = parent.map_or(local, |parent| parent.world * local);
    nodes[index].is_hidden = is_hidden;
}

pub(super) fn compose(translation: [f64; 3], rotation: [f64; 4], scale: [f64; 3]) -> DAffine3 {
    let rotation = quaternion(&rotation);
    DAffine3::from_scale_rotation_translation(scale.into(), rotation, DVec3::from(translation))
}

pub(super) fn quaternion(xyzw: &[f64]) -> DQuat {
    DQuat::from_vec4(DVec4::from_slice(xyzw).normalize_or(DVec4::W))
}

pub(super) fn affine(columns: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(columns))
}
