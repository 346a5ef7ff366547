//! What an app puts on its cameras.

use bevy::camera::Hdr;
use bevy::prelude::*;
use voxlight::gi::{Fog, FogShape};
use voxlight::vrs::Acuity;

/// Gives a 3D camera global illumination, in place of Bevy's ambient and environment light. The
/// camera has the depth, normal and motion vector prepasses for as long as it has this.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct Voxlight {
    cuts: u32,
}

impl Voxlight {
    /// Has the camera forget its earlier frames, for a cut. Under
    /// [`Revoxelize::OnRequest`](voxlight::gi::Revoxelize::OnRequest) this is also the request.
    pub fn cut(&mut self) {
        self.cuts = self.cuts.wrapping_add(1);
    }
}

/// Lets a [`Voxlight`] camera's rays take light from its last picture: mirrors show what is on the
/// screen in full detail, and things get contact shadows. Without it all light is from the voxels.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Hdr)]
pub struct VoxlightReflections;

/// Darkens a [`Voxlight`] camera's diffuse indirect light in corners. That light is occluded
/// already, so this is for a look.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct VoxlightOcclusion {
    /// Surfaces within this many metres occlude.
    pub radius: f32,
}

impl Default for VoxlightOcclusion {
    fn default() -> Self {
        Self { radius: 0.5 }
    }
}

/// Fills a [`Voxlight`] camera's view with air that scatters light, shadowed by the voxels.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Hdr)]
pub struct VoxlightFog {
    /// Extinction per metre, at `base`.
    pub density: f32,
    /// The share of the light it stops that it scatters.
    pub albedo: Color,
    /// The mean cosine of scattering, from −0.95 (back) to 0.95 (onward).
    pub anisotropy: f32,
    /// Where it ends, in metres from the camera.
    pub reach: f32,
    /// The metres of height over which it thins by a factor of e. With `None` it is uniform.
    pub falloff: Option<f32>,
    /// The world y from which `falloff` counts.
    pub base: f32,
    /// Whether the sky, emitters and bounces light it, as well as Bevy's lights.
    pub indirect: bool,
}

impl Default for VoxlightFog {
    fn default() -> Self {
        let Fog { density, anisotropy, reach, indirect, .. } = Fog::new(0.02);
        let albedo = Color::WHITE;
        Self { density, albedo, anisotropy, reach, falloff: None, base: 0.0, indirect }
    }
}

impl From<VoxlightFog> for Fog {
    fn from(fog: VoxlightFog) -> Self {
        let VoxlightFog { density, albedo, anisotropy, reach, falloff, base, indirect } = fog;
        let height = |falloff| FogShape::Height { base: base.into(), falloff };
        let shape = falloff.map_or(FogShape::Uniform, height);
        Self {
            density,
            shape,
            albedo: albedo.to_linear().to_vec3(),
            anisotropy,
            reach,
            indirect,
            at_any_depth: false,
        }
    }
}

/// Resolves a [`Voxlight`] camera's light and effects at fewer pixels, where that cannot be seen.
/// Bevy's own shading stays at full rate.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct VoxlightRates {
    /// Coarser away from this point, from (0, 0) at the top left to (1, 1).
    pub gaze: Option<Vec2>,
    /// How soon, for a picture that fills the camera's field of view.
    #[reflect(ignore, default = "default_acuity")]
    pub acuity: Acuity,
    /// Coarser where the last frame was flat.
    pub adaptive: bool,
    /// Scales the detail that rates may lose.
    pub coarseness: f32,
}

fn default_acuity() -> Acuity {
    Acuity::BALANCED
}

impl Default for VoxlightRates {
    /// Adaptive, with no gaze.
    fn default() -> Self {
        Self { gaze: None, acuity: default_acuity(), adaptive: true, coarseness: 1.0 }
    }
}

/// Has a [`Voxlight`] camera show what the lighting works with, in place of its picture.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
pub enum VoxlightDebug {
    /// The picture as usual.
    #[default]
    Off,
    /// The diffuse light that arrives, before materials take their share.
    Diffuse,
    /// The specular light, likewise.
    Specular,
    /// The voxels, in the colours that they reflect. What is missing here neither blocks nor bounces.
    Voxels,
    /// The voxels by their size: red for the finest, and on round the colour wheel.
    Levels,
    /// The light that the voxels send out.
    Radiance,
}
