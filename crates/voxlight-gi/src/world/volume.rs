//! Sizes the clipmap and its storage to the scene, and keeps them sized as the scene changes.

use voxlight_plan::{Capabilities, Plan};
use voxlight_scene::Bounds;

use super::cache::RadianceCache;
use super::clipmap::{Clipmap, Lattice};
use super::irradiance::ProbeGrid;
use super::voxels::{BakedStore, CELL_BYTES, Voxels};
use crate::content::{Content, Extent};
use crate::settings::MAX_LEVELS;
use crate::{Revoxelize, Settings};

/// A cell on a slanted surface has faces on three axes, each with two sides.
const SURFELS_PER_CELL_AREA: f64 = 4.0;
/// The first guess gives a level no more surfels than this many sheets across it would need.
const SURFELS_PER_LEVEL_AREA: f64 = 44.0;
const MIN_SURFELS: u32 = 4096;
/// Trimming a pool further would save under 2 MB, and have a world that is still loading grow it again.
const MIN_TRIMMED_SURFELS: u32 = 1 << 14;

pub(crate) struct Volume {
    pub clipmap: Clipmap,
    pub voxels: Voxels,
    pub cache: RadianceCache,
    pub grid: Option<ProbeGrid>,
    /// Whether the pool had run out when the GPU last told.
    pub lacks_surfels: bool,
    /// Whether the pool's size is still a guess, and the next answer is of a whole clipmap.
    pub may_trim: bool,
}

/// What a volume has to hold, and with what.
pub(super) struct Load<'a> {
    pub settings: &'a Settings,
    pub capabilities: Capabilities,
    /// Its `all` is not empty.
    pub extent: Extent,
    pub content: &'a Content,
    pub baked: Option<&'a BakedStore>,
}

impl Load<'_> {
    /// The lattice that a new volume would get.
    pub fn lattice(&self) -> Lattice {
        self.lattice_for(self.extent.all)
    }

    fn lattice_for(&self, region: Bounds) -> Lattice {
        let free = match self.keeps_detail() {
            true => Lattice::keeping_detail(self.settings, region, self.extent.detail),
            false => Lattice::choose(self.settings, self.max_levels(), region),
        };
        self.baked.map_or(free, |baked| baked.lattice_like(&free, self.max_levels(), region))
    }

    fn max_levels(&self) -> u32 {
        let level_bytes = u64::from(self.settings.cells).pow(3) * CELL_BYTES;
        let affordable = self.capabilities.max_buffer_bytes / level_bytes;
        self.settings.max_levels.min(affordable.clamp(1, u32::MAX.into()) as u32)
    }

    /// Whether to leave out what is too far for the levels, sooner than coarsen them.
    fn keeps_detail(&self) -> bool {
        self.max_levels() == MAX_LEVELS && !self.extent.detail.is_empty()
    }

    /// A first guess. The pool is resized when the GPU has told how many there are.
    fn expected_surfels(&self, lattice: &Lattice) -> u32 {
        let (cells, baked) =
            ((4 * lattice.bricks) as f64, self.baked.map_or(0.0, BakedStore::area));
        let level = |level| {
            let area = self.content.area_within(lattice.side(level)) + baked;
            let cell_area = (4.0 * lattice.voxel_size(level)).powi(2);
            (SURFELS_PER_CELL_AREA * area / cell_area).min(SURFELS_PER_LEVEL_AREA * cells * cells)
        };
        ((0..lattice.levels).map(level).sum::<f64>() as u32).max(MIN_SURFELS)
    }
}

/// Levels of 128 cells give way to the usual 64 where one buffer cannot hold as many as may be needed.
pub(super) fn fitted(settings: Settings, capabilities: Capabilities) -> Settings {
    let bytes = u64::from(settings.cells).pow(3) * CELL_BYTES * u64::from(settings.max_levels);
    match bytes > capabilities.max_buffer_bytes {
        true => Settings { cells: settings.cells.min(Settings::default().cells), ..settings },
        false => settings,
    }
}

impl Volume {
    /// `current` if it can be made to suit the load, or else a new, empty one.
    pub(super) fn fit(current: Option<Self>, plan: &mut Plan, load: &Load) -> Self {
        let Load { settings, capabilities, extent: Extent { all: region, .. }, .. } = *load;
        let mut lattice = load.lattice();
        if let Some(mut current) = current {
            if current.stretch(plan, &lattice, load) {
                current.fit_surfel_pool(plan, capabilities);
                current.voxels.fit_fragments(plan, settings.brick_budget);
                return current;
            }
            current.free(plan);
            // Room to spare, or a scene that keeps growing would be rebuilt every frame.
            let margin = region.size() / 8.0;
            lattice =
                load.lattice_for(Bounds { min: region.min - margin, max: region.max + margin });
        }
        let surfels = load.expected_surfels(&lattice).min(Voxels::max_surfels(capabilities));
        let clipmap = Clipmap::new(lattice);
        let grid = settings.irradiance.then(|| ProbeGrid::new(plan, &clipmap));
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
            lacks_surfels: false,
            may_trim: false,
        }
    }

    /// Adds or frees the probe grid. A new one is filled as the bricks are voxelized again.
    pub(super) fn keep_grid(&mut self, plan: &mut Plan, is_wanted: bool) {
        if let Some(grid) = self.grid.take_if(|_| !is_wanted) {
            grid.free(plan);
        } else if is_wanted && self.grid.is_none() {
            self.grid = Some(ProbeGrid::new(plan, &self.clipmap));
            self.clipmap.mark(self.clipmap.outer_bounds());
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

    /// Grows a pool that is nearly full, and voxelizes again in case it had run out. Trims one whose
    /// first guess was far too high. Light is kept.
    fn fit_surfel_pool(&mut self, plan: &mut Plan, capabilities: Capabilities) {
        let Self { voxels, clipmap, .. } = self;
        let Some(demand) = voxels.take_demand() else { return };
        let (limit, is_on_trial) =
            (voxels.surfel_limit, voxels.surfel_limit < voxels.surfel_capacity);
        let with_room = |share: u32| demand.saturating_add(demand / share).max(MIN_SURFELS);
        let wanted = with_room(3).min(Voxels::max_surfels(capabilities));
        let trimmed = with_room(2).max(MIN_TRIMMED_SURFELS);
        self.lacks_surfels = demand >= limit;
        if demand > limit - limit / 8 && wanted > limit {
            voxels.resize_pool(plan, wanted, self.lacks_surfels && !is_on_trial);
            clipmap.mark(clipmap.outer_bounds());
        } else if is_on_trial {
            voxels.resize_pool(plan, limit, false);
        } else if self.may_trim && trimmed < limit - limit / 8 {
            voxels.try_limit(trimmed);
        }
        self.may_trim = false;
    }

    /// Keeps the present voxels if they are about as `wanted`, adding a level if the scene has grown.
    fn stretch(&mut self, plan: &mut Plan, wanted: &Lattice, load: &Load) -> bool {
        let lattice = self.clipmap.lattice;
        let finest_ratio = lattice.voxel_size(0) / wanted.voxel_size(0);
        if !(0.25..=3.0).contains(&finest_ratio) {
            return false;
        }
        while !self.clipmap.lattice.serves(wanted, load.extent.all) {
            if self.clipmap.lattice.levels == load.max_levels() {
                return load.keeps_detail();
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
