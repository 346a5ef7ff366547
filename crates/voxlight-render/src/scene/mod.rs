//! The renderer's GPU copy of a scene.

mod atlas;
mod bvh;
mod geometry;
mod materials;
mod mesh_tree;
mod partition;
mod top_level;

use std::ops::Range;

use glam::{DAffine3, DMat3, IVec3, UVec2, Vec4};
use voxlight_plan::{Binding, Buffer, Module, Plan, Sampler, Shared, shared_struct};
use voxlight_scene::{AlphaMode, Scene};
use voxlight_wgpu::Gpu;

use self::atlas::Atlas;
use self::geometry::{Corner, Geometry, Vertex};
pub(crate) use self::geometry::{create, write};
use self::materials::{Map, Material, WRAP_MIRROR, WRAP_REPEAT};
use self::top_level::TopLevel;
use crate::Error;
use crate::view::{FRAME, split};

shared_struct! {
    struct Placement {
        /// The rows of the linear part. With `cell`, their `w` is the translation; see `split`.
        rows: [Vec4; 3],
        cell: IVec3,
        /// The tick in which it last changed.
        moved_at: u32,
    }
}

shared_struct! {
    struct Instance {
        placement: Placement,
        /// Where it was before it last moved.
        previous: Placement,
        /// The rows of the inverse of the linear part.
        inverse_rows: [Vec4; 3],
        material: u32,
        /// 1 if alpha can cut holes in it.
        has_holes: u32,
        padding: UVec2,
    }
}

/// Instances, triangles and materials.
pub(crate) static SCENE: Module =
    Module::new(include_str!("scene.wgsl")).imports(&[&FRAME, &MAPS]).structs(&[
        Placement::LAYOUT,
        Instance::LAYOUT,
        Corner::LAYOUT,
        Vertex::LAYOUT,
        Material::LAYOUT,
    ]);
static MAPS: Module = Module::new(include_str!("atlas.wgsl"))
    .structs(&[Map::LAYOUT])
    .constants(&[("WRAP_REPEAT", WRAP_REPEAT), ("WRAP_MIRROR", WRAP_MIRROR)]);
/// The material and frame at a point of a triangle.
pub(crate) static SURFACE: Module = Module::new(include_str!("surface.wgsl")).imports(&[&SCENE]);
/// Rays through both levels of hierarchy.
pub(crate) static TRACE: Module = Module::new(include_str!("trace.wgsl"))
    .imports(&[&SCENE])
    .structs(&[bvh::Node::LAYOUT])
    .constants(&[("LEAF", bvh::LEAF), ("LEAF_COUNT_SHIFT", bvh::LEAF_COUNT_SHIFT)]);

/// Instances of one mesh that the rasteriser draws together.
pub(crate) struct Batch {
    pub has_holes: bool,
    mesh: usize,
    pub corners: Range<u32>,
    pub slots: Range<u32>,
}

pub(crate) struct GpuScene {
    /// Opaque ones first.
    pub batches: Vec<Batch>,
    pub top_level: TopLevel,
    /// The scene's instances that the last update found in a new place.
    pub moved: Vec<usize>,
    /// Counts frames.
    tick: u32,
    geometry: Geometry,
    atlas: Atlas,
    materials: Buffer,
    instance_buffer: Buffer,
    /// By slot: the order of `instance_buffer`, which keeps each batch together.
    instances: Vec<voxlight_scene::Instance>,
    scene_indices: Vec<usize>,
    /// By index into the scene.
    slots: Vec<usize>,
    /// By material.
    has_holes: Vec<bool>,
    /// Scratch space for `update`, by slot and by mesh.
    changed: Vec<bool>,
    deformed: Vec<bool>,
}

