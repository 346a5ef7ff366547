//! A mesh as kernels read it.

use std::ops::Range;

use glam::{UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};
use voxlight_plan::Plan;
use voxlight_scene::{Bounds, Mesh, PoseBounds, triangle_area};

use super::density::uv_density;
use super::heap::{Heap, Packed};
use super::poser::PackedRig;
use super::{PoolError, Posed, Rig};

/// Triangles are culled in runs of this many, in the mesh's own order.
pub const CLUSTER_TRIANGLES: u32 = 64;
/// Where every index fits in this many bits, two triangles share a quad.
pub(super) const NARROW_INDEX_BITS: u32 = 21;

/// A mesh in a [`GeometryPool`](super::GeometryPool): vertices, then texture coordinates, triangles
/// and cluster boxes.
#[derive(Debug)]
pub struct PooledMesh {
    pub(super) range: Range<u32>,
    pub(super) vertices: Range<u32>,
    /// Both sets, if it has two.
    pub(super) uvs: Range<u32>,
    pub(super) has_second_uvs: bool,
    pub(super) triangles: Range<u32>,
    pub(super) triangle_count: u32,
    pub(super) rig: Option<Rig>,
    /// The box around its finite vertices, at rest.
    pub bounds: Bounds,
    /// Its surface area, at rest.
    pub area: f32,
    /// For each set, how little its texture coordinates change over a unit of length, where they
    /// change least. It is 0 for a mesh that a palette colours, and infinite for one that has none.
    pub uv_density: [f32; 2],
}

/// A mesh that is laid out for a [`GeometryPool`](super::GeometryPool). Making one is nearly all the
/// work of adding a mesh, and needs no pool, so any thread can do it.
#[derive(Debug)]
pub struct PackedMesh {
    pub(super) body: PackedBody,
    pub(super) rig: Option<PackedRig>,
}

#[derive(Debug)]
pub(super) struct PackedBody {
    pub quads: Packed,
    /// As if at address 0, with no rig.
    pooled: PooledMesh,
}

pub(super) fn cluster_count(triangles: usize) -> usize {
    triangles.div_ceil(CLUSTER_TRIANGLES as usize)
}

pub(super) fn mesh_quads(mesh: &Mesh) -> usize {
    let (vertices, triangles) = (mesh.positions.len(), mesh.triangles.len());
    let indices = if has_narrow_indices(vertices) { triangles.div_ceil(2) } else { triangles };
    vertices + uv_sets(mesh).len() * vertices.div_ceil(2) + indices + 2 * cluster_count(triangles)
}

pub(super) fn has_narrow_indices(vertices: usize) -> bool {
    vertices <= 1 << NARROW_INDEX_BITS
}

/// The third index fills the bits that the others leave.
fn narrow_triangle([a, b, c]: [u32; 3]) -> UVec2 {
    let spare_bits = u32::BITS - NARROW_INDEX_BITS;
    UVec2::new(a, b) | (UVec2::new(c, c >> spare_bits) << NARROW_INDEX_BITS)
}

/// An odd one at the end is repeated.
fn pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = [T; 2]> {
    items.chunks(2).map(|pair| [pair[0], pair[pair.len() - 1]])
}

/// The sets of texture coordinates to store. The first is empty if there is only a second.
fn uv_sets(mesh: &Mesh) -> impl ExactSizeIterator<Item = &[Vec2]> {
    let count = if mesh.second_uvs.is_empty() { usize::from(!mesh.uvs.is_empty()) } else { 2 };
    [&mesh.uvs[..], &mesh.second_uvs].into_iter().take(count)
}

impl PooledMesh {
    /// `None` if it has no skin and no morph targets.
    pub fn pose_bounds(&self) -> Option<&PoseBounds> {
        self.rig.as_ref().map(|rig| &rig.bounds)
    }

    /// The quads that a posed instance needs of its own.
    pub(super) fn posed_quads(&self) -> usize {
        self.vertices.len() + 2 * self.clusters()
    }

