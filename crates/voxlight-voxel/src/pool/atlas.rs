//! Albedo, coverage and emission of every material, in one buffer.

use std::mem::{replace, take};
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, UVec2, Vec2, Vec3, Vec4};
use voxlight_plan::{Binding, Buffer, Capabilities, Module, Plan, wgsl};
use voxlight_scene::{AlphaMode, Material, Mesh, Texture, Wrap};

use super::heap::{Heap, quad_of, word_of};
use super::images::{ImageKey, Images, Role};
use super::live::{self, LIVE_QUADS, LIVE_SIDE, TextureSlot};
use super::patches::{Patches, tabulate};
use super::{PoolError, finish};

/// An emission map that is in use keeps this many texels a side, so that a small lamp in it keeps its
/// place, and its power in eight bits.
const EMISSION_SIDE: u32 = 512;
/// No image has a longer side.
const LONGEST_SIDE: f32 = 65536.0;

const DOUBLE_SIDED: u32 = 1;
const HAS_HOLES: u32 = 2;
const IS_MASKED: u32 = 4;
const HAS_ALBEDO_TEXTURE: u32 = 8;
const HAS_EMISSION_TEXTURE: u32 = 16;
const IS_CLEAR: u32 = 32;
const IS_TRANSLUCENT: u32 = 64;
const HAS_TRANSMISSION_TEXTURE: u32 = 128;
const EMISSION_ON_SECOND_UVS: u32 = 256;
const TRANSMISSION_ON_SECOND_UVS: u32 = 512;

