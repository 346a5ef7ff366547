//! What artists set beside the scene: layers, roles and strengths.

use bytemuck::{CheckedBitPattern, Pod, Zeroable};
use voxlight::gi::{Controls, InstanceControls, LightControls, Role};

use crate::math::VxVec3;

/// Controls for a whole world. It starts with all layers, a strength of 1 and no ambient floor.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct VxControls {
    /// An instance or a light counts only if its own layers share a bit with these.
    pub layers: u32,
    /// A factor on diffuse and specular results. It does not compound from bounce to bounce.
    pub strength: f32,
    /// The least radiance that any channel of those results has. It lights no bounce.
    pub ambient: VxVec3,
}

/// What an instance does to the light that meets it. Every visible surface receives light.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxRole {
    /// It blocks light, bounces it and emits, as its material says.
    Bounces,
    /// It blocks light, but is black and emits nothing.
    Blocks,
    /// It is not in the voxels.
    Receives,
}

/// Controls for one instance. It starts on the first layer, bouncing, with an emission of 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub struct VxInstanceControls {
    /// Its layers, one for each bit.
    pub layers: u32,
    /// What it does to light.
    pub role: VxRole,
    /// A factor on the light that its material's emission gives to the scene.
    pub emission: f32,
}

/// Controls for one light. It starts on the first layer, with a strength of 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct VxLightControls {
    /// Its layers, one for each bit.
    pub layers: u32,
    /// A factor on its bounces, and on what it adds to fog.
    pub strength: f32,
}

impl From<VxControls> for Controls {
    fn from(VxControls { layers, strength, ambient }: VxControls) -> Self {
        let mut controls = Self::default();
        (controls.layers, controls.strength, controls.ambient) = (layers, strength, ambient.into());
        controls
    }
}

impl From<VxInstanceControls> for InstanceControls {
    fn from(VxInstanceControls { layers, role, emission }: VxInstanceControls) -> Self {
        let role = match role {
            VxRole::Bounces => Role::Bounces,
            VxRole::Blocks => Role::Blocks,
            VxRole::Receives => Role::Receives,
        };
        let mut controls = Self::default();
        (controls.layers, controls.role, controls.emission) = (layers, role, emission);
        controls
    }
}

impl From<VxLightControls> for LightControls {
    fn from(VxLightControls { layers, strength }: VxLightControls) -> Self {
        let mut controls = Self::default();
        (controls.layers, controls.strength) = (layers, strength);
        controls
    }
}
