//! Meshes and their instances, in one buffer.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, IVec3, UVec3, UVec4, Vec3, Vec4};
use voxlight_plan::{
    Binding, Buffer, Capabilities, FOLD, Groups, Kernel, Module, Plan, Shared, shared_struct,
};
use voxlight_scene::{Bounds, Mesh, triangle_area};

use super::PoolError;
use super::heap::Heap;

/// Triangles are culled in runs of this many, in the mesh's own order.
pub const CLUSTER_TRIANGLES: u32 = 64;
/// An `f32` resolves a micrometre within half of this.
const TILE_METRES: u32 = 16;

/// WGSL that reads a [`GeometryPool`].
pub static GEOMETRY: Module = Module::new(include_str!("geometry.wgsl"))
    .structs(&[FarPoint::LAYOUT])
    .constants(&[("CLUSTER_TRIANGLES", CLUSTER_TRIANGLES), ("TILE_METRES", TILE_METRES)]);

const POOL_LABEL: &str = "geometry pool";
const LIST_LABEL: &str = "instance list";
const RECORD_QUADS: u32 = size_of::<InstanceRecord>() as u32 / 16;
/// Copies into one buffer run one after another, so a kernel is quicker than more than these.
const MAX_COPIES: usize = 4;
const SCATTER_THREADS: u32 = 64;

shared_struct! {
    struct ScatterParams {
        padding: UVec3,
        quads: u32,
    }
}

static SCATTER: Module = Module::new(include_str!("scatter.wgsl"))
    .imports(&[&FOLD])
    .structs(&[ScatterParams::LAYOUT])
    .constants(&[("RECORD_QUADS", RECORD_QUADS), ("SCATTER_THREADS", SCATTER_THREADS)]);
pub(crate) static SCATTER_RECORDS: Kernel = Kernel::new("scatter_records", &SCATTER);

shared_struct! {
    /// A world position that kernels can subtract from another exactly, however far out both lie.
    pub struct FarPoint {
        tile: IVec3,
        padding: u32,
        within: Vec3,
        more_padding: u32,
    }
}

impl From<DVec3> for FarPoint {
    fn from(position: DVec3) -> Self {
        let tile = (position / f64::from(TILE_METRES)).round();
        let within = (position - tile * f64::from(TILE_METRES)).as_vec3();
        Self { tile: tile.as_ivec3(), within, ..Self::zeroed() }
    }
}

/// Six quads, which `geometry.wgsl` reads by number.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct InstanceRecord {
    /// The matrix's rows, each with the translation within the tile.
    rows: [Vec4; 3],
    tile: IVec3,
    material: u32,
    vertices: u32,
    /// 0 if the mesh has none.
    uvs: u32,
    triangles: u32,
    triangle_count: u32,
    clusters: u32,
    mirrored: u32,
    tag: u32,
    /// Its own.
    address: u32,
}

impl InstanceRecord {
    fn new(instance: &PooledInstance, mesh: &PooledMesh, placement: &Placement) -> Self {
        let matrix = placement.transform.matrix3;
        let translation = FarPoint::from(placement.transform.translation);
        Self {
            rows: [0, 1, 2].map(|row| matrix.row(row).as_vec3().extend(translation.within[row])),
            tile: translation.tile,
            material: placement.material,
            vertices: mesh.range.start,
            uvs: if mesh.uvs.is_empty() { 0 } else { mesh.uvs.start },
            triangles: mesh.triangles.start,
            triangle_count: mesh.triangles.len() as u32,
            clusters: mesh.triangles.end,
            mirrored: u32::from(matrix.determinant() < 0.0),
            tag: placement.tag,
            address: instance.address(),
        }
    }
}

/// A mesh in a [`GeometryPool`]: vertices, then texture coordinates, triangles and cluster bounds.
#[derive(Debug)]
pub struct PooledMesh {
    range: Range<u32>,
    uvs: Range<u32>,
    triangles: Range<u32>,
    /// The box around its finite vertices.
    pub bounds: Bounds,
    /// Its surface area.
    pub area: f32,
}

/// Where an instance is, and what it looks like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// From the mesh's space to the world's.
    pub transform: DAffine3,
    /// An [`AtlasMaterial::address`](super::AtlasMaterial::address).
    pub material: u32,
    /// Free for the pool's user; kernels read it with `instance_tag`.
    pub tag: u32,
}

/// An instance in a [`GeometryPool`].
#[derive(Debug)]
pub struct PooledInstance {
    record: Range<u32>,
    clusters: Range<u32>,
}

impl PooledInstance {
    /// What kernels call it.
    pub fn address(&self) -> u32 {
        self.record.start
    }
}

/// Meshes and instances, for kernels that import [`GEOMETRY`].
pub struct GeometryPool {
    heap: Heap,
    /// One quad for each cluster of each instance: the instance, or 0, and the cluster's number.
    placed_clusters: Heap,
    moved: Vec<InstanceRecord>,
    moved_buffer: Buffer,
}

fn cluster_count(triangles: usize) -> usize {
    triangles.div_ceil(CLUSTER_TRIANGLES as usize)
}

