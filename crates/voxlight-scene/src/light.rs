//! Punctual and area lights.

use glam::{DVec3, Vec3};

/// A light that is no mesh: it cannot be seen, and blocks nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Its shape.
    pub kind: LightKind,
    /// Colour times intensity, taken literally. It is the irradiance on a facing surface for a
    /// directional light, and that at one metre for the others.
    pub intensity: Vec3,
    /// Where it is. A directional light ignores this.
    pub position: DVec3,
    /// The unit vector along which its light travels. A point light ignores this.
    pub direction: Vec3,
    /// The distance at which glTF's window fades it to nothing; infinite if there is none.
    pub range: f32,
}

/// The shape of a [`Light`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// Infinitely far away, like the sun.
    Directional,
    /// Equal in all directions.
    Point,
    /// A cone that fades by glTF's squared ramp in the cosine.
    Spot {
        /// The half-angle within which it is at full strength, in radians.
        inner_angle: f32,
        /// The half-angle at which it reaches zero, in radians.
        outer_angle: f32,
    },
    /// A glowing ball. From outside it is as bright as a point light, and its shadows are soft.
    Sphere {
        /// In metres.
        radius: f32,
    },
    /// A panel that glows evenly on the side that `direction` points out of. Its `intensity` is
    /// that along `direction`: its radiance times its area.
    Rectangle {
        /// From its centre to the middles of two adjacent edges, at right angles to `direction`.
        half_sides: [Vec3; 2],
    },
}

impl Light {
    /// A light that gives a facing surface `irradiance` everywhere.
    pub fn directional(direction: Vec3, irradiance: Vec3) -> Self {
        let direction = direction.normalize_or(Vec3::NEG_Y);
        Self { kind: LightKind::Directional, direction, ..Self::point(DVec3::ZERO, irradiance) }
    }

    /// A light that gives a facing surface `intensity / d²` at distance `d`.
    pub fn point(position: DVec3, intensity: Vec3) -> Self {
        let (direction, range) = (Vec3::NEG_Y, f32::INFINITY);
        Self { kind: LightKind::Point, intensity, position, direction, range }
    }
}
