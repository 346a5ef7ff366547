//! Meshes as the GPU reads them: triangles in the order of their hierarchy, and packed vertices.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use voxlight_plan::{Buffer, Plan, shared_struct};
use voxlight_scene::Mesh;

use super::bvh::{Aabb, Bvh, Node, Place};
use crate::Error;

const TRIANGLES_PER_LEAF: usize = 4;

shared_struct! {
    /// Three make a triangle. Rays and the rasteriser reach a position with one load.
    pub struct Corner {
        position: Vec3,
        vertex: u32,
    }
}

shared_struct! {
    /// All but `uv` are four normalised 16-bit numbers. A missing normal or tangent is zero.
    pub struct Vertex {
        uv: Vec2,
        normal: UVec2,
        tangent: UVec2,
        color: UVec2,
    }
}

/// One mesh's hierarchy and its place in the shared buffers.
pub struct PlacedMesh {
    pub bvh: Bvh,
    pub place: Place,
    vertices: Range<usize>,
}

impl PlacedMesh {
    pub fn corners(&self) -> Range<u32> {
        3 * self.place.first_primitive
            ..3 * (self.place.first_primitive + self.bvh.order.len() as u32)
    }
}

/// Every mesh of a scene.
pub struct Geometry {
    pub meshes: Vec<PlacedMesh>,
    pub corners: Buffer,
    pub vertices: Buffer,
    pub nodes: Buffer,
    /// Where the room starts that `nodes` has after the meshes' own.
    pub first_spare_node: u32,
}

impl Geometry {
    pub fn empty(plan: &mut Plan) -> Self {
        Self {
            meshes: Vec::new(),
            corners: create::<Corner>(plan, "render.triangles", 0),
            vertices: create::<Vertex>(plan, "render.vertices", 0),
            nodes: create::<Node>(plan, "render.nodes", 0),
            first_spare_node: 0,
        }
    }

    /// Takes the meshes past those that it has, and new triangles for the `replaced` ones. Those
    /// after the first of these move, but keep their hierarchies. An error changes nothing.
    pub fn extend(
        &mut self,
        plan: &mut Plan,
        (meshes, replaced): (&[Mesh], &[usize]),
        spare_nodes: usize,
        max_buffer_bytes: u64,
    ) -> Result<(), Error> {
        let needed = meshes.iter().map(|mesh| mesh.triangles.len() as u64).sum();
        let limit = max_buffer_bytes / size_of::<[Corner; 3]>() as u64;
        if needed > limit {
            return Err(Error::Triangles { needed, limit });
        }
        if meshes.len() < self.meshes.len() {
            return Err(Error::Restructured);
        }
        let first = replaced.iter().copied().fold(self.meshes.len(), usize::min);
        let build = |(index, mesh): (usize, &Mesh)| {
            mesh.validate().map_err(|error| Error::Mesh(index, error))?;
            let fits = |old: &PlacedMesh| old.bvh.order.len() == mesh.triangles.len();
            if self.meshes.get(index).is_some_and(fits) && !replaced.contains(&index) {
                return Ok(None);
            }
            let boxes: Vec<_> = (0..mesh.triangles.len()).map(|i| triangle_box(mesh, i)).collect();
            Ok(Some(Bvh::build(&boxes, TRIANGLES_PER_LEAF)))
        };
        let built: Vec<_> =
            meshes.par_iter().enumerate().skip(first).map(build).collect::<Result<_, Error>>()?;
        let mut moved = self.meshes.split_off(first).into_iter().map(|old| old.bvh);
        let hierarchies = built.into_iter().filter_map(|bvh| bvh.or(moved.next()));
        for (mesh, bvh) in meshes[first..].iter().zip(hierarchies) {
            let (place, vertex) = self.end();
            self.meshes.push(PlacedMesh {
                bvh,
                place,
                vertices: vertex..vertex + mesh.positions.len(),
            });
        }
        let (end, vertices) = self.end();
        self.first_spare_node = end.first_node;
        let corner_bytes = end.first_primitive as usize * size_of::<[Corner; 3]>();
        let node_bytes = (end.first_node as usize + spare_nodes) * size_of::<Node>();
        for (label, buffer, bytes) in [
            ("render.triangles", &mut self.corners, corner_bytes as u64),
            ("render.vertices", &mut self.vertices, (vertices * size_of::<Vertex>()) as u64),
            ("render.nodes", &mut self.nodes, node_bytes as u64),
        ] {
            if bytes > buffer.size() {
                let roomy = (buffer.size() + buffer.size() / 8).min(max_buffer_bytes);
                plan.grow_buffer(label, buffer, bytes.max(roomy));
            }
        }
        self.upload(plan, meshes, first..meshes.len());
        Ok(())
    }

