//! Skins and morph targets on the GPU: any number of instances in one dispatch.

use std::ops::Range;

use glam::{Mat4, UVec3, UVec4, Vec3, Vec4};
use voxlight_plan::{
    Buffer, Capabilities, DispatchBuilder, Groups, Kernel, Module, Plan, shared_struct, wgsl,
};
use voxlight_scene::{Mesh, MorphTarget, Pose, PoseBounds};

use super::PoolError;
use super::heap::{Heap, Packed};
use super::upload::Upload;

/// Threads in a workgroup of a kernel that uses `pose_thread` in [`POSE`].
pub const POSE_THREADS: u32 = 64;

/// WGSL for a kernel that a [`Poser`] dispatches: `pose_thread`, `posed_position` and `posed_vertex`.
pub static POSE: Module = wgsl!("poser.wgsl");

shared_struct! {
    struct PoseParams {
        padding: UVec3,
        job_count: u32,
    }
}

shared_struct! {
    /// Where a mesh's three arrays are in `rigs`.
    struct RigLayout {
        /// A record for each vertex, tagged with how far from here its first morph delta is. One more
        /// tag ends the last vertex's deltas.
        rest: u32,
        /// For each vertex, `influence_sets` quads of four 16-bit joints and four 16-bit weights.
        influences: u32,
        influence_sets: u32,
        vertex_count: u32,
        /// A record is a position and its tag, then with [`Posed::Surface`] a normal and a tangent.
        /// A morph delta is a record too, tagged with its target.
        record_quads: u32,
    }
}

shared_struct! {
    struct PoseJob {
        rig: RigLayout,
        is_skinned: u32,
        /// Addresses in `poses`. A joint is its matrix's three rows.
        joints: u32,
        morph_weights: u32,
        first_group: u32,
        /// Tells the kernel where to write.
        destination: u32,
    }
}

/// What a [`Poser`] poses of each vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Posed {
    /// The position, for `posed_position`.
    Position,
    /// The normal and tangent too, for `posed_vertex`.
    Surface,
}

/// A mesh's rest pose, skin and morph targets in a [`Poser`].
#[derive(Debug)]
pub struct Rig {
    /// Checks and bounds its poses.
    pub bounds: PoseBounds,
    range: Range<u32>,
    layout: RigLayout,
    morph_targets: usize,
}

#[derive(Debug)]
pub(super) struct PackedRig {
    pub quads: Packed,
    /// As if at address 0.
    rig: Rig,
}

/// Rigs, and a queue of poses for kernels that import [`POSE`].
pub struct Poser {
    posed: Posed,
    pub(super) rigs: Heap,
    jobs: Upload<PoseJob>,
    poses: Upload<Vec4>,
    groups: u32,
}

/// Poses that have been uploaded.
#[derive(Clone, Copy, Debug)]
pub struct PoseBatch {
    buffers: [Buffer; 3],
    /// How many were queued.
    pub job_count: u32,
    /// The workgroups that give each its threads.
    pub groups: Groups,
}

fn tagged(position: Vec3, tag: u32) -> UVec4 {
    UVec3::from(position.to_array().map(f32::to_bits)).extend(tag)
}

fn at<T: Copy + Default>(values: &[T], index: usize) -> T {
    values.get(index).copied().unwrap_or_default()
}

impl PackedRig {
    /// `mesh` is valid.
    pub fn new(mesh: &Mesh, posed: Posed) -> Self {
        let record_quads = if posed == Posed::Surface { 3 } else { 1 };
        let record = |position, tag, normal: Vec3, tangent: Vec4| {
            let quads = [tagged(position, tag), tagged(normal, 0), bytemuck::cast(tangent)];
            quads.into_iter().take(record_quads)
        };
        let (vertices, sets) = (mesh.positions.len(), mesh.influences.len());
        let (mut deltas, mut first_deltas) = (Vec::new(), Vec::with_capacity(vertices));
        for vertex in 0..vertices {
            first_deltas.push(deltas.len() as u32);
            for (index, MorphTarget { positions, normals, tangents }) in
                (0..).zip(&mesh.morph_targets)
            {
                // A mesh with no normals or tangents does not get any from a target.
                let [position, normal, tangent] = [
                    at(positions, vertex),
                    if mesh.normals.is_empty() { Vec3::ZERO } else { at(normals, vertex) },
                    if mesh.tangents.is_empty() { Vec3::ZERO } else { at(tangents, vertex) },
                ];
                if [position, normal, tangent][..record_quads].iter().any(|&it| it != Vec3::ZERO) {
                    deltas.extend(record(position, index, normal, tangent.extend(0.0)));
                }
            }
        }

        let rest_quads = vertices * record_quads + 1;
        let range = 0..(rest_quads + vertices * sets + deltas.len()) as u32;
        let first_delta = range.end - deltas.len() as u32;
        let mut quads = Vec::with_capacity(range.len());
        for (vertex, (&position, first)) in mesh.positions.iter().zip(first_deltas).enumerate() {
            let (normal, tangent) = (at(&mesh.normals, vertex), at(&mesh.tangents, vertex));
            quads.extend(record(position, first_delta + first, normal, tangent));
        }
        quads.push(tagged(Vec3::ZERO, range.end));
        quads.extend((0..vertices).flat_map(|vertex| pack_influences(mesh, vertex)));
        quads.extend(deltas);
        let layout = RigLayout {
            rest: 0,
            influences: rest_quads as u32,
            influence_sets: sets as u32,
            vertex_count: vertices as u32,
            record_quads: record_quads as u32,
        };
        let morph_targets = mesh.morph_targets.len();
        let rig = Rig { bounds: PoseBounds::new(mesh), range, layout, morph_targets };
        Self { quads: Packed::Here(quads), rig }
    }
}

