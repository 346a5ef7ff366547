//! Moves a flat scene as its hierarchy and animation say.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};
use voxlight_scene::Scene;

use super::animation::{Property, Track};
use super::hierarchy::{Hierarchy, Node, update_world};
use super::skin::Skin;

/// A part of the flat scene, by index, that hangs from a node.
#[derive(Clone, Debug)]
pub(super) enum Attachment {
    Instance(usize),
    /// One of many copies, with its place in the node's space.
    Copy(usize, Box<DAffine3>),
    Light(usize),
    Camera(usize),
}

/// Keeps an instance's pose in step with its node's morph weights and its skin.
#[derive(Clone, Debug)]
pub(super) struct Deformer {
    pub instance: usize,
    pub node: usize,
    pub skin: Option<Arc<Skin>>,
}

/// The parts of a file that move.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rig {
    nodes: Vec<Node>,
    tracks: Vec<Track>,
    /// The nodes that the tracks drive, as the file stores them.
    rest: BTreeMap<usize, Node>,
    /// The nodes that move, parents first.
    moving: Vec<usize>,
    attachments: Vec<(usize, Attachment)>,
    deformers: Vec<Deformer>,
}

impl Rig {
    /// Poses all of `scene` at time 0, and keeps what is needed to move it later.
    pub(super) fn new(
        hierarchy: Hierarchy,
        tracks: Vec<Track>,
        attachments: Vec<(usize, Attachment)>,
        deformers: Vec<Deformer>,
        scene: &mut Scene,
    ) -> Self {
        let Hierarchy { nodes, order, .. } = hierarchy;
        let mut moves = vec![false; nodes.len()];
        for track in tracks.iter().filter(|track| track.property != Property::Weights) {
            moves[track.node] = true;
        }
        for &node in &order {
            moves[node] |= nodes[node].parent.is_some_and(|parent| moves[parent]);
        }
        let moving = order.into_iter().filter(|&node| moves[node]).collect();
        let mut rest = BTreeMap::new();
        for track in &tracks {
            rest.entry(track.node).or_insert_with(|| nodes[track.node].clone());
        }
        let mut rig = Self { nodes, tracks, rest, moving, attachments, deformers };
        rig.pose(0.0, scene);
        rig.attachments.retain(|&(node, _)| moves[node]);
        if rig.tracks.is_empty() {
            scene.apply_poses();
            return Self::default();
        }
        rig
    }

    pub fn duration(&self) -> f64 {
        self.tracks.iter().map(Track::end).fold(0.0, f64::max)
    }

    /// The instances that a pose can move or deform, some more than once.
    pub fn animated_instances(&self) -> impl Iterator<Item = usize> {
        let attached = self.attachments.iter().filter_map(|(_, attachment)| match *attachment {
            Attachment::Instance(index) | Attachment::Copy(index, _) => Some(index),
            Attachment::Light(_) | Attachment::Camera(_) => None,
        });
        attached.chain(self.deformers.iter().map(|deformer| deformer.instance))
    }

    pub fn pose(&mut self, seconds: f64, scene: &mut Scene) {
        for track in &self.tracks {
            track.apply(seconds, &mut self.nodes[track.node]);
        }
        self.follow_nodes(scene);
    }

    /// As [`Self::pose`], with no track applied.
    pub fn rest(&mut self, scene: &mut Scene) {
        for (&index, node) in &self.rest {
            self.nodes[index].clone_from(node);
        }
        self.follow_nodes(scene);
    }

    fn follow_nodes(&mut self, scene: &mut Scene) {
        for &node in &self.moving {
            update_world(&mut self.nodes, node);
        }
        for (node, attachment) in &self.attachments {
            attachment.place(&self.nodes[*node].world, scene);
        }
        self.deformers.iter().for_each(|deformer| deformer.pose(&self.nodes, scene));
    }
}

impl Deformer {
    fn pose(&self, nodes: &[Node], scene: &mut Scene) {
        let instance = &mut scene.instances[self.instance];
        let pose = scene.poses.entry(self.instance).or_default();
        let weights = nodes[self.node].weights.iter().map(|&weight| weight as f32);
        pose.morph_weights.clear();
        pose.morph_weights.extend(weights.take(scene.meshes[instance.mesh].morph_targets.len()));
        if let Some(skin) = &self.skin {
            instance.transform = skin.frame(nodes);
            pose.joints.clear();
            pose.joints.extend(skin.matrices(nodes));
        }
    }
}

impl Attachment {
    fn place(&self, world: &DAffine3, scene: &mut Scene) {
        let back = || world.matrix3.z_axis.normalize_or(DVec3::Z);
        match self {
            Self::Instance(index) => scene.instances[*index].transform = *world,
            Self::Copy(index, local) => scene.instances[*index].transform = *world * **local,
            Self::Light(index) => {
                let light = &mut scene.lights[*index];
                (light.position, light.direction) = (world.translation, -back().as_vec3());
            }
            Self::Camera(index) => {
                let back = back();
                let right =
                    world.matrix3.y_axis.cross(back).normalize_or(back.any_orthonormal_vector());
                let rotation = DMat3::from_cols(right, back.cross(right), back);
                scene.cameras[*index].transform =
                    DAffine3::from_mat3_translation(rotation, world.translation);
            }
        }
    }
}
