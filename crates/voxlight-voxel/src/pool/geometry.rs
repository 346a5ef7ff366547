//! Meshes and their instances, in one buffer.

use bytemuck::Zeroable;
use glam::{UVec3, UVec4};
use voxlight_plan::{
    Binding, Buffer, Capabilities, Groups, Kernel, Module, Plan, shared_struct, wgsl,
};
use voxlight_scene::{Mesh, Pose, PoseError};

use super::heap::Heap;
use super::instance::{InstanceRecord, PosedCopy, RECORD_QUADS};
use super::mesh::{cluster_count, mesh_quads};
use super::upload::Upload;
use super::{
    CLUSTER_TRIANGLES, POSE_THREADS, PackedMesh, Placement, PoolError, PooledInstance, PooledMesh,
    Posed, Poser, Room,
};

/// WGSL that reads a [`GeometryPool`].
pub static GEOMETRY: Module = wgsl!("geometry.wgsl");

const POOL_LABEL: &str = "geometry pool";
const LIST_LABEL: &str = "instance list";
/// Copies into one buffer run one after another, so a kernel is quicker than more than these.
const MAX_COPIES: usize = 4;
const SCATTER_THREADS: u32 = 64;

shared_struct! {
    /// One cluster of one instance.
    struct PlacedCluster {
        instance: u32,
        cluster: u32,
        is_occupied: u32,
        padding: u32,
    }
}

shared_struct! {
    struct MovedInstance {
        record: [UVec4; RECORD_QUADS],
        padding: UVec3,
        address: u32,
    }
}

shared_struct! {
    struct ScatterParams {
        padding: UVec3,
        quads: u32,
    }
}

static SCATTER: Module = wgsl!("scatter.wgsl");
static RECORD_SIZE: Module = Module::new("").constants(&[("RECORD_QUADS", RECORD_QUADS as u32)]);
pub(crate) static SCATTER_RECORDS: Kernel = Kernel::new("scatter_records", &SCATTER);

static POSE_INSTANCES: Module = wgsl!("pose_instances.wgsl");
pub(crate) static POSE_VERTICES: Kernel = Kernel::new("pose_vertices", &POSE_INSTANCES);
pub(crate) static REFIT_CLUSTERS: Kernel = Kernel::new("refit_clusters", &POSE_INSTANCES);
const _: () = assert!(POSE_THREADS == CLUSTER_TRIANGLES, "a workgroup refits one cluster");

/// Meshes and instances, for kernels that import [`GEOMETRY`].
pub struct GeometryPool {
    heap: Heap,
    placed_clusters: Heap,
    moved: Upload<MovedInstance>,
    poser: Poser,
}

impl GeometryPool {
    /// Refuses what could not fit even an empty pool, before any time or memory goes into it.
    /// `instances` gives each one's index into `meshes`; one that is out of range counts as none.
    pub fn check_room(
        capabilities: Capabilities,
        meshes: &[Mesh],
        instances: impl Iterator<Item = usize>,
    ) -> Result<(), PoolError> {
        let (mut quads, mut clusters, mut counted) = (0, 0, vec![false; meshes.len()]);
        for (index, mesh) in instances.filter_map(|index| Some((index, meshes.get(index)?))) {
            let is_new = !std::mem::replace(&mut counted[index], true);
            quads += (RECORD_QUADS + if is_new { mesh_quads(mesh) } else { 0 }) as u64;
            clusters += cluster_count(mesh.triangles.len()) as u64;
        }
        Heap::check_room(POOL_LABEL, quads, capabilities)?;
        Heap::check_room(LIST_LABEL, clusters, capabilities)
    }

    /// An empty pool.
    pub fn new(plan: &mut Plan, capabilities: Capabilities) -> Self {
        Self {
            heap: Heap::new(plan, POOL_LABEL, capabilities),
            placed_clusters: Heap::new(plan, LIST_LABEL, capabilities),
            moved: Upload::new(plan, "moved instances"),
            poser: Poser::new(plan, "rig pool", capabilities, Posed::Position),
        }
    }

    /// Copies a mesh in, with any skin and morph targets.
    pub fn add_mesh(&mut self, plan: &mut Plan, mesh: &Mesh) -> Result<PooledMesh, PoolError> {
        self.add_packed(plan, PackedMesh::new(mesh)?)
    }

    /// As [`Self::add_mesh`]. It frees what was staged of `mesh`, even after an error.
    pub fn add_packed(
        &mut self,
        plan: &mut Plan,
        mesh: PackedMesh,
    ) -> Result<PooledMesh, PoolError> {
        let body = mesh.body.insert(plan, &mut self.heap);
        match (body, mesh.rig.map(|rig| self.poser.insert(plan, rig)).transpose()) {
            (Ok(body), Ok(rig)) => Ok(PooledMesh { rig, ..body }),
            (Ok(body), Err(error)) => {
                self.remove_mesh(body);
                Err(error)
            }
            (Err(error), rig) => {
                rig.into_iter().flatten().for_each(|rig| self.poser.remove(rig));
                Err(error)
            }
        }
    }

    /// What another thread needs to [stage](Room::stage) meshes for this pool.
    pub fn room(&self) -> Room {
        Room { meshes: self.heap.extension(), rigs: self.poser.rigs.extension() }
    }

    /// Moves into any larger buffers that `room` has made.
    pub fn take_room(&mut self, plan: &mut Plan, room: Room) {
        self.heap.extend(plan, room.meshes);
        self.poser.rigs.extend(plan, room.rigs);
    }

    /// Frees a mesh that has no instances left.
    pub fn remove_mesh(&mut self, mesh: PooledMesh) {
        self.heap.release(mesh.range);
        mesh.rig.into_iter().for_each(|rig| self.poser.remove(rig));
    }

