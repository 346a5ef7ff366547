//! Nested windows of voxels that follow the camera, and the schedule for keeping them up to date.

mod batch;
mod lattice;
mod level;

use std::ops::RangeInclusive;

use glam::{DVec3, I64Vec3, IVec3, IVec4, Vec3};
use voxlight_plan::{Module, shared_struct, wgsl};
use voxlight_scene::Bounds;
use voxlight_voxel::pool::FarPoint;

pub(crate) use batch::{BATCH, Batch, DirtyBrick, DirtyCells};
pub(crate) use lattice::Lattice;
use lattice::MARGIN_VOXELS;
use level::Level;

use crate::controls::Controls;
use crate::settings::MAX_LEVELS;
use crate::tuning::LEAD;

const CELL_VOXELS: i64 = 4;
const BRICK_VOXELS: i64 = 16;
pub(crate) const BRICK_CELLS: u32 = 64;
/// Four rooms can meet in a cell. Pockets past that share the last surfel, and get no light.
const MAX_COMPONENTS: u32 = 4;
const MAX_CHAIN: u32 = 3 * MAX_COMPONENTS;

shared_struct! {
    /// A level's coordinates count its voxels from a multiple of its side, so they stay small.
    pub(crate) struct LevelWindow {
        /// `position * scale + offset` gives coordinates; a voxel's node is at its centre.
        offset: Vec3,
        scale: f32,
        /// The least voxel.
        low: IVec3,
        padding: u32,
        /// Half an even voxel's coordinates, plus this, are those in the next level.
        to_coarser: IVec4,
    }
}

shared_struct! {
    pub(crate) struct ClipmapUniform {
        /// Kernels take every position relative to this.
        reference: FarPoint,
        /// Rays that leave this box meet nothing more.
        least: Vec3,
        /// The levels in use; finer ones are still catching up with the camera.
        finest: u32,
        greatest: Vec3,
        coarsest: u32,
        /// Log2 of the bricks along a side.
        brick_bits: u32,
        /// Voxels along a side.
        side: i32,
        /// With `ambient`, as in [`Controls`].
        strength: f32,
        /// `MAX_CHAIN`. Given a constant, drivers unroll a loop that seldom takes three turns.
        max_chain: u32,
        /// Where the viewer is, as far as the world knows.
        focus: Vec3,
        /// Whether any surfel may transmit light.
        has_sheets: u32,
        ambient: Vec3,
        /// From this level on, a grazing ray takes all the steps that it needs.
        first_unhurried: u32,
        levels: [LevelWindow; MAX_LEVELS as usize],
    }
}

pub(crate) static CLIPMAP: Module = wgsl!("clipmap.wgsl");

/// Where a camera needs detail.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Focus {
    /// Levels lie around this,
    pub point: DVec3,
    /// and reach farther this way. It is at most a unit vector.
    pub lead: DVec3,
    /// Where the camera is.
    pub viewer: DVec3,
}

pub(crate) struct Clipmap {
    pub lattice: Lattice,
    pub batch: Batch,
    levels: Vec<Level>,
    viewer: DVec3,
    /// Where the focus came to rest, and the top level then. Grazing rays are not hurried into
    /// levels that were added since: a distant newcomer would change what they meet nearby.
    resting_focus: DVec3,
    resting_top: u32,
}

impl Clipmap {
    pub fn new(lattice: Lattice) -> Self {
        let levels = (0..lattice.levels).map(|_| Level::new(lattice.bricks)).collect();
        Self {
            lattice,
            batch: Batch::new(),
            levels,
            viewer: DVec3::ZERO,
            resting_focus: DVec3::INFINITY,
            resting_top: 0,
        }
    }

    /// Doubles the reach and keeps every voxel.
    pub fn add_level(&mut self) {
        self.lattice.levels += 1;
        self.levels.push(Level::new(self.lattice.bricks));
    }

    pub fn brick_count(&self) -> u32 {
        self.lattice.bricks.pow(3) as u32 * self.lattice.levels
    }

