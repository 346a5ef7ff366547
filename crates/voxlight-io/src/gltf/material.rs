//! Materials and their textures.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};
use voxlight_scene::{AlphaMode, Image, Material, Texture, Wrap};

use super::buffers::{Data, fetch};
use super::schema::{self, Document, MetallicRoughness, TextureInfo, lookup};
use crate::Cause;
use crate::asset::Loader;
use crate::error::{Locate, fail};
use crate::input::Companion;

/// In the order in which they matter.
fn textures(material: &schema::Material) -> [Option<&TextureInfo>; 7] {
    let pbr = &material.pbr_metallic_roughness;
    let (color, metal) = match &material.extensions.glossy {
        Some(glossy) => (&glossy.diffuse_texture, &None),
        None => (&pbr.base_color_texture, &pbr.metallic_roughness_texture),
    };
    let schema::MaterialExtensions { transmission, translucency, .. } = &material.extensions;
    [
        color,
        &material.emissive_texture,
        metal,
        &material.normal_texture,
        &transmission.transmission_texture,
        &translucency.diffuse_transmission_texture,
        &translucency.diffuse_transmission_color_texture,
    ]
    .map(Option::as_ref)
}

fn texture_uv_set(info: &TextureInfo) -> u32 {
    info.extensions.transform.tex_coord.unwrap_or(info.tex_coord)
}

/// A mesh has one set of texture coordinates: that of the texture which matters most.
pub(super) fn uv_set(material: &schema::Material) -> u32 {
    textures(material).into_iter().flatten().next().map_or(0, texture_uv_set)
}

/// Converts the materials, decoding each image that they use once.
pub(super) fn read_all(
    data: &Data,
    materials: &[&schema::Material],
    loader: &mut Loader,
) -> Result<Vec<Material>, Cause> {
    let mut slots: Vec<_> = materials.iter().map(|_| [None; 7]).collect();
    let (mut used, mut dropped) = (BTreeSet::new(), 0);
    for (material, slots) in materials.iter().zip(&mut slots).filter(|_| loader.options.images) {
        for (info, slot) in textures(material).into_iter().zip(slots) {
            let Some(info) = info else { continue };
            let texture = lookup(&data.document.textures, info.index, "texture")?;
            match texture.source.or(texture.extensions.webp.source) {
                Some(image) if texture_uv_set(info) == uv_set(material) => {
                    *slot = Some((info, image));
                    used.insert(image);
                }
                _ => dropped += 1,
            }
        }
    }
    if dropped > 0 {
        let reason = "need a second set of texture coordinates or have no supported image";
        loader.warnings.push(format!("left out {dropped} texture(s) that {reason}"));
    }
    let images = decode_images(data, &used, loader)?;
    let convert = |(material, slots): (&&schema::Material, [Option<(&TextureInfo, usize)>; 7])| {
        let [color, emission, metal, normal, transmission, share, tint] = slots.map(|slot| {
            slot.map(|(info, image)| texture(data.document, info, images[&image].clone()))
                .transpose()
        });
        let factors = factors(material)?;
        let mean = |texture: Option<Texture>| texture.map_or(Vec4::ONE, |t| t.image.mean_color());
        Ok(Material {
            transmission_texture: transmission?,
            diffuse_transmission: factors.diffuse_transmission * mean(share?).w,
            diffuse_transmission_color: factors.diffuse_transmission_color * mean(tint?).truncate(),
            base_color_texture: color?,
            emission_texture: emission?,
            metallic_roughness_texture: metal?,
            normal_texture: normal?,
            ..factors
        })
    };
    materials.iter().zip(slots).map(convert).collect()
}

fn factors(material: &schema::Material) -> Result<Material, Cause> {
    let extensions = &material.extensions;
    let MetallicRoughness { base_color_factor, metallic_factor, roughness_factor, .. } =
        material.pbr_metallic_roughness;
    let specular = extensions.specular.specular_factor;
    let (color, metallic, roughness, specular) = match &extensions.glossy {
        Some(glossy) => (glossy.diffuse_factor, 0.0, 1.0 - glossy.glossiness_factor, specular),
        None if extensions.unlit.is_some() => (base_color_factor, 0.0, 1.0, 0.0),
        None => (base_color_factor, metallic_factor, roughness_factor, specular),
    };
    let emission = Vec3::from(material.emissive_factor) * extensions.strength.emissive_strength;
    if !emission.is_finite() {
        fail!(Invalid, "a material's emission is not finite");
    }
    Ok(Material {
        base_color: Vec4::from(color).clamp(Vec4::ZERO, Vec4::ONE),
        emission: emission.max(Vec3::ZERO),
        metallic: metallic.clamp(0.0, 1.0),
        roughness: roughness.clamp(0.0, 1.0),
        specular: specular.clamp(0.0, 1.0),
        transmission: extensions.transmission.transmission_factor.clamp(0.0, 1.0),
        diffuse_transmission: extensions.translucency.diffuse_transmission_factor.clamp(0.0, 1.0),
        diffuse_transmission_color: Vec3::from(
            extensions.translucency.diffuse_transmission_color_factor,
        )
        .clamp(Vec3::ZERO, Vec3::ONE),
        normal_scale: material.normal_texture.as_ref().map_or(1.0, |info| info.scale),
        alpha_mode: match material.alpha_mode {
            schema::AlphaMode::Opaque => AlphaMode::Opaque,
            schema::AlphaMode::Mask => AlphaMode::Mask(material.alpha_cutoff),
            schema::AlphaMode::Blend => AlphaMode::Blend,
        },
        double_sided: material.double_sided,
        ..Material::default()
    })
}

fn texture(document: &Document, info: &TextureInfo, image: Arc<Image>) -> Result<Texture, Cause> {
    let sampler = document.textures[info.index].sampler;
    let sampler = sampler.map(|index| lookup(&document.samplers, index, "sampler")).transpose()?;
    let wrap = sampler.map_or([0; 2], |s| [s.wrap_s, s.wrap_t]).map(|code| match code {
        33071 => Wrap::Clamp,
        33648 => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let schema::TextureTransform { offset, rotation, scale, .. } = info.extensions.transform;
    // The rotation is counter-clockwise as seen, and v grows downward.
    let transform = Affine2::from_scale_angle_translation(scale.into(), -rotation, offset.into());
    Ok(Texture { image, wrap, transform })
}

fn decode_images(
    data: &Data,
    used: &BTreeSet<usize>,
    loader: &mut Loader,
) -> Result<BTreeMap<usize, Arc<Image>>, Cause> {
    let mut sources = Vec::new();
    for &index in used {
        let image = lookup(&data.document.images, index, "image")?;
        let file =
            image.uri.as_ref().map(|uri| fetch(uri, Companion::Image, &mut loader.companions));
        sources.push((file.transpose()?, image.buffer_view));
    }
    let encoded: Result<Vec<_>, _> = (sources.iter())
        .map(|(file, view)| file.as_ref().map_or_else(|| data.view(*view), |file| Ok(file)))
        .collect();
    let named = |(&index, image): (&usize, Result<_, Cause>)| {
        let uri = data.document.images[index].uri.clone().filter(|uri| !uri.starts_with("data:"));
        Ok((index, image.within(uri.unwrap_or_else(|| format!("image {index}")))?))
    };
    used.iter()
        .zip(crate::image::decode_all(&encoded?, &loader.image_budget())?)
        .map(named)
        .collect()
}
