//! The scene as voxels, and the light on them. Nothing here knows of views.

pub(crate) mod cache;
pub(crate) mod clipmap;
mod effort;
pub(crate) mod irradiance;
pub(crate) mod lights;
pub(crate) mod pyramid;
mod settings;
mod sharing;
mod site;
pub(crate) mod trace;
mod volume;
pub(crate) mod voxels;

use glam::DVec3;
use voxlight_plan::{Buffer, Capabilities, Plan};
use voxlight_scene::Bounds;

pub(crate) use self::clipmap::Focus;
pub(crate) use self::effort::Effort;
use self::effort::Pacer;
use self::lights::Sky;
use self::sharing::{nearest_site, share_out};
use self::site::Site;
use self::volume::{Load, Volume};
use self::voxels::BakedStore;
use crate::baked::Baked;
use crate::content::{Content, Extent};
use crate::controls::Controls;
use crate::error::{Error, require_or};
use crate::settings::{Gather, Revoxelize, Settings};
use crate::tuning::SETTLING_FRAMES;

pub(crate) struct World {
    pub settings: Settings,
    pub exposure: f32,
    pub pacer: Pacer,
    /// As of the last update.
    pub controls: Controls,
    pub is_revoxelize_requested: bool,
    /// Whether the last update had more distant foci than there can be sites.
    pub lacks_sites: bool,
    /// There is always one.
    sites: Vec<Site>,
    /// The site that views and users' kernels read.
    current: usize,
    capabilities: Capabilities,
    baked: Option<BakedStore>,
    /// What to light, as of the changes that have been voxelized.
    lit: Extent,
    /// Updates since the scene or its lights changed. No history depends on it.
    unchanged_frames: u32,
    /// Counts the times that all light was dropped, so that views can drop theirs.
    pub restarts: u32,
    /// Counts the times that any voxels changed.
    pub voxelizations: u32,
}

impl World {
    pub fn new(plan: &mut Plan, settings: Settings, capabilities: Capabilities) -> Self {
        let settings = volume::fitted(settings, capabilities);
        Self {
            settings,
            exposure: 1.0,
            pacer: Pacer::default(),
            controls: Controls::default(),
            is_revoxelize_requested: false,
            lacks_sites: false,
            sites: vec![Site::new(plan, &settings, Focus::default(), Sky::default())],
            current: 0,
            capabilities,
            baked: None,
            lit: Extent::EMPTY,
            unchanged_frames: 0,
            restarts: 0,
            voxelizations: 0,
        }
    }

    pub fn effort(&self) -> Effort {
        self.pacer.effort(self.settings.time_budget)
    }

    /// What there is to light. The settings' bounds have no detail, so voxels grow to hold them.
    pub fn extent(&self, content: &mut Content) -> Extent {
        let baked = self.baked.as_ref().map_or(Bounds::EMPTY, |baked| baked.bounds);
        let given = self.settings.bounds.map(|all| Extent { all, ..Extent::EMPTY });
        given.unwrap_or_else(|| content.extent().with(baked, false))
    }

    /// Gives each focus a site, and readies each site for the frame. There is a focus.
    pub fn prepare(
        &mut self,
        plan: &mut Plan,
        content: &mut Content,
        foci: &[Focus],
    ) -> Result<(), Error> {
        let is_requested =
            std::mem::take(&mut self.is_revoxelize_requested) || self.volume().is_none();
        let is_held = self.settings.revoxelize == Revoxelize::OnRequest && !is_requested;
        if !is_held {
            self.follow_extent(plan, content);
        }
        let mut extent = self.lit;
        if extent.all.is_empty() {
            extent.all = Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE };
        }
        require_or(extent.all.size().max_element() < 1e15, Error::TooLarge)?;
        let effort = self.effort();
        let Self { settings, sites, capabilities, baked, .. } = self;
        let load =
            Load { settings, capabilities: *capabilities, extent, content, baked: baked.as_ref() };
        let finest = (load.lattice().side(0), extent.all);
        self.lacks_sites = !share_out(plan, settings, sites, foci, finest);
        self.current = nearest_site(sites, foci[0].point);

