//! Figures about a world, and what did not fit in it.

use super::Gi;

/// Figures about the last update.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Levels in a clipmap.
    pub levels: u32,
    /// The side of the finest voxels, in metres.
    pub voxel_size: f64,
    /// Clipmaps: one for each group of cameras that is far from the others.
    pub clipmaps: u32,
    /// Bricks that were voxelized.
    pub voxelized_bricks: u32,
    /// The share of their rays that stages trace: 1, or down to an eighth under a
    /// [time budget](crate::Settings::time_budget).
    pub effort: f32,
    /// GPU memory in bytes, without that of views.
    pub bytes: u64,
    /// What did not fit.
    pub overflow: Overflow,
}

/// The limits that a world has met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overflow {
    /// The pool of surfels ran out, so some surfaces block light but reflect none. This ends within
    /// a few frames if the device lets the pool grow.
    pub surfels: bool,
    /// Some geometry lies beyond the coarsest level, where it neither blocks nor bounces light.
    pub reach: bool,
    /// A camera has no clipmap near it, and is lit from the coarser levels of another's.
    pub clipmaps: bool,
    /// A level is out of date for want of [`brick_budget`](crate::Settings::brick_budget).
    pub bricks: bool,
    /// A texture has been kept coarser than its instances need, as the atlas was full.
    pub textures: bool,
}

impl Gi {
    /// Figures about the last update.
    pub fn stats(&self) -> Stats {
        let Self { content, world, .. } = self;
        let clipmaps = || world.volumes().map(|volume| &volume.clipmap);
        Stats {
            levels: world.volume().map_or(0, |volume| volume.clipmap.lattice.levels),
            voxel_size: world.voxel_size(),
            clipmaps: clipmaps().count() as u32,
            voxelized_bricks: clipmaps().map(|clipmap| clipmap.batch.bricks.len() as u32).sum(),
            effort: world.effort().0,
            bytes: content.bytes() + world.bytes(),
            overflow: Overflow {
                surfels: world.volumes().any(|volume| volume.lacks_surfels),
                reach: world.is_out_of_reach(),
                clipmaps: world.lacks_sites,
                bricks: clipmaps().any(|clipmap| clipmap.batch.is_over_budget),
                textures: content.lacks_texels(),
            },
        }
    }
}
