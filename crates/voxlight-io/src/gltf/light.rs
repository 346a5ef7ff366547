//! `KHR_lights_punctual`.

use std::f32::consts::FRAC_PI_2;

use glam::{DVec3, Vec3};
use voxlight_scene::{Light, LightKind};

use super::schema;
use crate::Cause;
use crate::error::fail;

/// The light, before a node places it.
pub(super) fn read(json: &schema::Light) -> Result<Light, Cause> {
    let outer_angle = json.spot.outer_cone_angle.clamp(0.0, FRAC_PI_2);
    let inner_angle = json.spot.inner_cone_angle.clamp(0.0, outer_angle);
    let kind = match json.kind.as_str() {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        "spot" => LightKind::Spot { inner_angle, outer_angle },
        other => fail!(Invalid, "\"{other}\" is not a type of light"),
    };
    let intensity = Vec3::from(json.color) * json.intensity;
    if !intensity.is_finite() || intensity.min_element() < 0.0 {
        fail!(Invalid, "its intensity is negative or not finite");
    }
    // Some exporters write 0 for no range.
    let range = if json.range > 0.0 { json.range } else { f32::INFINITY };
    Ok(Light { kind, range, ..Light::point(DVec3::ZERO, intensity) })
}
