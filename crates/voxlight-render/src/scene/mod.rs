//! The renderer's GPU copy of a scene.

mod atlas;
mod bvh;
mod geometry;
mod materials;
mod mesh_tree;
mod partition;
pub(crate) mod posing;
mod shapes;
mod top_level;

use std::ops::Range;

use glam::{DAffine3, DMat3, IVec3, Vec4};
use voxlight_plan::{Binding, Buffer, Module, Plan, Sampler, shared_struct, wgsl};
use voxlight_scene::{AlphaMode, Material, Scene};
use voxlight_wgpu::Gpu;

use self::atlas::Atlas;
use self::geometry::Geometry;
pub(crate) use self::geometry::{create, write};
use self::posing::Posing;
use self::shapes::{Shapes, Slot};
use self::top_level::TopLevel;
use crate::Error;
use crate::view::split;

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
        /// The rows of the inverse of the linear part. Their `w` repeats `placement`'s, which saves a
        /// ray three loads.
        inverse_rows: [Vec4; 3],
        material: u32,
        /// 1 if the rasteriser leaves out parts of it: where alpha cuts them, or they are clear.
        has_holes: u32,
        /// 1 if its pose changed too, at `placement.moved_at`.
        is_deforming: u32,
        /// 1 if light may pass straight through it.
        is_clear: u32,
    }
}

/// Instances, triangles and materials.
pub(crate) static SCENE: Module = wgsl!("scene.wgsl");
static MAPS: Module = wgsl!("atlas.wgsl");
/// The material and frame at a point of a triangle.
pub(crate) static SURFACE: Module = wgsl!("surface.wgsl");
/// Rays through both levels of hierarchy.
pub(crate) static TRACE: Module = wgsl!("trace.wgsl");
/// A kernel that traces or shades imports one of these. A plain scene has no transmission and no area
/// light, and is shaded a tenth sooner without their code.
pub(crate) static PLAIN_SCENE: Module = Module::new("const IS_PLAIN = true;");
pub(crate) static ANY_SCENE: Module = Module::new("const IS_PLAIN = false;");
/// The first surface on a ray, a step at a time.
static WALK: Module = wgsl!("walk.wgsl");
/// The first clear surface in a pixel.
pub(crate) static SIGHT: Module = wgsl!("sight.wgsl");
/// How a surface scatters light.
pub(crate) static BSDF: Module = wgsl!("bsdf.wgsl");

/// Instances of one mesh, or one posed instance, that the rasteriser draws together.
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
    /// The scene's instances that the last update found in a new place or pose.
    pub moved: Vec<usize>,
    /// The materials that it found with a new base colour or emission.
    pub recolored: Vec<usize>,
    colors: Vec<materials::Colors>,
    /// Whether any material transmits light.
    pub transmits: bool,
    /// And whether any is smooth or metal.
    pub is_glossy: bool,
    tick: Tick,
    geometry: Geometry,
    posing: Posing,
    atlas: Atlas,
    materials: Buffer,
    instance_buffer: Buffer,
    /// In the order of `instance_buffer`, which keeps each batch together.
    slots: Vec<Slot>,
    /// By index into the scene.
    slot_numbers: Vec<usize>,
    /// By material.
    has_holes: Vec<bool>,
    is_clear: Vec<bool>,
    /// Scratch space for `update`, by slot and by mesh.
    changed: Vec<bool>,
    deformed: Vec<bool>,
}

/// The updates between two frames.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tick {
    /// Counts frames.
    pub number: u32,
    /// Whether an instance has a new place or pose.
    pub has_motion: bool,
}

impl GpuScene {
    pub fn new(gpu: &mut Gpu, plan: &mut Plan, scene: &Scene) -> Result<Self, Error> {
        let mut geometry = Geometry::empty(plan);
        let posing = take_meshes(gpu, plan, &mut geometry, scene, &[])?;
        let (materials, atlas) = materials::upload(gpu, plan, &scene.materials)?;
        let each = |holds: fn(&Material) -> bool| scene.materials.iter().map(holds).collect();
        let mut uploaded = Self {
            batches: Vec::new(),
            top_level: TopLevel::new(
                plan,
                Shapes { slots: &[], geometry: &geometry, posing: &posing },
            ),
            tick: Tick::default(),
            geometry,
            posing,
            atlas,
            materials,
            instance_buffer: create::<Instance>(plan, "render.instances", 0),
            slots: Vec::new(),
            slot_numbers: Vec::new(),
            moved: Vec::new(),
            recolored: Vec::new(),
            colors: scene.materials.iter().map(materials::colors).collect(),
            has_holes: each(|it| it.alpha_mode != AlphaMode::Opaque || it.transmission > 0.0),
            is_clear: each(|it| it.transmission > 0.0),
            transmits: scene.materials.iter().any(Material::transmits),
            is_glossy: scene.materials.iter().any(crate::effects::is_glossy),
            changed: Vec::new(),
            deformed: Vec::new(),
        };
        uploaded.arrange(plan, scene);
        Ok(uploaded)
    }

