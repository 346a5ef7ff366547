//! The scene as lighting knows it: what is in the pools, and what has changed.

mod changes;
mod extent;
mod instances;
mod lights;
mod meshes;
mod roles;
mod textures;
mod variants;

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use slotmap::{Key, SecondaryMap, SlotMap, new_key_type};
use voxlight_plan::{Binding, Buffer, Capabilities, Plan};
use voxlight_scene::{Instance, Material, Scene};
use voxlight_voxel::pool::{Atlas, AtlasMaterial, GeometryPool, Patches};

use self::changes::Changes;
pub(crate) use self::extent::Extent;
use self::instances::InstanceEntry;
pub(crate) use self::lights::LightChange;
use self::lights::LightList;
use self::meshes::MeshEntry;
pub use self::meshes::PreparedMesh;
use self::roles::LeftOut;
use self::variants::Variation;
use crate::controls::{Controls, InstanceControls};
use crate::error::{Error, Item, require, require_or};

/// What a texture has until an instance needs more. A thousand materials fit in 22 MB.
const ATLAS_SIDE: u32 = 64;

new_key_type! {
    /// A mesh in a [`Gi`](crate::Gi).
    pub struct MeshId;
    /// A material in a [`Gi`](crate::Gi).
    pub struct MaterialId;
    /// An instance in a [`Gi`](crate::Gi).
    pub struct InstanceId;
    /// A punctual light in a [`Gi`](crate::Gi).
    pub struct LightId;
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
    /// The lights.
    pub lights: Vec<LightId>,
}

struct MaterialEntry {
    pooled: AtlasMaterial,
    emission: Vec3,
    /// As for [`Atlas::refine`].
    detail: [f32; 2],
    /// How often its emission map has changed.
    layouts: u32,
    instances: BTreeSet<InstanceId>,
    variants: BTreeMap<MaterialId, Variation>,
    /// What it is a variant of.
    original: Option<MaterialId>,
    /// The instances that were added with it, wherever they now are.
    users: u32,
}

pub(crate) struct Content {
    pub changes: Changes,
    pub controls: Controls,
    pub lights: LightList,
    /// Whether any material has ever transmitted light.
    pub has_had_sheets: bool,
    capabilities: Capabilities,
    /// The size of voxel that is asked for, which sets the scale of a backdrop.
    voxel_size: f64,
    pub geometry: GeometryPool,
    atlas: Atlas,
    meshes: SlotMap<MeshId, MeshEntry>,
    materials: SlotMap<MaterialId, MaterialEntry>,
    /// Of every instance. Each is in one of the next two.
    instance_controls: SlotMap<InstanceId, InstanceControls>,
    instances: SecondaryMap<InstanceId, InstanceEntry>,
    left_out: BTreeMap<InstanceId, LeftOut>,
    patches: BTreeMap<(MeshId, MaterialId), Patches>,
    /// Those that wait for the next commit.
    edited: Vec<InstanceId>,
    /// It only grows, until a removal or a leap has it worked out again.
    extent: Option<Extent>,
    /// What `emitter_sample` in `lights.wgsl` reads.
    emitters: Vec<[u32; 4]>,
    emitters_stale: bool,
}

fn check_material(material: &Material) -> Result<(), Error> {
    let shares = [
        material.metallic,
        material.specular,
        material.transmission,
        material.diffuse_transmission,
    ];
    let colors =
        [material.base_color.truncate(), material.emission, material.diffuse_transmission_color];
    let mut values =
        colors.into_iter().flat_map(<[f32; 3]>::from).chain(shares).chain([material.base_color.w]);
    require(values.all(f32::is_finite), "a material's colours, emission and shares must be finite")
}

