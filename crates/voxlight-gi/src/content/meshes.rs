//! Adding, replacing and removing meshes.

use std::collections::BTreeSet;

use voxlight_plan::Plan;
use voxlight_scene::Mesh;
use voxlight_voxel::pool::{PackedMesh, PooledMesh, Room};

use super::extent::triangle_side;
use super::{Content, InstanceId, MeshId, textures};
use crate::error::{Error, Item, require_or};

/// For [`Gi::add_prepared_mesh`](crate::Gi::add_prepared_mesh). Making one is nearly all the work of
/// adding a mesh, and any thread can do it.
#[derive(Debug)]
pub struct PreparedMesh {
    packed: PackedMesh,
    triangle_side: f32,
    layout: Option<Mesh>,
}

impl PreparedMesh {
    /// Checks and lays out a mesh, with any skin and morph targets.
    pub fn new(mesh: &Mesh) -> Result<Self, Error> {
        Self::with_layout(mesh, true)
    }

    pub(super) fn with_layout(mesh: &Mesh, may_glow: bool) -> Result<Self, Error> {
        let packed = PackedMesh::new(mesh)?;
        let layout = may_glow.then(|| textures::layout(mesh)).flatten();
        Ok(Self { packed, triangle_side: triangle_side(mesh), layout })
    }

    /// Plans to upload meshes, and to make `room` for them, so that adding each takes only a copy on
    /// the GPU. Once `plan` has run, [take the room](crate::Gi::take_room), and add or free each mesh.
    pub fn stage<'a>(
        meshes: impl IntoIterator<Item = &'a mut Self>,
        room: &mut Room,
        plan: &mut Plan,
    ) {
        room.stage(plan, meshes.into_iter().map(|mesh| &mut mesh.packed));
    }

    /// Frees what was staged of one that will not be added.
    pub fn free(self, plan: &mut Plan) {
        self.packed.free(plan);
    }
}

pub(super) struct MeshEntry {
    pub pooled: PooledMesh,
    pub triangle_side: f32,
    /// For the case that it gets an emission map.
    pub layout: Option<Mesh>,
    /// Its instances in the voxels, and a count that takes in those left out too.
    pub instances: BTreeSet<InstanceId>,
    pub users: u32,
}

impl Content {
    pub fn add_mesh(&mut self, plan: &mut Plan, mesh: PreparedMesh) -> Result<MeshId, Error> {
        let PreparedMesh { packed, triangle_side, layout } = mesh;
        let (pooled, instances) = (self.geometry.add_packed(plan, packed)?, BTreeSet::new());
        Ok(self.meshes.insert(MeshEntry { pooled, triangle_side, layout, instances, users: 0 }))
    }

    pub fn update_mesh(
        &mut self,
        plan: &mut Plan,
        id: MeshId,
        mesh: PreparedMesh,
    ) -> Result<(), Error> {
        let Some(entry) = self.meshes.get_mut(id) else {
            mesh.free(plan);
            return Err(Error::Removed(Item::Mesh));
        };
        let PreparedMesh { packed, triangle_side, layout } = mesh;
        let pooled = self.geometry.add_packed(plan, packed)?;
        let placed = entry.instances.iter().map(|_| self.geometry.add_unplaced(plan, &pooled));
        let (added, failed): (Vec<_>, Vec<_>) = placed.partition(Result::is_ok);
        let added = added.into_iter().flatten();
        if let Some(error) = failed.into_iter().find_map(Result::err) {
            added.for_each(|instance| self.geometry.remove_instance(plan, instance));
            self.geometry.remove_mesh(pooled);
            return Err(error.into());
        }
        self.geometry.remove_mesh(std::mem::replace(&mut entry.pooled, pooled));
        (entry.triangle_side, entry.layout) = (triangle_side, layout);
        let instances = entry.instances.clone();
        self.drop_patches(|(mesh, _)| mesh == id);
        for (instance, pooled) in instances.into_iter().zip(added) {
            let old = std::mem::replace(&mut self.instances[instance].pooled, pooled);
            let pose = old.pose().cloned();
            self.geometry.remove_instance(plan, old);
            self.emitters_stale |= self.emits(instance);
            self.measure_again(instance);
            self.edit(instance).is_new = true;
            // An instance whose pose the new mesh cannot take is left at rest.
            _ = pose.map(|pose| self.set_pose(plan, instance, &pose));
        }
        Ok(())
    }

    pub fn remove_mesh(&mut self, id: MeshId) -> Result<(), Error> {
        let entry = self.meshes.get(id).ok_or(Error::Removed(Item::Mesh))?;
        require_or(entry.users == 0, Error::InUse(Item::Mesh))?;
        self.drop_patches(|(mesh, _)| mesh == id);
        self.meshes
            .remove(id)
            .into_iter()
            .for_each(|entry| self.geometry.remove_mesh(entry.pooled));
        Ok(())
    }
}
