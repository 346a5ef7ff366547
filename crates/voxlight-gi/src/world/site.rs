//! The world around one focus: a clipmap, and all that is measured from its reference point.

use voxlight_plan::{Binding, Plan, SUBMISSION_STEPS};
use voxlight_voxel::pool::CLUSTER_TRIANGLES;

use super::irradiance::ProbeGrid;
use super::lights::{Lights, Sky};
use super::pyramid::Pyramid;
use super::volume::{Load, Volume};
use super::{Effort, Focus};
use crate::content::Content;
use crate::settings::{Revoxelize, Settings};

pub(crate) struct Site {
    pub focus: Focus,
    /// Updates since a camera last needed it.
    pub idle_frames: u32,
    pub lights: Lights,
    /// `None` until the first update.
    pub volume: Option<Volume>,
    pub pyramid: Option<Pyramid>,
    /// What kernels bind to trace rays and read light.
    pub bindings: Vec<Binding>,
}

impl Site {
    pub fn new(plan: &mut Plan, settings: &Settings, focus: Focus, sky: Sky) -> Self {
        let mut lights = Lights::new(plan);
        lights.set_sky(sky);
        Self {
            focus,
            idle_frames: 0,
            lights,
            volume: None,
            pyramid: settings.wants_pyramid().then(|| Pyramid::new(plan, settings.cells)),
            bindings: Vec::new(),
        }
    }

    /// Decides on the CPU what this frame voxelizes, and uploads all that its kernels need to know.
    /// `is_held` leaves changed shapes for later.
    pub(super) fn prepare(
        &mut self,
        plan: &mut Plan,
        load: &Load,
        effort: Effort,
        is_held: bool,
    ) -> Outlook {
        let Load { settings, content, extent, .. } = *load;
        let mut volume = Volume::fit(self.volume.take(), plan, load);
        let is_new = volume.clipmap.is_empty();
        let has_new_light = self.lights.follow(content, volume.clipmap.lattice.voxel_size(0));
        let has_new_shape = !is_held && !content.changes.regions.is_empty();
        let is_changed = has_new_light || has_new_shape || is_new;
        schedule(&mut volume, load, self.focus, has_new_shape);

        let Volume { clipmap, voxels, cache, .. } = &mut volume;
        voxels.ask_demand(plan, clipmap.batch.bricks.is_empty());
        cache.follow(is_changed, &clipmap.batch);
        cache.prepare(
            plan,
            settings,
            effort,
            clipmap,
            voxels.surfel_capacity,
            &self.lights.stirred,
        );
        self.lights.upload(plan, content, clipmap.reference());
        voxels.upload(plan, clipmap, extent.all, content);
        if let Some(pyramid) = &mut self.pyramid {
            pyramid.upload(plan, settings, clipmap, extent.all);
        }
        self.volume = Some(volume);
        self.refresh_bindings(content);
        Outlook { is_new, is_changed }
    }

    /// Buffers are replaced as they grow, which any change to the scene may cause.
    pub fn refresh_bindings(&mut self, content: &Content) {
        let Some(Volume { voxels, cache, grid, .. }) = &self.volume else { return };
        self.bindings.clear();
        self.bindings.extend(voxels.bindings().into_iter().chain(cache.bindings()));
        self.bindings.extend(content.bindings().into_iter().chain(self.lights.bindings()));
        self.bindings.extend(self.pyramid.iter().flat_map(Pyramid::bindings));
        self.bindings.extend(grid.iter().flat_map(ProbeGrid::bindings));
    }

    pub fn reset(&mut self, plan: &mut Plan) {
        self.bindings.clear();
        if let Some(volume) = self.volume.take() {
            volume.free(plan);
        }
    }

    pub fn bytes(&self) -> u64 {
        self.lights.bytes()
            + self.volume.as_ref().map_or(0, Volume::bytes)
            + self.pyramid.as_ref().map_or(0, Pyramid::bytes)
    }

    pub fn free(mut self, plan: &mut Plan) {
        self.reset(plan);
        self.lights.free(plan);
        if let Some(pyramid) = self.pyramid {
            pyramid.free(plan);
        }
    }
}

/// What a frame brings to a site.
pub(super) struct Outlook {
    /// Whether it starts with no light.
    pub is_new: bool,
    pub is_changed: bool,
}

/// Marks the bricks that changes have outdated, and picks the frame's batch of them.
fn schedule(volume: &mut Volume, load: &Load, focus: Focus, has_new_shape: bool) {
    let Load { settings, content, extent, .. } = *load;
    let (clipmap, changes) = (&mut volume.clipmap, &content.changes);
    if settings.revoxelize == Revoxelize::EveryFrame {
        clipmap.invalidate();
        volume.cache.restart();
    }
    let mut travel = None;
    if has_new_shape && !clipmap.is_empty() {
        changes.regions.iter().for_each(|&region| clipmap.mark(region));
        travel = (settings.revoxelize == Revoxelize::Changes).then_some(changes.travel);
    }
    // A new clipmap is built at once, unless a frame of that could make a driver reset the device.
    let triangles = content.cluster_slots() as f32 * CLUSTER_TRIANGLES as f32;
    let at_once =
        clipmap.is_empty() && triangles * clipmap.lattice.levels as f32 <= SUBMISSION_STEPS;
    volume.may_trim |= at_once && settings.revoxelize != Revoxelize::EveryFrame;
    let budget = if at_once { u32::MAX } else { settings.brick_budget };
    clipmap.schedule(focus, extent.all, travel, budget);
}