impl GpuScene {
    pub fn new(gpu: &mut Gpu, plan: &mut Plan, scene: &Scene) -> Result<Self, Error> {
        let mut geometry = Geometry::empty(plan);
        take_meshes(gpu, plan, &mut geometry, scene, &[])?;
        let (materials, atlas) = materials::upload(gpu, plan, &scene.materials)?;
        let mut uploaded = Self {
            batches: Vec::new(),
            top_level: TopLevel::new(plan, &geometry, &[]),
            tick: 0,
            geometry,
            atlas,
            materials,
            instance_buffer: create::<Instance>(plan, "render.instances", 0),
            instances: Vec::new(),
            scene_indices: Vec::new(),
            slots: Vec::new(),
            moved: Vec::new(),
            has_holes: scene.materials.iter().map(|m| m.alpha_mode != AlphaMode::Opaque).collect(),
            changed: Vec::new(),
            deformed: Vec::new(),
        };
        uploaded.arrange(plan, scene);
        Ok(uploaded)
    }

    /// Follows any change to the instances, added meshes, and the `replaced` ones.
    pub fn restructure(
        &mut self,
        gpu: &Gpu,
        plan: &mut Plan,
        scene: &Scene,
        replaced: &[usize],
    ) -> Result<(), Error> {
        if scene.materials.len() != self.has_holes.len() {
            return Err(Error::Restructured);
        }
        take_meshes(gpu, plan, &mut self.geometry, scene, replaced)?;
        self.arrange(plan, scene);
        Ok(())
    }

    /// Sorts the instances into batches, and builds the hierarchy over them.
    fn arrange(&mut self, plan: &mut Plan, scene: &Scene) {
        let count = scene.instances.len();
        let batch_key = |instance: &voxlight_scene::Instance| {
            (self.has_holes[instance.material], instance.mesh)
        };
        self.scene_indices = (0..count).collect();
        self.scene_indices.sort_by_key(|&index| batch_key(&scene.instances[index]));
        self.instances = self.scene_indices.iter().map(|&index| scene.instances[index]).collect();
        self.slots = vec![0; count];
        self.scene_indices.iter().enumerate().for_each(|(slot, &index)| self.slots[index] = slot);
        let mut end = 0;
        let batch = |run: &[voxlight_scene::Instance]| {
            let ((has_holes, mesh), start) = (batch_key(&run[0]), end);
            end += run.len() as u32;
            Batch {
                has_holes,
                mesh,
                corners: self.geometry.meshes[mesh].corners(),
                slots: start..end,
            }
        };
        let runs = self.instances.chunk_by(|a, b| batch_key(a) == batch_key(b));
        self.batches = runs.map(batch).collect();
        plan.free(self.top_level.entry_buffer);
        plan.free(self.instance_buffer);
        self.top_level = TopLevel::new(plan, &self.geometry, &self.instances);
        self.instance_buffer = create::<Instance>(plan, "render.instances", count);
        (self.changed, self.deformed) = (vec![false; count], vec![false; scene.meshes.len()]);
        for (slot, instance) in self.instances.iter().enumerate() {
            self.upload_instance(plan, slot, &instance.transform);
        }
    }

    /// Follows the instances' transforms and the `deformed` meshes. Returns whether any changed.
    pub fn update(
        &mut self,
        plan: &mut Plan,
        scene: &Scene,
        deformed: &[usize],
    ) -> Result<bool, Error> {
        if scene.instances.len() != self.instances.len() {
            return Err(Error::Restructured);
        }
        // One pass in the scene's order, since this is all that an instance at rest costs.
        self.moved.clear();
        for (index, (new, &slot)) in scene.instances.iter().zip(&self.slots).enumerate() {
            let old = &self.instances[slot];
            if (old.mesh, old.material) != (new.mesh, new.material) {
                return Err(Error::Restructured);
            }
            self.moved.extend((old.transform != new.transform).then_some(index));
        }
        self.changed.fill(false);
        self.deformed.fill(false);
        for &mesh in deformed {
            self.geometry.deform(plan, &scene.meshes, mesh)?;
            self.deformed[mesh] = true;
        }
        for batch in self.batches.iter().filter(|batch| self.deformed[batch.mesh]) {
            self.changed[batch.slots.start as usize..batch.slots.end as usize].fill(true);
        }
        // In the buffer's order, so that the plan joins neighbouring writes.
        self.moved.sort_unstable_by_key(|&index| self.slots[index]);
        for &index in &self.moved {
            let slot = self.slots[index];
            let old = std::mem::replace(&mut self.instances[slot], scene.instances[index]);
            self.changed[slot] = true;
            self.upload_instance(plan, slot, &old.transform);
        }
        let any = self.changed.contains(&true);
        if any {
            self.top_level.update(plan, &self.geometry, &self.instances, &self.changed);
        }
        Ok(any)
    }