    /// Where the next mesh and its vertices would go.
    fn end(&self) -> (Place, usize) {
        self.meshes.last().map_or_else(Default::default, |PlacedMesh { bvh, place, vertices }| {
            let first_node = place.first_node + bvh.node_count() as u32;
            let first_primitive = place.first_primitive + bvh.order.len() as u32;
            (Place { first_node, first_primitive }, vertices.end)
        })
    }

    /// Takes new vertices for mesh `index`, whose triangles are as before.
    pub fn deform(&mut self, plan: &mut Plan, meshes: &[Mesh], index: usize) -> Result<(), Error> {
        let (mesh, placed) =
            meshes.get(index).zip(self.meshes.get_mut(index)).ok_or(Error::Restructured)?;
        mesh.validate().map_err(|error| Error::Mesh(index, error))?;
        if (mesh.positions.len(), mesh.triangles.len())
            != (placed.vertices.len(), placed.bvh.order.len())
        {
            return Err(Error::Restructured);
        }
        placed.bvh.refit(|triangle| triangle_box(mesh, triangle));
        self.upload(plan, meshes, index..index + 1);
        Ok(())
    }

    /// Fills one buffer at a time, so that the plan joins neighbouring writes.
    fn upload(&self, plan: &mut Plan, meshes: &[Mesh], range: Range<usize>) {
        let pairs = meshes[range.clone()].iter().zip(&self.meshes[range]);
        for (mesh, placed) in pairs.clone() {
            let indices = placed.bvh.order.iter().flat_map(|&i| mesh.triangles[i as usize]);
            let corners = indices.map(|index| Corner {
                position: mesh.positions[index as usize],
                vertex: placed.vertices.start as u32 + index,
            });
            write(plan, self.corners, placed.corners().start as usize, corners);
        }
        for (mesh, placed) in pairs.clone() {
            let vertices = (0..mesh.positions.len()).map(|index| pack_vertex(mesh, index));
            write(plan, self.vertices, placed.vertices.start, vertices);
        }
        for (_, PlacedMesh { bvh, place, .. }) in pairs {
            write(plan, self.nodes, place.first_node as usize, bvh.placed_nodes(*place));
        }
    }
}

/// A buffer for `count` items, and at least the one that a binding needs.
pub fn create<T>(plan: &mut Plan, label: &'static str, count: usize) -> Buffer {
    plan.create_buffer(label, (count.max(1) * size_of::<T>()) as u64)
}

/// Writes `items` from index `first` on.
pub fn write<T: bytemuck::Pod>(
    plan: &mut Plan,
    buffer: Buffer,
    first: usize,
    items: impl Iterator<Item = T>,
) {
    for (index, item) in (first..).zip(items) {
        plan.write_buffer(buffer, (index * size_of::<T>()) as u64, &[item]);
    }
}

fn triangle_box(mesh: &Mesh, triangle: usize) -> Aabb {
    let [a, b, c] = mesh.triangles[triangle].map(|index| mesh.positions[index as usize].to_vec3a());
    let finite = (a + b + c).is_finite();
    if finite { Aabb { min: a.min(b).min(c), max: a.max(b).max(c) } } else { Aabb::EMPTY }
}

fn pack_vertex(mesh: &Mesh, index: usize) -> Vertex {
    let signed = |v: Vec4| bytemuck::cast((v * 32767.0).to_array().map(|x| x as i16));
    let unsigned = |v: Vec4| bytemuck::cast((v * 65535.0 + 0.5).to_array().map(|x| x as u16));
    Vertex {
        uv: mesh.uvs.get(index).copied().unwrap_or_default(),
        normal: signed(mesh.normals.get(index).map_or(Vec4::ZERO, |normal| normal.extend(0.0))),
        tangent: signed(mesh.tangents.get(index).copied().unwrap_or_default()),
        color: unsigned(mesh.colors.get(index).copied().unwrap_or(Vec4::ONE)),
    }
}
