//! The scene as lighting knows it: what is in the pools, and what has changed.

use glam::{DAffine3, Vec3};
use slotmap::{Key, SlotMap, new_key_type};
use voxlight_plan::{Binding, Buffer, Capabilities, Plan};
use voxlight_scene::{Bounds, Instance, Material, Mesh, Scene};
use voxlight_voxel::pool::{
    Atlas, AtlasMaterial, GeometryPool, Placement, PooledInstance, PooledMesh,
};

use crate::bake::BakedStore;
use crate::error::{Error, require};
use crate::lights::relative_change;
use crate::math::luminance;

/// A cell spans many texels of most textures, and a thousand materials still fit in 22 MB.
const ATLAS_SIDE: u32 = 64;
/// How much moving or adding something that gives no light is taken to change the light.
const GEOMETRY_CHANGE: f32 = 0.01;

new_key_type! {
    /// A mesh in a [`Gi`](crate::Gi).
    pub struct MeshId;
    /// A material in a [`Gi`](crate::Gi).
    pub struct MaterialId;
    /// An instance in a [`Gi`](crate::Gi).
    pub struct InstanceId;
}

/// What [`Gi::add_scene`](crate::Gi::add_scene) made, in the order of the scene's own lists.
///
/// What is baked, or used by no instance that is not, has the default identifier, which names nothing.
#[derive(Clone, Debug, Default)]
pub struct SceneIds {
    /// The meshes.
    pub meshes: Vec<MeshId>,
    /// The materials.
    pub materials: Vec<MaterialId>,
    /// The instances.
    pub instances: Vec<InstanceId>,
}

struct MeshEntry {
    pooled: PooledMesh,
    instances: Vec<InstanceId>,
}

struct MaterialEntry {
    pooled: AtlasMaterial,
    emission: Vec3,
    instances: Vec<InstanceId>,
}

struct InstanceEntry {
    pooled: PooledInstance,
    mesh: MeshId,
    material: MaterialId,
    placement: Placement,
    bounds: Bounds,
    area: f64,
}

/// What has happened since lighting last looked.
#[derive(Default)]
pub(crate) struct Changes {
    /// Where geometry was, or now is.
    pub regions: Vec<Bounds>,
    /// About the share by which the light has changed.
    pub light_share: f32,
    /// The farthest that an emitter has moved, in metres.
    pub emitter_travel: f64,
}

pub(crate) struct Content {
    pub changes: Changes,
    pub baked: Option<BakedStore>,
    geometry: GeometryPool,
    atlas: Atlas,
    meshes: SlotMap<MeshId, MeshEntry>,
    materials: SlotMap<MaterialId, MaterialEntry>,
    instances: SlotMap<InstanceId, InstanceEntry>,
    /// Holds every instance. It only grows, until a removal has it worked out again.
    bounds: Option<Bounds>,
    /// What `emitter_sample` in `lights.wgsl` reads.
    emitters: Vec<[u32; 4]>,
    emitters_stale: bool,
}

/// Exact under uniform scale, and otherwise only steers sampling and memory.
fn placed_area(mesh: &PooledMesh, transform: &DAffine3) -> f64 {
    let [x, y, z] = [0, 1, 2].map(|axis| transform.matrix3.col(axis));
    f64::from(mesh.area) * (x.cross(y).length() + y.cross(z).length() + z.cross(x).length()) / 3.0
}

fn check_transform(transform: &DAffine3) -> Result<(), Error> {
    require(transform.is_finite(), "a transform must be finite")
}

fn forget(instances: &mut Vec<InstanceId>, id: InstanceId) {
    if let Some(index) = instances.iter().rposition(|&known| known == id) {
        instances.swap_remove(index);
    }
}

impl Content {
    pub fn new(plan: &mut Plan, capabilities: Capabilities) -> Self {
        Self {
            changes: Changes::default(),
            baked: None,
            geometry: GeometryPool::new(plan, capabilities),
            atlas: Atlas::new(plan, capabilities, ATLAS_SIDE),
            meshes: SlotMap::default(),
            materials: SlotMap::default(),
            instances: SlotMap::default(),
            bounds: None,
            emitters: Vec::new(),
            emitters_stale: false,
        }
    }

