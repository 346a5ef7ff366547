//! Punctual lights as the GPU reads them.

use glam::{DVec3, Vec2, Vec3};
use voxlight_plan::{Module, shared_struct, wgsl};
use voxlight_scene::{Light, LightKind};

use super::sky::sanitized;

shared_struct! {
    /// A light as [`PUNCTUAL`] reads it.
    pub struct PunctualLight {
        /// From the origin. For a directional light, the direction toward it.
        position: Vec3,
        /// 0 for a directional light, else 1.
        is_local: f32,
        intensity: Vec3,
        inverse_range: f32,
        /// A spot's ramp is `dot(cone_axis, direction of travel) + cone_offset`.
        cone_axis: Vec3,
        cone_offset: f32,
    }
}

/// WGSL for direct light that matches what the voxels get: `light_arrival(light, position)`.
pub static PUNCTUAL: Module = wgsl!("punctual.wgsl");

impl PunctualLight {
    /// `light`, for kernels whose positions are relative to `origin`.
    pub fn new(light: &Light, origin: DVec3) -> Self {
        let is_local = light.kind != LightKind::Directional;
        let ramp = match light.kind {
            // As KHR_lights_punctual gives it.
            LightKind::Spot { inner_angle, outer_angle } => {
                Vec2::new(1.0, -outer_angle.cos())
                    / (inner_angle.cos() - outer_angle.cos()).max(0.001)
            }
            LightKind::Directional | LightKind::Point => Vec2::Y,
        };
        Self {
            position: if is_local { (light.position - origin).as_vec3() } else { -light.direction },
            is_local: is_local.into(),
            intensity: sanitized(light.intensity),
            inverse_range: if is_local { light.range.recip() } else { 0.0 },
            cone_axis: light.direction * ramp.x,
            cone_offset: ramp.y,
        }
    }
}