    /// Notes that geometry changed within `bounds`.
    pub fn mark(&mut self, bounds: Bounds) {
        // Links see a little past their lines, and one that changes regroups the surfels below it.
        const REGROUPED_VOXELS: f64 = 1.5;
        let cells = self.lattice.cells_by_level(bounds, REGROUPED_VOXELS);
        for (index, level) in (0..).zip(&mut self.levels) {
            level.note_change(cells(index));
        }
    }

    /// Has every brick voxelized again, with no light kept.
    pub fn invalidate(&mut self) {
        self.levels.iter_mut().for_each(|level| level.origin = None);
    }

    /// Whether no level has been voxelized.
    pub fn is_empty(&self) -> bool {
        self.levels.iter().all(|level| level.origin.is_none())
    }

    /// Whether some level's update has been put off.
    pub fn is_behind(&self) -> bool {
        self.levels.iter().any(|level| level.waited > 0)
    }

    /// Fills `batch` with whole levels, those that have waited longest first. The first always fits.
    /// While things keep moving, by `travel` metres in this frame, a level waits until that would show,
    /// and then for the finest to be due: a small batch takes about as long as a large one.
    pub fn schedule(&mut self, focus: Focus, region: Bounds, travel: Option<f64>, budget: u32) {
        self.viewer = focus.viewer;
        let lead = focus.lead * (LEAD * self.lattice.bricks as f64);
        let focus = focus.point;
        if focus.distance(self.resting_focus) > BRICK_VOXELS as f64 * self.lattice.voxel_size(0) {
            (self.resting_focus, self.resting_top) = (focus, self.lattice.levels - 1);
        }
        self.batch.clear(self.brick_count());
        let Self { lattice, batch, levels, .. } = self;
        for (index, level) in (0..).zip(levels.iter_mut()) {
            level.drift += travel.unwrap_or(f64::INFINITY) / lattice.voxel_size(index);
        }
        let finest_can_wait =
            levels.iter().find(|level| level.dirty_box.is_some()).is_some_and(Level::can_wait);
        let order =
            &mut std::array::from_fn::<_, { MAX_LEVELS as usize }, _>(|i| i)[..levels.len()];
        order.sort_unstable_by_key(|&i| {
            std::cmp::Reverse((levels[i].origin.is_none(), levels[i].waited, i))
        });
        // A level that is added on top may not hold those within it, which then cannot wait.
        let mut has_new_top = false;
        for &mut slot in order {
            let is_top = slot + 1 == levels.len();
            let parent = levels.get(slot + 1).and_then(Level::window);
            let (level, index) = (&mut levels[slot], slot as u32);
            let region = lattice.bricks_near(index, region, MARGIN_VOXELS);
            let focus = lattice.in_bricks(index, focus) + lead;
            let region = if is_top { region } else { level.local_region(focus, region) };
            let origin = level.wanted_origin(focus, region, parent);
            let cost = level.cost(origin);
            let is_hardly_stale =
                level.origin == Some(origin) && (level.can_wait() || finest_can_wait);
            let must_follow = has_new_top && level.origin.is_some_and(|old| old != origin);
            let over_budget =
                batch.levels != 0 && batch.bricks.len() as u32 + cost > budget && !must_follow;
            if cost > 0 && (over_budget || is_hardly_stale) {
                batch.is_over_budget |= !is_hardly_stale;
                level.waited += 1;
                continue;
            }
            if cost > 0 {
                has_new_top |= level.origin.is_none();
                level.scroll_to(origin);
                batch.add(level, index, base(origin, lattice.bricks));
            }
            level.clean();
        }
    }

    /// Fills the batch of a new, single level with all of it, at `origin`.
    pub fn schedule_window(&mut self, origin: I64Vec3) {
        self.batch.clear(self.brick_count());
        let level = &mut self.levels[0];
        level.scroll_to(origin);
        self.batch.add(level, 0, base(origin, self.lattice.bricks));
    }

