//! Boxes of voxels.

use glam::{DVec3, UVec3};
use voxlight_scene::{Bounds, GridLayout};

/// The voxels from `low` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    /// The least voxel.
    pub low: UVec3,
    /// One past the greatest, on each axis.
    pub end: UVec3,
}

impl Region {
    /// The voxels of a grid that are within `margin` voxels of `bounds`.
    pub(super) fn around(bounds: Bounds, margin: f64, grid: GridLayout) -> Self {
        let voxel = |point: DVec3| (point - grid.origin) / grid.voxel_size;
        let low = (voxel(bounds.min) - margin).floor().as_uvec3().min(grid.dims);
        Self { low, end: (voxel(bounds.max) + margin).ceil().as_uvec3().clamp(low, grid.dims) }
    }

    /// Voxels along each axis.
    pub fn size(self) -> UVec3 {
        self.end.saturating_sub(self.low)
    }

    /// Whether it holds no voxel.
    pub fn is_empty(self) -> bool {
        self.size().min_element() == 0
    }

    /// The cubes that it touches when space is cut into cubes of `side` voxels. A host that keeps
    /// a mesh for each such chunk makes these again after an edit.
    pub fn chunks(self, side: u32) -> impl Iterator<Item = Self> {
        let side = side.max(1);
        let first = self.low / side;
        let end = if self.is_empty() { first } else { self.end.map(|end| end.div_ceil(side)) };
        let rows = (first.z..end.z).flat_map(move |z| (first.y..end.y).map(move |y| (y, z)));
        let lows =
            rows.flat_map(move |(y, z)| (first.x..end.x).map(move |x| UVec3::new(x, y, z) * side));
        lows.map(move |low| Self { low, end: low.saturating_add(UVec3::splat(side)) })
    }
}
