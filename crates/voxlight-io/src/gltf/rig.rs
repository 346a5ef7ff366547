//! Moves a flat scene as its hierarchy and animation say.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};
use voxlight_scene::Scene;

use super::animation::{Owner, Property, Track};
use super::hierarchy::{Hierarchy, Node, update_world};
use super::looks::Looks;
use super::skin::Skin;

/// A part of the flat scene, by index, that hangs from a node.
#[derive(Clone, Debug)]
pub(super) enum Attachment {
    Instance(usize),
    /// One of many copies, with its place in the node's space.
    Copy(usize, Box<DAffine3>),
    /// `source` is its index in the file.
    Light {
        index: usize,
        source: usize,
    },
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
    looks: Looks,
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
        looks: Looks,
        attachments: Vec<(usize, Attachment)>,
        deformers: Vec<Deformer>,
        scene: &mut Scene,
    ) -> Self {
        let Hierarchy { nodes, order, .. } = hierarchy;
        let mut moves = vec![false; nodes.len()];
        let of_nodes = || tracks.iter().filter(|track| track.owner == Owner::Node);
        for track in of_nodes().filter(|track| track.property != Property::Weights) {
            moves[track.index] = true;
        }
        for &node in &order {
            moves[node] |= nodes[node].parent.is_some_and(|parent| moves[parent]);
        }
        let moving = order.into_iter().filter(|&node| moves[node]).collect();
        let mut rest = BTreeMap::new();
        for track in of_nodes() {
            rest.entry(track.index).or_insert_with(|| nodes[track.index].clone());
        }
        let lights_change = tracks.iter().any(|track| track.owner == Owner::Light);
        let mut rig = Self { nodes, tracks, looks, rest, moving, attachments, deformers };
        rig.pose(0.0, scene);
        rig.attachments.retain(|(node, attachment)| {
            moves[*node] || lights_change && matches!(attachment, Attachment::Light { .. })
        });
        if rig.tracks.is_empty() {
            scene.apply_poses();
            return Self::default();
        }
        rig
    }

    pub fn duration(&self) -> f64 {
        self.tracks.iter().map(Track::end).fold(0.0, f64::max)
    }

    /// The instances that a pose can move, deform or tint, some more than once.
    pub fn animated_instances(&self, scene: &Scene) -> impl Iterator<Item = usize> {
        let attached = self.attachments.iter().filter_map(|(_, attachment)| match *attachment {
            Attachment::Instance(index) | Attachment::Copy(index, _) => Some(index),
            Attachment::Light { .. } | Attachment::Camera(_) => None,
        });
        let materials: BTreeSet<_> = self.looks.materials().collect();
        let tinted = (0..scene.instances.len())
            .filter(move |&i| materials.contains(&scene.instances[i].material));
        attached.chain(self.deformers.iter().map(|deformer| deformer.instance)).chain(tinted)
    }

    pub fn pose(&mut self, seconds: f64, scene: &mut Scene) {
        for track in &self.tracks {
            match track.owner {
                Owner::Node => track.apply(seconds, &mut self.nodes[track.index]),
                Owner::Light | Owner::Material => self.looks.apply(track, seconds),
            }
        }
        self.follow_nodes(scene);
    }

    /// As [`Self::pose`], with no track applied.
    pub fn rest(&mut self, scene: &mut Scene) {
        for (&index, node) in &self.rest {
            self.nodes[index].clone_from(node);
        }
        self.looks.rest();
        self.follow_nodes(scene);
    }

    fn follow_nodes(&mut self, scene: &mut Scene) {
        for &node in &self.moving {
            update_world(&mut self.nodes, node);
        }
        for (node, attachment) in &self.attachments {
            attachment.place(&self.nodes[*node], &self.looks, scene);
        }
        self.looks.tint(scene);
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
            instance.transform = shown(&nodes[self.node], skin.frame(nodes));
            pose.joints.clear();
            pose.joints.extend(skin.matrices(nodes));
        }
    }
}

/// No count changes with time, so an instance of a hidden node shrinks to a point.
fn shown(node: &Node, transform: DAffine3) -> DAffine3 {
    if node.is_hidden { DAffine3 { matrix3: DMat3::ZERO, ..transform } } else { transform }
}

impl Attachment {
    fn place(&self, node: &Node, looks: &Looks, scene: &mut Scene) {
        let world = &node.world;
        let back = || world.matrix3.z_axis.normalize_or(DVec3::Z);
        match self {
            Self::Instance(index) => scene.instances[*index].transform = shown(node, *world),
            Self::Copy(index, local) => {
                scene.instances[*index].transform = shown(node, *world * **local)
            }
            Self::Light { index, source } => {
                let light = &mut scene.lights[*index];
                *light = looks.light(*source).unwrap_or(*light);
                light.intensity *= f32::from(!node.is_hidden);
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
