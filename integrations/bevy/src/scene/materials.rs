//! `StandardMaterial` as the voxels see it.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use voxlight::gi::{Gi, MaterialId};
use voxlight::scene::{self, Texture};

use super::images::{ImageAssets, Images};
use crate::or_warn;

/// Emission is worked out again when the exposure has changed by this share.
const EXPOSURE_SLACK: f32 = 0.01;

/// Where the main world has its materials and their images.
#[derive(Clone, Copy)]
pub(super) struct MaterialAssets<'a>(pub &'a Assets<StandardMaterial>, pub ImageAssets<'a>);

/// The materials that entities have used.
#[derive(Default)]
pub(super) struct Materials {
    pooled: HashMap<AssetId<StandardMaterial>, (MaterialId, scene::Material)>,
    exposure: f32,
}

impl Materials {
    pub fn get(
        &mut self,
        (gi, images): (&mut Gi, &mut Images),
        assets: MaterialAssets,
        id: AssetId<StandardMaterial>,
    ) -> Option<MaterialId> {
        if let Some(&(known, _)) = self.pooled.get(&id) {
            return Some(known);
        }
        let material = convert(assets.0.get(id)?, self.exposure, images, assets.1);
        let added = or_warn!(gi.add_material(&material), "A material is left out of the voxels")?;
        self.pooled.insert(id, (added, material));
        Some(added)
    }

    /// Follows the materials in `changed`, and those that a new image or `exposure` bears on.
    pub fn update(
        &mut self,
        (gi, images): (&mut Gi, &mut Images),
        assets: MaterialAssets,
        changed: &mut Vec<AssetId<StandardMaterial>>,
        exposure: f32,
    ) {
        if (self.exposure / exposure - 1.0).abs() > EXPOSURE_SLACK {
            self.exposure = exposure;
            let glowing = self.pooled.iter().filter(|(_, (_, old))| old.emission != Vec3::ZERO);
            changed.extend(glowing.map(|(&id, _)| id));
        }
        let arrived = images.take_arrived();
        if !arrived.is_empty() {
            let shows_one = |material: &StandardMaterial| {
                let used = material.base_color_texture.iter().chain(&material.emissive_texture);
                used.map(Handle::id).any(|image| arrived.contains(&image))
            };
            changed
                .extend(self.pooled.keys().filter(|&&id| assets.0.get(id).is_some_and(shows_one)));
        }
        for id in changed.drain(..) {
            let Some(((pooled, old), asset)) = self.pooled.get_mut(&id).zip(assets.0.get(id))
            else {
                continue;
            };
            let new = convert(asset, self.exposure, images, assets.1);
            if new != *old {
                or_warn!(gi.update_material(*pooled, &new), "A material's change is ignored");
                *old = new;
            }
        }
    }

    /// False if it still has instances.
    pub fn remove(&mut self, gi: &mut Gi, id: AssetId<StandardMaterial>) -> bool {
        let removed = self.pooled.get(&id).is_none_or(|old| gi.remove_material(old.0).is_ok());
        if removed {
            self.pooled.remove(&id);
        }
        removed
    }
}

fn convert(
    material: &StandardMaterial,
    exposure: f32,
    images: &mut Images,
    assets: ImageAssets,
) -> scene::Material {
    let mut texture = |image: &Option<Handle<Image>>| {
        let texture = images.get(assets, image.as_ref()?.id())?;
        Some(Texture { transform: material.uv_transform, ..texture })
    };
    let (base_color_texture, emission_texture) =
        (texture(&material.base_color_texture), texture(&material.emissive_texture));

    // Bevy shows `emissive` as it is, unless it is weighted toward the exposure.
    let shown = 1.0.lerp(exposure, material.emissive_exposure_weight);
    let awaits_image = material.emissive_texture.is_some() && emission_texture.is_none();
    let glow = if material.unlit || awaits_image { 0.0 } else { shown / exposure };

    let mut base_color = material.base_color.to_linear().to_vec4();
    let opacity = 1.0 - material.specular_transmission;
    let (alpha_mode, alpha) = match material.alpha_mode {
        AlphaMode::Add | AlphaMode::Multiply => (scene::AlphaMode::Blend, 0.0),
        AlphaMode::Blend | AlphaMode::Premultiplied => {
            (scene::AlphaMode::Blend, base_color.w * opacity)
        }
        _ if opacity < 1.0 => (scene::AlphaMode::Blend, opacity),
        AlphaMode::Opaque => (scene::AlphaMode::Opaque, 1.0),
        AlphaMode::Mask(cutoff) => (scene::AlphaMode::Mask(cutoff), base_color.w),
        AlphaMode::AlphaToCoverage => (scene::AlphaMode::Mask(0.5), base_color.w),
    };
    base_color.w = alpha;
    scene::Material {
        base_color,
        base_color_texture,
        emission: material.emissive.to_vec3() * glow,
        emission_texture,
        // Beside a texture, the factors say nothing.
        metallic: if material.metallic_roughness_texture.is_some() {
            0.0
        } else {
            material.metallic
        },
        roughness: material.perceptual_roughness,
        specular: (2.0 * material.reflectance).powi(2).min(1.0),
        alpha_mode,
        double_sided: material.cull_mode.is_none(),
        ..default()
    }
}
