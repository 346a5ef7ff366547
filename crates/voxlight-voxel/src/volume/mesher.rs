//! Triangles for drawing and for colliders.

use std::ops::Range;

use glam::{UVec3, Vec3, Vec3Swizzles};
use voxlight_plan::{Buffer, Groups, Kernel, Module, Plan, Readback, shared_struct, wgsl};
use voxlight_scene::Mesh;

use super::{FIELD, Region, Volume, in_slabs};
use crate::VoxelError;

const MESH_SIDE: u32 = 4;
/// The size of `MeshOutput` before its words, and where its two counts are.
const HEADER_BYTES: u64 = 32;
const COUNTS: Range<usize> = 20..28;
/// A vertex is a position and a normal; a quad is two triangles.
const ITEM_BYTES: u64 = 24;

shared_struct! {
    struct MeshParams {
        low: UVec3,
        vertex_room: u32,
        size: UVec3,
        quad_room: u32,
        /// Of the corners, in this dispatch.
        first_slice: u32,
        end_slice: u32,
        smoothing: f32,
        voxel_size: f32,
    }
}

static MESHER: Module = wgsl!("mesher.wgsl");
pub(crate) static PLACE: Kernel = Kernel::new("place_vertices", &MESHER);
pub(crate) static JOIN: Kernel = Kernel::new("join_vertices", &MESHER);

/// What a volume's mesh looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeshStyle {
    /// The outer faces of the solid voxels. Shade it with face normals.
    Blocky,
    /// The surface between the voxel centres, which is what queries see.
    Smooth,
}

/// The surface in a region of a [`Volume`], on the GPU at once and on the CPU soon after.
///
/// Positions are relative to the volume's origin. Meshes of regions that touch meet exactly.
#[derive(Debug)]
pub struct RegionMesh {
    region: Region,
    style: MeshStyle,
    buffer: Buffer,
    /// How many vertices and how many quads fit.
    room: [u32; 2],
    readback: Readback,
}

impl Volume {
    /// Plans the mesh of the part of `region` that is within the volume.
    pub fn mesh(
        &mut self,
        plan: &mut Plan,
        region: Region,
        style: MeshStyle,
    ) -> Result<RegionMesh, VoxelError> {
        let region = Region { low: region.low, end: region.end.min(self.layout.dims) };
        // As much surface as three flat cuts through the region have.
        let corners = region.size().as_u64vec3() + 1;
        let room = corners.dot(corners.yzx()).min(self.max_buffer_bytes / (3 * ITEM_BYTES));
        self.mesh_with_room(plan, region, style, [room as u32; 2])
    }

    fn mesh_with_room(
        &mut self,
        plan: &mut Plan,
        region: Region,
        style: MeshStyle,
        room @ [vertex_room, quad_room]: [u32; 2],
    ) -> Result<RegionMesh, VoxelError> {
        let corners = if region.is_empty() { UVec3::ZERO } else { region.size() + 1 };
        let corner_bytes = 4 * corners.as_u64vec3().element_product();
        let bytes = HEADER_BYTES + ITEM_BYTES * (u64::from(vertex_room) + u64::from(quad_room));
        let what = "the GPU buffer to mesh this region in one piece";
        VoxelError::check_memory(what, bytes.max(corner_bytes), self.max_buffer_bytes)?;
        let corner_vertices = self.output.get(plan, "volume output", corner_bytes);
        let buffer = plan.create_buffer("region mesh", bytes);
        let params = MeshParams {
            low: region.low,
            vertex_room,
            size: region.size(),
            quad_room,
            first_slice: 0,
            end_slice: 0,
            smoothing: f32::from(style == MeshStyle::Smooth),
            voxel_size: self.layout.voxel_size as f32,
        };
        plan.pass("mesh");
        for kernel in [&PLACE, &JOIN] {
            in_slabs(plan, corners, |plan, first_slice, size| {
                plan.dispatch(kernel)
                    .params(&MeshParams { first_slice, end_slice: first_slice + size.z, ..params })
                    .bind("field", self.field)
                    .bind("output", buffer)
                    .bind("corner_vertices", corner_vertices)
                    .run(Groups::volume(size, MESH_SIDE));
            });
        }
        Ok(RegionMesh { region, style, buffer, room, readback: plan.read_buffer(buffer, 0..bytes) })
    }
}

impl RegionMesh {
    /// Starts with the arguments of an indexed indirect draw, and holds the vertices and indices.
    pub fn buffer(&self) -> Buffer {
        self.buffer
    }

    /// The bytes of the buffer that hold vertices: three `f32` of position, then three of normal.
    pub fn vertex_bytes(&self) -> Range<u64> {
        HEADER_BYTES..HEADER_BYTES + ITEM_BYTES * u64::from(self.room[0])
    }

    /// The bytes of the buffer that hold `u32` indices.
    pub fn index_bytes(&self) -> Range<u64> {
        let start = self.vertex_bytes().end;
        start..start + ITEM_BYTES * u64::from(self.room[1])
    }

    /// The mesh, once it has arrived. It never blocks.
    ///
    /// A region with unusually much surface does not fit at first, and draws with gaps. This then
    /// plans it again in a new, larger buffer, so call it until it returns a mesh.
    pub fn poll(
        &mut self,
        plan: &mut Plan,
        volume: &mut Volume,
    ) -> Result<Option<Mesh>, VoxelError> {
        let Some(bytes) = self.readback.bytes() else { return Ok(None) };
        let counts @ [vertices, quads]: [u32; 2] = bytemuck::pod_read_unaligned(&bytes[COUNTS]);
        if vertices > self.room[0] || quads > self.room[1] {
            let larger = volume.mesh_with_room(plan, self.region, self.style, counts)?;
            std::mem::replace(self, larger).free(plan);
            return Ok(None);
        }
        let items = |range: Range<u64>, count: u32| {
            &bytes[range.start as usize..][..count as usize * ITEM_BYTES as usize]
        };
        let vertices: Vec<[Vec3; 2]> =
            bytemuck::pod_collect_to_vec(items(self.vertex_bytes(), vertices));
        let smooth = self.style == MeshStyle::Smooth;
        Ok(Some(Mesh {
            positions: vertices.iter().map(|&[position, _]| position).collect(),
            normals: vertices.iter().filter(|_| smooth).map(|&[_, normal]| normal).collect(),
            triangles: bytemuck::pod_collect_to_vec(items(self.index_bytes(), quads)),
            ..Mesh::default()
        }))
    }

    /// Releases the buffer.
    pub fn free(self, plan: &mut Plan) {
        plan.free(self.buffer);
    }
}