        let (mut is_restart, mut is_changed) = (true, false);
        for site in sites {
            let outlook = site.prepare(plan, &load, effort, is_held);
            is_restart &= outlook.is_new;
            is_changed |= outlook.is_changed;
        }
        content.changes.finish(is_held);
        self.controls = content.controls;
        self.restarts = self.restarts.wrapping_add(is_restart.into());
        self.unchanged_frames =
            if is_changed { 0 } else { self.unchanged_frames.saturating_add(1) };
        Ok(())
    }

    fn follow_extent(&mut self, plan: &mut Plan, content: &mut Content) {
        let extent = self.extent(content);
        // Voxels that were sized for an empty world say nothing about the one that arrives.
        if std::mem::replace(&mut self.lit, extent).all.is_empty() && !extent.all.is_empty() {
            self.reset(plan);
        }
    }

    /// Readies the site nearest `focus` for a view, whose rays will mark the surfels that they meet.
    pub fn open_to_view(&mut self, content: &Content, focus: DVec3) -> Result<(), Error> {
        self.current = nearest_site(&self.sites, focus);
        let site = &mut self.sites[self.current];
        let volume = site.volume.as_mut().ok_or(Error::NotUpdated)?;
        if matches!(self.settings.gather, Gather::Rays { .. }) {
            volume.cache.note_sightings();
        }
        site.refresh_bindings(content);
        Ok(())
    }

    /// That of the last view, or after an update that of the first focus.
    pub fn site(&self) -> &Site {
        &self.sites[self.current]
    }

    pub fn volume(&self) -> Option<&Volume> {
        self.site().volume.as_ref()
    }

    pub fn volumes(&self) -> impl Iterator<Item = &Volume> {
        self.sites.iter().filter_map(|site| site.volume.as_ref())
    }

    /// The position that kernels measure from.
    pub fn reference(&self) -> DVec3 {
        self.volume().map_or(DVec3::ZERO, |volume| volume.clipmap.reference())
    }

    /// The side of the finest voxels, in metres.
    pub fn voxel_size(&self) -> f64 {
        self.volume().map_or(0.0, |volume| volume.clipmap.lattice.voxel_size(0))
    }

    pub fn has_sheets(&self) -> bool {
        self.volume().is_some_and(|volume| volume.voxels.has_sheets())
    }

    pub fn cache_frame(&self) -> u32 {
        self.volume().map_or(0, |volume| volume.cache.frame())
    }

    pub fn is_out_of_reach(&self) -> bool {
        let region = self.lit.all;
        !region.is_empty() && self.volumes().any(|volume| !volume.clipmap.lattice.holds(region))
    }

    pub fn voxelize(&mut self, plan: &mut Plan, content: &Content) {
        for Volume { clipmap, voxels, .. } in self.sites.iter().flat_map(|site| &site.volume) {
            if let Some(baked) = self.baked.as_mut().filter(|_| !clipmap.batch.bricks.is_empty()) {
                baked.choose(plan, clipmap);
            }
            voxels.voxelize(plan, clipmap, content, self.baked.as_ref());
            self.voxelizations = self.voxelizations.wrapping_add(clipmap.batch.levels.min(1));
        }
    }

    pub fn relight_cache(&self, plan: &mut Plan) {
        for Site { volume, bindings, .. } in &self.sites {
            if let Some(Volume { cache, voxels, .. }) = volume {
                cache.relight(plan, bindings, voxels.has_sheets());
            }
        }
    }

    pub fn update_probe_grid(&self, plan: &mut Plan) {
        for Site { volume, bindings, .. } in &self.sites {
            if let Some(Volume { clipmap, cache, grid: Some(grid), .. }) = volume
                && cache.is_awake()
            {
                grid.update(plan, bindings, clipmap, cache.frame());
            }
        }
    }

    pub fn build_pyramid(&mut self, plan: &mut Plan) {
        for Site { volume, pyramid, bindings, .. } in &mut self.sites {
            if let (Some(Volume { cache, .. }), Some(pyramid)) = (volume, pyramid) {
                pyramid.build(plan, bindings, self.exposure, cache.is_awake());
            }
        }
    }

    pub fn set_sky(&mut self, sky: Sky) {
        let (first, rest) = self.sites.split_at_mut(1);
        rest.iter_mut().for_each(|site| site.lights.set_sky(sky.clone()));
        first[0].lights.set_sky(sky);
    }

    pub fn set_baked(&mut self, plan: &mut Plan, baked: &Baked) {
        let old = self.baked.replace(BakedStore::new(plan, baked));
        old.iter().flat_map(BakedStore::buffers).for_each(|buffer| plan.free(buffer));
        self.reset(plan);
    }

    pub fn reset(&mut self, plan: &mut Plan) {
        self.sites.iter_mut().for_each(|site| site.reset(plan));
    }

    pub fn is_settled(&self) -> bool {
        let is_caught_up =
            self.volume().is_some() && self.volumes().all(|volume| !volume.clipmap.is_behind());
        let is_afresh = self.settings.revoxelize == Revoxelize::EveryFrame;
        is_caught_up && (is_afresh || self.unchanged_frames >= SETTLING_FRAMES - 1)
    }

    pub fn bytes(&self) -> u64 {
        self.sites.iter().map(Site::bytes).sum::<u64>()
            + self.baked.iter().flat_map(BakedStore::buffers).map(Buffer::size).sum::<u64>()
    }

    pub fn free(self, plan: &mut Plan) {
        self.sites.into_iter().for_each(|site| site.free(plan));
        self.baked.iter().flat_map(BakedStore::buffers).for_each(|buffer| plan.free(buffer));
    }
}
