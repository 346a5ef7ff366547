//! How bright its lights make a scene.

use std::f32::consts::PI;

use glam::Vec3;
use voxlight_scene::{Bounds, LightKind, Scene};

/// Radiant intensity of all emitters, as if each filled its mesh's box and shone every way.
pub(crate) fn emitted_intensity(scene: &Scene) -> f32 {
    let glowing = |index: usize, material: usize| {
        let emission = scene.materials[material].emission.max_element();
        (emission > 0.0).then(|| (emission, scene.posed_mesh(index).bounds()))
    };
    let intensities = scene.instances.iter().enumerate().filter_map(|(index, instance)| {
        let (emission, bounds) = glowing(index, instance.material)?;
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