impl Content {
    pub fn new(plan: &mut Plan, capabilities: Capabilities, voxel_size: f64) -> Self {
        Self {
            changes: Changes::default(),
            controls: Controls::default(),
            lights: LightList::default(),
            has_had_sheets: false,
            capabilities,
            voxel_size,
            geometry: GeometryPool::new(plan, capabilities),
            atlas: Atlas::new(plan, capabilities, ATLAS_SIDE),
            meshes: SlotMap::default(),
            materials: SlotMap::default(),
            instance_controls: SlotMap::default(),
            instances: SecondaryMap::new(),
            left_out: BTreeMap::new(),
            patches: BTreeMap::new(),
            edited: Vec::new(),
            extent: None,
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
        require(scene.dangling_instance().is_none(), "an instance's mesh or material is missing")?;
        let is_placed = |&index: &usize| index < scene.instances.len();
        require(scene.poses.keys().all(is_placed), "a pose's instance is missing")?;
        let placed = scene.instances.iter().enumerate().filter(|&(index, _)| wanted(index));
        GeometryPool::check_room(self.capabilities, &scene.meshes, placed.map(|(_, i)| i.mesh))?;
        let (mut meshes, mut materials) =
            (vec![true; scene.meshes.len()], vec![true; scene.materials.len()]);
        for needed in [false, true] {
            for (_, instance) in
                scene.instances.iter().enumerate().filter(|&(i, _)| wanted(i) == needed)
            {
                (meshes[instance.mesh], materials[instance.material]) = (needed, needed);
            }
        }
        self.lights.replace_all(&scene.lights)?;
        self.lights.clear_controls();
        let mut ids = SceneIds { lights: self.lights.ids().to_vec(), ..SceneIds::default() };
        let mut glows = vec![false; scene.meshes.len()];
        for instance in &scene.instances {
            glows[instance.mesh] |= scene.materials[instance.material].emission_texture.is_some();
        }
        for ((mesh, needed), glows) in scene.meshes.iter().zip(meshes).zip(glows) {
            ids.meshes.push(if needed {
                self.add_mesh(plan, PreparedMesh::with_layout(mesh, glows)?)?
            } else {
                Key::null()
            });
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
        for (&index, pose) in scene.poses.iter().filter(|&(&index, _)| wanted(index)) {
            self.set_pose(plan, ids.instances[index], pose)?;
        }
        self.commit_instances(plan);
        Ok(ids)
    }

    /// Sends the edits since the last call to the GPU, and completes [`Self::changes`] with them.
    pub fn commit(&mut self, plan: &mut Plan) {
        self.commit_instances(plan);
        self.lights.commit(&mut self.changes.lights);
        self.changes.emitters |= self.refresh_emitters();
    }

    pub fn add_material(
        &mut self,
        plan: &mut Plan,
        material: &Material,
    ) -> Result<MaterialId, Error> {
        check_material(material)?;
        self.has_had_sheets |= material.transmits();
        let pooled = self.atlas.add(plan, material)?;
        Ok(self.materials.insert(MaterialEntry {
            pooled,
            emission: material.emission,
            detail: [0.0; 2],
            layouts: 0,
            instances: BTreeSet::new(),
            variants: BTreeMap::new(),
            original: None,
            users: 0,
        }))
    }

    pub fn update_material(
        &mut self,
        plan: &mut Plan,
        id: MaterialId,
        material: &Material,
    ) -> Result<(), Error> {
        check_material(material)?;
        self.has_had_sheets |= material.transmits();
        self.restyle(id, |atlas, pooled| Ok(atlas.update(plan, pooled, material)?))?;
        let old = std::mem::replace(&mut self.materials[id].emission, material.emission);
        self.emitters_stale |= old != material.emission;
        self.note_material(id);
        let mut variants = self.materials[id].variants.clone().into_iter();
        variants.try_for_each(|(variant, variation)| self.vary(plan, (id, variant), variation))
    }

    /// Outdates the voxels of a material's instances.
    fn note_material(&mut self, id: MaterialId) {
        for &instance in &self.materials[id].instances {
            self.changes.note(self.instances[instance].bounds);
        }
    }

    pub fn remove_material(&mut self, id: MaterialId) -> Result<(), Error> {
        let entry = self.materials.get(id).ok_or(Error::Removed(Item::Material))?;
        require_or(entry.users == 0, Error::InUse(Item::Material))?;
        self.free_material(id);
        Ok(())
    }

    fn free_material(&mut self, id: MaterialId) {
        self.drop_patches(|(_, material)| material == id);
        self.materials.remove(id).into_iter().for_each(|entry| self.atlas.remove(entry.pooled));
    }

    /// What counts as a backdrop depends on it.
    pub fn set_voxel_size(&mut self, voxel_size: f64) {
        if std::mem::replace(&mut self.voxel_size, voxel_size) != voxel_size {
            let placed: Vec<_> = self.instances.keys().collect();
            placed.into_iter().for_each(|id| self.measure_again(id));
        }
    }

    pub fn emitters(&self) -> &[[u32; 4]] {
        &self.emitters
    }

    /// About the most surface that a cube of this side holds. A backdrop hardly folds in it.
    pub fn area_within(&self, side: f64) -> f64 {
        let most = |is_backdrop| if is_backdrop { 2.0 * side * side } else { f64::INFINITY };
        self.instances.values().map(|instance| instance.area.min(most(instance.is_backdrop))).sum()
    }

    pub fn extent(&mut self) -> Extent {
        let add = |extent: Extent, it: &InstanceEntry| extent.with(it.bounds, it.is_backdrop);
        *self.extent.get_or_insert_with(|| self.instances.values().fold(Extent::EMPTY, add))
    }

    pub fn lacks_texels(&self) -> bool {
        self.atlas.has_run_short()
    }

    pub fn cluster_slots(&self) -> u32 {
        self.geometry.cluster_slots()
    }

    pub fn bindings(&self) -> [Binding; 3] {
        let [geometry, placed_clusters] = self.geometry.bindings();
        [geometry, placed_clusters, self.atlas.binding()]
    }

    fn buffers(&self) -> impl Iterator<Item = Buffer> {
        self.geometry.buffers().into_iter().chain([self.atlas.buffer()])
    }

    pub fn bytes(&self) -> u64 {
        self.buffers().map(Buffer::size).sum()
    }

    pub fn free(self, plan: &mut Plan) {
        self.buffers().for_each(|buffer| plan.free(buffer));
    }
}
