//! The scene as voxels, and the light on them. Nothing here knows of views.

pub(crate) mod cache;
pub(crate) mod clipmap;
pub(crate) mod irradiance;
pub(crate) mod lights;
pub(crate) mod pyramid;
pub(crate) mod trace;
mod volume;
pub(crate) mod voxels;

use glam::DVec3;
use voxlight_plan::{Binding, Buffer, Capabilities, Plan, SUBMISSION_STEPS};
use voxlight_scene::Bounds;
use voxlight_voxel::pool::CLUSTER_TRIANGLES;

use self::irradiance::ProbeGrid;
use self::lights::Lights;
use self::pyramid::Pyramid;
use self::volume::{Load, Volume};
use self::voxels::BakedStore;
use crate::baked::Baked;
use crate::content::Content;
use crate::error::{Error, require};
use crate::settings::{Gather, Revoxelize, Settings};
use crate::tuning::{SETTLING_FRAMES, STEADY_GRID_PERIOD};

pub(crate) struct World {
    pub settings: Settings,
    pub lights: Lights,
    /// `None` until the first update.
    pub volume: Option<Volume>,
    pub pyramid: Option<Pyramid>,
    /// What kernels bind to trace rays and read light.
    pub bindings: Vec<Binding>,
    pub exposure: f32,
    pub is_revoxelize_requested: bool,
    capabilities: Capabilities,
    baked: Option<BakedStore>,
    /// The box to light, as of the changes that have been voxelized.
    region: Bounds,
    /// Updates since the scene or its lights changed. No history depends on it.
    unchanged_frames: u32,
    /// Counts the times that all light was dropped, so that views can drop theirs.
    pub restarts: u32,
}

impl World {
    pub fn new(plan: &mut Plan, settings: Settings, capabilities: Capabilities) -> Self {
        Self {
            settings,
            lights: Lights::new(plan),
            volume: None,
            pyramid: settings.wants_pyramid().then(|| Pyramid::new(plan, settings.cells)),
            bindings: Vec::new(),
            exposure: 1.0,
            is_revoxelize_requested: false,
            capabilities,
            baked: None,
            region: Bounds::EMPTY,
            unchanged_frames: 0,
            restarts: 0,
        }
    }

    /// Decides on the CPU what this frame voxelizes, and uploads all that its kernels need to know.
    pub fn prepare(
        &mut self,
        plan: &mut Plan,
        content: &mut Content,
        focus: DVec3,
    ) -> Result<(), Error> {
        let is_requested =
            std::mem::take(&mut self.is_revoxelize_requested) || self.volume.is_none();
        let is_held = self.settings.revoxelize == Revoxelize::OnRequest && !is_requested;
        if !is_held {
            self.follow_region(plan, content);
        }
        let region = match self.region.is_empty() {
            true => Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE },
            false => self.region,
        };
        require(region.size().max_element() < 1e15, "the scene is too large to light")?;
        let baked = self.baked.as_ref();
        let area = &|| content.area() + baked.map_or(0.0, BakedStore::area);
        let load = Load { region, area, baked };
        let mut volume =
            Volume::fit(self.volume.take(), plan, &self.settings, self.capabilities, load);

        let has_new_light = self.lights.follow(content, volume.clipmap.lattice.voxel_size(0));
        let has_new_shape = !is_held && !content.changes.regions.is_empty();
        self.restarts = self.restarts.wrapping_add(volume.clipmap.is_empty().into());
        let is_changed = has_new_light || has_new_shape || volume.clipmap.is_empty();
        self.unchanged_frames =
            if is_changed { 0 } else { self.unchanged_frames.saturating_add(1) };
        self.schedule(&mut volume, content, focus, region, is_held);

