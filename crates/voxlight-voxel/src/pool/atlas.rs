//! Albedo, coverage and emission of every material, in one buffer.

use std::collections::hash_map::{Entry, HashMap};
use std::ops::Range;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3, Vec4};
use voxlight_plan::{Binding, Buffer, Capabilities, Module, Plan, wgsl};
use voxlight_scene::{AlphaMode, Image, Material, Texture, Wrap};

use super::PoolError;
use super::heap::{Heap, quad_of, word_of};
use super::resample::mip_chain;

const DOUBLE_SIDED: u32 = 1;
const HAS_HOLES: u32 = 2;
const IS_MASKED: u32 = 4;
const HAS_ALBEDO_TEXTURE: u32 = 8;
const HAS_EMISSION_TEXTURE: u32 = 16;
const IS_CLEAR: u32 = 32;
const IS_TRANSLUCENT: u32 = 64;
const HAS_TRANSMISSION_TEXTURE: u32 = 128;

/// WGSL that samples an [`Atlas`]: `material_albedo`, `material_coverage` and `material_emission`.
pub static ATLAS: Module = wgsl!("atlas.wgsl");
static RECORD_LAYOUT: Module = Module::new("").constants(&[
    ("MATERIAL_DOUBLE_SIDED", DOUBLE_SIDED),
    ("MATERIAL_HAS_HOLES", HAS_HOLES),
    ("MATERIAL_IS_MASKED", IS_MASKED),
    ("MATERIAL_HAS_ALBEDO_TEXTURE", HAS_ALBEDO_TEXTURE),
    ("MATERIAL_HAS_EMISSION_TEXTURE", HAS_EMISSION_TEXTURE),
    ("MATERIAL_IS_CLEAR", IS_CLEAR),
    ("MATERIAL_IS_TRANSLUCENT", IS_TRANSLUCENT),
    ("MATERIAL_HAS_TRANSMISSION_TEXTURE", HAS_TRANSMISSION_TEXTURE),
    ("MATERIAL_DIFFUSE_TRANSMISSION_QUAD", quad_of!(MaterialRecord, diffuse_transmission)),
    ("MATERIAL_TRANSMISSION_TEXTURE_QUAD", quad_of!(MaterialRecord, transmission_texture)),
    ("MATERIAL_TRANSMISSION", word_of!(MaterialRecord, transmission)),
    ("MATERIAL_SPECULAR", word_of!(MaterialRecord, specular)),
    ("MATERIAL_ALBEDO_QUAD", quad_of!(MaterialRecord, albedo)),
    ("MATERIAL_EMISSION_QUAD", quad_of!(MaterialRecord, emission)),
    ("MATERIAL_ALBEDO_TEXTURE_QUAD", quad_of!(MaterialRecord, albedo_texture)),
    ("MATERIAL_EMISSION_TEXTURE_QUAD", quad_of!(MaterialRecord, emission_texture)),
    ("MATERIAL_ALPHA", word_of!(MaterialRecord, alpha)),
    ("MATERIAL_FLAGS", word_of!(MaterialRecord, flags)),
    ("MATERIAL_VERTEX_CUTOFF", word_of!(MaterialRecord, vertex_cutoff)),
    ("TEXTURE_U_AXIS", word_of!(TextureRecord, u_axis)),
    ("TEXTURE_V_AXIS", word_of!(TextureRecord, v_axis)),
    ("TEXTURE_OFFSET", word_of!(TextureRecord, offset)),
    ("TEXTURE_WRAP", word_of!(TextureRecord, wrap)),
    ("TEXTURE_SIZE", word_of!(TextureRecord, size)),
    ("TEXTURE_TEXELS", word_of!(TextureRecord, texels)),
    ("WRAP_CLAMP", Wrap::Clamp as u32),
    ("WRAP_MIRROR", Wrap::Mirror as u32),
]);