    /// Follows any change to the instances and poses, added meshes, and the `replaced` ones.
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
        let posing = take_meshes(gpu, plan, &mut self.geometry, scene, replaced)?;
        std::mem::replace(&mut self.posing, posing).free(plan);
        self.arrange(plan, scene);
        Ok(())
    }

    /// Sorts the instances into batches, and builds the hierarchy over them.
    fn arrange(&mut self, plan: &mut Plan, scene: &Scene) {
        let count = scene.instances.len();
        let slot = |(index, &instance)| Slot { instance, index, copy: None };
        self.slots = scene.instances.iter().enumerate().map(slot).collect();
        for (copy, posed) in self.posing.instances.iter().enumerate() {
            self.slots[posed.index].copy = Some(copy);
        }
        let batch_key =
            |slot: &Slot| (self.has_holes[slot.instance.material], slot.copy, slot.instance.mesh);
        self.slots.sort_by_key(batch_key);
        self.slot_numbers = vec![0; count];
        (self.slots.iter().enumerate())
            .for_each(|(number, slot)| self.slot_numbers[slot.index] = number);
        let mut end = 0;
        let batch = |run: &[Slot]| {
            let ((has_holes, _, mesh), start) = (batch_key(&run[0]), end);
            end += run.len() as u32;
            let corners = self.shapes().place(start as usize).corners();
            Batch { has_holes, mesh, corners, slots: start..end }
        };
        self.batches =
            self.slots.chunk_by(|a, b| batch_key(a) == batch_key(b)).map(batch).collect();
        plan.free(self.top_level.entry_buffer);
        plan.free(self.instance_buffer);
        self.top_level = TopLevel::new(plan, self.shapes());
        self.instance_buffer = create::<Instance>(plan, "render.instances", count);
        (self.changed, self.deformed) = (vec![false; count], vec![false; scene.meshes.len()]);
        for (number, slot) in self.slots.iter().enumerate() {
            self.upload_instance(plan, number, &slot.instance.transform);
        }
    }

    /// Follows the instances' transforms and poses, the materials' colours, and the `deformed` meshes.
    /// Returns whether any changed.
    pub fn update(
        &mut self,
        plan: &mut Plan,
        scene: &Scene,
        deformed: &[usize],
    ) -> Result<bool, Error> {
        if scene.instances.len() != self.slots.len() {
            return Err(Error::Restructured);
        }
        // One pass in the scene's order, since this is all that an instance at rest costs.
        self.moved.clear();
        for (index, (new, &slot)) in scene.instances.iter().zip(&self.slot_numbers).enumerate() {
            let old = &self.slots[slot].instance;
            if (old.mesh, old.material) != (new.mesh, new.material) {
                return Err(Error::Restructured);
            }
            self.moved.extend((old.transform != new.transform).then_some(index));
        }
        self.recolor(plan, scene);
        self.changed.fill(false);
        self.deformed.fill(false);
        for &mesh in deformed {
            self.geometry.deform(plan, &scene.meshes, mesh)?;
            self.posing.deform(plan, mesh, &scene.meshes[mesh])?;
            self.deformed[mesh] = true;
        }
        for batch in self.batches.iter().filter(|batch| self.deformed[batch.mesh]) {
            self.changed[batch.slots.start as usize..batch.slots.end as usize].fill(true);
        }
        // What was taken before a faulty pose still has to be uploaded.
        let posed = self.posing.follow(scene, |index| self.moved.push(index));
        // In the buffer's order, so that the plan joins neighbouring writes.
        self.moved.sort_unstable_by_key(|&index| self.slot_numbers[index]);
        self.moved.dedup();
        for &index in &self.moved {
            let slot = self.slot_numbers[index];
            let old = std::mem::replace(&mut self.slots[slot].instance, scene.instances[index]);
            self.changed[slot] = true;
            self.upload_instance(plan, slot, &old.transform);
        }
        self.tick.has_motion |= !self.moved.is_empty();
        let any = self.changed.contains(&true);
        if any {
            let shapes =
                Shapes { slots: &self.slots, geometry: &self.geometry, posing: &self.posing };
            self.top_level.update(plan, shapes, &self.changed);
        }
        posed.map(|()| any || !self.recolored.is_empty())
    }

    fn recolor(&mut self, plan: &mut Plan, scene: &Scene) {
        self.recolored.clear();
        for (index, (material, old)) in scene.materials.iter().zip(&mut self.colors).enumerate() {
            let new = materials::colors(material);
            if new != *old {
                *old = new;
                materials::write_colors(plan, self.materials, index, new);
                self.recolored.push(index);
            }
        }
    }

    fn upload_instance(&self, plan: &mut Plan, slot: usize, previous: &DAffine3) {
        let Slot { instance: voxlight_scene::Instance { material, transform, .. }, copy, .. } =
            self.slots[slot];
        let place = |transform: &DAffine3| {
            let ((cell, offset), linear) =
                (split(transform.translation), transform.matrix3.as_mat3());
            let rows = [0, 1, 2].map(|row| linear.row(row).extend(offset[row]));
            Placement { rows, cell, moved_at: self.tick.number }
        };
        let (placement, inverse) = (place(&transform), invert(transform.matrix3).as_mat3());
        let instance = Instance {
            placement,
            previous: place(previous),
            inverse_rows: [0, 1, 2].map(|row| inverse.row(row).extend(placement.rows[row].w)),
            material: material as u32,
            has_holes: self.has_holes[material].into(),
            is_deforming: copy
                .is_some_and(|copy| self.posing.instances[copy].is_deforming())
                .into(),
            is_clear: self.is_clear[material].into(),
        };
        write(plan, self.instance_buffer, slot, [instance]);
    }

    pub fn has_clear(&self) -> bool {
        self.is_clear.contains(&true)
    }

    /// Plans the posing that the updates so far call for, and starts the next tick.
    pub fn end_tick(&mut self, plan: &mut Plan) -> Tick {
        self.posing.run(plan, &self.geometry);
        let next = Tick { number: self.tick.number.wrapping_add(1), has_motion: false };
        std::mem::replace(&mut self.tick, next)
    }

    fn shapes(&self) -> Shapes<'_> {
        Shapes { slots: &self.slots, geometry: &self.geometry, posing: &self.posing }
    }

    /// By slot.
    pub fn instances(&self) -> impl ExactSizeIterator<Item = &voxlight_scene::Instance> {
        self.slots.iter().map(|slot| &slot.instance)
    }

    pub fn scene_index(&self, slot: u32) -> Option<usize> {
        self.slots.get(slot as usize).map(|slot| slot.index)
    }

    /// The GPU's number for an instance's first triangle.
    pub fn first_triangle(&self, slot: usize) -> u32 {
        self.shapes().place(slot).triangles.start as u32
    }

    /// A mesh's own number for each of its triangles, in the GPU's order.
    pub fn triangle_order(&self, mesh: usize) -> impl Iterator<Item = usize> + Clone {
        self.geometry.meshes[mesh].tree.triangles()
    }

    pub fn top_level_root(&self) -> u32 {
        self.geometry.first_spare_node
    }

    pub fn first_copied_vertex(&self) -> u32 {
        self.geometry.first_copied_vertex()
    }

    pub fn texture_bytes(&self) -> u64 {
        self.atlas.bytes
    }

    pub fn bindings(&self) -> [Binding; 10] {
        let [corners, vertices, nodes] = self.geometry.bindings();
        [
            corners,
            vertices,
            nodes,
            self.posing.binding(),
            ("instances", self.instance_buffer.into()),
            ("materials", self.materials.into()),
            ("entries", self.top_level.entry_buffer.into()),
            ("linear_atlas", self.atlas.linear.into()),
            ("srgb_atlas", self.atlas.srgb.into()),
            ("atlas_sampler", Sampler::LinearClamp.into()),
        ]
    }

    pub fn free(self, plan: &mut Plan) {
        let own = self.bindings().into_iter().filter(|&binding| binding != self.posing.binding());
        own.for_each(|(_, resource)| plan.free(resource));
        self.posing.free(plan);
    }
}

/// Returns the rigs of the scene's posed instances. An error changes nothing.
fn take_meshes(
    gpu: &Gpu,
    plan: &mut Plan,
    geometry: &mut Geometry,
    scene: &Scene,
    replaced: &[usize],
) -> Result<Posing, Error> {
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
    let mut posing = Posing::new(plan, gpu.backend.capabilities(), scene)?;
    if let Err(error) = geometry.extend(plan, scene, replaced, spare_nodes, limit) {
        posing.free(plan);
        return Err(error);
    }
    posing.lay_out(plan, geometry);
    Ok(posing)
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