        let Volume { clipmap, voxels, cache, .. } = &mut volume;
        voxels.ask_demand(plan, clipmap.batch.bricks.is_empty());
        if is_changed || !clipmap.batch.bricks.is_empty() {
            cache.wake();
        }
        cache.prepare(plan, &self.settings, clipmap, voxels.surfel_capacity, &self.lights.stirred);
        self.lights.upload(plan, content, clipmap.reference());
        voxels.upload(plan, clipmap, region, content);
        if let Some(baked) = self.baked.as_mut().filter(|_| !clipmap.batch.bricks.is_empty()) {
            baked.choose(plan, clipmap);
        }
        if let Some(pyramid) = &self.pyramid {
            pyramid.upload(plan, &self.settings, clipmap);
        }
        self.volume = Some(volume);
        self.refresh_bindings(content);
        Ok(())
    }

    fn follow_region(&mut self, plan: &mut Plan, content: &mut Content) {
        let baked = self.baked.as_ref().map_or(Bounds::EMPTY, |baked| baked.bounds);
        let region = self.settings.bounds.unwrap_or_else(|| content.bounds().union(baked));
        // Voxels that were sized for an empty world say nothing about the one that arrives.
        if std::mem::replace(&mut self.region, region).is_empty() && !region.is_empty() {
            self.reset(plan);
        }
    }

    /// Marks the bricks that changes have outdated, and picks the frame's batch of them.
    fn schedule(
        &self,
        volume: &mut Volume,
        content: &mut Content,
        focus: DVec3,
        region: Bounds,
        is_held: bool,
    ) {
        let (clipmap, changes) = (&mut volume.clipmap, &mut content.changes);
        if self.settings.revoxelize == Revoxelize::EveryFrame {
            clipmap.invalidate();
            volume.cache.restart();
        }
        let mut travel = None;
        if is_held {
            changes.hold();
        } else {
            if !changes.regions.is_empty() && !clipmap.is_empty() {
                changes.regions.iter().for_each(|&region| clipmap.mark(region));
                travel =
                    (self.settings.revoxelize == Revoxelize::Changes).then_some(changes.travel);
            }
            changes.clear();
        }
        // A new clipmap is built at once, unless a frame of that could make a driver reset the device.
        let triangles = content.cluster_slots() as f32 * CLUSTER_TRIANGLES as f32;
        let at_once =
            clipmap.is_empty() && triangles * clipmap.lattice.levels as f32 <= SUBMISSION_STEPS;
        clipmap.schedule(
            focus,
            region,
            travel,
            if at_once { u32::MAX } else { self.settings.brick_budget },
        );
    }

    /// Readies the bindings for a view, whose rays will mark the surfels that they meet.
    pub fn open_to_view(&mut self, content: &Content) -> Result<(), Error> {
        let volume = self.volume.as_mut().ok_or(Error::Invalid("call update before gather"))?;
        if matches!(self.settings.gather, Gather::Rays { .. }) {
            volume.cache.note_sightings();
        }
        self.refresh_bindings(content);
        Ok(())
    }

    /// The position that kernels measure from.
    pub fn reference(&self) -> DVec3 {
        self.volume.as_ref().map_or(DVec3::ZERO, |volume| volume.clipmap.reference())
    }

    /// The side of the finest voxels, in metres.
    pub fn voxel_size(&self) -> f64 {
        self.volume.as_ref().map_or(0.0, |volume| volume.clipmap.lattice.voxel_size(0))
    }

    pub fn has_sheets(&self) -> bool {
        self.volume.as_ref().is_some_and(|volume| volume.voxels.has_sheets())
    }

    pub fn cache_frame(&self) -> u32 {
        self.volume.as_ref().map_or(0, |volume| volume.cache.frame())
    }

    /// Buffers are replaced as they grow, which any change to the scene may cause.
    fn refresh_bindings(&mut self, content: &Content) {
        let Some(Volume { voxels, cache, grid, .. }) = &self.volume else { return };
        self.bindings.clear();
        self.bindings.extend(voxels.bindings().into_iter().chain(cache.bindings()));
        self.bindings.extend(content.bindings().into_iter().chain(self.lights.bindings()));
        self.bindings.extend(self.pyramid.iter().flat_map(Pyramid::bindings));
        self.bindings.extend(grid.iter().flat_map(ProbeGrid::bindings));
    }

    pub fn voxelize(&self, plan: &mut Plan, content: &Content) {
        if let Some(Volume { clipmap, voxels, .. }) = &self.volume {
            voxels.voxelize(plan, clipmap, content, self.baked.as_ref());
        }
    }

    pub fn relight_cache(&self, plan: &mut Plan) {
        if let Some(Volume { cache, .. }) = &self.volume {
            cache.relight(plan, &self.bindings);
        }
    }

    pub fn update_probe_grid(&self, plan: &mut Plan) {
        if let Some(Volume { clipmap, cache, grid: Some(grid), .. }) = &self.volume
            && cache.is_awake()
        {
            // Pixels that are lit from the grid alone would show its noise.
            let period = if self.settings.gather == Gather::Grid { 1 } else { STEADY_GRID_PERIOD };
            grid.update(plan, &self.bindings, clipmap, cache.frame(), period);
        }
    }

    pub fn build_pyramid(&self, plan: &mut Plan) {
        if let Some(pyramid) = &self.pyramid {
            pyramid.build(plan, &self.bindings, self.exposure);
        }
    }

    pub fn set_baked(&mut self, plan: &mut Plan, baked: &Baked) {
        let old = self.baked.replace(BakedStore::new(plan, baked));
        old.iter().flat_map(BakedStore::buffers).for_each(|buffer| plan.free(buffer));
        self.reset(plan);
    }

    pub fn reset(&mut self, plan: &mut Plan) {
        if let Some(volume) = self.volume.take() {
            volume.free(plan);
        }
    }

    pub fn is_settled(&self) -> bool {
        let is_caught_up = self.volume.as_ref().is_some_and(|volume| !volume.clipmap.is_behind());
        let is_afresh = self.settings.revoxelize == Revoxelize::EveryFrame;
        is_caught_up && (is_afresh || self.unchanged_frames >= SETTLING_FRAMES - 1)
    }

    pub fn bytes(&self) -> u64 {
        self.lights.bytes()
            + self.volume.as_ref().map_or(0, Volume::bytes)
            + self.pyramid.as_ref().map_or(0, Pyramid::bytes)
            + self.baked.iter().flat_map(BakedStore::buffers).map(Buffer::size).sum::<u64>()
    }

    pub fn free(mut self, plan: &mut Plan) {
        self.reset(plan);
        self.lights.free(plan);
        self.baked.iter().flat_map(BakedStore::buffers).for_each(|buffer| plan.free(buffer));
        if let Some(pyramid) = self.pyramid {
            pyramid.free(plan);
        }
    }
}
