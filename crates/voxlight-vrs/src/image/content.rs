//! Rates from the contrast and motion of the last frame.

use glam::{Mat4, Vec2};
use voxlight_plan::{Buffer, Module, Texture, shared_struct, wgsl};

use crate::Error;
use crate::error::{is_positive, require};

const MOTION_VECTORS: u32 = 1;
const CAMERA_MOTION: u32 = 2;

shared_struct! {
    pub(super) struct ContentParams {
        earlier_clip_from_clip: Mat4,
        motion_scale: Vec2,
        motion_kind: u32,
        /// The least that motion multiplies an error by.
        least_visibility: f32,
        /// Zero where there is no content.
        threshold: f32,
        black_level: f32,
        slope_weight: f32,
        /// 0 on the first frame, which reads all of each tile and has no memory.
        frame: u32,
        recheck_looks: u32,
        quarter_share: f32,
        padding: Vec2,
    }
}

pub(super) static CONTENT: Module = wgsl!("content.wgsl");

/// Where this frame's pixels were in the last. Its textures have the picture's size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// Where they are now.
    Still,
    /// As the host's motion vectors say.
    Vectors {
        /// A float texture with the vectors in its first two channels.
        texture: Texture,
        /// Turns a vector into pixels from now to then, with y downward.
        scale: Vec2,
    },
    /// Where the camera's motion alone puts them.
    Camera {
        /// This frame's depth buffer.
        depth: Texture,
        /// From this frame's clip space to the last one's.
        earlier_clip_from_clip: Mat4,
    },
}

impl Motion {
    pub(super) fn texture(self) -> Option<Texture> {
        match self {
            Self::Still => None,
            Self::Vectors { texture, .. } | Self::Camera { depth: texture, .. } => Some(texture),
        }
    }
}

/// Coarser rates where the last frame had little detail, or moves too fast to show it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Content {
    /// The last frame in linear colour, best before anti-aliasing, which hides new detail.
    pub picture: Texture,
    /// One `f32`: the stops that bring the picture's white to 1, for an exposure that is worked out
    /// on the GPU.
    pub exposure_stops: Option<Buffer>,
    /// How it has moved since.
    pub motion: Motion,
    /// The error that a coarse rate may add: its root mean square, as a share of the luminance.
    pub threshold: f32,
    /// The share of `threshold` that quarter rate may add. It saves far less work than half rate does,
    /// so a smaller share gives less error for the same work.
    pub quarter_share: f32,
    /// Added to the luminance that errors are a share of, so that shadows tolerate more. A
    /// twentieth of white suits.
    pub black_level: f32,
    /// The most by which motion multiplies the threshold. 1 ignores motion, as suits a display
    /// with low persistence.
    pub motion_tolerance: f32,
    /// Whether coarse pixels are interpolated, as software rates are. Hardware repeats them, which
    /// turns steep gradients into steps.
    pub interpolated: bool,
    /// Each tile asks for full rate once in about this many frames, since coarse samples can miss
    /// fine detail altogether. With 0 it never does.
    pub recheck_frames: u32,
}

impl Content {
    /// The defaults, for hardware rates and a `picture` whose white is 1.
    pub fn new(picture: Texture) -> Self {
        Self {
            picture,
            exposure_stops: None,
            motion: Motion::Still,
            threshold: 0.03,
            quarter_share: 1.0,
            black_level: 0.05,
            motion_tolerance: 1.5,
            interpolated: false,
            recheck_frames: 62,
        }
    }

    pub(super) fn params(&self, frame: u32, coarseness: f32) -> Result<ContentParams, Error> {
        let threshold = self.threshold * coarseness;
        let sound = is_positive(threshold) && is_positive(self.black_level);
        require(sound, "the threshold and the black level must be above zero")?;
        require(
            (0.0..=1.0).contains(&self.quarter_share),
            "the quarter share must be from 0 to 1",
        )?;
        require(self.motion_tolerance >= 1.0, "the motion tolerance must be at least 1")?;
        let (motion_kind, motion_scale, earlier_clip_from_clip) = match self.motion {
            Motion::Still => (0, Vec2::ZERO, Mat4::ZERO),
            Motion::Vectors { scale, .. } => (MOTION_VECTORS, scale, Mat4::ZERO),
            Motion::Camera { earlier_clip_from_clip, .. } => {
                (CAMERA_MOTION, Vec2::ZERO, earlier_clip_from_clip)
            }
        };
        Ok(ContentParams {
            earlier_clip_from_clip,
            motion_scale,
            motion_kind,
            least_visibility: self.motion_tolerance.recip(),
            threshold,
            quarter_share: self.quarter_share,
            black_level: self.black_level,
            slope_weight: (!self.interpolated).into(),
            frame,
            // A look comes every second frame. An odd number of them meets each quarter in turn.
            recheck_looks: if self.recheck_frames > 0 { (self.recheck_frames / 2) | 1 } else { 0 },
            ..bytemuck::Zeroable::zeroed()
        })
    }
}
