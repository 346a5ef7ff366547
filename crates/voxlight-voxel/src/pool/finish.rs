//! What a material's specular lobe does to the light that it bounces, on average over its surface.

use glam::{Vec2, Vec4, Vec4Swizzles};
use voxlight_scene::{Image, Material};

/// Head-on reflectance at an index of refraction of 1.5.
const DIELECTRIC_F0: f32 = 0.04;
/// A texture's mean is taken from about this many texels.
const MEAN_TEXELS: usize = 4096;

/// Metalness and roughness. Exporters leave the factors at 1 beside a texture, so they alone would say
/// that everything is rough metal.
pub(super) fn mean_metallic_roughness(material: &Material) -> Vec2 {
    let mean = material.metallic_roughness_texture.as_ref().map_or(Vec4::ONE, |texture| {
        let texels = &texture.image.texels;
        // An odd step does not keep to the same columns.
        let taken = texels.iter().step_by((texels.len() / MEAN_TEXELS) | 1);
        let count = taken.len().max(1) as f32;
        taken.map(|&texel| Image::values(texel)).sum::<Vec4>() / count
    });
    Vec2::new(material.metallic, material.roughness) * mean.zy()
}

/// As four bytes, under light from all sides: the share that is reflected untinted, times 4; the
/// metalness; and how far reflected light keeps to the mirror direction.
pub(super) fn pack(material: &Material) -> [u8; 4] {
    let alpha = material.roughness * material.roughness;
    // Fits GGX's hemispherical albedo at `DIELECTRIC_F0` to 0.005.
    let coat = 0.086 / (1.0 + 2.6 * alpha);
    // A metal's colour is its head-on reflectance, so only what Fresnel adds is untinted.
    let untinted = Vec2::new(material.specular * coat, (coat - DIELECTRIC_F0).max(0.0))
        .dot(Vec2::new(1.0 - material.metallic, material.metallic));
    [4.0 * untinted, material.metallic, 1.0 - alpha, 0.0].map(|share| (255.0 * share).round() as u8)
}
