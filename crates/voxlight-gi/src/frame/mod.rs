//! What a host tells lighting about one view of one frame, and what it gets back.

mod effects;

use glam::{DAffine3, DMat4, Mat4, UVec2, Vec2};
use voxlight_plan::Texture;
use voxlight_vrs::{Coverage, Motion, SampleList};

pub use self::effects::{Effects, Fog, FogGrid, FogShape, MAX_SHADOWS, ScreenLight, SizedLight};
use crate::error::{Error, require};

/// A camera and what it sees. Textures have their first row at the top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// The size of the textures, and of the results.
    pub size: UVec2,
    /// The part of them, from the top left, that this frame fills: less under dynamic resolution.
    pub viewport: UVec2,
    /// The depth buffer, or its values in any float texture.
    pub depth: Texture,
    /// World-space unit normals in xyz. In w, perceptual roughness, or −1 where there is no specular
    /// lobe. Without it normals come from depth, and there is no specular light.
    pub normals: Option<Texture>,
    /// Where each pixel's surface was in the last frame. Without it only the camera is taken to
    /// move, and light lags on things that do.
    pub motion: Option<MotionVectors>,
    /// The camera's pose, with no scale.
    pub world_from_view: DAffine3,
    /// The projection that drew `depth`, jitter included: perspective or orthographic, symmetric or
    /// not, with depth from 0 to 1 either way round.
    pub clip_from_view: Mat4,
    /// What to work out beside indirect light.
    pub effects: Effects,
    /// Software rates: light only these pixels of the viewport, and read `normals` and `motion` only there.
    /// Shade the same ones, or [`reconstruct`](SampleList::reconstruct) the results. History needs each
    /// frame's list to be the next from the same [`Samples`](voxlight_vrs::Samples).
    pub samples: Option<SampleList>,
}

/// Screen-space motion vectors: the camera's and the objects' motion together, without jitter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MotionVectors {
    /// A float texture of the frame's size, with the vectors in its first two channels.
    pub texture: Texture,
    /// Turns a vector into pixels from this frame to the last, with y downward.
    pub scale: Vec2,
}

impl From<MotionVectors> for Motion {
    fn from(MotionVectors { texture, scale }: MotionVectors) -> Self {
        Self::Vectors { texture, scale }
    }
}

/// A view's indirect light, in `Rgba16Float` textures times the exposure. They are valid until the
/// view's next frame, which may use other textures. Under [`Frame::samples`] they hold only
/// those, each at its `texel`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lighting {
    /// The cosine-weighted mean of the radiance arriving from surfaces, emitters and the sky, but not
    /// straight from punctual lights. Multiply by the diffuse albedo.
    pub diffuse: Texture,
    /// The mean over the specular lobe. Multiply by the split-sum term. `None` with no reflections.
    pub specular: Option<Texture>,
    /// The world-space bent normal and, in w, the cosine-weighted share of directions that are open.
    /// It has no exposure. `diffuse` is already occluded: use this on light that was not traced.
    pub occlusion: Option<Texture>,
    /// For each of [`Effects::shadows`](crate::Effects::shadows), the share of the light that is in sight.
    /// It has no exposure.
    pub shadows: Option<Texture>,
    /// The light that fog adds and, in w, its transmittance: show `color * fog.a + fog.rgb`.
    pub fog: Option<Texture>,
    /// The same at every depth, as a small 3D texture to read with [`FOG_VOLUME`](crate::FOG_VOLUME).
    /// It covers the whole viewport, whatever [`Frame::samples`] are.
    pub fog_volume: Option<Texture>,
}

impl Frame {
    /// A frame that fills its textures and has only depth.
    pub fn new(
        size: UVec2,
        depth: Texture,
        world_from_view: DAffine3,
        clip_from_view: Mat4,
    ) -> Self {
        let (normals, effects) = (None, Effects::default());
        Self {
            size,
            viewport: size,
            depth,
            normals,
            motion: None,
            world_from_view,
            clip_from_view,
            effects,
            samples: None,
        }
    }

    pub(crate) fn coverage(&self) -> Coverage {
        self.samples.map_or(Coverage::EveryPixel(self.viewport), Coverage::Listed)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let fits = self.viewport.min_element() > 0 && self.viewport.cmple(self.size).all();
        require(fits, "the viewport must have pixels, and fit its textures")?;
        let listed = self.samples.map_or(self.viewport, |samples| samples.size());
        require(listed == self.viewport, "the samples must be for the viewport's size")?;
        let is_scaled = self.motion.is_none_or(|motion| motion.scale.is_finite());
        require(is_scaled, "the motion vectors' scale must be finite")?;
        self.effects.validate()?;
        let invertible = |matrix: DMat4| matrix.is_finite() && matrix.determinant().is_normal();
        let matrices = [self.world_from_view.into(), self.clip_from_view.as_dmat4()];
        require(
            matrices.into_iter().all(invertible),
            "the camera's matrices must be finite and invertible",
        )
    }
}
