//! Skinned and morphed instances. Each has its own copy of its mesh and hierarchy, which only the
//! GPU writes.

use glam::Vec3;
use rustc_hash::FxHashMap;
use voxlight_plan::{
    Binding, Buffer, Capabilities, Groups, Kernel, Module, Plan, shared_struct, wgsl,
};
use voxlight_scene::{Bounds, Mesh, Pose, PoseError, Scene};
use voxlight_voxel::pool::{Posed, Poser, Rig};

use super::bvh::MAX_LEVELS;
use super::geometry::{Geometry, Place, create};
use crate::Error;

const REFIT_THREADS: u32 = 256;

shared_struct! {
    /// The first triangle, node and vertex of a mesh or a copy.
    struct Start {
        triangle: u32,
        node: u32,
        vertex: u32,
    }
}

shared_struct! {
    struct MeshCopy {
        rest: Start,
        own: Start,
        /// Its first in `vertex_paths`.
        path: u32,
        levels: u32,
        /// The first node of each level of the hierarchy, and then the number of nodes.
        level_starts: [u32; MAX_LEVELS + 1],
    }
}

shared_struct! {
    /// Where a vertex is in its instance's pose, and where it was in the pose before.
    pub struct VertexPath {
        position: Vec3,
        padding: u32,
        previous: Vec3,
        more_padding: u32,
    }
}

static MODULE: Module = wgsl!("posing.wgsl");
pub(crate) static POSE_SURFACES: Kernel = Kernel::new("pose_surfaces", &MODULE);
pub(crate) static REFIT_LEAVES: Kernel = Kernel::new("refit_leaves", &MODULE);
pub(crate) static REFIT_NODES: Kernel = Kernel::new("refit_nodes", &MODULE);

pub struct PosedInstance {
    /// Indices into the scene's lists.
    pub index: usize,
    pub mesh: usize,
    /// In the instance's space.
    pub bounds: Bounds,
    pose: Pose,
    /// Whether the GPU has yet to see `pose`, and whether it has seen any.
    is_pending: bool,
    has_been_posed: bool,
}

impl PosedInstance {
    /// Whether the coming frame has its vertices somewhere else than the last.
    pub fn is_deforming(&self) -> bool {
        self.is_pending && self.has_been_posed
    }
}

pub struct Posing {
    /// In the order of [`Geometry::copies`].
    pub instances: Vec<PosedInstance>,
    poser: Poser,
    /// By mesh.
    rigs: FxHashMap<usize, Rig>,
    copies: Buffer,
    vertex_paths: Buffer,
}

impl Start {
    fn of(place: &Place) -> Self {
        let starts = [&place.triangles, &place.nodes, &place.vertices].map(|it| it.start as u32);
        bytemuck::cast(starts)
    }
}

impl Posing {
    /// Rigs the scene's posed instances. It needs [`Self::lay_out`] before a frame.
    pub fn new(plan: &mut Plan, capabilities: Capabilities, scene: &Scene) -> Result<Self, Error> {
        let mut posing = Self {
            instances: Vec::new(),
            poser: Poser::new(plan, "render.rigs", capabilities, Posed::Surface),
            rigs: FxHashMap::default(),
            copies: create::<MeshCopy>(plan, "render.mesh_copies", scene.poses.len()),
            vertex_paths: create::<VertexPath>(plan, "render.vertex_paths", 0),
        };
        match scene.poses.iter().try_for_each(|(&index, pose)| posing.add(plan, scene, index, pose))
        {
            Ok(()) => Ok(posing),
            Err(error) => {
                posing.free(plan);
                Err(error)
            }
        }
    }

    fn add(
        &mut self,
        plan: &mut Plan,
        scene: &Scene,
        index: usize,
        pose: &Pose,
    ) -> Result<(), Error> {
        let mesh = scene.instances.get(index).ok_or(Error::StrayPose(index))?.mesh;
        let rest = scene.meshes.get(mesh).ok_or(Error::Instance(index))?;
        if !rest.is_deformable() {
            return Err(Error::Pose(index, PoseError::NotDeformable));
        }
        if !self.rigs.contains_key(&mesh) {
            self.rigs.insert(mesh, self.poser.add(plan, rest)?);
        }
        let bounds = checked_bounds(&self.rigs[&mesh], index, pose)?;
        let (pose, is_pending, has_been_posed) = (pose.clone(), true, false);
        self.instances.push(PosedInstance {
            index,
            mesh,
            bounds,
            pose,
            is_pending,
            has_been_posed,
        });
        Ok(())
    }