    fn upload_instance(&self, plan: &mut Plan, slot: usize, previous: &DAffine3) {
        let voxlight_scene::Instance { material, transform, .. } = self.instances[slot];
        let place = |transform: &DAffine3| {
            let ((cell, offset), linear) =
                (split(transform.translation), transform.matrix3.as_mat3());
            let rows = [0, 1, 2].map(|row| linear.row(row).extend(offset[row]));
            Placement { rows, cell, moved_at: self.tick }
        };
        let inverse = invert(transform.matrix3).as_mat3();
        let instance = Instance {
            placement: place(&transform),
            previous: place(previous),
            inverse_rows: [0, 1, 2].map(|row| inverse.row(row).extend(0.0)),
            material: material as u32,
            has_holes: self.has_holes[material].into(),
            padding: UVec2::ZERO,
        };
        write(plan, self.instance_buffer, slot, [instance]);
    }

    /// Returns the tick of the updates so far, and starts the next.
    pub fn end_tick(&mut self) -> u32 {
        let ended = self.tick;
        self.tick = ended.wrapping_add(1);
        ended
    }

    /// By slot.
    pub fn instances(&self) -> &[voxlight_scene::Instance] {
        &self.instances
    }

    pub fn scene_index(&self, slot: u32) -> Option<usize> {
        self.scene_indices.get(slot as usize).copied()
    }

    /// The GPU's number for a mesh's first triangle, and the mesh's own for each from there on.
    pub fn triangle_order(&self, mesh: usize) -> (u32, impl Iterator<Item = usize> + Clone) {
        let placed = &self.geometry.meshes[mesh];
        (placed.triangles.start as u32, placed.tree.triangles())
    }

    pub fn top_level_root(&self) -> u32 {
        self.geometry.first_spare_node
    }

    pub fn texture_bytes(&self) -> u64 {
        self.atlas.bytes
    }

    pub fn bindings(&self) -> [Binding; 9] {
        [
            ("instances", self.instance_buffer.into()),
            ("corners", self.geometry.corners.into()),
            ("vertices", self.geometry.vertices.into()),
            ("materials", self.materials.into()),
            ("nodes", self.geometry.nodes.into()),
            ("entries", self.top_level.entry_buffer.into()),
            ("linear_atlas", self.atlas.linear.into()),
            ("srgb_atlas", self.atlas.srgb.into()),
            ("atlas_sampler", Sampler::LinearClamp.into()),
        ]
    }
}

fn take_meshes(
    gpu: &Gpu,
    plan: &mut Plan,
    geometry: &mut Geometry,
    scene: &Scene,
    replaced: &[usize],
) -> Result<(), Error> {
    if let Some(index) = scene.dangling_instance() {
        return Err(Error::Instance(index));
    }
    let spare_nodes = TopLevel::capacity(scene.instances.len());
    let limit = gpu.backend.capabilities().max_buffer_bytes;
    // The back end would find this too, but only after seconds of building hierarchies.
    let needed = (scene.instances.len() * size_of::<Instance>()) as u64;
    if needed > limit {
        let (needed, limit) = (scene.instances.len() as u64, limit / size_of::<Instance>() as u64);
        let (label, unit) = ("the scene", "instances");
        return Err(voxlight_wgpu::Error::TooLarge { label, needed, limit, unit }.into());
    }
    geometry.extend(plan, (&scene.meshes, replaced), spare_nodes, limit)
}

/// A mesh scaled to nothing along one axis is still seen, so it gets a sliver of thickness. One
/// that is flatter still has no area, and gets the zero matrix, which no ray hits.
fn invert(mut linear: DMat3) -> DMat3 {
    const SLIVER: f64 = 1e-6;
    for axis in 0..3 {
        if linear.col(axis).length_squared() == 0.0 {
            let normal = linear.col((axis + 1) % 3).cross(linear.col((axis + 2) % 3));
            *linear.col_mut(axis) = normal.normalize_or_zero() * normal.length().sqrt() * SLIVER;
        }
    }
    linear.inverse_or_zero()
}
