//! `StandardMaterial` as the voxels see it.

use bevy::asset::UntypedAssetId;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::texture::GpuImage;
use voxlight::backend::Backend;
use voxlight::gi::{Gi, MaterialId, TextureSlot};
use voxlight::plan;
use voxlight::scene::{self, Texture};

use super::budget::{Budget, cost};
use super::images::{ImageAssets, Images, is_live, is_picture};
use crate::or_warn;
use crate::stand_ins::StandIns;

/// Emission is worked out again when the exposure has changed by this share.
const EXPOSURE_SLACK: f32 = 0.01;
/// Between copies of a render target that is a base colour. Each has its meshes voxelized again.
const FRAMES_BETWEEN_COLORS: u32 = 8;

/// Where the main world has its materials and their images.
#[derive(Clone, Copy)]
pub(super) struct MaterialAssets<'a> {
    pub standard: &'a Assets<StandardMaterial>,
    pub stand_ins: &'a StandIns,
    pub images: ImageAssets<'a>,
}

impl<'a> MaterialAssets<'a> {
    fn get(self, id: UntypedAssetId) -> Option<&'a StandardMaterial> {
        match id.try_typed::<StandardMaterial>() {
            Ok(id) => self.standard.get(id),
            Err(_) => self.stand_ins.get(&id),
        }
    }
}

struct Pooled {
    id: MaterialId,
    material: scene::Material,
}

/// The materials that entities have used.
#[derive(Default)]
pub(super) struct Materials {
    pooled: HashMap<UntypedAssetId, Pooled>,
    /// Their images that may be render targets.
    live: HashMap<UntypedAssetId, Vec<(TextureSlot, AssetId<Image>)>>,
    exposure: f32,
    frames: u32,
}

fn images_of(material: &StandardMaterial) -> impl Iterator<Item = (TextureSlot, AssetId<Image>)> {
    let color = material.base_color_texture.iter().map(|it| (TextureSlot::BaseColor, it.id()));
    color.chain(material.emissive_texture.iter().map(|it| (TextureSlot::Emission, it.id())))
}

impl Materials {
    pub fn get(
        &mut self,
        (gi, images, budget): (&mut Gi, &mut Images, &mut Budget),
        assets: MaterialAssets,
        id: UntypedAssetId,
    ) -> Option<MaterialId> {
        if let Some(known) = self.pooled.get(&id) {
            return Some(known.id);
        }
        let material = convert(assets.get(id)?, self.exposure, images, assets.images);
        let textures = [&material.base_color_texture, &material.emission_texture];
        budget.spend(cost::MATERIAL + textures.into_iter().flatten().count() as u64 * cost::IMAGE);
        let added = or_warn!(gi.add_material(&material), "A material is left out of the voxels")?;
        self.pooled.insert(id, Pooled { id: added, material });
        self.live.insert(id, images_of(assets.get(id)?).collect());
        Some(added)
    }

    /// Follows the materials in `changed`, and those that a new image or `exposure` bears on.
    pub fn update(
        &mut self,
        (gi, images, budget): (&mut Gi, &mut Images, &mut Budget),
        assets: MaterialAssets,
        changed: &mut Vec<UntypedAssetId>,
        exposure: f32,
    ) {
        if (self.exposure / exposure - 1.0).abs() > EXPOSURE_SLACK {
            self.exposure = exposure;
            let glowing = self.pooled.iter().filter(|(_, old)| old.material.emission != Vec3::ZERO);
            changed.extend(glowing.map(|(&id, _)| id));
        }
        let arrived = images.take_arrived(budget);
        if !arrived.is_empty() {
            let shows_one =
                |material| images_of(material).any(|(_, image)| arrived.contains(&image));
            changed.extend(self.pooled.keys().filter(|&&id| assets.get(id).is_some_and(shows_one)));
        }
        for id in changed.drain(..) {
            let Some((old, asset)) = self.pooled.get_mut(&id).zip(assets.get(id)) else { continue };
            let new = convert(asset, self.exposure, images, assets.images);
            if new != old.material {
                or_warn!(gi.update_material(old.id, &new), "A material's change is ignored");
                (old.material, self.frames) = (new, 0);
            }
            self.live.insert(id, images_of(asset).collect());
        }
    }

    /// Shows the voxels what has been drawn into render targets.
    pub fn copy_live_images(
        &mut self,
        gi: &mut Gi,
        backend: &mut Backend,
        gpu: &RenderAssets<GpuImage>,
    ) {
        let is_color_due = self.frames == 0;
        self.frames = (self.frames + 1) % FRAMES_BETWEEN_COLORS;
        self.live.retain(|id, images| {
            images.retain(|&(slot, image)| {
                let Some(image) = gpu.get(image) else { return true };
                let is_target = is_live(image) && is_picture(image);
                if is_target && (is_color_due || slot == TextureSlot::Emission) {
                    let source = plan::Texture::external();
                    backend.import_texture(source, &image.texture_view);
                    or_warn!(
                        gi.copy_texture(self.pooled[id].id, slot, source),
                        "A render target is not followed"
                    );
                    gi.plan().free(source);
                }
                is_target
            });
            !images.is_empty()
        });
    }

    /// False if it still has instances.
    pub fn remove(&mut self, gi: &mut Gi, id: UntypedAssetId) -> bool {
        let removed = self.pooled.get(&id).is_none_or(|old| gi.remove_material(old.id).is_ok());
        if removed {
            self.pooled.remove(&id);
            self.live.remove(&id);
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
    let (alpha_mode, alpha) = match material.alpha_mode {
        AlphaMode::Add | AlphaMode::Multiply => (scene::AlphaMode::Blend, 0.0),
        AlphaMode::Blend | AlphaMode::Premultiplied => (scene::AlphaMode::Blend, base_color.w),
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
        transmission: material.specular_transmission,
        diffuse_transmission: material.diffuse_transmission,
        diffuse_transmission_color: base_color.xyz(),
        alpha_mode,
        double_sided: material.cull_mode.is_none(),
        ..default()
    }
}
