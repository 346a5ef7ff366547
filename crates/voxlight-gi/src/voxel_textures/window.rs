//! Which voxels the textures show.

use glam::{DVec3, IVec3};
use voxlight_scene::Bounds;

use crate::world::clipmap::Clipmap;

/// A texel lies within one cell.
const STRIDES: [u32; 3] = [1, 2, 4];
/// In texels: past every level, and safe to count in half voxels.
const FARTHEST: f64 = 1e6;

/// A cube of one level's voxels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Window {
    pub level: u32,
    /// Voxels along a texel's side.
    pub stride: u32,
    /// Its least node, counted from the level's.
    pub first: IVec3,
    pub bounds: Bounds,
}

impl Window {
    /// In the finest level that can span `size` with `side` texels, and that holds all of the cube
    /// that any level does.
    pub fn around(clipmap: &Clipmap, centre: DVec3, size: f64, side: u32) -> Self {
        let on_level = |level| Self::on_level(clipmap, level, centre, size, side);
        let outer = clipmap.outer_bounds();
        let suffices = |&Self { level, bounds, .. }: &Self| {
            let held = clipmap.bounds(level);
            let corners = [bounds.min, bounds.max].map(|at| at.clamp(outer.min, outer.max));
            bounds.size().x >= size && corners.into_iter().all(|corner| held.contains(corner))
        };
        let (finest, coarsest) = clipmap.usable_levels().into_inner();
        (finest..coarsest).map(on_level).find(suffices).unwrap_or_else(|| on_level(coarsest))
    }

    fn on_level(clipmap: &Clipmap, level: u32, centre: DVec3, size: f64, side: u32) -> Self {
        let (voxel, side) = (clipmap.lattice.voxel_size(level), f64::from(side));
        let spans = |&stride: &u32| side * f64::from(stride) * voxel >= size;
        let stride = STRIDES.into_iter().find(spans).unwrap_or(STRIDES[2]);
        let texel = f64::from(stride) * voxel;
        // A level's box starts at a node, which is the middle of a voxel.
        let corner = clipmap.bounds(level).min - voxel / 2.0;
        let first = ((centre - corner) / texel - side / 2.0).round();
        let first = first.clamp(DVec3::splat(-FARTHEST), DVec3::splat(FARTHEST));
        let min = corner + first * texel;
        let bounds = Bounds { min, max: min + side * texel };
        Self { level, stride, first: first.as_ivec3() * stride as i32, bounds }
    }
}