    /// Tells the GPU where `geometry` has put the copies.
    pub fn lay_out(&mut self, plan: &mut Plan, geometry: &Geometry) {
        let copy = |(instance, own): (&PosedInstance, &Place)| {
            let mesh = &geometry.meshes[instance.mesh];
            let starts = mesh.tree.bvh.level_starts();
            MeshCopy {
                rest: Start::of(&mesh.place),
                own: Start::of(own),
                path: own.vertices.start as u32 - geometry.first_copied_vertex(),
                levels: starts.len() as u32 - 1,
                level_starts: std::array::from_fn(|level| starts[level.min(starts.len() - 1)]),
            }
        };
        let copies: Vec<_> = self.instances.iter().zip(&geometry.copies).map(copy).collect();
        plan.write_buffer(self.copies, 0, &copies);
        let vertices = geometry.copies.iter().map(|copy| copy.vertices.len()).sum();
        plan.free(self.vertex_paths);
        self.vertex_paths = create::<VertexPath>(plan, "render.vertex_paths", vertices);
    }

    /// Takes the scene's poses, and calls `on_change` with the index of each that is new.
    pub fn follow(&mut self, scene: &Scene, mut on_change: impl FnMut(usize)) -> Result<(), Error> {
        if !scene.poses.keys().eq(self.instances.iter().map(|instance| &instance.index)) {
            return Err(Error::Restructured);
        }
        for (instance, pose) in self.instances.iter_mut().zip(scene.poses.values()) {
            if instance.pose != *pose {
                instance.bounds = checked_bounds(&self.rigs[&instance.mesh], instance.index, pose)?;
                instance.pose.clone_from(pose);
                instance.is_pending = true;
                on_change(instance.index);
            }
        }
        Ok(())
    }

    /// Takes a new rest pose for mesh `index`.
    pub fn deform(&mut self, plan: &mut Plan, index: usize, mesh: &Mesh) -> Result<(), Error> {
        let Some(rig) = self.rigs.get_mut(&index) else { return Ok(()) };
        let new = self.poser.add(plan, mesh)?;
        self.poser.remove(std::mem::replace(rig, new));
        for instance in self.instances.iter_mut().filter(|instance| instance.mesh == index) {
            instance.bounds = checked_bounds(rig, instance.index, &instance.pose)?;
            instance.is_pending = true;
        }
        Ok(())
    }

    /// Poses the copies whose poses are new, and refits their hierarchies: three dispatches for any number.
    pub fn run(&mut self, plan: &mut Plan, geometry: &Geometry) {
        for (copy, instance) in
            self.instances.iter_mut().enumerate().filter(|(_, it)| it.is_pending)
        {
            let nodes = geometry.copies[copy].nodes.len() as u32;
            self.poser.queue(&self.rigs[&instance.mesh], &instance.pose, copy as u32, nodes);
            (instance.is_pending, instance.has_been_posed) = (false, true);
        }
        let Some(batch) = self.poser.upload(plan) else { return };
        plan.pass("pose");
        let one_group_each = Groups::folded(batch.job_count);
        for (kernel, groups) in [
            (&POSE_SURFACES, batch.groups),
            (&REFIT_LEAVES, batch.groups),
            (&REFIT_NODES, one_group_each),
        ] {
            (batch.dispatch(plan, kernel).bind_all(&geometry.bindings()))
                .bind_all(&[self.binding(), ("copies", self.copies.into())])
                .run(groups);
        }
    }

    pub fn binding(&self) -> Binding {
        ("vertex_paths", self.vertex_paths.into())
    }

    pub fn free(self, plan: &mut Plan) {
        let buffers = self.poser.buffers().into_iter().chain([self.copies, self.vertex_paths]);
        buffers.for_each(|buffer| plan.free(buffer));
    }
}

fn checked_bounds(rig: &Rig, instance: usize, pose: &Pose) -> Result<Bounds, Error> {
    rig.bounds.check(pose).map_err(|error| Error::Pose(instance, error))?;
    Ok(rig.bounds.bounds(pose))
}
