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
        /// Zero but for a rectangle.
        half_width: Vec3,
        /// 1 for a rectangle, whose light falls with the cosine, else 0.
        is_flat: f32,
        half_height: Vec3,
        /// Zero but for a sphere.
        radius: f32,
    }
}

/// WGSL for direct light that matches what the voxels get: `light_arrival(light, position)`.
/// It takes an area light as its centre.
pub static PUNCTUAL: Module = wgsl!("punctual.wgsl");
/// WGSL that samples an area light: `sampled_arrival(light, position, random)`, whose mean over
/// `random` in the unit square is exact. It imports [`PUNCTUAL`] and [`SAMPLING`](crate::SAMPLING).
pub static AREA: Module = wgsl!("area.wgsl");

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
            LightKind::Rectangle { .. } => Vec2::X,
            LightKind::Directional | LightKind::Point | LightKind::Sphere { .. } => Vec2::Y,
        };
        let ([half_width, half_height], is_flat, radius) = match light.kind {
            LightKind::Rectangle { half_sides } => (half_sides, 1.0, 0.0),
            LightKind::Sphere { radius } => ([Vec3::ZERO; 2], 0.0, radius),
            _ => Default::default(),
        };
        Self {
            position: if is_local { (light.position - origin).as_vec3() } else { -light.direction },
            is_local: is_local.into(),
            intensity: sanitized(light.intensity),
            inverse_range: if is_local { light.range.recip() } else { 0.0 },
            cone_axis: light.direction * ramp.x,
            cone_offset: ramp.y,
            half_width,
            is_flat,
            half_height,
            radius,
        }
    }
}