/// It lies among texels in a buffer of quads, so kernels reach its fields by their offsets.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MaterialRecord {
    albedo: Vec3,
    alpha: f32,
    emission: Vec3,
    flags: u32,
    albedo_texture: TextureRecord,
    emission_texture: TextureRecord,
    /// What the alpha of a vertex must reach in a masked material.
    vertex_cutoff: f32,
    /// Both kinds are shares of the whole surface, metal included.
    transmission: f32,
    specular: f32,
    padding: u32,
    diffuse_transmission: Vec4,
    transmission_texture: TextureRecord,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct TextureRecord {
    u_axis: Vec2,
    v_axis: Vec2,
    offset: Vec2,
    wrap: UVec2,
    size: UVec2,
    texels: u32,
    padding: u32,
}

/// How an image's alpha becomes coverage.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
enum Coverage {
    Opaque,
    /// The least alpha, of 255, that covers.
    Masked(u16),
    Blended,
    /// Red, which is linear, stands in for alpha.
    Red,
}

/// An image's address in main memory, and how it was resampled.
type ImageKey = (usize, Coverage);

struct PooledImage {
    /// Keeps the address in the key from being reused.
    _image: Weak<Image>,
    range: Range<u32>,
    users: u32,
}

/// A material in an [`Atlas`].
#[derive(Debug)]
pub struct AtlasMaterial {
    range: Range<u32>,
    images: Vec<ImageKey>,
}

impl AtlasMaterial {
    /// What kernels call it.
    pub fn address(&self) -> u32 {
        self.range.start
    }
}

/// Materials with their textures shrunk and mipmapped, for kernels that import [`ATLAS`].
pub struct Atlas {
    heap: Heap,
    max_side: u32,
    images: HashMap<ImageKey, PooledImage>,
}

impl Atlas {
    /// An empty atlas that keeps at most `max_side` texels along each side of a texture.
    pub fn new(plan: &mut Plan, capabilities: Capabilities, max_side: u32) -> Self {
        let heap = Heap::new(plan, "material atlas", capabilities);
        Self { heap, max_side: max_side.max(1), images: HashMap::new() }
    }

    /// Adds a material. An image that is already here is shared.
    pub fn add(
        &mut self,
        plan: &mut Plan,
        material: &Material,
    ) -> Result<AtlasMaterial, PoolError> {
        let range = self.heap.allocate(plan, size_of::<MaterialRecord>() / 16)?;
        let mut added = AtlasMaterial { range, images: Vec::new() };
        match self.update(plan, &mut added, material) {
            Ok(()) => Ok(added),
            Err(error) => {
                self.remove(added);
                Err(error)
            }
        }
    }

    /// Changes a material and keeps its address.
    pub fn update(
        &mut self,
        plan: &mut Plan,
        pooled: &mut AtlasMaterial,
        material: &Material,
    ) -> Result<(), PoolError> {
        let old_images = pooled.images.len();
        let alpha = material.base_color.w;
        let (coverage, vertex_cutoff) = match material.alpha_mode {
            AlphaMode::Mask(cutoff) if cutoff > 0.0 => {
                (Coverage::Masked((cutoff / alpha * 255.0).ceil() as u16), cutoff / alpha)
            }
            AlphaMode::Opaque | AlphaMode::Mask(_) => (Coverage::Opaque, 0.0),
            AlphaMode::Blend => (Coverage::Blended, 0.0),
        };
        let mut texture = |texture: &Option<Texture>, coverage| match texture {
            Some(texture) => self.add_texture(plan, texture, coverage, &mut pooled.images),
            None => Ok(TextureRecord::zeroed()),
        };
        let dielectric = 1.0 - mean_metallic(material);
        let [transmission, diffuse_transmission] =
            [material.transmission, material.diffuse_transmission]
                .map(|share| (share * dielectric).clamp(0.0, 1.0));
        let transmission_texture =
            if transmission > 0.0 { &material.transmission_texture } else { &None };
        let flags = [
            (IS_CLEAR, transmission > 0.0),
            (IS_TRANSLUCENT, diffuse_transmission > 0.0),
            (HAS_TRANSMISSION_TEXTURE, transmission_texture.is_some()),
            (DOUBLE_SIDED, material.double_sided),
            (HAS_HOLES, coverage != Coverage::Opaque),
            (IS_MASKED, matches!(coverage, Coverage::Masked(_))),
            (HAS_ALBEDO_TEXTURE, material.base_color_texture.is_some()),
            (HAS_EMISSION_TEXTURE, material.emission_texture.is_some()),
        ];
        let record = MaterialRecord {
            albedo: material.base_color.truncate(),
            alpha,
            emission: material.emission,
            flags: flags.into_iter().map(|(flag, is_set)| flag * u32::from(is_set)).sum(),
            albedo_texture: texture(&material.base_color_texture, coverage)?,
            emission_texture: texture(&material.emission_texture, Coverage::Opaque)?,
            vertex_cutoff,
            transmission,
            specular: material.specular,
            padding: 0,
            diffuse_transmission: material.diffuse_transmission_color.extend(diffuse_transmission),
            transmission_texture: texture(transmission_texture, Coverage::Red)?,
        };
        self.heap.write(plan, pooled.address(), &[record]);
        pooled.images.drain(..old_images).for_each(|key| self.release_image(key));
        Ok(())
    }