    pub(super) fn clusters(&self) -> usize {
        cluster_count(self.triangle_count as usize)
    }
}

impl PackedMesh {
    /// Checks and lays out a mesh, with any skin and morph targets.
    pub fn new(mesh: &Mesh) -> Result<Self, PoolError> {
        mesh.validate()?;
        let rig = mesh.is_deformable().then(|| PackedRig::new(mesh, Posed::Position));
        Ok(Self { body: PackedBody::new(mesh), rig })
    }

    /// Frees what a [`Room`](super::Room) has staged of one that will not be added.
    pub fn free(self, plan: &mut Plan) {
        self.body.quads.free(plan);
        self.rig.into_iter().for_each(|rig| rig.quads.free(plan));
    }
}

impl PackedBody {
    fn new(mesh: &Mesh) -> Self {
        let colors = mesh.colors.iter().copied().chain(std::iter::repeat(Vec4::ONE));
        let vertex = |(position, color): (&Vec3, Vec4)| {
            let bytes = (color * 255.0).round().to_array().map(|channel| channel as u8);
            let [x, y, z] = position.to_array().map(f32::to_bits);
            UVec4::new(x, y, z, u32::from_le_bytes(bytes))
        };
        let mut quads = Vec::with_capacity(mesh_quads(mesh));
        quads.extend(mesh.positions.iter().zip(colors).map(vertex));
        let first_uv = quads.len() as u32;
        for uvs in uv_sets(mesh) {
            let end = quads.len() + mesh.positions.len().div_ceil(2);
            quads.extend(pairs(uvs).map(bytemuck::cast::<_, UVec4>));
            quads.resize(end, UVec4::ZERO);
        }
        let has_second_uvs = !mesh.second_uvs.is_empty();
        let density = uv_density(mesh, &mesh.uvs);
        let first_triangle = quads.len() as u32;
        if has_narrow_indices(mesh.positions.len()) {
            let pairs = pairs(&mesh.triangles).map(|pair| pair.map(narrow_triangle));
            quads.extend(pairs.map(bytemuck::cast::<_, UVec4>));
        } else {
            quads.extend(mesh.triangles.iter().map(|&corners| UVec3::from(corners).extend(0)));
        }
        let triangles = first_triangle..quads.len() as u32;
        let mut area = 0.0;
        for cluster in mesh.triangles.chunks(CLUSTER_TRIANGLES as usize) {
            let (mut min, mut max) = (Vec3::MAX, Vec3::MIN);
            for triangle in cluster {
                let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
                if (a + b + c).is_finite() {
                    (min, max) = (min.min(a.min(b).min(c)), max.max(a.max(b).max(c)));
                    area += triangle_area([a, b, c]);
                }
            }
            quads.extend([min, max].map(|corner| bytemuck::cast::<_, UVec4>(corner.extend(0.0))));
        }
        let pooled = PooledMesh {
            vertices: 0..first_uv,
            uvs: first_uv..first_triangle,
            triangles,
            triangle_count: mesh.triangles.len() as u32,
            range: 0..quads.len() as u32,
            rig: None,
            bounds: mesh.bounds(),
            area: area as f32,
            has_second_uvs,
            uv_density: [
                density,
                if has_second_uvs { uv_density(mesh, &mesh.second_uvs) } else { density },
            ],
        };
        Self { quads: Packed::Here(quads), pooled }
    }

    pub fn insert(self, plan: &mut Plan, heap: &mut Heap) -> Result<PooledMesh, PoolError> {
        let (range, mesh) = (heap.take(plan, self.quads)?, self.pooled);
        let [vertices, uvs, triangles] = [mesh.vertices, mesh.uvs, mesh.triangles]
            .map(|part| range.start + part.start..range.start + part.end);
        Ok(PooledMesh { range, vertices, uvs, triangles, ..mesh })
    }
}
