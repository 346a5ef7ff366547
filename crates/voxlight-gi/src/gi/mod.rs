//! The public face: a scene goes in, plans come out.

mod frame;
mod scene;
mod view;

use glam::DVec3;
use voxlight_plan::{Binding, Capabilities, Plan, Texture};
use voxlight_scene::Bounds;

pub use self::view::View;
use crate::content::Content;
use crate::error::{Error, require};
use crate::settings::Settings;
use crate::world::World;
use crate::world::lights::Sky;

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
    content: Content,
    world: World,
}

impl Gi {
    /// An empty, dark world, for a device with these capabilities.
    pub fn new(settings: Settings, capabilities: Capabilities) -> Result<Self, Error> {
        settings.validate()?;
        let mut plan = Plan::new();
        let content = Content::new(&mut plan, capabilities);
        let world = World::new(&mut plan, settings, capabilities);
        Ok(Self { plan, content, world })
    }

    /// Replaces the sky, which starts black.
    pub fn set_sky(&mut self, sky: Sky) {
        self.world.lights.set_sky(sky);
    }

    /// Sets the factor on all results, which are half floats. Pass the camera's exposure, so that
    /// daylight in lux does not overflow them. Changing it keeps all history.
    pub fn set_exposure(&mut self, exposure: f32) -> Result<(), Error> {
        require(
            exposure.is_normal() && exposure > 0.0,
            "the exposure must be positive and finite",
        )?;
        self.world.exposure = exposure;
        Ok(())
    }

    /// Under [`Revoxelize::OnRequest`], has the next update voxelize what has changed.
    pub fn request_revoxelize(&mut self) {
        self.world.is_revoxelize_requested = true;
    }

    /// Forgets all light, in every view too, as after loading another level.
    pub fn reset(&mut self) {
        self.world.reset(&mut self.plan);
    }

    /// The work so far, for a back end to drain. Work that is left in it runs with the next.
    pub fn plan(&mut self) -> &mut Plan {
        &mut self.plan
    }

    /// Whether more frames of an unchanged scene would only remove the last noise.
    pub fn is_settled(&self) -> bool {
        self.world.is_settled()
    }

    /// The world position that kernels measure from. It follows the focus in steps.
    pub fn reference(&self) -> DVec3 {
        self.world.reference()
    }

    /// What your own kernels bind to use this crate's WGSL modules, as of the last update or gather.
    pub fn bindings(&self) -> &[Binding] {
        &self.world.bindings
    }

    /// The radiance pyramid, if there is one, and the cube that it spans. The six faces lie side by
    /// side along x, looking along −x, +x, −y, +y, −z and +z. Colour is premultiplied and pre-exposed.
    pub fn pyramid(&self) -> Option<(Texture, Bounds)> {
        Some((
            self.world.pyramid.as_ref()?.texture,
            self.world.volume.as_ref()?.clipmap.outer_bounds(),
        ))
    }

    /// The remaining work, which ends by releasing all GPU memory but that of views.
    pub fn free(mut self) -> Plan {
        self.world.free(&mut self.plan);
        self.content.free(&mut self.plan);
        self.plan
    }

    /// Figures about the last update.
    pub fn stats(&self) -> Stats {
        let clipmap = self.world.volume.as_ref().map(|volume| &volume.clipmap);
        Stats {
            levels: clipmap.map_or(0, |clipmap| clipmap.lattice.levels),
            voxel_size: self.world.voxel_size(),
            voxelized_bricks: clipmap.map_or(0, |clipmap| clipmap.batch.bricks.len() as u32),
            bytes: self.content.bytes() + self.world.bytes(),
        }
    }
}
