//! Sizes the clipmap and its storage to the scene, and keeps them sized as the scene changes.

use voxlight_plan::{Capabilities, Plan};
use voxlight_scene::Bounds;

use super::cache::RadianceCache;
use super::clipmap::{Clipmap, Lattice};
use super::irradiance::ProbeGrid;
use super::voxels::{BakedStore, CELL_BYTES, Voxels};
use crate::{Revoxelize, Settings};

/// A cell on a slanted surface has faces on three axes, each with two sides.
const SURFELS_PER_CELL_AREA: f64 = 4.0;
/// The first guess gives a level no more surfels than this many sheets across it would need.
const SURFELS_PER_LEVEL_AREA: f64 = 32.0;
const MIN_SURFELS: u32 = 4096;

pub(crate) struct Volume {
    pub clipmap: Clipmap,
    pub voxels: Voxels,
    pub cache: RadianceCache,
    pub grid: Option<ProbeGrid>,
}

/// What a volume has to hold.
pub(super) struct Load<'a> {
    pub region: Bounds,
    /// The surface area, which is asked for only if a volume is made.
    pub area: &'a dyn Fn() -> f64,
    pub baked: Option<&'a BakedStore>,
}

impl Volume {
    /// `current` if it can be made to suit the load, or else a new, empty one.
    pub(super) fn fit(
        current: Option<Self>,
        plan: &mut Plan,
        settings: &Settings,
        capabilities: Capabilities,
        Load { region, area, baked }: Load,
    ) -> Self {
        let affordable =
            capabilities.max_buffer_bytes / (u64::from(settings.cells).pow(3) * CELL_BYTES);
        let max_levels = settings.max_levels.min(affordable.clamp(1, u32::MAX.into()) as u32);
        let choose = |region| {
            let free = Lattice::choose(settings, max_levels, region);
            baked.map_or(free, |baked| baked.lattice_like(&free, max_levels, region))
        };
        let mut lattice = choose(region);
        if let Some(mut current) = current {
            if current.stretch(plan, &lattice, max_levels, region) {
                current.grow_surfel_pool(plan, capabilities);
                return current;
            }
            current.free(plan);
            // Room to spare, or a scene that keeps growing would be rebuilt every frame.
            let margin = region.size() / 8.0;
            lattice = choose(Bounds { min: region.min - margin, max: region.max + margin });
        }
        let surfels = expected_surfels(&lattice, area()).min(Voxels::max_surfels(capabilities));
        let clipmap = Clipmap::new(lattice);
        let grid = settings.wants_irradiance().then(|| ProbeGrid::new(plan, &clipmap));
        Self {
            voxels: Voxels::new(
                plan,
                &clipmap,
                surfels,
                settings.revoxelize == Revoxelize::EveryFrame,
            ),
            cache: RadianceCache::new(plan),
            grid,
            clipmap,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.voxels.bytes() + self.cache.bytes() + self.grid.as_ref().map_or(0, ProbeGrid::bytes)
    }

    pub fn free(self, plan: &mut Plan) {
        self.voxels.free(plan);
        self.cache.free(plan);
        if let Some(grid) = self.grid {
            grid.free(plan);
        }
    }

    /// Grows a pool that is nearly full, and voxelizes again in case it had run out. Light is kept.
    fn grow_surfel_pool(&mut self, plan: &mut Plan, capabilities: Capabilities) {
        let (Some(demand), capacity) = (self.voxels.take_demand(), self.voxels.surfel_capacity)
        else {
            return;
        };
        let wanted = demand.saturating_add(demand / 3).min(Voxels::max_surfels(capabilities));
        if demand > capacity - capacity / 8 && wanted > capacity {
            self.voxels.grow_pool(plan, wanted, demand >= capacity);
            self.clipmap.mark(self.clipmap.outer_bounds());
        }
    }

    /// Keeps the present voxels if they are about as `wanted`, adding a level if the scene has grown.
    fn stretch(
        &mut self,
        plan: &mut Plan,
        wanted: &Lattice,
        max_levels: u32,
        region: Bounds,
    ) -> bool {
        let lattice = self.clipmap.lattice;
        let finest_ratio = lattice.voxel_size(0) / wanted.voxel_size(0);
        if !(0.25..=2.5).contains(&finest_ratio) {
            return false;
        }
        while !self.clipmap.lattice.serves(wanted, region) {
            if self.clipmap.lattice.levels == max_levels {
                return false;
            }
            self.clipmap.add_level();
            self.voxels.fit(plan, &self.clipmap);
            if let Some(grid) = &mut self.grid {
                grid.fit(plan, &self.clipmap);
            }
        }
        true
    }
}

/// A first guess. The pool grows if the GPU reports that it was too low.
fn expected_surfels(lattice: &Lattice, area: f64) -> u32 {
    let cells = (4 * lattice.bricks) as f64;
    let level = |level| {
        let cell_area = (4.0 * lattice.voxel_size(level)).powi(2);
        (SURFELS_PER_CELL_AREA * area / cell_area).min(SURFELS_PER_LEVEL_AREA * cells * cells)
    };
    ((0..lattice.levels).map(level).sum::<f64>() as u32).max(MIN_SURFELS)
}
