//! Materials.

use glam::{Vec3, Vec4};
use voxlight_scene::{AlphaMode, Image, Material, SecondUvs, Texture};

use super::buffers::Data;
use super::glossiness::Converter;
use super::ignored::Ignored;
use super::schema::{self, TextureInfo};
use super::textures::Textures;
use crate::Cause;
use crate::asset::Loader;
use crate::error::fail;

/// The textures that follow the mesh, in the order in which they matter: base colour, emission,
/// finish, normal and transmission.
fn mapped(json: &schema::Material) -> [Option<&TextureInfo>; 5] {
    let (pbr, extensions) = (&json.pbr_metallic_roughness, &json.extensions);
    let (color, finish) = match &extensions.glossy {
        Some(glossy) => (&glossy.diffuse_texture, &glossy.specular_glossiness_texture),
        None => (&pbr.base_color_texture, &pbr.metallic_roughness_texture),
    };
    if extensions.unlit.is_some() {
        return [color.as_ref(), None, None, None, None];
    }
    // Without a diffuse texture, the base colour is made from the specular one.
    let color = if color.is_none() && extensions.glossy.is_some() { finish } else { color };
    let transmission = &extensions.transmission.transmission_texture;
    [color, &json.emissive_texture, finish, &json.normal_texture, transmission].map(Option::as_ref)
}

/// The textures of which only the mean is kept: diffuse transmission's share and its tint.
fn averaged(json: &schema::Material) -> [Option<&TextureInfo>; 2] {
    let json = &json.extensions.translucency;
    [&json.diffuse_transmission_texture, &json.diffuse_transmission_color_texture]
        .map(Option::as_ref)
}

fn uv_set(info: &TextureInfo) -> u32 {
    info.extensions.transform.tex_coord.unwrap_or(info.tex_coord)
}

/// A mesh keeps two sets of texture coordinates: those of the textures that matter most.
pub(super) fn uv_sets(json: &schema::Material) -> (u32, Option<u32>) {
    let mut sets = mapped(json).into_iter().flatten().map(uv_set);
    let first = sets.next().unwrap_or(0);
    (first, sets.find(|&set| set != first))
}

/// Converts the materials.
pub(super) fn read_all(
    data: &Data,
    materials: &[&schema::Material],
    loader: &mut Loader,
    ignored: &mut Ignored,
) -> Result<Vec<Material>, Cause> {
    let used = materials.iter().flat_map(|json| {
        let infos = mapped(json).into_iter().chain(averaged(json)).enumerate();
        infos.filter_map(|(slot, info)| Some((info?, slot == 0)))
    });
    let textures = Textures::read(data, used, loader, ignored)?;
    let mut converter = Converter::new(loader.image_budget());
    let convert = |&json| {
        let mut material = read(json, &textures, ignored)?;
        if let Some(glossy) = json.extensions.glossy.as_ref().filter(|_| !material.unlit) {
            converter.convert(glossy, &mut material, ignored)?;
        }
        // The factor alone would make all of the mesh glow.
        if loader.options.images && lacks_emission(json, &material) {
            material.emission = Vec3::ZERO;
        }
        Ok(material)
    };
    materials.iter().map(convert).collect()
}

/// Whether the material is unlit, or its emissive texture was left out.
pub(super) fn lacks_emission(json: &schema::Material, material: &Material) -> bool {
    json.emissive_texture.is_some() && material.emission_texture.is_none() || material.unlit
}

