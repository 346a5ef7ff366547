//! How bright its lights make a scene.

use std::f32::consts::PI;

use glam::Vec3;
use voxlight_scene::{Bounds, LightKind, Scene};

/// All the surfaces that emit.
#[derive(Clone, Copy, Default)]
pub(crate) struct Emitters {
    /// Radiant intensity, as if each filled its mesh's box and shone every way.
    intensity: f32,
    /// The highest radiance, which no surface can get more than, however large they are.
    peak: f32,
}

impl Emitters {
    pub fn of(scene: &Scene) -> Self {
        let mut all = Self::default();
        for (index, instance) in scene.instances.iter().enumerate() {
            let emission = scene.materials[instance.material].emission.max_element();
            if emission > 0.0 {
                let bounds = scene.posed_mesh(index).bounds().transformed(&instance.transform);
                let size = bounds.size().as_vec3();
                let intensity = emission * (size.x * size.y + size.z * (size.x + size.y)) / 2.0;
                if intensity.is_finite() {
                    all.intensity += intensity;
                    all.peak = all.peak.max(emission);
                }
            }
        }
        all
    }
}

/// A power of two that brings the scene's typical radiance near 1, the middle of a half float's range.
pub(crate) fn pre_exposure(
    lights: &[voxlight_scene::Light],
    emitters: Emitters,
    sky: Vec3,
    bounds: &Bounds,
) -> f32 {
    let distance_squared = (bounds.size().length_squared() / 16.0) as f32;
    let irradiance = |light: &voxlight_scene::Light| match light.kind {
        LightKind::Directional => light.intensity.max_element(),
        _ => light.intensity.max_element() / distance_squared,
    };
    let glow = (emitters.intensity / (PI * distance_squared)).min(emitters.peak);
    let radiance = lights.iter().map(irradiance).sum::<f32>() / PI + glow + sky.max_element();
    if radiance.is_normal() { (-radiance.abs().log2().round()).exp2() } else { 1.0 }
}