fn mesh_quads(Mesh { positions, uvs, triangles, .. }: &Mesh) -> usize {
    positions.len() + uvs.len().div_ceil(2) + triangles.len() + 2 * cluster_count(triangles.len())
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
            quads += u64::from(RECORD_QUADS) + if is_new { mesh_quads(mesh) as u64 } else { 0 };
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
            moved: Vec::new(),
            moved_buffer: plan.create_buffer("moved instances", 0),
        }
    }

    /// Copies a mesh in.
    pub fn add_mesh(&mut self, plan: &mut Plan, mesh: &Mesh) -> Result<PooledMesh, PoolError> {
        mesh.validate()?;
        let (vertices, uvs) = (mesh.positions.len(), mesh.uvs.len().div_ceil(2));
        let clusters = mesh.triangles.chunks(CLUSTER_TRIANGLES as usize);
        let range = self.heap.allocate(plan, mesh_quads(mesh))?;

        let colors = mesh.colors.iter().copied().chain(std::iter::repeat(Vec4::ONE));
        let vertex = |(position, color): (&Vec3, Vec4)| {
            let bytes = (color * 255.0).round().to_array().map(|channel| channel as u8);
            let [x, y, z] = position.to_array().map(f32::to_bits);
            [x, y, z, u32::from_le_bytes(bytes)]
        };
        let mut quads: Vec<[u32; 4]> = mesh.positions.iter().zip(colors).map(vertex).collect();
        quads.extend(
            mesh.uvs
                .chunks(2)
                .map(|pair| bytemuck::cast::<_, [u32; 4]>([pair[0], pair[pair.len() - 1]])),
        );
        quads.extend(mesh.triangles.iter().map(|&[a, b, c]| [a, b, c, 0]));
        let mut area = 0.0;
        for cluster in clusters {
            let (mut min, mut max) = (Vec3::MAX, Vec3::MIN);
            for triangle in cluster {
                let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
                if (a + b + c).is_finite() {
                    (min, max) = (min.min(a.min(b).min(c)), max.max(a.max(b).max(c)));
                    area += triangle_area([a, b, c]);
                }
            }
            quads
                .extend([min, max].map(|corner| bytemuck::cast::<_, [u32; 4]>(corner.extend(0.0))));
        }
        self.heap.write(plan, range.start, &quads);

        let first_uv = range.start + vertices as u32;
        let first_triangle = first_uv + uvs as u32;
        Ok(PooledMesh {
            range,
            uvs: first_uv..first_triangle,
            triangles: first_triangle..first_triangle + mesh.triangles.len() as u32,
            bounds: mesh.bounds(),
            area: area as f32,
        })
    }

    /// Frees a mesh that has no instances left.
    pub fn remove_mesh(&mut self, mesh: PooledMesh) {
        self.heap.release(mesh.range);
    }

    /// Places a mesh.
    pub fn add_instance(
        &mut self,
        plan: &mut Plan,
        mesh: &PooledMesh,
        placement: &Placement,
    ) -> Result<PooledInstance, PoolError> {
        let record = self.heap.allocate(plan, RECORD_QUADS as usize)?;
        let count = cluster_count(mesh.triangles.len()).max(1) as u32;
        let entries: Vec<_> = (0..count).map(|cluster| [record.start, cluster, 0, 0]).collect();
        let clusters = (self.placed_clusters.insert(plan, &entries))
            .inspect_err(|_| self.heap.release(record.clone()))?;
        let instance = PooledInstance { record, clusters };
        self.place(plan, &instance, mesh, placement);
        Ok(instance)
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
        self.moved.clear();
        self.moved.extend(
            instances
                .map(|(instance, mesh, placement)| InstanceRecord::new(instance, mesh, placement)),
        );
        let runs = self.moved.chunk_by(|a, b| a.address + RECORD_QUADS == b.address);
        if runs.clone().count() <= MAX_COPIES {
            return runs.for_each(|run| self.heap.write(plan, run[0].address, run));
        }
        let bytes = size_of_val(&self.moved[..]) as u64;
        if self.moved_buffer.size() < bytes {
            plan.grow_buffer("moved instances", &mut self.moved_buffer, bytes + bytes / 2);
        }
        plan.write_buffer(self.moved_buffer, 0, &self.moved);
        let quads = self.moved.len() as u32 * RECORD_QUADS;
        (plan.dispatch(&SCATTER_RECORDS).params(&ScatterParams { quads, padding: UVec3::ZERO }))
            .bind("records", self.moved_buffer)
            .bind("geometry", self.heap.buffer)
            .run(Groups::folded(quads.div_ceil(SCATTER_THREADS)));
    }

    /// Takes an instance away.
    pub fn remove_instance(&mut self, plan: &mut Plan, instance: PooledInstance) {
        let vacant = vec![UVec4::ZERO; instance.clusters.len()];
        self.placed_clusters.write(plan, instance.clusters.start, &vacant);
        self.placed_clusters.release(instance.clusters);
        self.heap.release(instance.record);
    }

    /// The length of `placed_clusters` in [`GEOMETRY`], vacant entries included.
    pub fn cluster_slots(&self) -> u32 {
        self.placed_clusters.capacity()
    }

    /// The buffers, which are replaced when the pool grows.
    pub fn buffers(&self) -> [Buffer; 3] {
        [self.heap.buffer, self.placed_clusters.buffer, self.moved_buffer]
    }

    /// What [`GEOMETRY`] needs bound.
    pub fn bindings(&self) -> [Binding; 2] {
        let [geometry, placed_clusters, _] = self.buffers();
        [("geometry", geometry.into()), ("placed_clusters", placed_clusters.into())]
    }
}
