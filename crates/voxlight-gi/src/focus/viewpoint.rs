//! A camera, as far as it decides where detail is needed.

use glam::{DAffine3, DVec3, Mat4};
use voxlight_scene::Bounds;

use crate::frame::Frame;

/// The tangents of half the wider field of view at which a lens starts to be long, and is wholly so:
/// 54 and 108 mm on full-frame film.
const NORMAL_LENS: f64 = 1.0 / 3.0;
const LONG_LENS: f64 = 1.0 / 6.0;

/// A camera for [`Gi::update_for`](crate::Gi::update_for), with the conventions of a [`Frame`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// Its pose, with no scale.
    pub world_from_view: DAffine3,
    /// Its projection. Only the axis and the field of view count.
    pub clip_from_view: Mat4,
}

impl Viewpoint {
    /// One that needs its detail on all sides of `point`, such as a player.
    pub fn at(point: DVec3) -> Self {
        Self { world_from_view: DAffine3::from_translation(point), clip_from_view: Mat4::ZERO }
    }
}

impl Frame {
    /// Its camera.
    pub fn viewpoint(&self) -> Viewpoint {
        Viewpoint { world_from_view: self.world_from_view, clip_from_view: self.clip_from_view }
    }
}

/// The line through the middle of a picture.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub origin: DVec3,
    /// A unit vector, or zero for a viewpoint that looks no way.
    pub direction: DVec3,
    /// The share of the way to its subject at which the focus lies. Voxels grow with distance from the
    /// focus as the pixels of an ordinary lens do, so that has 0.
    pub throw: f64,
}

impl Axis {
    /// A projection that makes no sense is taken to look no way.
    pub fn of(Viewpoint { world_from_view, clip_from_view }: &Viewpoint) -> Self {
        let projection = clip_from_view.as_dmat4();
        // Depth 0.5 is in front of the camera in every convention.
        let ahead = projection.inverse().project_point3(DVec3::Z * 0.5);
        let (origin, direction, slope) = match projection.w_axis.w == 0.0 {
            true => {
                let magnification = projection.x_axis.x.abs().min(projection.y_axis.y.abs());
                (DVec3::ZERO, ahead, magnification.recip())
            }
            false => (ahead.with_z(0.0), DVec3::NEG_Z, 0.0),
        };
        let throw = ((NORMAL_LENS - slope) / (NORMAL_LENS - LONG_LENS)).clamp(0.0, 1.0);
        let origin = world_from_view.transform_point3(origin);
        match world_from_view.transform_vector3(direction).try_normalize() {
            Some(direction) if throw >= 0.0 && origin.is_finite() => {
                Self { origin, direction, throw }
            }
            _ => Self { origin: world_from_view.translation, direction: DVec3::ZERO, throw: 0.0 },
        }
    }

    /// How far along it `bounds` start: 0 from within, and where it misses them.
    pub fn entry(&self, bounds: Bounds) -> f64 {
        let [a, b] = [bounds.min, bounds.max].map(|corner| (corner - self.origin) / self.direction);
        let (entry, exit) = (a.min(b).max_element(), a.max(b).min_element());
        if entry > 0.0 && entry <= exit { entry } else { 0.0 }
    }

    /// Zero for the same camera, and small for that camera a moment later.
    pub fn difference(&self, other: &Self) -> f64 {
        let aim = |axis: &Self| axis.direction * axis.throw;
        self.origin.distance(other.origin) + aim(self).distance(aim(other))
    }
}
