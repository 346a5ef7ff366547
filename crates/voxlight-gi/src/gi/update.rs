//! One frame's work on the world.

use glam::DVec3;
use voxlight_plan::{Plan, SUBMISSION_STEPS};
use voxlight_scene::Bounds;
use voxlight_voxel::pool::CLUSTER_TRIANGLES;

use super::Gi;
use crate::error::require;
use crate::gather::Surroundings;
use crate::irradiance::ProbeGrid;
use crate::pyramid::Pyramid;
use crate::relighting::Relighting;
use crate::settling::Settling;
use crate::volume::Volume;
use crate::{Error, Revoxelize};

/// A light or emitter that moves this many of the finest voxels in a frame counts as switched.
const SWITCHING_VOXELS: f64 = 32.0;

impl Gi {
    /// Plans one frame's work on the world: voxelizing what changed, and lighting the voxels.
    /// Detail is finest around `focus`, which is usually the camera.
    pub fn update(&mut self, focus: DVec3) -> Result<(), Error> {
        require(focus.is_finite(), "the focus must be finite")?;
        self.finish_update();
        self.plan.pass("gi.voxelize");
        self.content.commit(&mut self.plan);
        if self.content.changes.lights.drain(..).count() > 0 {
            let far = self.switching_distance();
            let share = self.lights.set_punctual(self.content.lights.packed(), far);
            share.into_iter().for_each(|share| self.settling.disturb(share));
        }
        let afresh = self.settings.revoxelize == Revoxelize::EveryFrame;
        let requested = std::mem::take(&mut self.revoxelize_requested) || self.volume.is_none();
        let held = self.settings.revoxelize == Revoxelize::OnRequest && !requested;
        if !held {
            let region = self.settings.bounds.unwrap_or_else(|| self.content.bounds());
            // Voxels that were sized for an empty world say nothing about the one that arrives.
            if std::mem::replace(&mut self.region, region).is_empty() && !region.is_empty() {
                self.reset();
            }
        }
        let region = self.region;
        let region = if region.is_empty() {
            Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE }
        } else {
            region
        };
        require(region.size().max_element() < 1e15, "the scene is too large to light")?;
        let device = (&self.settings, self.capabilities);
        let rebuilt = Volume::fit(&mut self.volume, &mut self.plan, device, &self.content, region);
        self.settling.advance();
        self.lights.refresh_emitters(&mut self.content);
        let travel = self.apply_changes(rebuilt || afresh, held);
        self.voxelize(focus, region, travel);
        self.refresh_bindings();
        self.owe_lighting();
        Ok(())
    }

    fn voxelize(&mut self, focus: DVec3, region: Bounds, travel: Option<f64>) {
        let Some(Volume { clipmap, voxels, .. }) = &mut self.volume else { return };
        let (plan, content) = (&mut self.plan, &mut self.content);
        // A new clipmap is built at once, unless a frame of that could make a driver reset the device.
        let triangles = content.cluster_slots() as f32 * CLUSTER_TRIANGLES as f32;
        let at_once =
            clipmap.is_empty() && triangles * clipmap.lattice.levels as f32 <= SUBMISSION_STEPS;
        let budget = if at_once { u32::MAX } else { self.settings.brick_budget };
        clipmap.schedule(focus, region, travel, budget);
        if !clipmap.batch.bricks.is_empty() {
            self.settling.wake();
            content.baked.iter_mut().for_each(|baked| baked.choose(plan, clipmap));
        }
        let relight = !self.settling.is_frozen();
        self.lights.upload(plan, content, voxels, clipmap.reference(), relight);
        voxels.write_uniform(plan, &clipmap.uniform(region));
        voxels.voxelize(plan, clipmap, content);
    }

    /// Buffers are replaced as they grow, which any change to the scene may cause.
    fn refresh_bindings(&mut self) {
        let Some(Volume { voxels, grid, .. }) = &self.volume else { return };
        self.bindings.clear();
        self.bindings.extend(
            voxels
                .bindings()
                .into_iter()
                .chain(self.content.bindings())
                .chain(self.lights.bindings()),
        );
        self.bindings.extend(self.pyramid.iter().flat_map(Pyramid::bindings));
        self.bindings.extend(grid.iter().flat_map(ProbeGrid::bindings));
    }

    fn owe_lighting(&mut self) {
        let has_sightings = std::mem::take(&mut self.has_sightings);
        let volume = self.volume.as_ref().filter(|_| !self.settling.is_frozen());
        self.injection = volume.map(|Volume { voxels, .. }| {
            self.lights.injection(voxels, &self.settling, self.settings.bounces, has_sightings)
        });
        self.is_lit = false;
    }

    /// The plan, and what a view needs of the world. The view must plan any relighting.
    pub(super) fn surroundings(&mut self) -> (&mut Plan, Surroundings<'_>) {
        self.refresh_bindings();
        let unlit = self.volume.as_ref().filter(|_| !self.is_lit);
        let world = Surroundings {
            settings: &self.settings,
            bindings: &self.bindings,
            reference: self.reference(),
            exposure: self.exposure,
            averaged_frames: self.settling.averaged_frames(),
            is_resting: self.settling.is_resting(),
            has_sampled_lights: self.lights.has_sampled_lights(&self.content),
            relighting: unlit.map(|volume| Relighting {
                injection: self.injection,
                volume,
                pyramid: self.pyramid.as_ref(),
                settings: &self.settings,
                settling: &self.settling,
                bindings: &self.bindings,
                exposure: self.exposure,
            }),
        };
        (&mut self.plan, world)
    }

    /// Ends the last update, if no view has.
    pub(super) fn finish_update(&mut self) {
        if !self.is_lit {
            let (plan, world) = self.surroundings();
            world.relighting.iter().for_each(|relighting| relighting.run(plan));
            self.is_lit = true;
        }
    }

    /// Marks the bricks that changes have outdated, or with `all`, every one. While things
    /// keep moving, returns how far they went.
    fn apply_changes(&mut self, all: bool, held: bool) -> Option<f64> {
        let far = self.switching_distance();
        let (Some(volume), changes) = (&mut self.volume, &mut self.content.changes) else {
            return None;
        };
        let mut travel = None;
        if all {
            volume.clipmap.invalidate();
            self.settling = Settling::default();
        } else if held {
            changes.hold();
            return None;
        } else if !changes.regions.is_empty() {
            changes.regions.iter().for_each(|&region| volume.clipmap.mark(region));
            travel =
                Some(changes.travel).filter(|_| self.settings.revoxelize == Revoxelize::Changes);
            self.settling.disturb(changes.light_share.max((changes.emitter_travel / far) as f32));
        }
        changes.clear();
        travel
    }

    fn switching_distance(&self) -> f64 {
        let voxel_size =
            self.volume.as_ref().map_or(0.0, |volume| volume.clipmap.lattice.voxel_size(0));
        SWITCHING_VOXELS * voxel_size.max(f64::MIN_POSITIVE)
    }
}