    /// Places a mesh, at rest.
    pub fn add_instance(
        &mut self,
        plan: &mut Plan,
        mesh: &PooledMesh,
        placement: &Placement,
    ) -> Result<PooledInstance, PoolError> {
        let instance = self.add_unplaced(plan, mesh)?;
        self.place(plan, &instance, mesh, placement);
        Ok(instance)
    }

    /// An instance that must be [placed](Self::place) before a kernel runs. If many are added and
    /// then placed, the plan joins their writes.
    pub fn add_unplaced(
        &mut self,
        plan: &mut Plan,
        mesh: &PooledMesh,
    ) -> Result<PooledInstance, PoolError> {
        let record = self.heap.allocate(plan, RECORD_QUADS)?;
        let count = mesh.clusters().max(1) as u32;
        let entry =
            |cluster| PlacedCluster { instance: record.start, cluster, is_occupied: 1, padding: 0 };
        let entries: Vec<_> = (0..count).map(entry).collect();
        let clusters = (self.placed_clusters.insert(plan, &entries))
            .inspect_err(|_| self.heap.release(record.clone()))?;
        Ok(PooledInstance { record, clusters, posed: None })
    }

    /// Moves or restyles an instance of `mesh`.
    pub fn place(
        &self,
        plan: &mut Plan,
        instance: &PooledInstance,
        mesh: &PooledMesh,
        placement: &Placement,
    ) {
        self.heap.write(
            plan,
            instance.address(),
            &[InstanceRecord::new(instance, mesh, placement)],
        );
    }

    /// As [`Self::place`] for each of these, which must all differ. It takes a few commands for any number.
    pub fn place_all<'a>(
        &mut self,
        plan: &mut Plan,
        instances: impl Iterator<Item = (&'a PooledInstance, &'a PooledMesh, &'a Placement)>,
    ) {
        let moved = &mut self.moved.items;
        moved.extend(instances.map(|(instance, mesh, placement)| MovedInstance {
            record: bytemuck::cast(InstanceRecord::new(instance, mesh, placement)),
            padding: UVec3::ZERO,
            address: instance.address(),
        }));
        // The plan joins neighbouring writes.
        if moved.chunk_by(|a, b| a.address + RECORD_QUADS as u32 == b.address).count() <= MAX_COPIES
        {
            return moved.drain(..).for_each(|it| self.heap.write(plan, it.address, &it.record));
        }
        let quads = (moved.len() * RECORD_QUADS) as u32;
        self.moved.flush(plan);
        (plan.dispatch(&SCATTER_RECORDS).params(&ScatterParams { quads, padding: UVec3::ZERO }))
            .bind("moved", self.moved.buffer)
            .bind("geometry", self.heap.buffer)
            .run(Groups::folded(quads.div_ceil(SCATTER_THREADS)));
    }

    /// Keeps a pose for an instance of `mesh`. The first gives it vertices of its own. Kernels see
    /// the pose once the instance has been placed again and gone through [`Self::pose_all`].
    pub fn set_pose(
        &mut self,
        plan: &mut Plan,
        instance: &mut PooledInstance,
        mesh: &PooledMesh,
        pose: &Pose,
    ) -> Result<(), PoolError> {
        mesh.pose_bounds().ok_or(PoseError::NotDeformable)?.check(pose)?;
        match &mut instance.posed {
            Some(posed) => posed.pose.clone_from(pose),
            none => {
                let range = self.heap.allocate(plan, mesh.posed_quads())?;
                *none = Some(PosedCopy { range, pose: pose.clone() });
            }
        }
        Ok(())
    }

    /// Works out the vertices and cluster boxes of these instances, which must all differ, from
    /// their poses. It takes two dispatches for any number.
    pub fn pose_all<'a>(
        &mut self,
        plan: &mut Plan,
        instances: impl Iterator<Item = (&'a PooledInstance, &'a PooledMesh)>,
    ) {
        for (instance, mesh) in instances {
            if let Some((rig, pose)) = mesh.rig.as_ref().zip(instance.pose()) {
                self.poser.queue(rig, pose, instance.address(), mesh.triangle_count);
            }
        }
        let Some(batch) = self.poser.upload(plan) else { return };
        for kernel in [&POSE_VERTICES, &REFIT_CLUSTERS] {
            batch.dispatch(plan, kernel).bind("geometry", self.heap.buffer).run(batch.groups);
        }
    }

    /// Takes an instance away.
    pub fn remove_instance(&mut self, plan: &mut Plan, instance: PooledInstance) {
        let vacant = vec![PlacedCluster::zeroed(); instance.clusters.len()];
        self.placed_clusters.write(plan, instance.clusters.start, &vacant);
        self.placed_clusters.release(instance.clusters);
        self.heap.release(instance.record);
        instance.posed.into_iter().for_each(|posed| self.heap.release(posed.range));
    }

    /// The length of `placed_clusters` in [`GEOMETRY`], vacant entries included.
    pub fn cluster_slots(&self) -> u32 {
        self.placed_clusters.capacity()
    }

    /// The buffers, which are replaced when the pool grows.
    pub fn buffers(&self) -> [Buffer; 6] {
        let [rigs, jobs, poses] = self.poser.buffers();
        [self.heap.buffer, self.placed_clusters.buffer, self.moved.buffer, rigs, jobs, poses]
    }

    /// What [`GEOMETRY`] needs bound.
    pub fn bindings(&self) -> [Binding; 2] {
        [
            ("geometry", self.heap.buffer.into()),
            ("placed_clusters", self.placed_clusters.buffer.into()),
        ]
    }
}
