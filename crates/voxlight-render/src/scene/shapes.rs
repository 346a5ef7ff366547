//! The triangles and hierarchy that each instance has: its mesh's, or its own posed copy.

use voxlight_scene::{Bounds, Instance};

use super::bvh::{Aabb, Subtree};
use super::geometry::{Geometry, Place};
use super::posing::Posing;

/// An instance, in the order of the GPU's list.
#[derive(Clone, Copy)]
pub struct Slot {
    pub instance: Instance,
    /// Its index in the scene.
    pub index: usize,
    /// Into [`Geometry::copies`] and [`Posing::instances`], if it is posed.
    pub copy: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Shapes<'a> {
    pub slots: &'a [Slot],
    pub geometry: &'a Geometry,
    pub posing: &'a Posing,
}

impl<'a> Shapes<'a> {
    pub fn place(self, slot: usize) -> &'a Place {
        let Slot { instance, copy, .. } = self.slots[slot];
        copy.map_or(&self.geometry.meshes[instance.mesh].place, |copy| &self.geometry.copies[copy])
    }

    /// The parts of `subtree`. A posed copy has none, since only the GPU knows their boxes.
    pub fn children(self, slot: usize, subtree: Subtree) -> Option<impl Iterator<Item = Subtree>> {
        let Slot { instance, copy, .. } = self.slots[slot];
        self.geometry.meshes[instance.mesh].tree.bvh.children(subtree).filter(|_| copy.is_none())
    }

    /// The link to the top of `subtree`, as it reads in the shared buffers.
    pub fn link(self, slot: usize, subtree: Subtree) -> u32 {
        let tree = &self.geometry.meshes[self.slots[slot].instance.mesh].tree;
        self.place(slot).relink(tree, tree.bvh.link(subtree))
    }

    pub fn world_box(self, slot: usize, subtree: Subtree) -> Bounds {
        let Slot { instance: Instance { mesh, transform, .. }, copy, .. } = &self.slots[slot];
        let local = match *copy {
            Some(copy) => self.posing.instances[copy].bounds,
            None => {
                let Aabb { min, max } = self.geometry.meshes[*mesh].tree.bvh.bounds(subtree);
                Bounds { min: min.as_dvec3(), max: max.as_dvec3() }
            }
        };
        if transform.is_finite() { local.transformed(transform) } else { Bounds::EMPTY }
    }
}