impl Poser {
    /// An empty poser, whose buffers have this label.
    pub fn new(
        plan: &mut Plan,
        label: &'static str,
        capabilities: Capabilities,
        posed: Posed,
    ) -> Self {
        let rigs = Heap::new(plan, label, capabilities);
        let (jobs, poses) = (Upload::new(plan, label), Upload::new(plan, label));
        Self { posed, rigs, jobs, poses, groups: 0 }
    }

    /// Copies in what deforms a mesh. A morph target takes room only for the vertices that it moves.
    pub fn add(&mut self, plan: &mut Plan, mesh: &Mesh) -> Result<Rig, PoolError> {
        mesh.validate()?;
        self.insert(plan, PackedRig::new(mesh, self.posed))
    }

    pub(super) fn insert(&mut self, plan: &mut Plan, packed: PackedRig) -> Result<Rig, PoolError> {
        let PackedRig { quads, mut rig } = packed;
        rig.range = self.rigs.take(plan, quads)?;
        rig.layout.rest += rig.range.start;
        rig.layout.influences += rig.range.start;
        Ok(rig)
    }

    /// Frees a rig that is not queued.
    pub fn remove(&mut self, rig: Rig) {
        self.rigs.release(rig.range);
    }

    /// Queues a pose that [`PoseBounds::check`] has passed. Each kernel of the batch gives it at
    /// least `threads`, and at least one for each vertex.
    pub fn queue(&mut self, rig: &Rig, pose: &Pose, destination: u32, threads: u32) {
        let poses = &mut self.poses.items;
        let joints = poses.len();
        let used = &pose.joints[..pose.joints.len().min(rig.bounds.joint_count())];
        poses.resize(joints + 3 * used.len(), Vec4::ZERO);
        for (rows, &joint) in poses[joints..].as_chunks_mut().0.iter_mut().zip(used) {
            let transposed = Mat4::from(joint).transpose();
            *rows = [transposed.x_axis, transposed.y_axis, transposed.z_axis];
        }
        let morph_weights = poses.len() as u32;
        let four_weights = |first| [0, 1, 2, 3].map(|next| pose.morph_weight(first + next));
        poses.extend((0..rig.morph_targets).step_by(4).map(four_weights).map(Vec4::from));
        self.jobs.items.push(PoseJob {
            rig: rig.layout,
            is_skinned: (!used.is_empty()).into(),
            joints: joints as u32,
            morph_weights,
            first_group: self.groups,
            destination,
        });
        self.groups += threads.max(rig.layout.vertex_count).div_ceil(POSE_THREADS).max(1);
    }

    /// Uploads and empties the queue. `None` if it was empty.
    pub fn upload(&mut self, plan: &mut Plan) -> Option<PoseBatch> {
        let job_count = self.jobs.items.len() as u32;
        (job_count > 0).then(|| {
            self.jobs.flush(plan);
            self.poses.flush(plan);
            let groups = Groups::folded(std::mem::take(&mut self.groups));
            PoseBatch { buffers: self.buffers(), job_count, groups }
        })
    }

    /// The buffers, which are replaced as they grow.
    pub fn buffers(&self) -> [Buffer; 3] {
        [self.rigs.buffer, self.jobs.buffer, self.poses.buffer]
    }
}

impl PoseBatch {
    /// Starts a dispatch of a kernel that imports [`POSE`], with that module's resources bound.
    pub fn dispatch<'a>(&self, plan: &'a mut Plan, kernel: &'static Kernel) -> DispatchBuilder<'a> {
        let [rigs, jobs, poses] = self.buffers;
        plan.dispatch(kernel)
            .params(&PoseParams { padding: UVec3::ZERO, job_count: self.job_count })
            .bind("rigs", rigs)
            .bind("pose_jobs", jobs)
            .bind("poses", poses)
    }
}

/// One quad for each of the mesh's sets. Unused places have joint 0 and no weight.
fn pack_influences(mesh: &Mesh, vertex: usize) -> impl Iterator<Item = UVec4> {
    let mut influences = mesh.influences_on(vertex);
    let scale = f32::from(u16::MAX) / influences.clone().map(|(_, weight)| weight).sum::<f32>();
    mesh.influences.iter().map(move |_| {
        let four = [(); 4].map(|()| influences.next().unwrap_or_default());
        let weights = four.map(|(_, weight)| (weight * scale).round() as u16);
        bytemuck::cast([four.map(|(joint, _)| joint), weights])
    })
}
