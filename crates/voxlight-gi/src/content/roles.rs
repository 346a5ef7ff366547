//! Takes instances in and out of the voxels, as their layers and roles say.

use glam::DAffine3;
use voxlight_plan::Plan;
use voxlight_scene::Pose;

use super::variants::Variation;
use super::{Content, InstanceId, MaterialId, MeshId};
use crate::controls::{Controls, InstanceControls};
use crate::error::{Error, Item};

/// An instance that is not in the voxels. It costs the GPU nothing.
pub(super) struct LeftOut {
    pub mesh: MeshId,
    pub material: MaterialId,
    pub transform: DAffine3,
    pub pose: Option<Pose>,
}

impl Content {
    pub fn set_controls(&mut self, plan: &mut Plan, controls: Controls) -> Result<(), Error> {
        controls.validate()?;
        let old = std::mem::replace(&mut self.controls, controls).layers;
        if old == controls.layers {
            return Ok(());
        }
        self.lights.set_layers(controls.layers);
        let differs =
            |it: &InstanceControls| it.is_voxelized(old) != it.is_voxelized(controls.layers);
        let changed = self.instance_controls.iter().filter(|(_, it)| differs(it));
        let changed: Vec<_> = changed.map(|(id, _)| id).collect();
        changed.into_iter().map(|id| self.recast(plan, id)).fold(Ok(()), Result::and)
    }

    pub fn set_instance_controls(
        &mut self,
        plan: &mut Plan,
        id: InstanceId,
        controls: InstanceControls,
    ) -> Result<(), Error> {
        controls.validate()?;
        let current = self.instance_controls.get_mut(id).ok_or(Error::Removed(Item::Instance))?;
        let before = Variation::of(&std::mem::replace(current, controls));
        let variation = Variation::of(&controls);
        let staying =
            self.instances.get(id).filter(|_| controls.is_voxelized(self.controls.layers));
        let Some(material) = staying.map(|instance| instance.material) else {
            return self.recast(plan, id);
        };
        let entry = &self.materials[material];
        match entry.original.zip(variation) {
            _ if variation == before => Ok(()),
            // An emitter that is being dimmed keeps its variant, and its patches with that.
            Some((original, variation)) if entry.instances.len() == 1 => {
                self.vary(plan, (original, material), variation)
            }
            _ => self.recast(plan, id),
        }
    }

    /// Places an instance anew, or leaves it out. It stays out if there is no room for it.
    fn recast(&mut self, plan: &mut Plan, id: InstanceId) -> Result<(), Error> {
        if let Some(left_out) = self.withdraw(plan, id) {
            self.left_out.insert(id, left_out);
        }
        self.admit(plan, id)
    }

    /// Places an instance that is left out, if its controls have it in the voxels.
    pub(super) fn admit(&mut self, plan: &mut Plan, id: InstanceId) -> Result<(), Error> {
        let controls = self.instance_controls[id];
        if !controls.is_voxelized(self.controls.layers) {
            return Ok(());
        }
        let LeftOut { mesh, material, transform, .. } = self.left_out[&id];
        let material = self.variant(plan, material, Variation::of(&controls))?;
        (self.place(plan, id, mesh, material, transform))
            .inspect_err(|_| self.release_variant(material))?;
        // Its mesh may have been replaced by one that cannot take the pose. It is then left at rest.
        let pose = self.left_out.remove(&id).and_then(|left_out| left_out.pose);
        _ = pose.map(|pose| self.set_pose(plan, id, &pose));
        Ok(())
    }
}
