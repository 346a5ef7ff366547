//! Moves a flat scene as its hierarchy and animation say.

use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;
use voxlight_scene::Scene;

use super::animation::{Property, Track};
use super::deform::Deformer;
use super::hierarchy::{Hierarchy, Node, update_world};

/// A part of the flat scene, by index, that hangs from a node.
#[derive(Clone, Debug)]
pub(super) enum Attachment {
    Instance(usize),
    /// One of many copies, with its place in the node's space.
    Copy(usize, Box<DAffine3>),
    Light(usize),
    Camera(usize),
}

/// The parts of a file that move.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rig {
    nodes: Vec<Node>,
    tracks: Vec<Track>,
    /// The nodes that move, parents first.
    moving: Vec<usize>,
    attachments: Vec<(usize, Attachment)>,
    /// In the order of their meshes, which are the scene's last.
    deformers: Vec<(Deformer, usize)>,
}

impl Rig {
    /// Poses all of `scene` at time 0, and keeps what is needed to move it later. Each deformer
    /// comes with the index of its instance.
    pub(super) fn new(
        hierarchy: Hierarchy,
        tracks: Vec<Track>,
        attachments: Vec<(usize, Attachment)>,
        deformers: Vec<(Deformer, usize)>,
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
        let mut rig = Self { nodes, tracks, moving, attachments, deformers };
        rig.pose(0.0, scene);
        rig.attachments.retain(|&(node, _)| moves[node]);
        if rig.tracks.is_empty() { Self::default() } else { rig }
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
        attached.chain(self.deformers.iter().map(|&(_, instance)| instance))
    }

    /// Returns the meshes that changed.
    pub fn pose(&mut self, seconds: f64, scene: &mut Scene) -> Vec<usize> {
        for track in &self.tracks {
            track.apply(seconds, &mut self.nodes[track.node]);
        }
        for &node in &self.moving {
            update_world(&mut self.nodes, node);
        }
        for (node, attachment) in &self.attachments {
            attachment.place(&self.nodes[*node].world, scene);
        }
        for (deformer, instance) in &self.deformers {
            if let Some(skin) = &deformer.skin {
                scene.instances[*instance].transform = skin.frame(&self.nodes);
            }
        }
        let first = scene.meshes.len() - self.deformers.len();
        (self.deformers.par_iter_mut().zip(&mut scene.meshes[first..]))
            .filter_map(|((deformer, _), mesh)| {
                deformer.apply(&self.nodes, mesh).then_some(deformer.mesh)
            })
            .collect()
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
