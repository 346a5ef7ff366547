//! Albedo, coverage and emission of every material, in one buffer.

use std::collections::hash_map::{Entry, HashMap};
use std::ops::Range;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3};
use voxlight_plan::{Binding, Buffer, Capabilities, Module, Plan};
use voxlight_scene::{AlphaMode, Image, Material, Texture, Wrap};

use super::PoolError;
use super::heap::Heap;
use super::resample::mip_chain;
use crate::SRGB;

const DOUBLE_SIDED: u32 = 1;
const HAS_HOLES: u32 = 2;

/// WGSL that samples an [`Atlas`]: `material_albedo`, `material_coverage` and `material_emission`.
pub static ATLAS: Module = Module::new(include_str!("atlas.wgsl")).imports(&[&SRGB]).constants(&[
    ("MATERIAL_DOUBLE_SIDED", DOUBLE_SIDED),
    ("MATERIAL_HAS_HOLES", HAS_HOLES),
    ("WRAP_CLAMP", Wrap::Clamp as u32),
    ("WRAP_MIRROR", Wrap::Mirror as u32),
]);

/// Eight quads, which `atlas.wgsl` reads by number.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MaterialRecord {
    albedo: Vec3,
    alpha: f32,
    emission: Vec3,
    flags: u32,
    albedo_texture: TextureRecord,
    emission_texture: TextureRecord,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct TextureRecord {
    /// 0 for no texture.
    address: u32,
    size: UVec2,
    /// What the alpha of a vertex must reach in a masked material; 0 in others.
    vertex_cutoff: f32,
    u_axis: Vec2,
    v_axis: Vec2,
    offset: Vec2,
    wrap: UVec2,
}

/// An image's identity, and the least alpha that covers if it is a mask.
type ImageKey = (usize, Option<u16>);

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
        let (alpha, cutoff) = match material.alpha_mode {
            AlphaMode::Opaque => (1.0, Some(0.0)),
            AlphaMode::Mask(cutoff) if cutoff <= 0.0 => (1.0, Some(0.0)),
            AlphaMode::Mask(cutoff) => (1.0, Some(cutoff / alpha)),
            AlphaMode::Blend => (alpha, None),
        };
        let mut texture = |texture: &Option<Texture>, cutoff| match texture {
            Some(texture) => self.add_texture(plan, texture, cutoff, &mut pooled.images),
            None => Ok(TextureRecord::zeroed()),
        };
        let albedo_texture = texture(&material.base_color_texture, cutoff)?;
        let record = MaterialRecord {
            albedo: material.base_color.truncate(),
            alpha,
            emission: material.emission,
            flags: (u32::from(material.double_sided) * DOUBLE_SIDED)
                | (u32::from(cutoff != Some(0.0)) * HAS_HOLES),
            albedo_texture: TextureRecord {
                vertex_cutoff: cutoff.unwrap_or(0.0),
                ..albedo_texture
            },
            emission_texture: texture(&material.emission_texture, Some(0.0))?,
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
        cutoff: Option<f32>,
        used: &mut Vec<ImageKey>,
    ) -> Result<TextureRecord, PoolError> {
        let image = &texture.image;
        if image.texels.is_empty()
            || image.size.as_usizevec2().element_product() != image.texels.len()
        {
            return Err(PoolError::ImageSize);
        }
        let size = image.size.min(UVec2::splat(self.max_side));
        let least_alpha = cutoff.map(|cutoff| (cutoff * 255.0).ceil() as u16);
        let key = (Arc::as_ptr(image).addr(), least_alpha);
        let pooled = match self.images.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let chain = mip_chain(image, size, |alpha| match least_alpha {
                    Some(least) => f32::from(u16::from(alpha) >= least),
                    None => f32::from(alpha) / 255.0,
                });
                let range = self.heap.insert(plan, &chain)?;
                entry.insert(PooledImage { _image: Arc::downgrade(image), range, users: 0 })
            }
        };
        pooled.users += 1;
        used.push(key);
        Ok(TextureRecord {
            address: pooled.range.start,
            size,
            vertex_cutoff: 0.0,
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
