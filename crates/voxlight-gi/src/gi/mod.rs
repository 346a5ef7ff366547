//! The public face: a scene goes in, plans come out.

mod scene;
mod update;

use glam::DVec3;
use voxlight_plan::{Binding, Capabilities, Plan, Texture};
use voxlight_scene::Bounds;

use crate::content::Content;
use crate::error::require;
use crate::lights::{Injection, Lights};
use crate::pyramid::Pyramid;
use crate::settling::Settling;
use crate::volume::Volume;
use crate::{Error, Frame, Gather, Lighting, Revoxelize, Settings, Sky, View};

/// Figures about the last [`Gi::update`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    /// Clipmap levels.
    pub levels: u32,
    /// The side of the finest voxels, in metres.
    pub voxel_size: f64,
    /// Bricks that were voxelized.
    pub voxelized_bricks: u32,
    /// GPU memory in bytes, without that of views.
    pub bytes: u64,
}

/// Global illumination for one world.
pub struct Gi {
    plan: Plan,
    settings: Settings,
    capabilities: Capabilities,
    content: Content,
    lights: Lights,
    injection: Option<Injection>,
    /// Whether the last update's relighting has been planned.
    is_lit: bool,
    /// Whether a view has traced rays since the last update.
    has_sightings: bool,
    volume: Option<Volume>,
    pyramid: Option<Pyramid>,
    settling: Settling,
    bindings: Vec<Binding>,
    exposure: f32,
    /// The box to light, as of the changes that have been voxelized.
    region: Bounds,
    revoxelize_requested: bool,
}

impl Gi {
    /// An empty, dark world, for a device with these capabilities.
    pub fn new(settings: Settings, capabilities: Capabilities) -> Result<Self, Error> {
        settings.validate()?;
        let mut plan = Plan::new();
        Ok(Self {
            content: Content::new(&mut plan, capabilities),
            lights: Lights::new(&mut plan),
            pyramid: settings.wants_pyramid().then(|| Pyramid::new(&mut plan, settings.cells)),
            plan,
            settings,
            capabilities,
            injection: None,
            is_lit: true,
            has_sightings: false,
            volume: None,
            settling: Settling::default(),
            bindings: Vec::new(),
            exposure: 1.0,
            region: Bounds::EMPTY,
            revoxelize_requested: false,
        })
    }

    /// Replaces the sky, which starts black.
    pub fn set_sky(&mut self, sky: Sky) {
        if let Some(share) = self.lights.set_sky(sky) {
            self.settling.disturb(share);
        }
    }

    /// Sets the factor on all results, which are half floats. Pass the camera's exposure, so that
    /// daylight in lux does not overflow them. Changing it keeps all history.
    pub fn set_exposure(&mut self, exposure: f32) -> Result<(), Error> {
        require(
            exposure.is_normal() && exposure > 0.0,
            "the exposure must be positive and finite",
        )?;
        self.exposure = exposure;
        Ok(())
    }

    /// Under [`Revoxelize::OnRequest`], has the next update voxelize what has changed.
    pub fn request_revoxelize(&mut self) {
        self.revoxelize_requested = true;
    }

    /// Forgets all light, in every view too, as after loading another level.
    pub fn reset(&mut self) {
        if let Some(volume) = self.volume.take() {
            volume.free(&mut self.plan);
        }
    }

    /// Plans the lighting of one view, after [`Self::update`].
    pub fn gather(&mut self, view: &mut View, frame: &Frame) -> Result<Lighting, Error> {
        require(self.volume.is_some(), "call update before gather")?;
        let (plan, world) = self.surroundings();
        let lighting = view.gather(plan, &world, frame)?;
        self.is_lit = true;
        self.has_sightings = matches!(self.settings.gather, Gather::Rays { .. });
        Ok(lighting)
    }

    /// The work so far, for a back end to drain. Work that is left in it runs with the next.
    pub fn plan(&mut self) -> &mut Plan {
        self.finish_update();
        &mut self.plan
    }

    /// As [`Self::plan`], but the end of an update still waits for a gather, with which it overlaps.
    /// Until then, kernels of your own must not read the world's light.
    pub fn unfinished_plan(&mut self) -> &mut Plan {
        &mut self.plan
    }

    /// Whether more frames of an unchanged scene would only remove the last noise.
    pub fn is_settled(&self) -> bool {
        let caught_up = self.volume.as_ref().is_some_and(|volume| !volume.clipmap.is_behind());
        caught_up
            && (self.settling.is_settled() || self.settings.revoxelize == Revoxelize::EveryFrame)
    }

    /// The world position that kernels measure from. It follows the focus in steps.
    pub fn reference(&self) -> DVec3 {
        self.volume.as_ref().map_or(DVec3::ZERO, |volume| volume.clipmap.reference())
    }

    /// What your own kernels bind to use this crate's WGSL modules, as of the last update or gather.
    pub fn bindings(&self) -> &[Binding] {
        &self.bindings
    }

    /// The radiance pyramid, if there is one, and the cube that it spans. The six faces lie side by
    /// side along x, looking along −x, +x, −y, +y, −z and +z. Colour is premultiplied and pre-exposed.
    pub fn pyramid(&self) -> Option<(Texture, Bounds)> {
        Some((self.pyramid.as_ref()?.texture, self.volume.as_ref()?.clipmap.outer_bounds()))
    }

    /// The remaining work, which ends by releasing all GPU memory but that of views.
    pub fn free(mut self) -> Plan {
        self.reset();
        self.content.free(&mut self.plan);
        self.lights.bindings().into_iter().for_each(|(_, buffer)| self.plan.free(buffer));
        self.pyramid.into_iter().for_each(|pyramid| pyramid.free(&mut self.plan));
        self.plan
    }

    /// Figures about the last update.
    pub fn stats(&self) -> Stats {
        let bytes = self.content.bytes()
            + self.lights.bytes()
            + self.pyramid.as_ref().map_or(0, Pyramid::bytes);
        let Some(volume @ Volume { clipmap, .. }) = &self.volume else {
            return Stats { bytes, ..Stats::default() };
        };
        Stats {
            levels: clipmap.lattice.levels,
            voxel_size: clipmap.lattice.voxel_size(0),
            voxelized_bricks: clipmap.batch.bricks.len() as u32,
            bytes: bytes + volume.bytes(),
        }
    }
}
