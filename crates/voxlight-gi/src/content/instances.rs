//! Placing and posing meshes in the world, and listing those that emit.

use glam::{DAffine3, DMat3, Vec3};
use voxlight_plan::Plan;
use voxlight_scene::{Bounds, Pose, PoseError};
use voxlight_voxel::pool::{NO_PATCHES, Patches, Placement, PoolError, PooledInstance, PooledMesh};

use super::extent::is_backdrop;
use super::roles::LeftOut;
use super::{Content, InstanceId, MaterialId, MeshId};
use crate::controls::InstanceControls;
use crate::error::{Error, Item, require, require_or};
use crate::math::luminance;

pub(super) struct InstanceEntry {
    pub pooled: PooledInstance,
    pub mesh: MeshId,
    pub material: MaterialId,
    pub placement: Placement,
    /// In its own space, if it has a pose. It is found while the joints are in the cache.
    posed_bounds: Bounds,
    /// In the world, as of the last commit.
    pub bounds: Bounds,
    pub area: f64,
    pub is_backdrop: bool,
    /// `Some` while it is in [`Content::edited`].
    edit: Option<Edit>,
}

/// What has happened to an instance since the last commit.
#[derive(Clone, Copy, Default)]
pub(super) struct Edit {
    /// Whether it is new, or its mesh is.
    pub is_new: bool,
    is_posed: bool,
    /// Whether the commit has come to it.
    is_taken: bool,
    /// No vertex has moved farther within the instance.
    deformation: Vec3,
}

