//! A copy of what lighting needs of a Bevy mesh, which can be made over several frames.

use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use voxlight::scene::{self, Influences, MorphTarget};

use super::budget::{Budget, cost};

#[derive(Default)]
pub(super) struct Draft {
    topology: PrimitiveTopology,
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colors: Vec<Vec4>,
    joints: Vec<[u16; 4]>,
    weights: Vec<Vec4>,
    /// All of one morph target's vertices, and then the next's.
    deltas: Vec<Vec3>,
    indices: Option<Vec<u32>>,
}

/// Lengthens copies for as long as a budget lasts.
struct Copier<'a> {
    budget: &'a mut Budget,
    missing_bytes: u64,
}

impl Copier<'_> {
    fn copy<T: Copy, U>(&mut self, from: &[T], to: &mut Vec<U>, convert: impl Fn(T) -> U) {
        let (rest, size) = (from.get(to.len()..).unwrap_or_default(), size_of::<U>() as u64);
        let count = self.budget.afford(rest.len() as u64, size * cost::COPIED_BYTE) as usize;
        to.reserve_exact(if count > 0 { rest.len() } else { 0 });
        to.extend(rest[..count].iter().map(|&value| convert(value)));
        self.missing_bytes += (rest.len() - count) as u64 * size;
    }

    fn copy_vectors(&mut self, from: Option<&VertexAttributeValues>, to: &mut Vec<Vec4>) {
        match from {
            Some(VertexAttributeValues::Float32x4(values)) => self.copy(values, to, Vec4::from),
            Some(VertexAttributeValues::Unorm8x4(values)) => {
                self.copy(values, to, |value| Vec4::from(value.map(f32::from)) / 255.0);
            }
            _ => {}
        }
    }
}

impl Draft {
    pub fn whole(mesh: &Mesh) -> Self {
        let (mut draft, mut endless) = (Self::default(), Budget::ENDLESS);
        draft.fill(mesh, &mut endless);
        draft
    }

    /// The size that one would have.
    pub fn bytes_of(mesh: &Mesh) -> u64 {
        Self::default().fill(mesh, &mut Budget::default())
    }

    /// Copies more of `mesh`, and returns the bytes that are still missing.
    pub fn fill(&mut self, mesh: &Mesh, budget: &mut Budget) -> u64 {
        use VertexAttributeValues::{Float32x2, Float32x3, Uint16x4};
        let Ok(Float32x3(positions)) = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION) else {
            return 0;
        };
        let attribute = |id| mesh.try_attribute(id).ok().filter(|it| it.len() == positions.len());
        let mut copier = Copier { budget, missing_bytes: 0 };
        self.topology = mesh.primitive_topology();
        copier.copy(positions, &mut self.positions, Vec3::from);
        if let Some(Float32x2(uvs)) = attribute(Mesh::ATTRIBUTE_UV_0) {
            copier.copy(uvs, &mut self.uvs, Vec2::from);
        }
        copier.copy_vectors(attribute(Mesh::ATTRIBUTE_COLOR), &mut self.colors);
        if let Some(Uint16x4(joints)) = attribute(Mesh::ATTRIBUTE_JOINT_INDEX) {
            copier.copy(joints, &mut self.joints, |four| four);
            copier.copy_vectors(attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT), &mut self.weights);
        }
        if let Ok(morphs) = mesh.try_morph_targets() {
            copier.copy(morphs, &mut self.deltas, |morph| morph.position);
        }
        match mesh.try_indices() {
            Ok(Indices::U16(all)) => {
                copier.copy(all, self.indices.get_or_insert_default(), u32::from)
            }
            Ok(Indices::U32(all)) => {
                copier.copy(all, self.indices.get_or_insert_default(), u32::from)
            }
            Err(_) => {}
        }
        copier.missing_bytes
    }

    /// `None` for points and lines, and with no positions.
    pub fn finish(self) -> Option<scene::Mesh> {
        let Self { topology, positions, uvs, colors, joints, weights, deltas, indices } = self;
        let vertices = Some(positions.len()).filter(|&count| count > 0)?;
        let indices = indices.unwrap_or_else(|| (0..vertices as u32).collect());
        let triangles = match topology {
            PrimitiveTopology::TriangleList => indices.as_chunks().0.to_vec(),
            PrimitiveTopology::TriangleStrip => strip_triangles(&indices, vertices),
            _ => return None,
        };
        let target = |deltas: &[Vec3]| MorphTarget { positions: deltas.to_vec(), ..default() };
        Some(scene::Mesh {
            positions,
            uvs,
            colors,
            triangles,
            influences: Vec::from_iter(
                (!weights.is_empty()).then_some(Influences { joints, weights }),
            ),
            morph_targets: deltas.chunks_exact(vertices).map(target).collect(),
            ..default()
        })
    }
}

/// An index past the vertices restarts the strip.
fn strip_triangles(indices: &[u32], vertices: usize) -> Vec<[u32; 3]> {
    let strips = indices.split(|&index| index as usize >= vertices);
    let triangles = strips.flat_map(|strip| strip.windows(3).enumerate());
    triangles.map(|(i, three)| [three[i % 2], three[1 - i % 2], three[2]]).collect()
}
