//! What a host can ask for beside indirect light.

use glam::{DVec3, Vec3};
use voxlight_plan::Texture;
use voxlight_scene::Bounds;

use crate::error::{Error, require};
use crate::settings::Quality;

/// The most lights that get soft shadows in one view: one to a channel.
pub const MAX_SHADOWS: usize = 4;

/// Optional results of one frame. All but `sharpen` are off by default, and what is off takes no time or memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effects {
    /// Asks for [`Lighting::occlusion`](crate::Lighting::occlusion) by surfaces within this many metres.
    pub occlusion: Option<f32>,
    /// Asks for a channel of [`Lighting::shadows`](crate::Lighting::shadows) for each of these.
    pub shadows: [Option<SizedLight>; MAX_SHADOWS],
    /// Asks for [`Lighting::fog`](crate::Lighting::fog).
    pub fog: Option<Fog>,
    /// The last frame's picture. With it, light that is reflected by what the screen shows has detail
    /// finer than voxels: contact shadows, nearby bounces, and textures in mirrors.
    pub reflections: Option<ScreenLight>,
    /// Whether smooth surfaces get sharp [`Lighting::specular`](crate::Lighting::specular), where the
    /// settings [allow it](crate::Settings::can_sharpen_reflections).
    pub sharpen: bool,
    /// About this many rows of pixels trace rays, whatever the resolution. Reflections take twice as
    /// many, and fog two thirds.
    pub rows: u32,
    /// Rays that each of those pixels traces in a frame, for occlusion, for fog and for each shadow.
    pub rays: u32,
}

/// A light that casts soft shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SizedLight {
    /// A disc infinitely far away, like the sun.
    Distant {
        /// The direction in which its light travels.
        direction: Vec3,
        /// Half its width in the sky, in radians. The sun's is 0.0047.
        angular_radius: f32,
    },
    /// A ball. What is within two voxels of it, such as its bulb, casts no shadow.
    Sphere {
        /// Where it is.
        centre: DVec3,
        /// In metres.
        radius: f32,
    },
}

/// What the screen can tell rays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScreenLight {
    /// The view's last frame in linear colour, before fog, tone mapping and overlays. Under
    /// [`Frame::samples`](crate::Frame::samples) it is as it was shaded, before reconstruction.
    pub color: Texture,
    /// The factor by which it differs from radiance.
    pub exposure: f32,
    /// This frame's linear base colour and, in alpha, metalness, which must be 0 where a surface glows.
    /// With it, a ray that meets a smooth metal is reflected again. Without it, all are dielectrics.
    pub metal: Option<Texture>,
}

/// Air that scatters light once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// Extinction per metre: light falls to 1/e over one over this.
    pub density: f32,
    /// How the density varies.
    pub shape: FogShape,
    /// The share of the light it stops that it scatters, from 0 to 1.
    pub albedo: Vec3,
    /// The mean cosine of scattering, from −0.95 (back) to 0.95 (onward).
    pub anisotropy: f32,
    /// Where it ends, in metres from the camera. The sky is seen through this much.
    pub reach: f32,
    /// Whether the sky, emitters and bounces light it, as well as punctual lights. This needs
    /// [`Settings::irradiance`](crate::Settings::irradiance).
    pub indirect: bool,
    /// Whether to make [`Lighting::fog_volume`](crate::Lighting::fog_volume) too, for transparent surfaces.
    pub at_any_depth: bool,
}

/// A factor on the density of [`Fog`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FogShape {
    /// 1 everywhere.
    Uniform,
    /// 1 at `base`, and less by a factor of e for each `falloff` above it.
    Height {
        /// A world y.
        base: f64,
        /// In metres.
        falloff: f32,
    },
    /// From a volume texture, and 0 outside it.
    Grid(FogGrid),
}

/// A volume of smoke or mist.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FogGrid {
    /// Any filterable 3D texture, such as a simulation's. Its first channel scales the density.
    pub texture: Texture,
    /// The box that it fills.
    pub bounds: Bounds,
}

impl Fog {
    /// White, uniform fog that scatters a little more onward than back.
    pub fn new(density: f32) -> Self {
        Self {
            density,
            shape: FogShape::Uniform,
            albedo: Vec3::ONE,
            anisotropy: 0.3,
            reach: 100.0,
            indirect: true,
            at_any_depth: false,
        }
    }

    fn validate(&self) -> Result<(), Error> {
        let shape_is_sound = match self.shape {
            FogShape::Uniform => true,
            FogShape::Height { base, falloff } => base.is_finite() && is_length(falloff),
            FogShape::Grid(FogGrid { bounds, .. }) => {
                bounds.size().as_vec3().to_array().into_iter().all(is_length)
            }
        };
        require((0.0..1e9).contains(&self.density), "fog's density must be finite, not negative")?;
        require(
            shape_is_sound && is_length(self.reach),
            "fog's lengths must be positive and finite",
        )?;
        require(self.albedo.saturate() == self.albedo, "fog's albedo must be from 0 to 1")?;
        require(self.anisotropy.abs() <= 0.95, "fog's anisotropy must be from -0.95 to 0.95")
    }
}

impl SizedLight {
    fn is_sound(&self) -> bool {
        match *self {
            Self::Distant { direction, angular_radius } => {
                direction.length().is_normal() && (0.0..=1.5).contains(&angular_radius)
            }
            Self::Sphere { centre, radius } => centre.is_finite() && (0.0..1e9).contains(&radius),
        }
    }
}

fn is_length(metres: f32) -> bool {
    (1e-9..1e15).contains(&metres)
}

impl Default for Effects {
    fn default() -> Self {
        Quality::default().into()
    }
}

impl From<Quality> for Effects {
    fn from(quality: Quality) -> Self {
        let (rows, rays) = match quality {
            Quality::Low => (135, 1),
            Quality::Fast => (135, 4),
            Quality::Balanced => (270, 1),
            Quality::High => (540, 1),
        };
        let shadows = [None; MAX_SHADOWS];
        Self { occlusion: None, shadows, fog: None, reflections: None, sharpen: true, rows, rays }
    }
}

impl Effects {
    pub(super) fn validate(&self) -> Result<(), Error> {
        let sampled = self.rows > 0 && (1..=64).contains(&self.rays);
        require(sampled, "effects need a row of pixels, with 1 to 64 rays each")?;
        require(self.occlusion.is_none_or(is_length), "occlusion needs a positive, finite radius")?;
        require(
            self.shadows.iter().flatten().all(SizedLight::is_sound),
            "a shadow's light needs a finite place, and a radius from 0 (up to 1.5 radians)",
        )?;
        require(
            self.reflections.is_none_or(|seen| seen.exposure.is_normal() && seen.exposure > 0.0),
            "the screen's exposure must be positive and finite",
        )?;
        self.fog.iter().try_for_each(Fog::validate)
    }
}