fn read(
    json: &schema::Material,
    textures: &Textures,
    ignored: &mut Ignored,
) -> Result<Material, Cause> {
    note_ignored(json, ignored);
    let (first, second) = uv_sets(json);
    let get = |info: Option<&TextureInfo>| info.map_or(Ok(None), |info| textures.get(info));
    let [color, emission, finish, normal, transmission] = mapped(json).map(|info| {
        let is_kept = info.map(uv_set).is_none_or(|set| set == first || Some(set) == second);
        if !is_kept {
            ignored.look("textures on a third set of coordinates");
        }
        get(info.filter(|_| is_kept))
    });
    let on_second = mapped(json).map(|info| info.is_some_and(|info| uv_set(info) != first));
    let mean =
        |texture: Option<Texture>| texture.map_or(Vec4::ONE, |it| it.image.mean(Image::color));
    let [share, tint] = averaged(json).map(|info| get(info).map(mean));
    let factors = factors(json)?;
    Ok(Material {
        base_color_texture: color?,
        emission_texture: emission?,
        metallic_roughness_texture: finish?,
        normal_texture: normal?,
        transmission_texture: transmission?,
        second_uvs: SecondUvs {
            emission: on_second[1],
            metallic_roughness: on_second[2],
            normal: on_second[3],
            transmission: on_second[4],
        },
        diffuse_transmission: factors.diffuse_transmission * share?.w,
        diffuse_transmission_color: factors.diffuse_transmission_color * tint?.truncate(),
        ..factors
    })
}

fn note_ignored(json: &schema::Material, ignored: &mut Ignored) {
    let specular = &json.extensions.specular;
    let is_tinted = specular.specular_color_factor != [1.0; 3] && specular.specular_factor > 0.0;
    let has_texture = specular.specular_texture.or(specular.specular_color_texture).is_some();
    let parts = [
        (json.occlusion_texture.is_some(), "occlusion textures"),
        (is_tinted || has_texture, "the colour and textures of KHR_materials_specular"),
        (
            averaged(json).iter().any(Option::is_some),
            "the detail of diffuse transmission's textures",
        ),
    ];
    parts.into_iter().filter(|part| part.0).for_each(|(_, part)| ignored.look(part));
}

pub(super) fn base_color(factor: [f32; 4]) -> Vec4 {
    Vec4::from(factor).clamp(Vec4::ZERO, Vec4::ONE)
}

/// The factors that an animation can drive, as the file has them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Colors {
    pub base_color: [f32; 4],
    pub emissive: [f32; 3],
    pub strength: f32,
}

impl Colors {
    pub fn of(json: &schema::Material) -> Self {
        Self {
            base_color: json.pbr_metallic_roughness.base_color_factor,
            emissive: json.emissive_factor,
            strength: json.extensions.strength.emissive_strength,
        }
    }

    pub fn emission(&self) -> Vec3 {
        (Vec3::from(self.emissive) * self.strength).max(Vec3::ZERO)
    }
}

fn factors(json: &schema::Material) -> Result<Material, Cause> {
    let (pbr, extensions) = (&json.pbr_metallic_roughness, &json.extensions);
    let color = extensions.glossy.as_ref().map_or(pbr.base_color_factor, |it| it.diffuse_factor);
    let plain = Material {
        base_color: base_color(color),
        alpha_mode: match json.alpha_mode {
            schema::AlphaMode::Opaque => AlphaMode::Opaque,
            schema::AlphaMode::Mask => AlphaMode::Mask(json.alpha_cutoff),
            schema::AlphaMode::Blend => AlphaMode::Blend,
        },
        double_sided: json.double_sided,
        culls_back: !json.double_sided,
        ..Material::diffuse(Vec3::ONE)
    };
    if extensions.unlit.is_some() {
        return Ok(Material { unlit: true, ..plain });
    }
    let emission = Colors::of(json).emission();
    if !emission.is_finite() {
        fail!(Invalid, "a material's emission is not finite");
    }
    let tint = Vec3::from(extensions.translucency.diffuse_transmission_color_factor);
    Ok(Material {
        emission,
        metallic: pbr.metallic_factor.clamp(0.0, 1.0),
        roughness: pbr.roughness_factor.clamp(0.0, 1.0),
        specular: extensions.specular.specular_factor.clamp(0.0, 1.0),
        transmission: extensions.transmission.transmission_factor.clamp(0.0, 1.0),
        diffuse_transmission: extensions.translucency.diffuse_transmission_factor.clamp(0.0, 1.0),
        diffuse_transmission_color: tint.clamp(Vec3::ZERO, Vec3::ONE),
        normal_scale: json.normal_texture.as_ref().map_or(1.0, |info| info.scale),
        ..plain
    })
}
