//! Punctual lights as the GPU reads them, and how bright they make a scene.

use std::f32::consts::PI;

use glam::{DVec3, Vec2, Vec3};
use voxlight_plan::{Module, Shared, shared_struct};
use voxlight_scene::{Bounds, LightKind, Scene};

shared_struct! {
    pub(crate) struct Light {
        /// From the camera. For a directional light, the direction toward it.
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

pub(crate) static LIGHTS: Module =
    Module::new(include_str!("lights.wgsl")).structs(&[Light::LAYOUT]);

impl Light {
    pub fn new(light: &voxlight_scene::Light, camera: DVec3) -> Self {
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
            position: if is_local { (light.position - camera).as_vec3() } else { -light.direction },
            is_local: is_local.into(),
            intensity: light.intensity,
            inverse_range: if is_local { light.range.recip() } else { 0.0 },
            cone_axis: light.direction * ramp.x,
            cone_offset: ramp.y,
        }
    }
}

/// Radiant intensity of all emitters, as if each filled its mesh's box and shone every way.
pub(crate) fn emitted_intensity(scene: &Scene) -> f32 {
    let glowing = |mesh: usize, material: usize| {
        let emission = scene.materials[material].emission.max_element();
        (emission > 0.0).then(|| (emission, scene.meshes[mesh].bounds()))
    };
    let intensities = scene.instances.iter().filter_map(|instance| {
        let (emission, bounds) = glowing(instance.mesh, instance.material)?;
        let size = bounds.transformed(&instance.transform).size().as_vec3();
        Some(emission * (size.x * size.y + size.z * (size.x + size.y)) / 2.0)
    });
    intensities.filter(|intensity| intensity.is_finite()).sum()
}

/// A power of two that brings the scene's typical radiance near 1, the middle of a half float's range.
pub(crate) fn pre_exposure(
    lights: &[voxlight_scene::Light],
    emitted_intensity: f32,
    sky: Vec3,
    bounds: &Bounds,
) -> f32 {
    let distance_squared = (bounds.size().length_squared() / 16.0) as f32;
    let irradiance = |light: &voxlight_scene::Light| match light.kind {
        LightKind::Directional => light.intensity.max_element(),
        _ => light.intensity.max_element() / distance_squared,
    };
    let total = lights.iter().map(irradiance).sum::<f32>() + emitted_intensity / distance_squared;
    let radiance = total / PI + sky.max_element();
    if radiance.is_normal() { (-radiance.abs().log2().round()).exp2() } else { 1.0 }
}
