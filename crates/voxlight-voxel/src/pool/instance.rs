//! An instance as kernels read it.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, IVec3, Vec3, Vec4};
use voxlight_plan::{Module, shared_struct, wgsl};
use voxlight_scene::Pose;

use super::heap::{quad_of, word_of};
use super::mesh::{PooledMesh, has_narrow_indices};

/// An `f32` resolves a micrometre within half of this.
pub(super) const TILE_METRES: u32 = 16;
pub(super) const RECORD_QUADS: usize = size_of::<InstanceRecord>() / 16;
const IS_MIRRORED: u32 = 1;
const HAS_UVS: u32 = 2;
const HAS_SECOND_UVS: u32 = 4;
const HAS_NARROW_INDICES: u32 = 8;

pub(super) static INSTANCE: Module = wgsl!("instance.wgsl");
static RECORD_OFFSETS: Module = Module::new("").constants(&[
    ("INSTANCE_ROWS_QUAD", quad_of!(InstanceRecord, rows)),
    ("INSTANCE_TILE_QUAD", quad_of!(InstanceRecord, tile)),
    ("INSTANCE_MATERIAL", word_of!(InstanceRecord, material)),
    ("INSTANCE_POSITIONS", word_of!(InstanceRecord, positions)),
    ("INSTANCE_TRIANGLES", word_of!(InstanceRecord, triangles)),
    ("INSTANCE_TRIANGLE_COUNT", word_of!(InstanceRecord, triangle_count)),
    ("INSTANCE_FLAGS", word_of!(InstanceRecord, flags)),
    ("INSTANCE_CLUSTER_BOXES", word_of!(InstanceRecord, cluster_boxes)),
    ("INSTANCE_COLORS", word_of!(InstanceRecord, colors)),
    ("INSTANCE_UVS", word_of!(InstanceRecord, uvs)),
    ("INSTANCE_TAG", word_of!(InstanceRecord, tag)),
]);

shared_struct! {
    /// A world position that kernels can subtract from another exactly, however far out both lie.
    pub struct FarPoint {
        tile: IVec3,
        padding: u32,
        within: Vec3,
        more_padding: u32,
    }
}

impl From<DVec3> for FarPoint {
    fn from(position: DVec3) -> Self {
        let tile = (position / f64::from(TILE_METRES)).round();
        let within = (position - tile * f64::from(TILE_METRES)).as_vec3();
        Self { tile: tile.as_ivec3(), within, ..Self::zeroed() }
    }
}

/// Where an instance is, and what it looks like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// From the mesh's space to the world's.
    pub transform: DAffine3,
    /// An [`AtlasMaterial::address`](super::AtlasMaterial::address).
    pub material: u32,
    /// Free for the pool's user; kernels read it with `instance_tag`.
    pub tag: u32,
}

/// An instance in a [`GeometryPool`](super::GeometryPool).
#[derive(Debug)]
pub struct PooledInstance {
    pub(super) record: Range<u32>,
    pub(super) clusters: Range<u32>,
    pub(super) posed: Option<PosedCopy>,
}

/// What a posed instance does not share with its mesh.
#[derive(Debug)]
pub(super) struct PosedCopy {
    /// Positions, then cluster boxes.
    pub range: Range<u32>,
    pub pose: Pose,
}

impl PooledInstance {
    /// What kernels call it.
    pub fn address(&self) -> u32 {
        self.record.start
    }

    /// The last pose that it was given.
    pub fn pose(&self) -> Option<&Pose> {
        self.posed.as_ref().map(|posed| &posed.pose)
    }
}

/// It lies among vertices in a buffer of quads, so kernels reach its fields by their offsets.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct InstanceRecord {
    /// The matrix's rows, each with the translation within the tile.
    rows: [Vec4; 3],
    tile: IVec3,
    material: u32,
    positions: u32,
    triangles: u32,
    triangle_count: u32,
    flags: u32,
    cluster_boxes: u32,
    /// The mesh's vertices, each with its colour in w.
    colors: u32,
    uvs: u32,
    tag: u32,
}

impl InstanceRecord {
    pub fn new(instance: &PooledInstance, mesh: &PooledMesh, placement: &Placement) -> Self {
        let matrix = placement.transform.matrix3;
        let translation = FarPoint::from(placement.transform.translation);
        let (positions, cluster_boxes) = match &instance.posed {
            Some(posed) => (posed.range.start, posed.range.start + mesh.vertices.len() as u32),
            None => (mesh.vertices.start, mesh.triangles.end),
        };
        Self {
            rows: [0, 1, 2].map(|row| matrix.row(row).as_vec3().extend(translation.within[row])),
            tile: translation.tile,
            material: placement.material,
            positions,
            triangles: mesh.triangles.start,
            triangle_count: mesh.triangle_count,
            flags: (u32::from(matrix.determinant() < 0.0) * IS_MIRRORED)
                | (u32::from(!mesh.uvs.is_empty()) * HAS_UVS)
                | (u32::from(mesh.has_second_uvs) * HAS_SECOND_UVS)
                | (u32::from(has_narrow_indices(mesh.vertices.len())) * HAS_NARROW_INDICES),
            cluster_boxes,
            colors: mesh.vertices.start,
            uvs: mesh.uvs.start,
            tag: placement.tag,
        }
    }
}