/// WGSL that samples an [`Atlas`]: `material_albedo`, `material_coverage` and `material_emission`.
pub static ATLAS: Module = wgsl!("atlas.wgsl");
static RECORD_LAYOUT: Module = Module::new("").constants(&[
    ("MATERIAL_DOUBLE_SIDED", DOUBLE_SIDED),
    ("MATERIAL_HAS_HOLES", HAS_HOLES),
    ("MATERIAL_IS_MASKED", IS_MASKED),
    ("MATERIAL_HAS_ALBEDO_TEXTURE", HAS_ALBEDO_TEXTURE),
    ("MATERIAL_HAS_EMISSION_TEXTURE", HAS_EMISSION_TEXTURE),
    ("MATERIAL_EMISSION_ON_SECOND_UVS", EMISSION_ON_SECOND_UVS),
    ("MATERIAL_TRANSMISSION_ON_SECOND_UVS", TRANSMISSION_ON_SECOND_UVS),
    ("MATERIAL_IS_CLEAR", IS_CLEAR),
    ("MATERIAL_IS_TRANSLUCENT", IS_TRANSLUCENT),
    ("MATERIAL_HAS_TRANSMISSION_TEXTURE", HAS_TRANSMISSION_TEXTURE),
    ("MATERIAL_DIFFUSE_TRANSMISSION_QUAD", quad_of!(MaterialRecord, diffuse_transmission)),
    ("MATERIAL_TRANSMISSION_TEXTURE_QUAD", quad_of!(MaterialRecord, transmission_texture)),
    ("MATERIAL_TRANSMISSION", word_of!(MaterialRecord, transmission)),
    ("MATERIAL_SPECULAR", word_of!(MaterialRecord, specular)),
    ("MATERIAL_FINISH", word_of!(MaterialRecord, finish)),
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
    finish: [u8; 4],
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

impl TextureRecord {
    fn new(texture: Option<&Texture>, texels: u32, size: UVec2) -> Self {
        let transform = texture.map_or(Affine2::IDENTITY, |texture| texture.transform);
        Self {
            texels,
            size,
            padding: 0,
            u_axis: transform.matrix2.x_axis,
            v_axis: transform.matrix2.y_axis,
            offset: transform.translation,
            wrap: texture.map_or([Wrap::Repeat; 2], |it| it.wrap).map(|wrap| wrap as u32).into(),
        }
    }
}

/// A material in an [`Atlas`].
#[derive(Debug)]
pub struct AtlasMaterial {
    range: Range<u32>,
    /// What the record is made from. It shares the images, for the case that more detail is asked for.
    source: Material,
    /// For each set of texture coordinates, the texels that are wanted in one unit of it.
    detail: [f32; 2],
    /// Of the base colour, emission and transmission.
    images: [Option<ImageKey>; 3],
    /// By [`TextureSlot`], the texels that stand in for an image.
    live: [Option<Range<u32>>; 2],
}

impl AtlasMaterial {
    /// What kernels call it.
    pub fn address(&self) -> u32 {
        self.range.start
    }

    /// The material, with means in place of its metallic-roughness map, and no normal map.
    pub fn source(&self) -> &Material {
        &self.source
    }

    /// It changes when the material's [`Patches`] go out of date, and is `None` if it can have none.
    pub fn emission_layout(&self) -> Option<impl PartialEq + use<>> {
        let (key, texture) = self.images[1].zip(self.source.emission_texture.as_ref())?;
        Some((key, texture.transform, texture.wrap, self.source.second_uvs.emission))
    }
}

/// Materials with their textures shrunk and mipmapped, for kernels that import [`ATLAS`].
pub struct Atlas {
    heap: Heap,
    images: Images,
}

impl Atlas {
    /// An empty atlas that keeps at most `max_side` texels along each side of a texture, unless
    /// [`Self::refine`] asks for more.
    pub fn new(plan: &mut Plan, capabilities: Capabilities, max_side: u32) -> Self {
        let heap = Heap::new(plan, "material atlas", capabilities);
        Self { heap, images: Images::new(max_side, capabilities.max_buffer_bytes) }
    }

    /// Adds a material. An image that is already here is shared.
    pub fn add(
        &mut self,
        plan: &mut Plan,
        material: &Material,
    ) -> Result<AtlasMaterial, PoolError> {
        let range = self.heap.allocate(plan, size_of::<MaterialRecord>() / 16)?;
        let (source, detail, images, live) = Default::default();
        let mut added = AtlasMaterial { range, source, detail, images, live };
        match self.update(plan, &mut added, material) {
            Ok(()) => Ok(added),
            Err(error) => {
                self.remove(added);
                Err(error)
            }
        }
    }

    /// Changes a material, and keeps its address and its detail. It ends what [`Self::copy_texture`] began.
    pub fn update(
        &mut self,
        plan: &mut Plan,
        pooled: &mut AtlasMaterial,
        material: &Material,
    ) -> Result<(), PoolError> {
        let [metallic, roughness] = finish::mean_metallic_roughness(material).into();
        let source = Material {
            metallic,
            roughness,
            metallic_roughness_texture: None,
            normal_texture: None,
            ..material.clone()
        };
        let old = (replace(&mut pooled.source, source), take(&mut pooled.live));
        if let Err(error) = self.write(plan, pooled) {
            (pooled.source, pooled.live) = old;
            return Err(error);
        }
        old.1.into_iter().flatten().for_each(|range| self.heap.release(range));
        Ok(())
    }

    /// Keeps at least `detail` texels in a unit of each set of texture coordinates, as far as the
    /// images have them and there is room.
    pub fn refine(&mut self, plan: &mut Plan, pooled: &mut AtlasMaterial, detail: [f32; 2]) {
        pooled.detail = [0, 1].map(|set| pooled.detail[set].max(detail[set]));
        if pooled.images != [None; 3] {
            // In a full atlas the textures stay as they are.
            _ = self.write(plan, pooled);
        }
    }

    /// Plans a copy of `source`, a 2D texture of linear values from 0 to 1, in place of one of the
    /// material's images. That image's wrapping and transform stay, if it has one.
    pub fn copy_texture(
        &mut self,
        plan: &mut Plan,
        pooled: &mut AtlasMaterial,
        slot: TextureSlot,
        source: voxlight_plan::Texture,
    ) -> Result<(), PoolError> {
        let address = match &pooled.live[slot as usize] {
            Some(range) => range.start,
            None => {
                let range = self.heap.allocate(plan, LIVE_QUADS)?;
                let address = pooled.live[slot as usize].insert(range).start;
                self.write(plan, pooled)?;
                address
            }
        };
        let role = [coverage(&pooled.source).0, Role::Emission][slot as usize];
        live::copy(plan, source, role, self.heap.buffer, address);
        Ok(())
    }

    /// Finds where `mesh` glows under the material. `None` if that has no emission map, or if there
    /// is no room: the mesh is then sampled evenly.
    pub fn add_patches(
        &mut self,
        plan: &mut Plan,
        pooled: &AtlasMaterial,
        mesh: &Mesh,
    ) -> Option<Patches> {
        let glow = self.images.pooled[&pooled.images[1]?].glow.as_ref()?;
        let uvs = mesh.uv_set(pooled.source.second_uvs.emission);
        let (table, mean, spread) =
            tabulate(mesh, uvs, pooled.source.emission_texture.as_ref()?, glow);
        Some(Patches { range: self.heap.insert(plan, &table).ok()?, mean, spread })
    }

    /// Frees patches.
    pub fn remove_patches(&mut self, patches: Patches) {
        self.heap.release(patches.range);
    }

    /// Frees a material, and the images that only it used.
    pub fn remove(&mut self, material: AtlasMaterial) {
        let ranges = material.live.into_iter().flatten().chain([material.range]);
        ranges.for_each(|range| self.heap.release(range));
        self.release(material.images);
    }

    /// Whether a texture has ever got less detail than was asked for, for want of room.
    pub fn has_run_short(&self) -> bool {
        self.images.has_run_short
    }

    /// The buffer, which is replaced when the atlas grows.
    pub fn buffer(&self) -> Buffer {
        self.heap.buffer
    }

    /// What [`ATLAS`] needs bound.
    pub fn binding(&self) -> Binding {
        ("atlas", self.heap.buffer.into())
    }

    /// Brings the record and its images up to date. An error changes nothing.
    fn write(&mut self, plan: &mut Plan, pooled: &mut AtlasMaterial) -> Result<(), PoolError> {
        let (material, second) = (&pooled.source, pooled.source.second_uvs);
        let transmission =
            material.transmission_texture.as_ref().filter(|_| material.transmission > 0.0);
        let slots = [
            (material.base_color_texture.as_ref(), coverage(material).0, false),
            (material.emission_texture.as_ref(), Role::Emission, second.emission),
            (transmission, Role::Red, second.transmission),
        ];
        let (mut images, mut records) = ([None; 3], [None; 3]);
        for (slot, (texture, role, is_second)) in slots.into_iter().enumerate() {
            if let Some(Some(live)) = pooled.live.get(slot) {
                records[slot] =
                    Some(TextureRecord::new(texture, live.start, UVec2::splat(LIVE_SIDE)));
            } else if let Some(texture) = texture {
                let side = wanted_side(texture, role, pooled.detail[usize::from(is_second)]);
                let key = self.images.acquire((plan, &mut self.heap), &texture.image, role, side);
                let key = key.inspect_err(|_| self.release(images))?;
                images[slot] = Some(key);
                let texels = self.images.pooled[&key].range.start;
                records[slot] = Some(TextureRecord::new(Some(texture), texels, key.size));
            }
        }
        self.heap.write(plan, pooled.address(), &[record(material, records)]);
        self.release(replace(&mut pooled.images, images));
        Ok(())
    }

    fn release(&mut self, images: [Option<ImageKey>; 3]) {
        images.into_iter().flatten().for_each(|key| self.images.release(&mut self.heap, key));
    }
}

fn wanted_side(texture: &Texture, role: Role, detail: f32) -> u32 {
    if detail == 0.0 {
        return 0;
    }
    // The transform may gather the mesh's coordinates into a small part of the image.
    let axes = texture.transform.matrix2;
    let scale = axes.determinant().abs() / axes.x_axis.length().max(axes.y_axis.length());
    let side = ((detail / scale).min(LONGEST_SIDE) as u32).next_power_of_two();
    if role == Role::Emission { side.max(EMISSION_SIDE) } else { side }
}

/// How the base colour's alpha becomes coverage, and what the alpha of a vertex must reach.
fn coverage(material: &Material) -> (Role, f32) {
    match material.alpha_mode {
        AlphaMode::Mask(cutoff) if cutoff > 0.0 => {
            let least = cutoff / material.base_color.w;
            (Role::Masked((least * 255.0).ceil() as u16), least)
        }
        AlphaMode::Opaque | AlphaMode::Mask(_) => (Role::Opaque, 0.0),
        AlphaMode::Blend => (Role::Blended, 0.0),
    }
}

fn record(material: &Material, textures: [Option<TextureRecord>; 3]) -> MaterialRecord {
    let (role, vertex_cutoff) = coverage(material);
    let [transmission, diffuse_transmission] =
        [material.transmission, material.diffuse_transmission]
            .map(|share| (share * (1.0 - material.metallic)).clamp(0.0, 1.0));
    let flags = [
        (IS_CLEAR, transmission > 0.0),
        (IS_TRANSLUCENT, diffuse_transmission > 0.0),
        (DOUBLE_SIDED, material.double_sided),
        (HAS_HOLES, role != Role::Opaque),
        (IS_MASKED, matches!(role, Role::Masked(_))),
        (HAS_ALBEDO_TEXTURE, textures[0].is_some()),
        (HAS_EMISSION_TEXTURE, textures[1].is_some()),
        (HAS_TRANSMISSION_TEXTURE, textures[2].is_some()),
        (EMISSION_ON_SECOND_UVS, material.second_uvs.emission),
        (TRANSMISSION_ON_SECOND_UVS, material.second_uvs.transmission),
    ];
    let [albedo_texture, emission_texture, transmission_texture] =
        textures.map(|record| record.unwrap_or(TextureRecord::zeroed()));
    MaterialRecord {
        albedo: material.base_color.truncate(),
        alpha: material.base_color.w,
        emission: material.emission,
        flags: flags.into_iter().map(|(flag, is_set)| flag * u32::from(is_set)).sum(),
        albedo_texture,
        emission_texture,
        vertex_cutoff,
        transmission,
        specular: material.specular,
        finish: finish::pack(material),
        diffuse_transmission: material.diffuse_transmission_color.extend(diffuse_transmission),
        transmission_texture,
    }
}
