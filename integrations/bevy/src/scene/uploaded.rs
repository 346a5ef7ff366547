//! Reads back the meshes that only the render world has, so that nothing keeps a copy in case.

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::mesh::morph::MorphAttributes;
use bevy::mesh::{Indices, MeshVertexAttribute, VertexAttributeValues};
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::render::mesh::allocator::{MeshAllocator, MeshBufferSlice};
use bevy::render::mesh::{RenderMesh, RenderMeshBufferInfo};
use bevy::render::render_asset::RenderAssets;
use bytemuck::{Pod, pod_collect_to_vec, pod_read_unaligned};
use voxlight::backend::Backend;
use voxlight::plan::{Buffer, Plan, Readback};
use wgpu::{IndexFormat, VertexFormat};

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

#[derive(Default)]
pub(super) struct UploadedMeshes {
    wanted: HashSet<AssetId<Mesh>>,
    reading: HashMap<AssetId<Mesh>, Reading>,
}

struct Reading {
    mesh: RenderMesh,
    vertices: Readback,
    indices: Option<Readback>,
    morphs: Option<Readback>,
}

impl UploadedMeshes {
    pub fn want(&mut self, id: AssetId<Mesh>) {
        self.wanted.extend((!self.reading.contains_key(&id)).then_some(id));
    }

    pub fn forget(&mut self, id: AssetId<Mesh>) {
        self.wanted.remove(&id);
        self.reading.remove(&id);
    }

    pub fn is_behind(&self) -> bool {
        !self.reading.is_empty()
    }

    /// Plans to read the wanted meshes that have reached the GPU.
    pub fn read(&mut self, plan: &mut Plan, backend: &mut Backend, gpu: &GpuMeshes) {
        self.wanted.retain(|&id| {
            let Some((mesh, vertices)) =
                gpu.meshes.get(id).zip(gpu.allocator.mesh_vertex_slice(&id))
            else {
                return true;
            };
            let indices = gpu.allocator.mesh_index_slice(&id).zip(mesh.index_format());
            let morphs = gpu.allocator.mesh_morph_target_slice(&id);
            let slices = [Some(&vertices), indices.as_ref().map(|it| &it.0), morphs.as_ref()];
            let can_copy =
                |it: &MeshBufferSlice| it.buffer.usage().contains(wgpu::BufferUsages::COPY_SRC);
            if !slices.into_iter().flatten().all(can_copy) {
                warn_once!(
                    "A very large mesh is left out of the voxels: keep it in the MAIN_WORLD too"
                );
                return false;
            }
            let mut read = |slice: MeshBufferSlice, stride: u64| {
                let (buffer, range) = (Buffer::external(slice.buffer.size()), slice.range);
                backend.import_buffer(buffer, slice.buffer);
                // Bevy starts and pads each allocation to this alignment.
                let end =
                    (u64::from(range.end) * stride).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
                let bytes = u64::from(range.start) * stride..end;
                let readback = plan.read_buffer(buffer, bytes);
                plan.free(buffer);
                readback
            };
            let reading = Reading {
                mesh: mesh.clone(),
                vertices: read(vertices, mesh.layout.0.layout().array_stride),
                indices: indices.map(|(slice, format)| read(slice, format.byte_size() as u64)),
                morphs: morphs.map(|slice| read(slice, size_of::<MorphAttributes>() as u64)),
            };
            self.reading.insert(id, reading);
            false
        });
    }

    /// Those that have come since the last call, with what lighting needs of them.
    pub fn take_arrived(&mut self) -> Vec<(AssetId<Mesh>, Mesh)> {
        let mut arrived = Vec::new();
        self.reading.retain(|&id, it| it.assemble().map(|mesh| arrived.push((id, mesh))).is_none());
        arrived
    }
}

impl Reading {
    /// `None` until all its parts have come.
    fn assemble(&self) -> Option<Mesh> {
        let [indices, morphs] = [&self.indices, &self.morphs]
            .map(|part| part.as_ref().map_or(Some(&[][..]), Readback::bytes));
        let (vertices, indices, morphs) = (self.vertices.bytes()?, indices?, morphs?);
        let mut mesh = Mesh::new(self.mesh.primitive_topology(), RenderAssetUsages::MAIN_WORLD);
        let (ids, layout) = (self.mesh.layout.0.attribute_ids(), self.mesh.layout.0.layout());
        let rows = vertices.chunks_exact(layout.array_stride as usize);
        for (id, &wgpu::VertexAttribute { format, offset, .. }) in
            ids.iter().zip(&layout.attributes)
        {
            let Some(attribute) = ATTRIBUTES.iter().find(|known| known.id == *id) else { continue };
            let column = rows
                .clone()
                .take(self.mesh.vertex_count as usize)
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
        if let RenderMeshBufferInfo::Indexed { count, index_format } = self.mesh.buffer_info {
            let indices =
                indices.get(..count as usize * index_format.byte_size()).unwrap_or_default();
            mesh.insert_indices(match index_format {
                IndexFormat::Uint16 => Indices::U16(pod_collect_to_vec(indices)),
                IndexFormat::Uint32 => Indices::U32(pod_collect_to_vec(indices)),
            });
        }
        if !morphs.is_empty() {
            mesh.set_morph_targets(pod_collect_to_vec(morphs));
        }
        Some(mesh)
    }
}

fn gather<'a, T: Pod>(column: impl Iterator<Item = &'a [u8]>) -> Vec<T> {
    column.map(|bytes| pod_read_unaligned(&bytes[..size_of::<T>()])).collect()
}
