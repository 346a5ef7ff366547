//! Placing meshes in the world, and listing those that emit.

use glam::DAffine3;
use voxlight_plan::Plan;
use voxlight_scene::Bounds;
use voxlight_voxel::pool::{Placement, PooledMesh};

use super::{Content, InstanceEntry, InstanceId, MaterialId, MeshId};
use crate::error::{Error, require};
use crate::math::luminance;

/// Exact under uniform scale, and otherwise only steers sampling and memory.
fn placed_area(mesh: &PooledMesh, transform: &DAffine3) -> f64 {
    let [x, y, z] = [0, 1, 2].map(|axis| transform.matrix3.col(axis));
    f64::from(mesh.area) * (x.cross(y).length() + y.cross(z).length() + z.cross(x).length()) / 3.0
}

fn check_transform(transform: &DAffine3) -> Result<(), Error> {
    require(transform.is_finite(), "a transform must be finite")
}

impl Content {
    pub fn add_instance(
        &mut self,
        plan: &mut Plan,
        mesh: MeshId,
        material: MaterialId,
        transform: DAffine3,
    ) -> Result<InstanceId, Error> {
        check_transform(&transform)?;
        let mesh_entry = self.meshes.get_mut(mesh).ok_or(Error::Removed("mesh"))?;
        let material_entry = self.materials.get_mut(material).ok_or(Error::Removed("material"))?;
        let placement = Placement { transform, material: material_entry.pooled.address(), tag: 0 };
        let pooled = self.geometry.add_instance(plan, &mesh_entry.pooled, &placement)?;
        let entry = InstanceEntry {
            pooled,
            mesh,
            material,
            placement,
            bounds: Bounds::EMPTY,
            area: 0.0,
            has_moved: false,
        };
        let id = self.instances.insert(entry);
        mesh_entry.instances.insert(id);
        material_entry.instances.insert(id);
        self.refit(plan, id);
        self.note_presence(id);
        Ok(id)
    }

    /// The GPU sees it after [`Self::commit`].
    pub fn set_transform(&mut self, id: InstanceId, transform: DAffine3) -> Result<(), Error> {
        check_transform(&transform)?;
        let instance = self.instances.get_mut(id).ok_or(Error::Removed("instance"))?;
        if instance.placement.transform != transform {
            instance.placement.transform = transform;
            if !std::mem::replace(&mut instance.has_moved, true) {
                self.moved.push(id);
            }
            self.measure(id);
        }
        Ok(())
    }

    pub(super) fn upload_moves(&mut self, plan: &mut Plan) {
        let moved = self.moved.iter().filter_map(|&id| self.instances.get(id));
        let placed =
            moved.map(|entry| (&entry.pooled, &self.meshes[entry.mesh].pooled, &entry.placement));
        self.geometry.place_all(plan, placed);
        for id in self.moved.drain(..) {
            self.instances.get_mut(id).into_iter().for_each(|entry| entry.has_moved = false);
        }
    }

    pub fn remove_instance(&mut self, plan: &mut Plan, id: InstanceId) -> Result<(), Error> {
        if self.instances.contains_key(id) {
            self.note_presence(id);
        }
        let instance = self.instances.remove(id).ok_or(Error::Removed("instance"))?;
        self.meshes[instance.mesh].instances.remove(&id);
        self.materials[instance.material].instances.remove(&id);
        self.changes.note(instance.bounds);
        self.geometry.remove_instance(plan, instance.pooled);
        self.bounds = None;
        Ok(())
    }

    pub(super) fn emits(&self, id: InstanceId) -> bool {
        luminance(self.materials[self.instances[id].material].emission) > 0.0
    }

    /// An instance has come or is going.
    fn note_presence(&mut self, id: InstanceId) {
        self.emitters_stale |= self.emits(id);
    }

    /// Brings an instance up to date with its mesh and transform.
    pub(super) fn refit(&mut self, plan: &mut Plan, id: InstanceId) {
        self.measure(id);
        self.changes.travel = f64::INFINITY;
        let InstanceEntry { pooled, mesh, placement, .. } = &self.instances[id];
        self.geometry.place(plan, pooled, &self.meshes[*mesh].pooled, placement);
    }

    /// Finds an instance's box and area, and notes what they outdate.
    fn measure(&mut self, id: InstanceId) {
        let emits = self.emits(id);
        let instance = &mut self.instances[id];
        let (mesh, transform) = (&self.meshes[instance.mesh].pooled, &instance.placement.transform);
        let (old, new) = (instance.bounds, mesh.bounds.transformed(transform));
        // Any area gives the right light, so one that is about right is kept, and the list with it.
        let area = placed_area(mesh, transform);
        if !(0.5 * area..=2.0 * area).contains(&instance.area) {
            instance.area = area;
            // For `mis_weight` in `lights.wgsl`. Voxels miss thin things, so a strip counts as a
            // square of its width.
            let width = area / new.size().max_element();
            instance.placement.tag = (area.min(width * width) as f32).to_bits();
            self.emitters_stale |= emits;
        }
        instance.bounds = new;
        // Or one frame's wild transform would leave the voxels coarse for good.
        let leap = (new.min - old.min).abs().max((new.max - old.max).abs()).max_element();
        let holds = |bounds: &Bounds| old.is_empty() || leap < bounds.size().max_element() / 4.0;
        self.bounds = self.bounds.filter(holds).map(|bounds| bounds.union(new));
        if leap < new.size().min_element() / 4.0 && !old.is_empty() {
            self.changes.note_move(old.union(new), leap);
        } else {
            let travel = if old.is_empty() { f64::INFINITY } else { leap };
            self.changes.note_move(old, travel);
            self.changes.note_move(new, travel);
        }
    }

    /// Lists the emitters, to be sampled in proportion to their power. True if the list changed.
    pub fn refresh_emitters(&mut self) -> bool {
        if !std::mem::take(&mut self.emitters_stale) {
            return false;
        }
        let emitting = self.materials.values().flat_map(|material| {
            let radiance = f64::from(luminance(material.emission));
            let instances = material.instances.iter().map(|&id| &self.instances[id]);
            let glowing = instances.take(if radiance > 0.0 { usize::MAX } else { 0 });
            glowing.map(move |instance| (instance.pooled.address(), radiance * instance.area))
        });
        let emitting = emitting.filter(|(_, power)| power.is_normal());
        let total: f64 = emitting.clone().map(|(_, power)| power).sum();
        let share = |power: f64| ((power / total) as f32).to_bits();
        self.emitters.clear();
        self.emitters.extend(emitting.scan(0.0, |sum, (address, power)| {
            *sum += power;
            Some([address, 0, share(power), share(*sum)])
        }));
        true
    }
}
