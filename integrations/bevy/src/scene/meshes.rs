//! Bevy's meshes as voxlight's.

use std::borrow::Cow;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{PrimitiveTopology, VertexAttributeValues};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use voxlight::gi::{Gi, MeshId};
use voxlight::scene::{self, Influences, MorphTarget};

use crate::diagnostics::Timings;
use crate::or_warn;

/// What lighting needs of a mesh. `None` for points and lines, and once Bevy has taken the vertices away.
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

/// Copies of the meshes that Bevy drops from the main world as it uploads them.
#[derive(Resource, Default)]
pub(super) struct KeptMeshes(HashMap<AssetId<Mesh>, scene::Mesh>);

pub(super) fn keep(
    mut kept: ResMut<KeptMeshes>,
    mut events: MessageReader<AssetEvent<Mesh>>,
    assets: Res<Assets<Mesh>>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let is_leaving = |mesh: &&Mesh| !mesh.asset_usage.contains(RenderAssetUsages::MAIN_WORLD);
    for event in events.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                match assets.get(id).filter(is_leaving).and_then(convert) {
                    Some(mesh) => kept.0.insert(id, mesh),
                    None => kept.0.remove(&id),
                }
            }
            AssetEvent::Unused { id } => kept.0.remove(&id),
            _ => None,
        };
    }
}

/// Where the main world has its meshes.
#[derive(Clone, Copy)]
pub(super) struct MeshAssets<'a> {
    pub assets: &'a Assets<Mesh>,
    pub kept: &'a KeptMeshes,
}

impl<'a> MeshAssets<'a> {
    fn get(self, id: AssetId<Mesh>) -> Option<Cow<'a, scene::Mesh>> {
        let kept = self.kept.0.get(&id).map(Cow::Borrowed);
        kept.or_else(|| convert(self.assets.get(id)?).map(Cow::Owned))
    }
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

/// The meshes that entities have used, or `None` for those that were refused.
#[derive(Default)]
pub(super) struct Meshes(HashMap<AssetId<Mesh>, Option<LitMesh>>);

impl Meshes {
    pub fn get(&mut self, gi: &mut Gi, assets: MeshAssets, id: AssetId<Mesh>) -> Option<LitMesh> {
        if let Some(&known) = self.0.get(&id) {
            return known;
        }
        let mesh = assets.get(id)?;
        let added = or_warn!(gi.add_mesh(&mesh), "A mesh is left out of the voxels");
        let added = added.map(|added| LitMesh::new(added, &mesh));
        self.0.insert(id, added);
        added
    }

    pub fn update(&mut self, gi: &mut Gi, assets: MeshAssets, id: AssetId<Mesh>) {
        let Some(Some(lit)) = self.0.get_mut(&id) else {
            self.0.remove(&id);
            return;
        };
        let updated = assets.get(id).filter(|mesh| {
            or_warn!(gi.update_mesh(lit.id, mesh), "A changed mesh is left out").is_some()
        });
        if updated.is_none() {
            _ = gi.update_mesh(lit.id, &default());
        }
        *lit = LitMesh::new(lit.id, &updated.unwrap_or_default());
    }

    /// False if it still has instances.
    pub fn remove(&mut self, gi: &mut Gi, id: AssetId<Mesh>) -> bool {
        let lit = self.0.get(&id).copied().flatten();
        let removed = lit.is_none_or(|lit| gi.remove_mesh(lit.id).is_ok());
        if removed {
            self.0.remove(&id);
        }
        removed
    }
}
