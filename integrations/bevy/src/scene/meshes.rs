//! Bevy's meshes as voxlight's.

use bevy::mesh::{PrimitiveTopology, VertexAttributeValues};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use voxlight::gi::{Gi, MeshId};
use voxlight::scene::{self, Influences, MorphTarget};

use super::uploaded::UploadedMeshes;
use crate::or_warn;

/// What lighting needs of a mesh. `None` for points and lines.
fn convert(mesh: &Mesh) -> Option<scene::Mesh> {
    use VertexAttributeValues::{Float32x2, Float32x4, Uint16x4, Unorm8x4};
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.as_float3()?;
    let indices: Vec<u32> = match mesh.try_indices_option().ok()? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    let triangles = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => indices.as_chunks().0.to_vec(),
        PrimitiveTopology::TriangleStrip => strip_triangles(&indices, positions.len()),
        _ => return None,
    };
    let attribute = |id| mesh.try_attribute(id).ok().filter(|it| it.len() == positions.len());
    let vectors = |id| match attribute(id) {
        Some(Float32x4(values)) => values.iter().map(|&value| value.into()).collect(),
        Some(Unorm8x4(values)) => {
            values.iter().map(|value| Vec4::from(value.map(f32::from)) / 255.0).collect()
        }
        _ => Vec::new(),
    };
    let influences =
        match (attribute(Mesh::ATTRIBUTE_JOINT_INDEX), vectors(Mesh::ATTRIBUTE_JOINT_WEIGHT)) {
            (Some(Uint16x4(joints)), weights) if !weights.is_empty() => {
                vec![Influences { joints: joints.clone(), weights }]
            }
            _ => Vec::new(),
        };
    // Bevy lists all of one target's vertices, and then the next's.
    let morphs = mesh.try_morph_targets().into_iter().flatten();
    let deltas: Vec<_> = morphs.map(|morph| morph.position).collect();
    let target = |deltas: &[Vec3]| MorphTarget { positions: deltas.to_vec(), ..default() };
    Some(scene::Mesh {
        positions: bytemuck::cast_slice(positions).to_vec(),
        uvs: match attribute(Mesh::ATTRIBUTE_UV_0) {
            Some(Float32x2(uvs)) => bytemuck::cast_slice(uvs).to_vec(),
            _ => Vec::new(),
        },
        colors: vectors(Mesh::ATTRIBUTE_COLOR),
        triangles,
        influences,
        morph_targets: deltas.chunks_exact(positions.len().max(1)).map(target).collect(),
        ..default()
    })
}

/// An index past the vertices restarts the strip.
fn strip_triangles(indices: &[u32], vertices: usize) -> Vec<[u32; 3]> {
    let strips = indices.split(|&index| index as usize >= vertices);
    let triangles = strips.flat_map(|strip| strip.windows(3).enumerate());
    triangles.map(|(i, three)| [three[i % 2], three[1 - i % 2], three[2]]).collect()
}

/// False once Bevy has moved them to the render world.
fn has_vertices(mesh: &Mesh) -> bool {
    mesh.try_indices_option().is_ok()
}

/// A mesh that lighting has.
#[derive(Clone, Copy)]
pub(super) struct LitMesh {
    pub id: MeshId,
    pub has_skin: bool,
    pub is_deformable: bool,
}

impl LitMesh {
    fn new(id: MeshId, mesh: &scene::Mesh) -> Self {
        Self { id, has_skin: !mesh.influences.is_empty(), is_deformable: mesh.is_deformable() }
    }
}

#[derive(Default)]
pub(super) struct Meshes {
    /// The meshes that entities have used, or `None` for those that were refused.
    known: HashMap<AssetId<Mesh>, Option<LitMesh>>,
    pub uploaded: UploadedMeshes,
}

impl Meshes {
    pub fn get(
        &mut self,
        gi: &mut Gi,
        assets: &Assets<Mesh>,
        id: AssetId<Mesh>,
    ) -> Option<LitMesh> {
        if let Some(&known) = self.known.get(&id) {
            return known;
        }
        let mesh = assets.get(id)?;
        if !has_vertices(mesh) {
            self.uploaded.want(id);
            return None;
        }
        self.add(gi, id, mesh)
    }

    fn add(&mut self, gi: &mut Gi, id: AssetId<Mesh>, mesh: &Mesh) -> Option<LitMesh> {
        let added = convert(mesh).and_then(|mesh| {
            let added = or_warn!(gi.add_mesh(&mesh), "A mesh is left out of the voxels")?;
            Some(LitMesh::new(added, &mesh))
        });
        self.known.insert(id, added);
        added
    }

    /// Adds those that have come back from the GPU. False if there were none.
    pub fn add_arrived(&mut self, gi: &mut Gi) -> bool {
        let arrived = self.uploaded.take_arrived();
        arrived.iter().for_each(|(id, mesh)| _ = self.add(gi, *id, mesh));
        !arrived.is_empty()
    }

    pub fn update(&mut self, gi: &mut Gi, assets: &Assets<Mesh>, id: AssetId<Mesh>) {
        let Some(mesh) = assets.get(id).filter(|mesh| has_vertices(mesh)) else { return };
        self.uploaded.forget(id);
        let Some(Some(lit)) = self.known.get_mut(&id) else {
            self.known.remove(&id);
            return;
        };
        let updated = convert(mesh).filter(|mesh| {
            or_warn!(gi.update_mesh(lit.id, mesh), "A changed mesh is left out").is_some()
        });
        if updated.is_none() {
            _ = gi.update_mesh(lit.id, &default());
        }
        *lit = LitMesh::new(lit.id, &updated.unwrap_or_default());
    }

    /// False if it still has instances.
    pub fn remove(&mut self, gi: &mut Gi, id: AssetId<Mesh>) -> bool {
        self.uploaded.forget(id);
        let lit = self.known.get(&id).copied().flatten();
        let removed = lit.is_none_or(|lit| gi.remove_mesh(lit.id).is_ok());
        if removed {
            self.known.remove(&id);
        }
        removed
    }
}
