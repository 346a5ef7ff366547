//! Meshes as the GPU reads them: triangles in the order of their hierarchy, and packed vertices.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use voxlight_plan::{Buffer, Plan, shared_struct};
use voxlight_scene::Mesh;

use super::bvh::{Node, leaf_link, leaf_range};
use super::mesh_tree::{Cuts, MeshTree};
use crate::Error;

/// The pieces that cutting may add to any scene, at about 45 bytes each. A large one gets more.
const SPARE_PIECES: usize = 1 << 18;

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
    pub tree: MeshTree,
    pub triangles: Range<usize>,
    nodes: Range<usize>,
    vertices: Range<usize>,
}

impl PlacedMesh {
    pub fn corners(&self) -> Range<u32> {
        3 * self.triangles.start as u32..3 * self.triangles.end as u32
    }

    /// A link of its hierarchy, as it reads in the shared buffers.
    pub fn relink(&self, link: u32) -> u32 {
        let Some(pieces) = leaf_range(link) else { return self.nodes.start as u32 + link };
        let first = self.triangles.start + self.tree.place_of_piece(pieces.start);
        leaf_link(first..first + pieces.len())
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
        let choose_cuts = |(index, mesh): (usize, &Mesh)| {
            mesh.validate().map_err(|error| Error::Mesh(index, error))?;
            let fits = |old: &PlacedMesh| old.triangles.len() == mesh.triangles.len();
            let is_kept = self.meshes.get(index).is_some_and(fits) && !replaced.contains(&index);
            Ok((!is_kept).then(|| Cuts::wanted(mesh)))
        };
        let cuts: Vec<_> = meshes
            .par_iter()
            .enumerate()
            .skip(first)
            .map(choose_cuts)
            .collect::<Result<_, Error>>()?;
        let is_kept = |index: usize| index < first || cuts[index - first].is_none();
        let kept = self.meshes.iter().enumerate().filter(|&(index, _)| is_kept(index));
        let used: usize = kept.map(|(_, mesh)| mesh.tree.added_pieces()).sum();
        let room = (SPARE_PIECES + needed as usize / 4).saturating_sub(used);
        let wanted: usize = cuts.iter().flatten().map(Cuts::added_pieces).sum();
        let share = (room as f32 / wanted as f32).min(1.0);
        let build =
            |(mesh, cuts): (&Mesh, Option<Cuts>)| Some(MeshTree::new(mesh, cuts?.reduced(share)));
        let built: Vec<_> = meshes[first..].par_iter().zip(cuts).map(build).collect();
        let mut moved = self.meshes.split_off(first).into_iter().map(|old| old.tree);
        let trees = built.into_iter().filter_map(|tree| tree.or(moved.next()));
        for (mesh, tree) in meshes[first..].iter().zip(trees) {
            let [triangle, node, vertex] = self.ends();
            self.meshes.push(PlacedMesh {
                triangles: triangle..triangle + mesh.triangles.len(),
                nodes: node..node + tree.bvh.node_count(),
                vertices: vertex..vertex + mesh.positions.len(),
                tree,
            });
        }
        let [triangles, nodes, vertices] = self.ends();
        self.first_spare_node = nodes as u32;
        let corner_bytes = triangles * size_of::<[Corner; 3]>();
        let node_bytes = (nodes + spare_nodes) * size_of::<Node>();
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

    /// Where the next mesh's triangles, nodes and vertices would go.
    fn ends(&self) -> [usize; 3] {
        self.meshes
            .last()
            .map_or([0; 3], |last| [last.triangles.end, last.nodes.end, last.vertices.end])
    }

    /// Takes new vertices for mesh `index`, whose triangles are as before.
    pub fn deform(&mut self, plan: &mut Plan, meshes: &[Mesh], index: usize) -> Result<(), Error> {
        let (mesh, placed) =
            meshes.get(index).zip(self.meshes.get_mut(index)).ok_or(Error::Restructured)?;
        mesh.validate().map_err(|error| Error::Mesh(index, error))?;
        if (mesh.positions.len(), mesh.triangles.len())
            != (placed.vertices.len(), placed.triangles.len())
        {
            return Err(Error::Restructured);
        }
        placed.tree.refit(mesh);
        self.upload(plan, meshes, index..index + 1);
        Ok(())
    }

    /// Fills one buffer at a time, so that the plan joins neighbouring writes.
    fn upload(&self, plan: &mut Plan, meshes: &[Mesh], range: Range<usize>) {
        let pairs = meshes[range.clone()].iter().zip(&self.meshes[range]);
        for (mesh, placed) in pairs.clone() {
            let indices = placed.tree.triangles().flat_map(|triangle| mesh.triangles[triangle]);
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
        for (_, placed) in pairs {
            let node = |node| placed.tree.bvh.node(node, |link| placed.relink(link));
            write(plan, self.nodes, placed.nodes.start, (0..placed.nodes.len()).map(node));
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
    items: impl IntoIterator<Item = T>,
) {
    for (index, item) in (first..).zip(items) {
        plan.write_buffer(buffer, (index * size_of::<T>()) as u64, &[item]);
    }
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