    /// Frees a material, and the images that only it used.
    pub fn remove(&mut self, material: AtlasMaterial) {
        self.heap.release(material.range);
        material.images.into_iter().for_each(|key| self.release_image(key));
    }

    /// The buffer, which is replaced when the atlas grows.
    pub fn buffer(&self) -> Buffer {
        self.heap.buffer
    }

    /// What [`ATLAS`] needs bound.
    pub fn binding(&self) -> Binding {
        ("atlas", self.heap.buffer.into())
    }

    fn add_texture(
        &mut self,
        plan: &mut Plan,
        texture: &Texture,
        coverage: Coverage,
        used: &mut Vec<ImageKey>,
    ) -> Result<TextureRecord, PoolError> {
        let image = &texture.image;
        if image.texels.is_empty()
            || image.size.as_usizevec2().element_product() != image.texels.len()
        {
            return Err(PoolError::ImageSize);
        }
        let size = image.size.min(UVec2::splat(self.max_side));
        let key = (Arc::as_ptr(image).addr(), coverage);
        let pooled = match self.images.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let chain = mip_chain(image, size, |[red, .., alpha]| match coverage {
                    Coverage::Opaque => 1.0,
                    Coverage::Masked(least) => f32::from(u16::from(alpha) >= least),
                    Coverage::Blended => f32::from(alpha) / 255.0,
                    Coverage::Red => f32::from(red) / 255.0,
                });
                let range = self.heap.insert(plan, &chain)?;
                entry.insert(PooledImage { _image: Arc::downgrade(image), range, users: 0 })
            }
        };
        pooled.users += 1;
        used.push(key);
        Ok(TextureRecord {
            texels: pooled.range.start,
            size,
            padding: 0,
            u_axis: texture.transform.matrix2.x_axis,
            v_axis: texture.transform.matrix2.y_axis,
            offset: texture.transform.translation,
            wrap: texture.wrap.map(|wrap| wrap as u32).into(),
        })
    }

    fn release_image(&mut self, key: ImageKey) {
        let Some(image) = self.images.get_mut(&key) else { return };
        image.users -= 1;
        if image.users == 0 {
            self.heap.release(image.range.clone());
            self.images.remove(&key);
        }
    }
}

/// Exporters leave the factor at 1 beside a texture, so the factor alone would say that glass is metal.
fn mean_metallic(material: &Material) -> f32 {
    let passes_light = material.transmission > 0.0 || material.diffuse_transmission > 0.0;
    let texture = material.metallic_roughness_texture.as_ref().filter(|_| passes_light);
    material.metallic * texture.map_or(1.0, |texture| texture.image.mean(Image::values).z)
}
