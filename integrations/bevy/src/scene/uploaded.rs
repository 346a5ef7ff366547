//! Reads back the meshes that only the render world has, so that nothing keeps a copy in case.

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::mesh::morph::MorphAttributes;
use bevy::mesh::{Indices, MeshVertexAttribute, VertexAttributeValues};
use bevy::prelude::*;
use bevy::render::mesh::allocator::{MeshAllocator, MeshAllocatorSettings};
use bevy::render::mesh::{RenderMesh, RenderMeshBufferInfo};
use bevy::render::render_asset::RenderAssets;
use bytemuck::{Pod, pod_collect_to_vec, pod_read_unaligned};
use voxlight::backend::Backend;
use voxlight::plan::{Buffer, Plan, Readback};
use wgpu::{COPY_BUFFER_ALIGNMENT, IndexFormat, VertexFormat};

use super::budget::{Budget, cost};

const ATTRIBUTES: [MeshVertexAttribute; 5] = [
    Mesh::ATTRIBUTE_POSITION,
    Mesh::ATTRIBUTE_UV_0,
    Mesh::ATTRIBUTE_COLOR,
    Mesh::ATTRIBUTE_JOINT_INDEX,
    Mesh::ATTRIBUTE_JOINT_WEIGHT,
];

#[derive(SystemParam)]
pub(crate) struct GpuMeshes<'w> {
    meshes: Res<'w, RenderAssets<RenderMesh>>,
    allocator: Res<'w, MeshAllocator>,
}

/// Whether a mesh is about to leave the main world for a buffer of its own, which cannot be read.
pub(super) fn is_last_chance(mesh: &Mesh, slabs: &MeshAllocatorSettings) -> bool {
    let largest_part = || {
        let indices = mesh.get_index_buffer_bytes().map_or(0, <[u8]>::len);
        let morphs = mesh.try_morph_targets().map_or(0, |all| size_of_val(&all[..]));
        mesh.get_vertex_buffer_size().max(indices).max(morphs) as u64
    };
    !mesh.asset_usage.contains(RenderAssetUsages::MAIN_WORLD)
        && largest_part() >= slabs.large_threshold.min(slabs.max_slab_size)
}

#[derive(Default)]
pub(super) struct Reading {
    /// `None` until it has reached the GPU.
    mesh: Option<RenderMesh>,
    /// The vertices, indices and morph targets.
    parts: [Part; 3],
    is_all_asked: bool,
}

#[derive(Default)]
struct Part {
    pieces: Vec<Readback>,
    bytes: u64,
}

impl Reading {
    pub fn has_started(&self) -> bool {
        self.mesh.is_some()
    }

    pub fn has_arrived(&self) -> bool {
        let mut pieces = self.parts.iter().flat_map(|part| &part.pieces);
        self.is_all_asked && pieces.all(|piece| piece.bytes().is_some())
    }

    pub fn bytes(&self) -> u64 {
        self.parts.iter().map(|part| part.bytes).sum()
    }

