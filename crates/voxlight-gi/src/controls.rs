//! Where an artist departs from physics. The defaults change nothing.

use glam::Vec3;

use crate::error::{Error, require};

/// Controls for a whole world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// An instance or a light counts only if its own `layers` share a bit with these.
    pub layers: u32,
    /// A factor on diffuse and specular results. It applies once, and does not compound from bounce
    /// to bounce.
    pub strength: f32,
    /// The least radiance that any channel of those results has, after `strength`. It lights no bounce.
    pub ambient: Vec3,
}

/// What an instance does to the light that meets it. Every visible surface receives light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// It blocks light, bounces it and emits, as its material says.
    #[default]
    Bounces,
    /// It blocks light, but is black and emits nothing. Its holes and glass still let light through.
    Blocks,
    /// It is not in the voxels.
    Receives,
}

/// Controls for one instance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct InstanceControls {
    /// See [`Controls::layers`]. The default is the first.
    pub layers: u32,
    /// What it does to light.
    pub role: Role,
    /// A factor on the light that its material's emission gives to the scene.
    pub emission: f32,
}

/// Controls for one light.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LightControls {
    /// See [`Controls::layers`]. The default is the first.
    pub layers: u32,
    /// A factor on its bounces, and on what it adds to fog.
    pub strength: f32,
}

impl Default for Controls {
    fn default() -> Self {
        Self { layers: u32::MAX, strength: 1.0, ambient: Vec3::ZERO }
    }
}

impl Default for InstanceControls {
    fn default() -> Self {
        Self { layers: 1, role: Role::Bounces, emission: 1.0 }
    }
}

impl Default for LightControls {
    fn default() -> Self {
        Self { layers: 1, strength: 1.0 }
    }
}

fn check_factor(factor: f32) -> Result<(), Error> {
    require((0.0..=1e6).contains(&factor), "a strength must be from 0 to a million")
}

impl Controls {
    /// Whether results differ from the light that was traced.
    pub(crate) fn is_graded(&self) -> bool {
        self.strength != 1.0 || self.ambient != Vec3::ZERO
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let is_light = self.ambient.is_finite() && self.ambient.min_element() >= 0.0;
        require(is_light, "ambient light must be finite and not negative")?;
        check_factor(self.strength)
    }
}

impl InstanceControls {
    pub(crate) fn is_voxelized(&self, layers: u32) -> bool {
        self.layers & layers != 0 && self.role != Role::Receives
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_factor(self.emission)
    }
}

impl LightControls {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_factor(self.strength)
    }
}
