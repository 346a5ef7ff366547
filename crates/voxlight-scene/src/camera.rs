//! Cameras.

use glam::DAffine3;

/// A camera that looks along its own −Z, with +Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// From the camera's space to the world's, with no scale.
    pub transform: DAffine3,
    /// The lens. The aspect ratio is the image's.
    pub projection: Projection,
    /// Distance to the near plane.
    pub near: f32,
    /// Distance to the far plane; infinite if there is none.
    pub far: f32,
}

/// How a camera projects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// From a point.
    Perspective {
        /// The whole vertical field of view, in radians.
        vertical_fov: f32,
    },
    /// Along parallel rays.
    Orthographic {
        /// Half the height of the view, in metres.
        half_height: f32,
    },
}