    /// Plans to read its next pieces. Bevy may have moved it since the last. False if it cannot be read.
    pub fn advance(
        &mut self,
        (plan, backend): (&mut Plan, &mut Backend),
        (id, gpu): (AssetId<Mesh>, &GpuMeshes),
        budget: &mut Budget,
    ) -> bool {
        if self.is_all_asked || self.has_started() && !budget.spend(cost::MESH) {
            return true;
        }
        let Some((mesh, vertices)) = gpu.meshes.get(id).zip(gpu.allocator.mesh_vertex_slice(&id))
        else {
            *self = default();
            return true;
        };
        let indices = gpu.allocator.mesh_index_slice(&id).zip(mesh.index_format());
        let morphs = gpu.allocator.mesh_morph_target_slice(&id);
        let slices = [
            Some((vertices, mesh.layout.0.layout().array_stride)),
            indices.map(|(slice, format)| (slice, format.byte_size() as u64)),
            morphs.map(|slice| (slice, size_of::<MorphAttributes>() as u64)),
        ];
        (self.mesh, self.is_all_asked) = (Some(mesh.clone()), true);
        for (part, slice) in self.parts.iter_mut().zip(slices) {
            let Some((slice, stride)) = slice else { continue };
            if !slice.buffer.usage().contains(wgpu::BufferUsages::COPY_SRC) {
                return false;
            }
            // Bevy starts and pads each allocation to this alignment.
            let end = (u64::from(slice.range.end) * stride).next_multiple_of(COPY_BUFFER_ALIGNMENT);
            let start = u64::from(slice.range.start) * stride + part.bytes;
            let words = end.saturating_sub(start) / COPY_BUFFER_ALIGNMENT;
            let afforded = budget.afford(words, COPY_BUFFER_ALIGNMENT * cost::COPIED_BYTE);
            self.is_all_asked &= afforded == words;
            if afforded > 0 {
                budget.spend(cost::READ);
                let (buffer, bytes) =
                    (Buffer::external(slice.buffer.size()), afforded * COPY_BUFFER_ALIGNMENT);
                backend.import_buffer(buffer, slice.buffer);
                part.pieces.push(plan.read_buffer(buffer, start..start + bytes));
                part.bytes += bytes;
                plan.free(buffer);
            }
        }
        true
    }

    /// What lighting needs of it, once it [has arrived](Self::has_arrived).
    pub fn assemble(self) -> Option<Mesh> {
        let join =
            |part: Part| Vec::from_iter(part.pieces.iter().flat_map(Readback::bytes)).concat();
        let (uploaded, [vertices, indices, morphs]) = (self.mesh?, self.parts.map(join));
        let mut mesh = Mesh::new(uploaded.primitive_topology(), RenderAssetUsages::MAIN_WORLD);
        let (ids, layout) = (uploaded.layout.0.attribute_ids(), uploaded.layout.0.layout());
        let rows = vertices.chunks_exact(layout.array_stride as usize);
        for (id, &wgpu::VertexAttribute { format, offset, .. }) in
            ids.iter().zip(&layout.attributes)
        {
            let Some(attribute) = ATTRIBUTES.iter().find(|known| known.id == *id) else { continue };
            let column = rows
                .clone()
                .take(uploaded.vertex_count as usize)
                .map(|row| &row[offset as usize..]);
            let values = match format {
                VertexFormat::Float32x2 => VertexAttributeValues::Float32x2(gather(column)),
                VertexFormat::Float32x3 => VertexAttributeValues::Float32x3(gather(column)),
                VertexFormat::Float32x4 => VertexAttributeValues::Float32x4(gather(column)),
                VertexFormat::Uint16x4 => VertexAttributeValues::Uint16x4(gather(column)),
                VertexFormat::Unorm8x4 => VertexAttributeValues::Unorm8x4(gather(column)),
                _ => continue,
            };
            mesh.insert_attribute(MeshVertexAttribute { format, ..*attribute }, values);
        }
        if let RenderMeshBufferInfo::Indexed { count, index_format } = uploaded.buffer_info {
            let indices =
                indices.get(..count as usize * index_format.byte_size()).unwrap_or_default();
            mesh.insert_indices(match index_format {
                IndexFormat::Uint16 => Indices::U16(pod_collect_to_vec(indices)),
                IndexFormat::Uint32 => Indices::U32(pod_collect_to_vec(indices)),
            });
        }
        if !morphs.is_empty() {
            mesh.set_morph_targets(pod_collect_to_vec(&morphs));
        }
        Some(mesh)
    }
}

fn gather<'a, T: Pod>(column: impl Iterator<Item = &'a [u8]>) -> Vec<T> {
    column.map(|bytes| pod_read_unaligned(&bytes[..size_of::<T>()])).collect()
}
