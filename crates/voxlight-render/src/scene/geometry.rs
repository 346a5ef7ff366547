//! Meshes as the GPU reads them: triangles in the order of their hierarchy, and packed vertices.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use voxlight_plan::{Binding, Buffer, Module, Plan, Shared, shared_struct};
use voxlight_scene::{Mesh, Scene};

use super::bvh::{Node, leaf_link, leaf_range};
use super::mesh_tree::{Cuts, MeshTree};
use super::posing::VertexPath;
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
    /// All but the `uv`s are four normalised 16-bit numbers. A missing normal or tangent is zero.
    pub struct Vertex {
        uv: Vec2,
        normal: UVec2,
        tangent: UVec2,
        color: UVec2,
        second_uv: Vec2,
    }
}

/// WGSL for what the shared buffers hold.
pub static LAYOUTS: Module =
    Module::new("").structs(&[Corner::LAYOUT, Vertex::LAYOUT, VertexPath::LAYOUT]);

/// Where a mesh, or a posed copy of one, is in the shared buffers.
#[derive(Clone, Default)]
pub struct Place {
    pub triangles: Range<usize>,
    pub nodes: Range<usize>,
    pub vertices: Range<usize>,
}

impl Place {
    /// The room for `mesh` that comes after this.
    fn followed_by(&self, mesh: &Mesh, tree: &MeshTree) -> Self {
        let after = |range: &Range<usize>, count: usize| range.end..range.end + count;
        Self {
            triangles: after(&self.triangles, mesh.triangles.len()),
            nodes: after(&self.nodes, tree.bvh.node_count()),
            vertices: after(&self.vertices, mesh.positions.len()),
        }
    }

    pub fn corners(&self) -> Range<u32> {
        3 * self.triangles.start as u32..3 * self.triangles.end as u32
    }

    /// A link of its hierarchy, as it reads in the shared buffers.
    pub fn relink(&self, tree: &MeshTree, link: u32) -> u32 {
        let Some(pieces) = leaf_range(link) else { return self.nodes.start as u32 + link };
        let first = self.triangles.start + tree.place_of_piece(pieces.start);
        leaf_link(first..first + pieces.len())
    }
}

pub struct PlacedMesh {
    pub tree: MeshTree,
    pub place: Place,
}

/// Every mesh of a scene.
pub struct Geometry {
    pub meshes: Vec<PlacedMesh>,
    /// After the meshes, room for each posed instance to have a copy of its own.
    pub copies: Vec<Place>,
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
            copies: Vec::new(),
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
        scene: &Scene,
        replaced: &[usize],
        spare_nodes: usize,
        max_buffer_bytes: u64,
    ) -> Result<(), Error> {
        let meshes = &scene.meshes;
        let copied = scene.poses.keys().map(|&index| scene.instances[index].mesh);
        let stored = meshes.iter().chain(copied.clone().map(|mesh| &meshes[mesh]));
        let needed = stored.map(|mesh| mesh.triangles.len() as u64).sum();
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
            let fits = |old: &PlacedMesh| old.place.triangles.len() == mesh.triangles.len();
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
            let place = self.last_mesh().followed_by(mesh, &tree);
            self.meshes.push(PlacedMesh { tree, place });
        }
        let mut last = self.last_mesh();
        let copy = |mesh: usize| {
            last = last.followed_by(&meshes[mesh], &self.meshes[mesh].tree);
            last.clone()
        };
        self.copies = copied.map(copy).collect();
        let [triangles, nodes, vertices] = [last.triangles.end, last.nodes.end, last.vertices.end];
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

    fn last_mesh(&self) -> Place {
        self.meshes.last().map(|last| last.place.clone()).unwrap_or_default()
    }

    pub fn first_copied_vertex(&self) -> u32 {
        self.last_mesh().vertices.end as u32
    }

    pub fn bindings(&self) -> [Binding; 3] {
        [("corners", self.corners), ("vertices", self.vertices), ("nodes", self.nodes)]
            .map(|(name, buffer)| (name, buffer.into()))
    }

    /// Takes new vertices for mesh `index`, whose triangles are as before.
    pub fn deform(&mut self, plan: &mut Plan, meshes: &[Mesh], index: usize) -> Result<(), Error> {
        let (mesh, placed) =
            meshes.get(index).zip(self.meshes.get_mut(index)).ok_or(Error::Restructured)?;
        mesh.validate().map_err(|error| Error::Mesh(index, error))?;
        if (mesh.positions.len(), mesh.triangles.len())
            != (placed.place.vertices.len(), placed.place.triangles.len())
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
                vertex: placed.place.vertices.start as u32 + index,
            });
            write(plan, self.corners, placed.place.corners().start as usize, corners);
        }
        for (mesh, placed) in pairs.clone() {
            let vertices = (0..mesh.positions.len()).map(|index| pack_vertex(mesh, index));
            write(plan, self.vertices, placed.place.vertices.start, vertices);
        }
        for (_, PlacedMesh { tree, place }) in pairs {
            let node = |node| tree.bvh.node(node, |link| place.relink(tree, link));
            write(plan, self.nodes, place.nodes.start, (0..place.nodes.len()).map(node));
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
        second_uv: mesh.uv_set(true).get(index).copied().unwrap_or_default(),
        normal: signed(mesh.normals.get(index).map_or(Vec4::ZERO, |normal| normal.extend(0.0))),
        tangent: signed(mesh.tangents.get(index).copied().unwrap_or_default()),
        color: unsigned(mesh.colors.get(index).copied().unwrap_or(Vec4::ONE)),
    }
}
