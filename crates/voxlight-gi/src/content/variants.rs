//! Copies of a material, for the instances whose controls change how it looks to lighting.

use glam::Vec3;
use voxlight_plan::Plan;
use voxlight_scene::Material;

use super::{Content, MaterialId};
use crate::controls::{InstanceControls, Role};
use crate::error::Error;

/// How a variant differs from its original.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Variation {
    Black,
    Emission(f32),
}

impl Variation {
    pub fn of(controls: &InstanceControls) -> Option<Self> {
        match controls.role {
            Role::Blocks => Some(Self::Black),
            _ => (controls.emission != 1.0).then_some(Self::Emission(controls.emission)),
        }
    }

    fn apply(self, original: &Material) -> Material {
        let original = original.clone();
        match self {
            Self::Emission(factor) => {
                let emission = (original.emission * factor).min(Vec3::MAX);
                Material { emission, ..original }
            }
            // The base colour also tints what passes, so glass keeps that share of it and is all clear.
            Self::Black => {
                let clear = (original.transmission * (1.0 - original.metallic)).clamp(0.0, 1.0);
                Material {
                    base_color: original.base_color * Vec3::splat(clear).extend(1.0),
                    transmission: clear.ceil(),
                    emission: Vec3::ZERO,
                    emission_texture: None,
                    metallic: 0.0,
                    specular: 0.0,
                    diffuse_transmission: 0.0,
                    ..original
                }
            }
        }
    }
}

impl Content {
    /// The material that an instance of `original` is voxelized with, which is made if need be.
    pub(super) fn variant(
        &mut self,
        plan: &mut Plan,
        original: MaterialId,
        variation: Option<Variation>,
    ) -> Result<MaterialId, Error> {
        let Some(variation) = variation else { return Ok(original) };
        let entry = &self.materials[original];
        if let Some((&id, _)) = entry.variants.iter().find(|&(_, &known)| known == variation) {
            return Ok(id);
        }
        let id = self.add_material(plan, &variation.apply(entry.pooled.source()))?;
        self.materials[id].original = Some(original);
        self.materials[original].variants.insert(id, variation);
        Ok(id)
    }

    /// Brings a variant up to date with its original and `variation`.
    pub(super) fn vary(
        &mut self,
        plan: &mut Plan,
        (original, id): (MaterialId, MaterialId),
        variation: Variation,
    ) -> Result<(), Error> {
        self.materials[original].variants.insert(id, variation);
        self.update_material(plan, id, &variation.apply(self.materials[original].pooled.source()))
    }

    /// Frees a material if it is a variant that has no instances.
    pub(super) fn release_variant(&mut self, id: MaterialId) {
        let entry = &self.materials[id];
        if let Some(original) = entry.original.filter(|_| entry.instances.is_empty()) {
            self.materials[original].variants.remove(&id);
            self.free_material(id);
        }
    }
}
