//! Materials as the GPU reads them.

use std::mem::offset_of;
use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{UVec2, UVec3, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;
use voxlight_plan::{Buffer, Plan, shared_struct};
use voxlight_scene::{AlphaMode, Filter, Texture, Wrap};
use voxlight_wgpu::Gpu;

use super::atlas::{Atlas, Region, Source};
use crate::Error;

pub const WRAP_REPEAT: u32 = Wrap::Repeat as u32;
pub const WRAP_MIRROR: u32 = Wrap::Mirror as u32;

shared_struct! {
    /// A texture in the atlas. Its size is zero if the material has none.
    pub struct Map {
        uv_from_u: Vec2,
        uv_from_v: Vec2,
        uv_offset: Vec2,
        origin: UVec2,
        size: UVec2,
        wrap: UVec2,
        page: u32,
        last_mip: u32,
        /// Each is 1 or 0.
        is_nearest: u32,
        on_second_uvs: u32,
    }
}

shared_struct! {
    pub struct Material {
        base_color: Vec4,
        emission: Vec3,
        /// 1 if the back emits too, else 0.
        back_emission: f32,
        metallic: f32,
        roughness: f32,
        specular: f32,
        normal_scale: f32,
        /// Alpha is compared with a number drawn from this range: a point for a mask.
        cutoff_range: Vec2,
        transmission: f32,
        is_unlit: u32,
        padding: UVec3,
        culls_back: u32,
        /// The tint and the share.
        diffuse_transmission: Vec4,
        base_color_map: Map,
        emission_map: Map,
        metallic_roughness_map: Map,
        normal_map: Map,
        transmission_map: Map,
    }
}

/// Uploads `materials` and their textures.
pub fn upload(
    gpu: &mut Gpu,
    plan: &mut Plan,
    materials: &[voxlight_scene::Material],
) -> Result<(Buffer, Atlas), Error> {
    let key = |texture: &Texture, srgb| {
        (Arc::as_ptr(&texture.image), texture.wrap.map(|wrap| wrap == Wrap::Repeat), srgb)
    };
    let mut sources = Vec::new();
    let mut indices = FxHashMap::default();
    for (texture, srgb, _) in materials.iter().flat_map(textures) {
        let Some(texture) = texture else { continue };
        indices.entry(key(texture, srgb)).or_insert_with(|| {
            sources.push(Source { image: &texture.image, wrap: texture.wrap, srgb });
            sources.len() - 1
        });
    }
    let atlas = Atlas::new(gpu, &sources)?;
    let pack = |material: &voxlight_scene::Material| {
        let [base_color_map, emission_map, metallic_roughness_map, normal_map, transmission_map] =
            textures(material).map(|(texture, srgb, on_second_uvs)| {
                texture.map_or(Map::zeroed(), |texture| {
                    map(texture, on_second_uvs, atlas.regions[indices[&key(texture, srgb)]])
                })
            });
        Material {
            base_color: material.base_color,
            emission: material.emission,
            back_emission: material.double_sided.into(),
            metallic: material.metallic,
            roughness: material.roughness,
            specular: material.specular,
            normal_scale: material.normal_scale,
            cutoff_range: match material.alpha_mode {
                AlphaMode::Opaque => Vec2::ZERO,
                AlphaMode::Mask(cutoff) => Vec2::splat(cutoff),
                AlphaMode::Blend => Vec2::Y,
            },
            transmission: material.transmission,
            is_unlit: material.unlit.into(),
            padding: UVec3::ZERO,
            culls_back: material.culls_back.into(),
            diffuse_transmission: material
                .diffuse_transmission_color
                .extend(material.diffuse_transmission),
            base_color_map,
            emission_map,
            metallic_roughness_map,
            normal_map,
            transmission_map,
        }
    };
    let packed: Vec<_> = materials.iter().map(pack).collect();
    Ok((plan.create_buffer_from("render.materials", &packed), atlas))
}

/// The factors that may change from frame to frame.
pub type Colors = (Vec4, Vec3);

pub fn colors(material: &voxlight_scene::Material) -> Colors {
    (material.base_color, material.emission)
}

pub fn write_colors(plan: &mut Plan, buffer: Buffer, index: usize, (base_color, emission): Colors) {
    let at = |field: usize| (index * size_of::<Material>() + field) as u64;
    plan.write_buffer(buffer, at(offset_of!(Material, base_color)), &[base_color]);
    plan.write_buffer(buffer, at(offset_of!(Material, emission)), &[emission]);
}

/// Each of a material's textures, whether it is sRGB, and whether it reads the second coordinates.
fn textures(material: &voxlight_scene::Material) -> [(Option<&Texture>, bool, bool); 5] {
    let second = material.second_uvs;
    [
        (material.base_color_texture.as_ref(), true, false),
        (material.emission_texture.as_ref(), true, second.emission),
        (material.metallic_roughness_texture.as_ref(), false, second.metallic_roughness),
        (material.normal_texture.as_ref(), false, second.normal),
        (material.transmission_texture.as_ref(), false, second.transmission),
    ]
}

fn map(texture: &Texture, on_second_uvs: bool, Region { origin, page, size }: Region) -> Map {
    Map {
        uv_from_u: texture.transform.x_axis,
        uv_from_v: texture.transform.y_axis,
        uv_offset: texture.transform.translation,
        origin,
        size,
        wrap: texture.wrap.map(|wrap| wrap as u32).into(),
        page,
        last_mip: size.max_element().ilog2(),
        is_nearest: (texture.filter == Filter::Nearest).into(),
        on_second_uvs: on_second_uvs.into(),
    }
}
