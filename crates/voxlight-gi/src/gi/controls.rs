//! What a user may change while it runs, beside the scene.

use super::Gi;
use crate::{Controls, Error, InstanceControls, InstanceId, LightControls, LightId, Settings};

impl Gi {
    /// The settings as they were given.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes the settings, and keeps the scene. Giving the same ones again costs nothing.
    ///
    /// Light is kept too if only the way to gather, reflections, rows, the probe grid, cones or budgets differ. Otherwise it
    /// starts again, as after [`Self::reset`].
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        settings.validate()?;
        self.settings = settings;
        self.content.set_voxel_size(settings.voxel_size.metres());
        self.set_needs_irradiance(self.needs_irradiance);
        Ok(())
    }

    /// Keeps the probe grid as [`Settings::irradiance`] does, and leaves the user's settings as they
    /// are: for an adapter that finds fog or a transparent surface in view.
    pub fn set_needs_irradiance(&mut self, is_needed: bool) {
        self.needs_irradiance = is_needed;
        let irradiance = self.settings.irradiance || is_needed;
        self.world.set_settings(&mut self.plan, Settings { irradiance, ..self.settings });
    }

    /// The world's controls.
    pub fn controls(&self) -> Controls {
        self.content.controls
    }

    /// Sets the world's layers, strength and ambient floor, from the next update on. If there is no
    /// room for an instance that this brings in, it stays out and the rest holds.
    pub fn set_controls(&mut self, controls: Controls) -> Result<(), Error> {
        self.content.set_controls(&mut self.plan, controls)
    }

    /// Sets an instance's layers, role and strength of emission. One that is left out of the voxels
    /// can still be moved and posed, and costs the GPU nothing.
    ///
    /// After a change of role or emission it shows its material's own images, until the next
    /// [`Self::copy_texture`].
    pub fn set_instance_controls(
        &mut self,
        id: InstanceId,
        controls: InstanceControls,
    ) -> Result<(), Error> {
        self.content.set_instance_controls(&mut self.plan, id, controls)
    }

    /// Sets a light's layers and strength. They stay with its identifier through
    /// [`Self::update_light`] and [`Self::set_lights`].
    pub fn set_light_controls(
        &mut self,
        id: LightId,
        controls: LightControls,
    ) -> Result<(), Error> {
        self.content.lights.set_controls(id, controls)
    }

    /// Every light, in the order of [`Self::set_lights`].
    pub fn light_ids(&self) -> &[LightId] {
        self.content.lights.ids()
    }
}
