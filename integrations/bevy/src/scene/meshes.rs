//! Bevy's meshes as voxlight's.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{PrimitiveTopology, VertexAttributeValues};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use voxlight::gi::{Gi, MeshId};
use voxlight::scene;

use crate::diagnostics::Timings;
use crate::or_warn;

/// What lighting needs of a mesh. The lists for posing are empty if it has none.
pub(super) struct Geometry {
    pub rest: scene::Mesh,
    pub joints: Vec<[u16; 4]>,
    pub weights: Vec<Vec4>,
    /// Each target's displacement of every vertex, one target after another.
    pub morphs: Vec<Vec3>,
}

impl Geometry {
    /// `None` for points and lines, and once Bevy has taken the vertices away.
    fn new(mesh: &Mesh) -> Option<Self> {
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
        let rest = scene::Mesh {
            positions: bytemuck::cast_slice(positions).to_vec(),
            uvs: match attribute(Mesh::ATTRIBUTE_UV_0) {
                Some(Float32x2(uvs)) => bytemuck::cast_slice(uvs).to_vec(),
                _ => Vec::new(),
            },
            colors: vectors(Mesh::ATTRIBUTE_COLOR),
            triangles,
            ..default()
        };
        let joints = match attribute(Mesh::ATTRIBUTE_JOINT_INDEX) {
            Some(Uint16x4(joints)) => joints.clone(),
            _ => Vec::new(),
        };
        let morphs = mesh.try_morph_targets().into_iter().flatten();
        let morphs = morphs.map(|morph| morph.position).collect();
        Some(Self { rest, joints, weights: vectors(Mesh::ATTRIBUTE_JOINT_WEIGHT), morphs })
    }
}

/// An index past the vertices restarts the strip.
fn strip_triangles(indices: &[u32], vertices: usize) -> Vec<[u32; 3]> {
    let strips = indices.split(|&index| index as usize >= vertices);
    let triangles = strips.flat_map(|strip| strip.windows(3).enumerate());
    triangles.map(|(i, three)| [three[i % 2], three[1 - i % 2], three[2]]).collect()
}

/// Copies of the meshes that Bevy drops from the main world as it uploads them.
#[derive(Resource, Default)]
pub(super) struct KeptMeshes(HashMap<AssetId<Mesh>, Arc<Geometry>>);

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
                match assets.get(id).filter(is_leaving).and_then(Geometry::new) {
                    Some(geometry) => kept.0.insert(id, geometry.into()),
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
pub(super) struct MeshAssets<'a>(pub &'a Assets<Mesh>, pub &'a KeptMeshes);

impl MeshAssets<'_> {
    pub fn get(self, id: AssetId<Mesh>) -> Option<Arc<Geometry>> {
        self.1.0.get(&id).cloned().or_else(|| Geometry::new(self.0.get(id)?).map(Arc::new))
    }
}

/// The meshes that entities have used, or `None` for those that were refused.
#[derive(Default)]
pub(super) struct Meshes(HashMap<AssetId<Mesh>, Option<MeshId>>);

impl Meshes {
    pub fn get(&mut self, gi: &mut Gi, assets: MeshAssets, id: AssetId<Mesh>) -> Option<MeshId> {
        if let Some(&known) = self.0.get(&id) {
            return known;
        }
        let added =
            or_warn!(gi.add_mesh(&assets.get(id)?.rest), "A mesh is left out of the voxels");
        self.0.insert(id, added);
        added
    }

    pub fn update(&mut self, gi: &mut Gi, assets: MeshAssets, id: AssetId<Mesh>) {
        let Some(&Some(pooled)) = self.0.get(&id) else {
            self.0.remove(&id);
            return;
        };
        let geometry = assets.get(id);
        let updated = geometry.and_then(|geometry| {
            or_warn!(gi.update_mesh(pooled, &geometry.rest), "A changed mesh is left out")
        });
        if updated.is_none() {
            _ = gi.update_mesh(pooled, &default());
        }
    }

    /// False if it still has instances.
    pub fn remove(&mut self, gi: &mut Gi, id: AssetId<Mesh>) -> bool {
        let pooled = self.0.get(&id).copied().flatten();
        let removed = pooled.is_none_or(|pooled| gi.remove_mesh(pooled).is_ok());
        if removed {
            self.0.remove(&id);
        }
        removed
    }
}