impl InstanceEntry {
    /// Exact under uniform scale, and otherwise only steers sampling and memory.
    pub fn placed_area(&self, mesh: &PooledMesh) -> f64 {
        let posed = mesh.pose_bounds().zip(self.pooled.pose());
        let joint = posed.map(|(bounds, pose)| bounds.main_joint(pose).matrix3.as_dmat3());
        let linear = self.placement.transform.matrix3 * joint.unwrap_or(DMat3::IDENTITY);
        let [x, y, z] = [0, 1, 2].map(|axis| linear.col(axis));
        f64::from(mesh.area) * (x.cross(y).length() + y.cross(z).length() + z.cross(x).length())
            / 3.0
    }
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
        require_or(self.meshes.contains_key(mesh), Error::Removed(Item::Mesh))?;
        require_or(self.materials.contains_key(material), Error::Removed(Item::Material))?;
        let id = self.instance_controls.insert(InstanceControls::default());
        self.left_out.insert(id, LeftOut { mesh, material, transform, pose: None });
        self.meshes[mesh].users += 1;
        self.materials[material].users += 1;
        self.admit(plan, id).inspect_err(|_| _ = self.remove_instance(plan, id))?;
        Ok(id)
    }

    /// Puts an instance in the geometry pool.
    pub(super) fn place(
        &mut self,
        plan: &mut Plan,
        id: InstanceId,
        mesh: MeshId,
        material: MaterialId,
        transform: DAffine3,
    ) -> Result<(), Error> {
        let (mesh_entry, material_entry) = (&mut self.meshes[mesh], &mut self.materials[material]);
        let placement = Placement { transform, material: material_entry.pooled.address(), tag: 0 };
        let pooled = self.geometry.add_unplaced(plan, &mesh_entry.pooled)?;
        let entry = InstanceEntry {
            pooled,
            mesh,
            material,
            placement,
            posed_bounds: Bounds::EMPTY,
            bounds: Bounds::EMPTY,
            area: 0.0,
            is_backdrop: false,
            edit: None,
        };
        self.instances.insert(id, entry);
        mesh_entry.instances.insert(id);
        material_entry.instances.insert(id);
        self.edit(id).is_new = true;
        self.emitters_stale |= self.emits(id);
        Ok(())
    }

    pub fn set_transform(&mut self, id: InstanceId, transform: DAffine3) -> Result<(), Error> {
        check_transform(&transform)?;
        if let Some(left_out) = self.left_out.get_mut(&id) {
            left_out.transform = transform;
            return Ok(());
        }
        let instance = self.instances.get_mut(id).ok_or(Error::Removed(Item::Instance))?;
        if std::mem::replace(&mut instance.placement.transform, transform) != transform {
            self.edit(id);
        }
        Ok(())
    }

    pub fn set_pose(&mut self, plan: &mut Plan, id: InstanceId, pose: &Pose) -> Result<(), Error> {
        static REST: Pose = Pose { joints: Vec::new(), morph_weights: Vec::new() };
        if let Some(left_out) = self.left_out.get_mut(&id) {
            let bounds = self.meshes[left_out.mesh].pooled.pose_bounds();
            let checked = bounds.ok_or(PoseError::NotDeformable).and_then(|it| it.check(pose));
            checked.map_err(PoolError::from)?;
            left_out.pose.get_or_insert_default().clone_from(pose);
            return Ok(());
        }
        let instance = self.instances.get_mut(id).ok_or(Error::Removed(Item::Instance))?;
        let (mesh, before) = (&self.meshes[instance.mesh].pooled, instance.pooled.pose());
        if before == Some(pose) {
            return Ok(());
        }
        let travel = mesh.pose_bounds().map(|bounds| bounds.travel(before.unwrap_or(&REST), pose));
        self.geometry.set_pose(plan, &mut instance.pooled, mesh, pose)?;
        instance.posed_bounds = mesh.pose_bounds().map_or(mesh.bounds, |it| it.bounds(pose));
        let edit = self.edit(id);
        edit.is_posed = true;
        edit.deformation += travel.unwrap_or_default();
        Ok(())
    }

    /// Lists an instance for the next commit.
    pub(super) fn edit(&mut self, id: InstanceId) -> &mut Edit {
        self.instances[id].edit.get_or_insert_with(|| {
            self.edited.push(id);
            Edit::default()
        })
    }

    pub fn has_edited_instances(&self) -> bool {
        !self.edited.is_empty()
    }

    /// Notes what the edited instances outdate, and brings the GPU up to date with them.
    pub fn commit_instances(&mut self, plan: &mut Plan) {
        self.refine_textures(plan);
        let mut edited = std::mem::take(&mut self.edited);
        // One that was left out and brought back is listed twice.
        edited.retain(|&id| {
            let edit = self.instances.get_mut(id).and_then(|instance| instance.edit.as_mut());
            edit.is_some_and(|edit| !std::mem::replace(&mut edit.is_taken, true))
        });
        edited.iter().for_each(|&id| self.measure(plan, id));
        let having = |wanted: fn(Edit) -> bool| {
            let entries = edited.iter().map(|&id| &self.instances[id]);
            let chosen = entries.filter(move |entry| entry.edit.is_some_and(wanted));
            chosen.map(|entry| (&entry.pooled, &self.meshes[entry.mesh].pooled, &entry.placement))
        };
        // A whole scene's records would leave the list of moves larger than any frame needs.
        for (instance, mesh, placement) in having(|edit| edit.is_new) {
            self.geometry.place(plan, instance, mesh, placement);
        }
        self.geometry.place_all(plan, having(|edit| !edit.is_new));
        let posed = having(|edit| edit.is_posed).map(|(instance, mesh, _)| (instance, mesh));
        self.geometry.pose_all(plan, posed);
        edited.drain(..).for_each(|id| self.instances[id].edit = None);
        self.edited = edited;
    }

    pub fn remove_instance(&mut self, plan: &mut Plan, id: InstanceId) -> Result<(), Error> {
        self.instance_controls.remove(id).ok_or(Error::Removed(Item::Instance))?;
        if let Some(removed) = self.left_out.remove(&id).or_else(|| self.withdraw(plan, id)) {
            self.meshes[removed.mesh].users -= 1;
            self.materials[removed.material].users -= 1;
        }
        Ok(())
    }

    /// Takes an instance out of the geometry pool, if it is there.
    pub(super) fn withdraw(&mut self, plan: &mut Plan, id: InstanceId) -> Option<LeftOut> {
        self.emitters_stale |= self.instances.contains_key(id) && self.emits(id);
        let InstanceEntry { pooled, mesh, material, placement, bounds, .. } =
            self.instances.remove(id)?;
        self.meshes[mesh].instances.remove(&id);
        self.materials[material].instances.remove(&id);
        let (original, pose) = (self.materials[material].original, pooled.pose().cloned());
        self.release_variant(material);
        self.changes.note(bounds);
        self.geometry.remove_instance(plan, pooled);
        self.extent.take_if(|_| !bounds.is_empty());
        let material = original.unwrap_or(material);
        Some(LeftOut { mesh, material, transform: placement.transform, pose })
    }

    pub(super) fn emits(&self, id: InstanceId) -> bool {
        luminance(self.materials[self.instances[id].material].emission) > 0.0
    }

    /// Has the next commit work out an instance's area anew.
    pub(super) fn measure_again(&mut self, id: InstanceId) {
        self.instances[id].area = 0.0;
        self.edit(id);
    }

    /// Finds an instance's box and area, and notes what they outdate.
    fn measure(&mut self, plan: &mut Plan, id: InstanceId) {
        let emits = self.emits(id);
        let spread = self.cut_patches(plan, id).map_or(1.0, |patches| patches.spread);
        let instance = &mut self.instances[id];
        let (mesh, transform) = (&self.meshes[instance.mesh].pooled, &instance.placement.transform);
        let local = instance.pooled.pose().map_or(mesh.bounds, |_| instance.posed_bounds);
        let (old, new) = (instance.bounds, local.transformed(transform));
        let Edit { is_new, deformation, .. } = instance.edit.unwrap_or_default();
        let deformation = (transform.matrix3.abs() * deformation.as_dvec3()).max_element();
        // Any area gives the right light, so one that is about right is kept, and the list with it.
        let area = instance.placed_area(mesh);
        if !(0.5 * area..=2.0 * area).contains(&instance.area) {
            instance.area = area;
            // For `mis_weight` in `lights.wgsl`. Voxels miss thin things, so a strip counts as a
            // square of its width. What glows in a sparse map is itself likely to be in small pieces.
            let width = area / new.size().max_element();
            instance.placement.tag = ((area * spread * spread).min(width * width) as f32).to_bits();
            self.emitters_stale |= emits;
            let scale = (area / f64::from(mesh.area)).sqrt();
            let triangle_side = scale * f64::from(self.meshes[instance.mesh].triangle_side);
            let was_backdrop = instance.is_backdrop;
            instance.is_backdrop = is_backdrop(new, triangle_side, self.voxel_size);
            self.extent.take_if(|_| !old.is_empty() && instance.is_backdrop != was_backdrop);
        }
        instance.bounds = new;
        // Or one frame's wild transform would leave the voxels coarse for good.
        let leap = (new.min - old.min).abs().max((new.max - old.max).abs()).max_element();
        let holds = old.is_empty()
            || instance.is_backdrop && leap < new.size().max_element() / 4.0
            || self.extent.is_some_and(|it| leap < it.subject().size().max_element() / 4.0);
        self.extent = self.extent.filter(|_| holds).map(|it| it.with(new, instance.is_backdrop));
        let travel = if is_new || old.is_empty() { f64::INFINITY } else { leap + deformation };
        if leap < new.size().min_element() / 4.0 && !old.is_empty() {
            self.changes.note_move(old.union(new), travel);
        } else {
            self.changes.note_move(old, travel);
            self.changes.note_move(new, travel);
        }
    }

    /// Lists the emitters, to be sampled in proportion to their power. True if the list changed.
    pub(super) fn refresh_emitters(&mut self) -> bool {
        if !std::mem::take(&mut self.emitters_stale) {
            return false;
        }
        let emitting = self.materials.values().flat_map(|material| {
            let radiance = f64::from(luminance(material.emission));
            let instances = material.instances.iter().map(|&id| &self.instances[id]);
            let glowing = instances.take(if radiance > 0.0 { usize::MAX } else { 0 });
            let patches = &self.patches;
            glowing.map(move |instance| {
                let patches = patches.get(&(instance.mesh, instance.material));
                let addresses =
                    [instance.pooled.address(), patches.map_or(NO_PATCHES, Patches::address)];
                let power = radiance * instance.area * patches.map_or(1.0, |patches| patches.mean);
                (addresses, power, instance.is_backdrop)
            })
        });
        let emitting = emitting.filter(|(_, power, _)| power.is_normal());
        // Little of a sky dome's vast power arrives, so backdrops leave the rest half of the samples.
        let [subjects, backdrops] = [false, true].map(|kind| {
            emitting.clone().filter(|it| it.2 == kind).map(|(_, power, _)| power).sum::<f64>()
        });
        let discount = if subjects > 0.0 { (subjects / backdrops).min(1.0) } else { 1.0 };
        let emitting = emitting.map(|(addresses, power, is_backdrop)| {
            (addresses, if is_backdrop { power * discount } else { power })
        });
        let total: f64 = emitting.clone().map(|(_, power)| power).sum();
        let share = |power: f64| ((power / total) as f32).to_bits();
        self.emitters.clear();
        self.emitters.extend(emitting.scan(0.0, |sum, ([instance, patches], power)| {
            *sum += power;
            Some([instance, patches, share(power), share(*sum)])
        }));
        true
    }
}
