//! Baked voxels in memory, and as the bytes of a file. `docs/lighting.md` describes the format.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, IVec3};
use voxlight_scene::Bounds;

const MAGIC: [u8; 8] = *b"VOXLBAKE";
const VERSION: u32 = 2;
/// More than any clipmap's, with the levels that a bake adds on top.
const MAX_BAKED_LEVELS: u32 = 24;

/// Why baked voxels cannot be made or used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BakeError {
    /// The bytes do not start as baked voxels do.
    #[error("not a baked scene")]
    NotBaked,
    /// The file's format version is later than this release's.
    #[error("baked in format {0} by a newer voxlight; this one reads up to {VERSION}")]
    Newer(u32),
    /// The file is cut short, or its checksum or contents are wrong.
    #[error("the baked scene is damaged; bake it again")]
    Damaged,
    /// The still meshes, materials or transforms are not those that were baked.
    #[error("baked from another scene, or from this one before it changed; bake it again")]
    OtherScene,
    /// The scene has too much surface, or is too spread out, for its voxel size.
    #[error("the scene is too large to bake with voxels this fine; choose larger ones")]
    TooLarge,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(crate) struct Header {
    pub anchor: DVec3,
    pub finest_voxel: f64,
    pub min: DVec3,
    pub max: DVec3,
    pub area: f64,
    pub levels: u32,
    pub fingerprint: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(crate) struct BakedBrick {
    pub level: u32,
    pub place: IVec3,
    /// Its records follow those of the brick before.
    pub records: u32,
}

/// Set in the `place` of a surfel that rays may slip past. The next record then has no links, and the
/// surfel's `Surface::lines` in place of its albedo and normal.
pub(crate) const HAS_LINES: u32 = 1 << 19;

/// One surfel.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
pub(crate) struct Record {
    pub links: [u32; 2],
    /// Six bits of cell within the brick, three of face, and ten for the weight of one face. The rest
    /// are zero in format 1: `HAS_LINES`, and twelve signed bits of plane, which are zero if unknown.
    pub place: u32,
    /// Three fields of ten bits, from 0 to 1.
    pub albedo: u32,
    /// Three fields of ten bits, with 511 for 0.
    pub normal: u32,
}

/// The voxels of a scene's still part, at every level of detail. A [`Baker`](crate::Baker) makes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Baked {
    pub(crate) header: Header,
    /// Indices into the scene's instances, in order.
    pub(crate) instances: Vec<u32>,
    pub(crate) bricks: Vec<BakedBrick>,
    pub(crate) records: Vec<Record>,
}

impl Baked {
    /// The side of its finest voxels, in metres.
    pub fn voxel_size(&self) -> f64 {
        self.header.finest_voxel
    }

    /// The indices of the scene's instances that it stands for.
    pub fn instances(&self) -> &[u32] {
        &self.instances
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds { min: self.header.min, max: self.header.max }
    }

    /// The contents of a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let counts =
            [self.instances.len(), self.bricks.len(), self.records.len()].map(|count| count as u32);
        let body: [&[u8]; 5] = [
            bytemuck::bytes_of(&self.header),
            bytemuck::bytes_of(&counts),
            bytemuck::cast_slice(&self.instances),
            bytemuck::cast_slice(&self.bricks),
            bytemuck::cast_slice(&self.records),
        ];
        let mut checksum = crc32fast::Hasher::new();
        body.iter().for_each(|part| checksum.update(part));
        let start: [&[u8]; 3] =
            [&MAGIC, &VERSION.to_le_bytes(), &checksum.finalize().to_le_bytes()];
        [start.as_slice(), &body].concat().concat()
    }

    /// Reads what [`Self::to_bytes`] wrote, in this release or a previous one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BakeError> {
        let mut rest = bytes.strip_prefix(&MAGIC).ok_or(BakeError::NotBaked)?;
        let [version, checksum] = take::<[u32; 2]>(&mut rest, 1)?[0];
        if version > VERSION {
            return Err(BakeError::Newer(version));
        }
        if version == 0 || checksum != crc32fast::hash(rest) {
            return Err(BakeError::Damaged);
        }
        let header = take(&mut rest, 1)?[0];
        let [instances, bricks, records] = take::<[u32; 3]>(&mut rest, 1)?[0];
        let baked = Self {
            header,
            instances: take(&mut rest, instances)?,
            bricks: take(&mut rest, bricks)?,
            records: take(&mut rest, records)?,
        };
        if rest.is_empty() && baked.is_sound() { Ok(baked) } else { Err(BakeError::Damaged) }
    }

    fn is_sound(&self) -> bool {
        let Header { anchor, finest_voxel, min, max, area, levels, .. } = self.header;
        let records: u64 = self.bricks.iter().map(|brick| u64::from(brick.records)).sum();
        // Bricks of 16 voxels have 32-bit places.
        let placed = |point: DVec3| (point - anchor).length() / finest_voxel < 2f64.powi(36);
        (anchor + min + max + area).is_finite()
            && min.cmple(max).all()
            && placed(min)
            && placed(max)
            && (1e-12..1e15).contains(&finest_voxel)
            && (1..=MAX_BAKED_LEVELS).contains(&levels)
            && records == self.records.len() as u64
            && self.instances.is_sorted_by(|a, b| a < b)
    }
}

fn take<T: Pod>(rest: &mut &[u8], count: u32) -> Result<Vec<T>, BakeError> {
    let bytes = rest.split_off(..count as usize * size_of::<T>()).ok_or(BakeError::Damaged)?;
    Ok(bytemuck::pod_collect_to_vec(bytes))
}
