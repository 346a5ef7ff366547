//! Choosing where a grid sits.

use glam::DVec3;
use voxlight_scene::{Bounds, GridLayout};

use crate::VoxelError;

/// The most voxels along one axis. Single precision resolves 1/256 voxel there.
pub const MAX_SIDE: u32 = 1 << 15;
/// The most voxels in a grid: 8192³.
pub const MAX_VOXELS: u64 = 1 << 39;

/// How fine a grid is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GridSize {
    /// This many voxels along the longest side.
    Resolution(u32),
    /// Voxels with this side, in the mesh's units.
    VoxelSize(f64),
}

/// How to fit a grid to a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GridFit {
    /// How fine it is.
    pub size: GridSize,
    /// The box to cover, if not the mesh's own.
    pub bounds: Option<Bounds>,
    /// Centres the box in a cubic grid. Otherwise the grid starts at the box's least corner.
    pub cubic: bool,
    /// Voxels added on every side afterwards.
    pub padding: u32,
}

impl GridFit {
    /// A tight grid of `voxels` along the mesh's longest side.
    pub fn resolution(voxels: u32) -> Self {
        Self { size: GridSize::Resolution(voxels), bounds: None, cubic: false, padding: 0 }
    }

    /// The grid for a mesh within `mesh_bounds`.
    pub fn layout(&self, mesh_bounds: Bounds) -> Result<GridLayout, VoxelError> {
        let bounds = self.bounds.unwrap_or(mesh_bounds);
        if self.bounds.is_none() && bounds.is_empty() {
            return Err(VoxelError::NoTriangles);
        }
        let longest = bounds.size().max_element();
        if bounds.is_empty() || !bounds.size().is_finite() || longest == 0.0 {
            return Err(VoxelError::Invalid("bounds must be finite, with the least corner first"));
        }
        let voxel_size = match self.size {
            GridSize::Resolution(voxels) => longest / f64::from(voxels),
            GridSize::VoxelSize(size) => size,
        };
        if !(voxel_size.is_finite() && voxel_size > 0.0) {
            return Err(VoxelError::Invalid("the resolution and the voxel size must be above 0"));
        }
        // A side that is a whole number of voxels but for an f32's rounding gets no extra layer.
        let voxels = bounds.size() / voxel_size * (1.0 - f64::from(f32::EPSILON));
        let mut dims = voxels.ceil().max(DVec3::ONE);
        let mut origin = bounds.min;
        if self.cubic {
            dims = DVec3::splat(dims.max_element());
            origin = bounds.centre() - dims * voxel_size / 2.0;
        }
        let padding = f64::from(self.padding);
        let (dims, origin) = (dims + 2.0 * padding, origin - padding * voxel_size);
        check_dims(dims)?;
        Ok(GridLayout { dims: dims.as_uvec3(), origin, voxel_size })
    }
}

pub(crate) fn check_dims(dims: DVec3) -> Result<(), VoxelError> {
    let fits = dims.max_element() <= MAX_SIDE.into() && dims.element_product() <= MAX_VOXELS as f64;
    if fits { Ok(()) } else { Err(VoxelError::GridTooLarge(dims)) }
}

pub(crate) fn check_layout(layout: GridLayout) -> Result<(), VoxelError> {
    let sized = layout.dims.min_element() > 0 && layout.voxel_size > 0.0;
    if !(sized && (layout.voxel_size as f32).is_normal() && layout.origin.is_finite()) {
        return Err(VoxelError::Invalid("a grid needs voxels, a finite origin and a size above 0"));
    }
    check_dims(layout.dims.as_dvec3())
}