    /// The level and place on the lattice of each brick in the batch.
    pub fn batch_places(&self) -> impl Iterator<Item = (u32, I64Vec3)> {
        let side = self.lattice.bricks;
        self.batch.bricks.iter().map(move |&DirtyBrick { address, .. }| {
            let (index, level) = (i64::from(address), address / side.pow(3) as u32);
            let (wrapped, origin) = (
                I64Vec3::new(index, index / side, index / (side * side)),
                self.origin(level as usize),
            );
            (level, origin + ((wrapped - origin) & (side - 1)))
        })
    }

    /// Levels that have been added on top count once all below them are voxelized.
    fn coarsest_usable(&self) -> usize {
        let ends_run = |pair: &[Level]| pair[0].origin.is_some() && pair[1].origin.is_none();
        self.levels.windows(2).position(ends_run).unwrap_or(self.levels.len() - 1)
    }

    /// The finest level that lies within all the coarser ones.
    fn finest_usable(&self) -> usize {
        let nested = |pair: &[Level]| match (pair[0].window(), pair[1].window()) {
            (Some(inner), Some(outer)) => {
                inner.start.cmpge(2 * outer.start).all() && inner.end.cmple(2 * outer.end).all()
            }
            _ => false,
        };
        self.levels[..=self.coarsest_usable()]
            .windows(2)
            .rposition(|pair| !nested(pair))
            .map_or(0, |outside| outside + 1)
    }

    fn origin(&self, level: usize) -> I64Vec3 {
        self.levels.get(level).and_then(|level| level.origin).unwrap_or_default()
    }

    /// The point that kernels measure from: the middle of the finest usable level.
    pub fn reference(&self) -> DVec3 {
        let finest = self.finest_usable();
        self.lattice.corner(finest as u32, self.origin(finest) + self.lattice.bricks / 2)
    }

    /// The levels that rays and cones go through.
    pub fn usable_levels(&self) -> RangeInclusive<u32> {
        self.finest_usable() as u32..=self.coarsest_usable() as u32
    }

    /// The world box of a level's cells.
    pub fn bounds(&self, level: u32) -> Bounds {
        let corner = |bricks| self.lattice.corner(level, self.origin(level as usize) + bricks);
        Bounds { min: corner(0), max: corner(self.lattice.bricks) }
    }

    /// That of the coarsest.
    pub fn outer_bounds(&self) -> Bounds {
        self.bounds(self.coarsest_usable() as u32)
    }

    pub fn uniform(&self, region: Bounds, has_sheets: bool, controls: Controls) -> ClipmapUniform {
        let (lattice, reference) = (&self.lattice, self.reference());
        let base_of = |level| base(self.origin(level), lattice.bricks);
        let levels = std::array::from_fn(|level| {
            let voxel_size = lattice.voxel_size(level as u32);
            let corner = lattice.corner(level as u32, base_of(level));
            let to_coarser = (base_of(level) / 2 - base_of(level + 1)) * BRICK_VOXELS;
            LevelWindow {
                offset: ((reference - corner) / voxel_size + 0.5).as_vec3(),
                scale: voxel_size.recip() as f32,
                low: ((self.origin(level) - base_of(level)) * BRICK_VOXELS).as_ivec3(),
                padding: 0,
                to_coarser: to_coarser.as_ivec3().extend(0),
            }
        });
        let coarsest = self.coarsest_usable() as u32;
        let (margin, outer) = (3.0 * lattice.voxel_size(coarsest), self.outer_bounds());
        ClipmapUniform {
            reference: reference.into(),
            least: ((region.min - margin).max(outer.min) - reference).as_vec3(),
            finest: self.finest_usable() as u32,
            greatest: ((region.max + margin).min(outer.max) - reference).as_vec3(),
            coarsest,
            brick_bits: lattice.bricks.ilog2(),
            side: (lattice.bricks * BRICK_VOXELS) as i32,
            strength: controls.strength,
            max_chain: MAX_CHAIN,
            focus: (self.viewer - reference).as_vec3(),
            ambient: controls.ambient,
            has_sheets: has_sheets.into(),
            first_unhurried: self.resting_top.min(coarsest),
            levels,
        }
    }
}

/// The brick that a level at `origin` counts its coordinates from.
fn base(origin: I64Vec3, side: i64) -> I64Vec3 {
    origin & !(side - 1)
}
