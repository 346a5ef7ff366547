//! Turns `KHR_materials_pbrSpecularGlossiness` into the metallic-roughness material that reflects
//! as much, diffusely and specularly.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{UVec2, Vec3, Vec4};
use rayon::prelude::*;
use voxlight_scene::{Image, Material, Texture, srgb};

use super::ignored::Ignored;
use super::material::base_color;
use super::schema::SpecularGlossiness;
use crate::Cause;
use crate::budget::Budget;
use crate::error::Locate;

/// What glTF's dielectrics reflect head on.
const DIELECTRIC: f32 = 0.04;

/// The addresses of the diffuse and the specular image, and the bits of their factors.
type Key = ([Option<*const Image>; 2], [u32; 8]);

pub(super) struct Converter {
    /// Base colour and metallic-roughness.
    made: HashMap<Key, [Arc<Image>; 2]>,
    budget: Budget,
}

impl Converter {
    pub fn new(budget: Budget) -> Self {
        Self { made: HashMap::new(), budget }
    }

    /// `material` comes with the diffuse colour as its base colour, and the specular-glossiness
    /// texture in place of the metallic-roughness one.
    pub fn convert(
        &mut self,
        json: &SpecularGlossiness,
        material: &mut Material,
        ignored: &mut Ignored,
    ) -> Result<(), Cause> {
        let mut specular =
            base_color(Vec3::from(json.specular_factor).extend(json.glossiness_factor).into());
        let diffuse_map =
            material.base_color_texture.take().filter(|_| json.diffuse_texture.is_some());
        let mut specular_map = material.metallic_roughness_texture.take();
        let on_second_uvs = std::mem::take(&mut material.second_uvs.metallic_roughness);
        let lies_apart = |map: &mut Texture| {
            diffuse_map.as_ref().is_some_and(|it| on_second_uvs || it.transform != map.transform)
        };
        if let Some(map) = specular_map.take_if(lies_apart) {
            ignored.look("the detail of specular textures that lie otherwise than diffuse ones");
            specular *= map.image.mean(Image::color);
        }
        let strongest = specular.truncate().max_element();
        (material.metallic, material.roughness) = (0.0, 1.0 - specular.w);
        material.specular = (strongest / DIELECTRIC).min(1.0);
        if strongest <= DIELECTRIC && specular_map.is_none() {
            material.base_color_texture = diffuse_map;
            return Ok(());
        }
        let Some(layout) = diffuse_map.as_ref().or(specular_map.as_ref()) else {
            let (color, metallic) = solve(material.base_color.truncate(), specular.truncate());
            (material.base_color, material.metallic) =
                (color.extend(material.base_color.w), metallic);
            return Ok(());
        };
        let images = [&diffuse_map, &specular_map].map(|map| map.as_ref().map(|map| &*map.image));
        let [color, finish] = self.bake(images, [material.base_color.with_w(1.0), specular])?;
        material.base_color_texture = Some(Texture { image: color, ..layout.clone() });
        material.metallic_roughness_texture = Some(Texture { image: finish, ..layout.clone() });
        material.base_color = Vec3::ONE.extend(material.base_color.w);
        (material.metallic, material.roughness) = (1.0, 1.0);
        Ok(())
    }

    fn bake(
        &mut self,
        images: [Option<&Image>; 2],
        factors: [Vec4; 2],
    ) -> Result<[Arc<Image>; 2], Cause> {
        let key = (images.map(|image| image.map(std::ptr::from_ref)), bytemuck::cast(factors));
        if let Some(made) = self.made.get(&key) {
            return Ok(made.clone());
        }
        let size = images.iter().flatten().fold(UVec2::ONE, |size, image| size.max(image.size));
        self.budget.spend(size.element_product() as usize, 8).within("its images")?;
        let texel = |index: u32| {
            let at = UVec2::new(index % size.x, index / size.x);
            let read = |image| Image::color(crate::image::texel_at(image, at, size));
            let [diffuse, specular] =
                [0, 1].map(|i| factors[i] * images[i].map_or(Vec4::ONE, read));
            let (color, metallic) = solve(diffuse.truncate(), specular.truncate());
            let [r, g, b] = color.to_array().map(srgb::to_byte);
            let byte = |value: f32| (255.0 * value + 0.5) as u8;
            ([r, g, b, byte(diffuse.w)], [0, byte(1.0 - specular.w), byte(metallic), 255])
        };
        let (color, finish) = (0..size.element_product()).into_par_iter().map(texel).unzip();
        let made = [color, finish].map(|texels| Arc::new(Image { size, texels }));
        Ok(self.made.entry(key).or_insert(made).clone())
    }
}

/// The base colour `c` and the metallic `m` for which `c (1 − m) (1 − DIELECTRIC)` is the extension's
/// diffuse reflectance, and `DIELECTRIC (1 − m) + c m` is `specular`.
fn solve(diffuse: Vec3, specular: Vec3) -> (Vec3, f32) {
    let strongest = specular.max_element();
    let of_dielectric = diffuse * (1.0 - strongest) / (1.0 - DIELECTRIC);
    // Taking `c` out leaves a quadratic in `m`, which is solved for the strongest channels.
    let excess = (strongest - DIELECTRIC).max(0.0);
    let linear = of_dielectric.max_element() + excess - DIELECTRIC;
    let root = ((linear * linear + 4.0 * DIELECTRIC * excess).sqrt() - linear) / (2.0 * DIELECTRIC);
    let metallic = if excess > 0.0 { root.min(1.0) } else { 0.0 };
    let of_metal = (specular - DIELECTRIC * (1.0 - metallic)).max(Vec3::ZERO);
    ((of_dielectric + of_metal).min(Vec3::ONE), metallic)
}