    /// Adds the instances for which `wanted` holds, and the meshes and materials that are not only
    /// for the others.
    pub fn add_scene(
        &mut self,
        plan: &mut Plan,
        scene: &Scene,
        wanted: impl Fn(usize) -> bool,
    ) -> Result<SceneIds, Error> {
        let in_range =
            |i: &Instance| i.mesh < scene.meshes.len() && i.material < scene.materials.len();
        require(scene.instances.iter().all(in_range), "an instance's mesh or material is missing")?;
        let (mut meshes, mut materials) =
            (vec![true; scene.meshes.len()], vec![true; scene.materials.len()]);
        for needed in [false, true] {
            for (_, instance) in
                scene.instances.iter().enumerate().filter(|&(i, _)| wanted(i) == needed)
            {
                (meshes[instance.mesh], materials[instance.material]) = (needed, needed);
            }
        }
        let mut ids = SceneIds::default();
        for (mesh, needed) in scene.meshes.iter().zip(meshes) {
            ids.meshes.push(if needed { self.add_mesh(plan, mesh)? } else { Key::null() });
        }
        for (material, needed) in scene.materials.iter().zip(materials) {
            ids.materials.push(if needed {
                self.add_material(plan, material)?
            } else {
                Key::null()
            });
        }
        for (index, &Instance { mesh, material, transform }) in scene.instances.iter().enumerate() {
            ids.instances.push(match wanted(index) {
                true => {
                    self.add_instance(plan, ids.meshes[mesh], ids.materials[material], transform)?
                }
                false => Key::null(),
            });
        }
        Ok(ids)
    }

    pub fn set_baked(&mut self, plan: &mut Plan, baked: BakedStore) {
        self.baked
            .replace(baked)
            .iter()
            .flat_map(BakedStore::buffers)
            .for_each(|buffer| plan.free(buffer));
        self.bounds = None;
    }

    pub fn add_mesh(&mut self, plan: &mut Plan, mesh: &Mesh) -> Result<MeshId, Error> {
        let pooled = self.geometry.add_mesh(plan, mesh)?;
        Ok(self.meshes.insert(MeshEntry { pooled, instances: Vec::new() }))
    }

    pub fn update_mesh(&mut self, plan: &mut Plan, id: MeshId, mesh: &Mesh) -> Result<(), Error> {
        let entry = self.meshes.get_mut(id).ok_or(Error::Removed("mesh"))?;
        let pooled = self.geometry.add_mesh(plan, mesh)?;
        let placed = entry
            .instances
            .iter()
            .map(|&id| self.geometry.add_instance(plan, &pooled, &self.instances[id].placement));
        let (added, failed): (Vec<_>, Vec<_>) = placed.partition(Result::is_ok);
        let added = added.into_iter().flatten();
        if let Some(error) = failed.into_iter().find_map(Result::err) {
            added.for_each(|instance| self.geometry.remove_instance(plan, instance));
            self.geometry.remove_mesh(pooled);
            return Err(error.into());
        }
        self.geometry.remove_mesh(std::mem::replace(&mut entry.pooled, pooled));
        for (index, pooled) in added.enumerate() {
            let instance = self.meshes[id].instances[index];
            let old = std::mem::replace(&mut self.instances[instance].pooled, pooled);
            self.geometry.remove_instance(plan, old);
            self.emitters_stale |= self.emits(instance);
            self.refit(plan, instance);
        }
        Ok(())
    }

    pub fn remove_mesh(&mut self, id: MeshId) -> Result<(), Error> {
        if !self.meshes.get(id).ok_or(Error::Removed("mesh"))?.instances.is_empty() {
            return Err(Error::InUse("mesh"));
        }
        self.meshes
            .remove(id)
            .into_iter()
            .for_each(|entry| self.geometry.remove_mesh(entry.pooled));
        Ok(())
    }

    pub fn add_material(
        &mut self,
        plan: &mut Plan,
        material: &Material,
    ) -> Result<MaterialId, Error> {
        let pooled = self.atlas.add(plan, material)?;
        Ok(self.materials.insert(MaterialEntry {
            pooled,
            emission: material.emission,
            instances: Vec::new(),
        }))
    }

    pub fn update_material(
        &mut self,
        plan: &mut Plan,
        id: MaterialId,
        material: &Material,
    ) -> Result<(), Error> {
        let entry = self.materials.get_mut(id).ok_or(Error::Removed("material"))?;
        self.atlas.update(plan, &mut entry.pooled, material)?;
        let glow_change = relative_change(entry.emission, material.emission);
        entry.emission = material.emission;
        self.emitters_stale |= glow_change > 0.0;
        for &instance in &entry.instances {
            self.changes.note(self.instances[instance].bounds, glow_change);
        }
        Ok(())
    }

