//! The public face: a scene goes in, plans come out.

mod controls;
mod frame;
mod scene;
mod stats;
mod view;

use glam::DVec3;
use voxlight_plan::{Binding, Capabilities, Plan, Texture};
use voxlight_scene::Bounds;

pub use self::stats::{Overflow, Stats};
pub use self::view::View;
use crate::content::Content;
use crate::error::{Error, require};
use crate::focus::Cameras;
use crate::gather::Partner;
use crate::settings::Settings;
use crate::world::World;
use crate::world::lights::Sky;

/// Global illumination for one world.
pub struct Gi {
    plan: Plan,
    settings: Settings,
    needs_irradiance: bool,
    content: Content,
    cameras: Cameras,
    world: World,
    /// The view that a second eye would take its diffuse light from.
    partner: Option<Partner>,
}

impl Gi {
    /// An empty, dark world, for a device with these capabilities.
    pub fn new(settings: Settings, capabilities: Capabilities) -> Result<Self, Error> {
        settings.validate()?;
        let mut plan = Plan::new();
        let content = Content::new(&mut plan, capabilities, settings.voxel_size.metres());
        let world = World::new(&mut plan, settings, capabilities);
        Ok(Self {
            plan,
            settings,
            needs_irradiance: false,
            content,
            cameras: Cameras::default(),
            world,
            partner: None,
        })
    }

    /// Replaces the sky, which starts black.
    pub fn set_sky(&mut self, sky: Sky) {
        self.world.set_sky(sky);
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

    /// Whether a pass with this label is lighting's own: `gi.*` or `fx.*`.
    pub fn owns_pass(label: &str) -> bool {
        label.starts_with("gi.") || label.starts_with("fx.")
    }

    /// Tells how long the GPU took over one frame's [own passes](Self::owns_pass), for
    /// [`Settings::time_budget`]. Call it once for each frame that was timed, however late.
    pub fn report_time(&mut self, milliseconds: f32) {
        self.world.pacer.follow(self.world.settings.time_budget, milliseconds);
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

    pub(crate) fn plan_and_world(&mut self) -> (&mut Plan, &World) {
        (&mut self.plan, &self.world)
    }

    /// Whether more frames of an unchanged scene would only remove the last noise.
    pub fn is_settled(&self) -> bool {
        self.world.is_settled()
    }

    /// The box around the scene as of the last update or `add_scene`, less backdrops such as a vast
    /// ground plane or a sky dome. It tells the scale of what is to be lit.
    pub fn subject(&mut self) -> Bounds {
        self.world.extent(&mut self.content).subject()
    }

    /// The world position that kernels measure from. It follows the focus in steps, and goes with
    /// [`Self::bindings`].
    pub fn reference(&self) -> DVec3 {
        self.world.reference()
    }

    /// What your own kernels bind to use this crate's WGSL modules: the voxels around the view that
    /// gathered last, or after an update those around the first viewpoint. A reset leaves none.
    pub fn bindings(&self) -> &[Binding] {
        &self.world.site().bindings
    }

    /// The radiance pyramid's coarsest level with its mips, if there is one, and the cube that it
    /// spans. The six faces lie side by side along x, looking along −x, +x, −y, +y, −z and +z. Colour
    /// is premultiplied and pre-exposed.
    pub fn pyramid(&self) -> Option<(Texture, Bounds)> {
        Some((
            self.world.site().pyramid.as_ref()?.texture,
            self.world.volume()?.clipmap.outer_bounds(),
        ))
    }

    /// The remaining work, which ends by releasing all GPU memory but that of views.
    pub fn free(mut self) -> Plan {
        self.world.free(&mut self.plan);
        self.cameras.free(&mut self.plan);
        self.content.free(&mut self.plan);
        self.plan
    }
}
