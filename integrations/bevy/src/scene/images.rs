//! Small copies of materials' images. They are read from the GPU, which decodes every format, and
//! which has the images that the main world has dropped.

use std::sync::Arc;

use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::texture::GpuImage;
use voxlight::backend::Backend;
use voxlight::plan::{DispatchBuilder, Groups, Kernel, Module, Plan, Readback, Texture, wgsl};
use voxlight::scene::{self, Wrap};
use wgpu::{TextureDimension, TextureSampleType, TextureUsages};

use super::budget::{Budget, cost};

/// Twice what the voxels keep, so that each of their texels has four samples of an alpha mask.
const MAX_SIDE: u32 = 128;
pub(super) const READ_GROUP: u32 = 8;

static MODULE: Module = wgsl!("images.wgsl");
pub(super) static SHRINK_IMAGE: Kernel = Kernel::new("shrink_image", &MODULE);

/// Where the main world has its images, and the sampler of those that have none.
#[derive(Clone, Copy)]
pub(super) struct ImageAssets<'a>(pub &'a Assets<Image>, pub &'a ImageSamplerDescriptor);

#[derive(Default)]
pub(super) struct Images {
    /// Every image that a material has asked for, and its copy once there is one.
    copies: HashMap<AssetId<Image>, Option<Arc<scene::Image>>>,
    wanted: HashSet<AssetId<Image>>,
    reading: HashMap<AssetId<Image>, (UVec2, Readback)>,
    /// Whether the last frame had no time to ask for some image's first copy.
    has_put_off: bool,
}

impl Images {
    /// `None` until the copy has arrived.
    pub fn get(&mut self, assets: ImageAssets, id: AssetId<Image>) -> Option<scene::Texture> {
        let copy = self.copies.entry(id).or_insert_with(|| {
            self.wanted.insert(id);
            None
        });
        let sampler = match assets.0.get(id).map(|image| &image.sampler) {
            Some(ImageSampler::Descriptor(own)) => own,
            _ => assets.1,
        };
        let wrap = [sampler.address_mode_u, sampler.address_mode_v].map(|mode| match mode {
            ImageAddressMode::Repeat => Wrap::Repeat,
            ImageAddressMode::MirrorRepeat => Wrap::Mirror,
            ImageAddressMode::ClampToEdge | ImageAddressMode::ClampToBorder => Wrap::Clamp,
        });
        Some(scene::Texture { wrap, ..scene::Texture::new(copy.clone()?) })
    }

    pub fn note(&mut self, event: &AssetEvent<Image>) {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                self.wanted.extend(self.copies.contains_key(&id).then_some(id));
            }
            AssetEvent::Unused { id } => {
                self.copies.remove(&id);
                self.wanted.remove(&id);
                self.reading.remove(&id);
            }
            _ => {}
        }
    }

    /// The images whose copies are new since the last call.
    pub fn take_arrived(&mut self, budget: &mut Budget) -> HashSet<AssetId<Image>> {
        let mut arrived = HashSet::new();
        let taken = (self.reading)
            .extract_if(|_, (_, readback)| readback.bytes().is_some() && budget.spend(cost::IMAGE));
        for (id, (size, readback)) in taken {
            let texels = readback.bytes().unwrap_or_default().as_chunks().0.to_vec();
            self.copies.insert(id, Some(scene::Image { size, texels }.into()));
            arrived.insert(id);
        }
        arrived
    }

    /// Whether the first copy of some image is on its way.
    pub fn is_behind(&self) -> bool {
        self.has_put_off || self.reading.keys().any(|id| matches!(self.copies.get(id), Some(None)))
    }

    /// Plans to copy the wanted images that have reached the GPU.
    pub fn read(
        &mut self,
        (plan, backend): (&mut Plan, &mut Backend),
        gpu: &RenderAssets<GpuImage>,
        budget: &mut Budget,
    ) {
        self.has_put_off = false;
        self.wanted.retain(|&id| {
            let Some(image) = gpu.get(id).filter(|_| !self.reading.contains_key(&id)) else {
                return true;
            };
            if !budget.spend(2 * cost::READ) {
                self.has_put_off |= matches!(self.copies.get(&id), Some(None));
                return true;
            }
            if is_picture(image) {
                let size = image.size_2d().min(UVec2::splat(MAX_SIDE));
                let readback = read_image(plan, backend, &image.texture_view, (size, 4), |plan| {
                    plan.dispatch(&SHRINK_IMAGE).params(&size)
                });
                self.reading.insert(id, (size, readback));
            }
            false
        });
    }
}

pub(super) fn is_picture(GpuImage { texture, .. }: &GpuImage) -> bool {
    let sample_type = texture.format().sample_type(None, None);
    texture.dimension() == TextureDimension::D2
        && texture.depth_or_array_layers() == 1
        && matches!(sample_type, Some(TextureSampleType::Float { .. }))
}

/// Whether the GPU can draw into it, which no event tells of.
pub(super) fn is_live(image: &GpuImage) -> bool {
    let writable = TextureUsages::RENDER_ATTACHMENT | TextureUsages::STORAGE_BINDING;
    image.texture.usage().intersects(writable)
}

/// Runs a kernel that turns `image` into `size` texels in `texels`, and asks for those.
pub(super) fn read_image(
    plan: &mut Plan,
    backend: &mut Backend,
    view: &wgpu::TextureView,
    (size, texel_bytes): (UVec2, u64),
    dispatch: impl FnOnce(&mut Plan) -> DispatchBuilder<'_>,
) -> Readback {
    let (image, bytes) = (Texture::external(), texel_bytes * u64::from(size.element_product()));
    backend.import_texture(image, view);
    let texels = plan.create_buffer("bevy.image", bytes);
    plan.pass("bevy.images");
    dispatch(plan).bind("image", image).bind("texels", texels).run(Groups::image(size, READ_GROUP));
    let readback = plan.read_buffer(texels, 0..bytes);
    plan.free(texels);
    plan.free(image);
    readback
}
