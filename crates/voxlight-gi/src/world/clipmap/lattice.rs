//! Where the voxels of each level lie in the world.

use glam::{DVec3, I64Vec3};
use voxlight_scene::Bounds;

use super::{BRICK_VOXELS, CELL_VOXELS};
use crate::settings::MAX_LEVELS;
use crate::tuning::LEAST_WALL_AREA;
use crate::{Settings, VoxelSize};

/// Voxels kept between the scene and a level's edge, for rays that start just off a surface.
pub(super) const MARGIN_VOXELS: f64 = 6.0;

/// A scene that is this many times as wide as its detail has no say in the size of the voxels.
const DWARFING: f64 = 8.0;

/// Nested lattices: node `j` of one level is node `2j` of the next finer one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    /// Node 0 of every level.
    pub anchor: DVec3,
    finest_voxel: f64,
    pub levels: u32,
    /// Bricks along each side of a level.
    pub bricks: i64,
    /// In faces of the finest voxels: see `current_is_wall` in `current.wgsl`.
    pub least_wall_area: f32,
}

impl Lattice {
    /// The fewest levels whose coarsest holds `region`, or as much of it as is within reach.
    pub fn choose(settings: &Settings, max_levels: u32, region: Bounds) -> Self {
        let bricks = i64::from(settings.cells / 4);
        let side = (bricks * BRICK_VOXELS) as f64;
        let extent = region.size().max_element().min(2.0 * settings.reach).max(1e-6);
        let top_voxel = extent / (side - 2.0 * MARGIN_VOXELS - 2.0);
        let count = |doublings: f64| (doublings.max(0.0) as u32).saturating_add(1).min(max_levels);
        let (levels, finest_voxel) = match settings.voxel_size {
            VoxelSize::About(size) => {
                let levels = count((top_voxel / size).log2().round());
                (levels, top_voxel / f64::from(1 << (levels - 1)))
            }
            VoxelSize::Exact(size) => (count((top_voxel / size).log2().ceil()), size),
        };
        let top_voxel = finest_voxel * f64::from(1 << (levels - 1));
        // Models put walls on round numbers. A third of a voxel stays a third or two when doubled,
        // so such walls fall between the nodes of every level.
        let off_round = DVec3::new(0.3331, 0.3337, 0.3329);
        let anchor = region.centre() - (side / 2.0 - off_round) * top_voxel;
        Self { anchor, finest_voxel, levels, bricks, least_wall_area: LEAST_WALL_AREA }
    }

    /// As [`Self::choose`], but with the voxels that suit `detail`, however large `region` is. The
    /// levels then take in as much of that as they can.
    pub fn keeping_detail(settings: &Settings, region: Bounds, detail: Bounds) -> Self {
        let whole = Self::choose(settings, MAX_LEVELS, region);
        let VoxelSize::About(size) = settings.voxel_size else { return whole };
        let mut kept = whole;
        if 2.0 * whole.reach() > DWARFING * detail.size().max_element() && whole.levels > 1 {
            kept = Self::choose(settings, MAX_LEVELS, detail);
            // Or one small thing on a wide plain would cost many levels.
            kept.finest_voxel *= (0.5 * size / kept.finest_voxel).log2().ceil().max(0.0).exp2();
        }
        if kept.finest_voxel > std::f64::consts::SQRT_2 * size {
            kept.finest_voxel = size;
        }
        while kept.levels < MAX_LEVELS && !kept.serves(&whole, region) {
            kept.levels += 1;
        }
        kept
    }

    /// The nearest lattice whose levels are among those with this anchor and finest voxel.
    pub fn moved_onto(
        &self,
        anchor: DVec3,
        finest_voxel: f64,
        max_levels: u32,
        region: Bounds,
    ) -> Self {
        let finest_voxel =
            finest_voxel * (self.finest_voxel / finest_voxel).log2().round().max(0.0).exp2();
        let mut moved = Self { anchor, finest_voxel, levels: 1, ..*self };
        while !moved.serves(self, region) {
            if moved.levels < max_levels {
                moved.levels += 1;
            } else {
                moved.finest_voxel *= 2.0;
            }
        }
        moved
    }

    /// One level alone, which may be coarser than all of this lattice's.
    pub fn one_level(&self, level: u32) -> Self {
        let least_wall_area = self.least_wall_area / 4f32.powi(level as i32);
        Self { finest_voxel: self.voxel_size(level), levels: 1, least_wall_area, ..*self }
    }

    /// Whether it takes in as much of `region` as `wanted` does.
    pub fn serves(&self, wanted: &Self, region: Bounds) -> bool {
        self.holds(region) || !wanted.holds(region) && self.reach() >= 0.99 * wanted.reach()
    }

    pub fn voxel_size(&self, level: u32) -> f64 {
        self.finest_voxel * f64::from(1 << level)
    }

    /// The side of a level, in metres.
    pub fn side(&self, level: u32) -> f64 {
        self.voxel_size(level) * (self.bricks * BRICK_VOXELS) as f64
    }

    /// Half the side of the coarsest level.
    fn reach(&self) -> f64 {
        self.side(self.levels - 1) / 2.0
    }

    /// `position` in units of a level's bricks.
    pub fn in_bricks(&self, level: u32, position: DVec3) -> DVec3 {
        (position - self.anchor) / (self.voxel_size(level) * BRICK_VOXELS as f64)
    }

    /// The world position of a brick's least corner.
    pub fn corner(&self, level: u32, brick: I64Vec3) -> DVec3 {
        self.anchor + (brick * BRICK_VOXELS).as_dvec3() * self.voxel_size(level)
    }

    /// The bricks within `margin` voxels of `bounds`.
    pub fn bricks_near(&self, level: u32, bounds: Bounds, margin: f64) -> GridBox {
        self.cells_by_level(bounds, margin)(level).to_bricks()
    }

    /// The cells likewise, for any level, in integers. `margin` is rounded up to half a voxel.
    pub fn cells_by_level(&self, bounds: Bounds, margin: f64) -> impl Fn(u32) -> GridBox + use<> {
        // Far past anything that a level can reach, and safe to add to.
        let limit = DVec3::splat(1e18);
        let [least, greatest] = [bounds.min, bounds.max].map(|corner| {
            let half_voxels = 2.0 * (corner - self.anchor) / self.finest_voxel;
            half_voxels.floor().clamp(-limit, limit).as_i64vec3()
        });
        let margin = (2.0 * margin).ceil() as i64;
        move |level| {
            let shift = level + (2 * CELL_VOXELS).ilog2();
            GridBox {
                start: (least - (margin << level)) >> shift,
                end: ((greatest + (margin << level)) >> shift) + 1,
            }
        }
    }

    /// Whether the coarsest level can hold `region`.
    pub fn holds(&self, region: Bounds) -> bool {
        let needed = self.bricks_near(self.levels - 1, region, MARGIN_VOXELS / 2.0);
        (needed.end - needed.start).max_element() <= self.bricks
    }
}

/// The bricks or the cells from `start` up to, and not including, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GridBox {
    pub start: I64Vec3,
    pub end: I64Vec3,
}

impl GridBox {
    pub fn intersection(self, other: Self) -> Self {
        Self { start: self.start.max(other.start), end: self.end.min(other.end) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// From cells to the bricks that hold them.
    pub fn to_bricks(self) -> Self {
        Self { start: self.start >> 2, end: (self.end + 3) >> 2 }
    }

    pub fn to_cells(self) -> Self {
        Self { start: 4 * self.start, end: 4 * self.end }
    }

    pub fn count(self) -> i64 {
        (self.end - self.start).max(I64Vec3::ZERO).element_product()
    }
}