    pub fn remove_material(&mut self, id: MaterialId) -> Result<(), Error> {
        if !self.materials.get(id).ok_or(Error::Removed("material"))?.instances.is_empty() {
            return Err(Error::InUse("material"));
        }
        self.materials.remove(id).into_iter().for_each(|entry| self.atlas.remove(entry.pooled));
        Ok(())
    }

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
        let entry =
            InstanceEntry { pooled, mesh, material, placement, bounds: Bounds::EMPTY, area: 0.0 };
        let id = self.instances.insert(entry);
        mesh_entry.instances.push(id);
        material_entry.instances.push(id);
        self.refit(plan, id);
        self.note_presence(id);
        Ok(id)
    }

    pub fn set_transform(
        &mut self,
        plan: &mut Plan,
        id: InstanceId,
        transform: DAffine3,
    ) -> Result<(), Error> {
        check_transform(&transform)?;
        let instance = self.instances.get_mut(id).ok_or(Error::Removed("instance"))?;
        if instance.placement.transform != transform {
            instance.placement.transform = transform;
            self.refit(plan, id);
        }
        Ok(())
    }

    pub fn remove_instance(&mut self, plan: &mut Plan, id: InstanceId) -> Result<(), Error> {
        if self.instances.contains_key(id) {
            self.note_presence(id);
        }
        let instance = self.instances.remove(id).ok_or(Error::Removed("instance"))?;
        forget(&mut self.meshes[instance.mesh].instances, id);
        forget(&mut self.materials[instance.material].instances, id);
        self.changes.note(instance.bounds, 0.0);
        self.geometry.remove_instance(plan, instance.pooled);
        self.bounds = None;
        Ok(())
    }

    fn emits(&self, id: InstanceId) -> bool {
        luminance(self.materials[self.instances[id].material].emission) > 0.0
    }

    /// An instance has come or is going.
    fn note_presence(&mut self, id: InstanceId) {
        if self.emits(id) {
            self.emitters_stale = true;
            self.changes.light_share = 1.0;
        }
    }

    /// Brings an instance up to date with its mesh and transform.
    fn refit(&mut self, plan: &mut Plan, id: InstanceId) {
        let emits = self.emits(id);
        let instance = &mut self.instances[id];
        let (mesh, transform) = (&self.meshes[instance.mesh].pooled, &instance.placement.transform);
        let (old, new) = (instance.bounds, mesh.bounds.transformed(transform));
        // Any area gives the right light, so one that is about right is kept, and the list with it.
        let area = placed_area(mesh, transform);
        if !(0.5 * area..=2.0 * area).contains(&instance.area) {
            instance.area = area;
            // For `found_share` in `lights.wgsl`. Voxels miss thin things, so a strip counts as a
            // square of its width.
            let width = area / new.size().max_element();
            instance.placement.tag = (area.min(width * width) as f32).to_bits();
            self.emitters_stale |= emits;
        }
        self.geometry.place(plan, &instance.pooled, mesh, &instance.placement);
        if emits {
            let travel = old.centre().distance(new.centre());
            self.changes.emitter_travel = self.changes.emitter_travel.max(travel);
        }
        instance.bounds = new;
        self.bounds = self.bounds.map(|bounds| bounds.union(new));
        self.changes.note(old, 0.0);
        self.changes.note(new, 0.0);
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

    pub fn emitters(&self) -> &[[u32; 4]] {
        &self.emitters
    }

    /// The surface area of all instances.
    pub fn area(&self) -> f64 {
        self.instances
            .values()
            .map(|instance| instance.area)
            .chain(self.baked.iter().map(BakedStore::area))
            .sum()
    }

    pub fn bounds(&mut self) -> Bounds {
        let boxes = self
            .instances
            .values()
            .map(|instance| instance.bounds)
            .chain(self.baked.iter().map(|baked| baked.bounds));
        *self.bounds.get_or_insert_with(|| boxes.fold(Bounds::EMPTY, Bounds::union))
    }

    pub fn cluster_slots(&self) -> u32 {
        self.geometry.cluster_slots()
    }

    pub fn bindings(&self) -> [Binding; 3] {
        let [geometry, placed_clusters] = self.geometry.bindings();
        [geometry, placed_clusters, self.atlas.binding()]
    }

    fn buffers(&self) -> impl Iterator<Item = Buffer> {
        let pools = self.geometry.buffers().into_iter().chain([self.atlas.buffer()]);
        pools.chain(self.baked.iter().flat_map(BakedStore::buffers))
    }

    pub fn bytes(&self) -> u64 {
        self.buffers().map(Buffer::size).sum()
    }

    pub fn free(self, plan: &mut Plan) {
        self.buffers().for_each(|buffer| plan.free(buffer));
    }
}

impl Changes {
    pub fn clear(&mut self) {
        self.regions.clear();
        (self.light_share, self.emitter_travel) = (0.0, 0.0);
    }

    /// Keeps the changes for later, in bounded memory.
    pub fn hold(&mut self) {
        const MAX_HELD_REGIONS: usize = 1 << 16;
        if self.regions.len() > MAX_HELD_REGIONS {
            let all = self.regions.drain(..).fold(Bounds::EMPTY, Bounds::union);
            self.regions.push(all);
        }
    }

    fn note(&mut self, region: Bounds, light_share: f32) {
        if !region.is_empty() {
            self.regions.push(region);
            self.light_share = self.light_share.max(light_share).max(GEOMETRY_CHANGE);
        }
    }
}
