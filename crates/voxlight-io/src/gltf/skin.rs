//! The joints that a skinned mesh follows.

use glam::{Affine3A, DAffine3, DVec3};

use super::accessor::Accessor;
use super::buffers::Data;
use super::hierarchy::{Node, affine};
use super::schema::lookup;
use crate::Cause;
use crate::error::{Locate, fail};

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

    /// The space of the posed vertices. It follows the first joint, so that `f32` is enough far
    /// from the origin, and mirrors when that joint does, so that faces keep their outside.
    pub fn frame(&self, nodes: &[Node]) -> DAffine3 {
        let (joint, inverse_bind) = &self.0[0];
        let world = nodes[*joint].world;
        let handedness = 1f64.copysign((world.matrix3 * inverse_bind.matrix3).determinant());
        DAffine3::from_translation(world.translation)
            * DAffine3::from_scale(DVec3::new(handedness, 1.0, 1.0))
    }

    /// The skinning matrices, into [`Self::frame`].
    pub fn matrices(&self, nodes: &[Node]) -> impl Iterator<Item = Affine3A> {
        let to_frame = self.frame(nodes).inverse();
        self.0.iter().map(move |(joint, inverse_bind)| {
            (to_frame * nodes[*joint].world * *inverse_bind).as_affine3a()
        })
    }
}
