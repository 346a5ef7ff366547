//! The wgpu objects behind a plan's handles.

use rustc_hash::FxHashMap;
use voxlight_plan::{Buffer, Format, Resource, Sampler, Texture, TextureDesc};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::{Error, health};

struct Views {
    whole: wgpu::TextureView,
    mips: Vec<wgpu::TextureView>,
}

pub(crate) struct Resources {
    buffers: FxHashMap<Buffer, wgpu::Buffer>,
    textures: FxHashMap<Texture, Views>,
    /// The label and size in bytes of what plans have created.
    pub allocations: FxHashMap<Resource, (&'static str, u64)>,
    linear_clamp: wgpu::Sampler,
}

fn check(label: &'static str, needed: u64, limit: u64, unit: &'static str) -> Result<(), Error> {
    if needed > limit { Err(Error::TooLarge { label, needed, limit, unit }) } else { Ok(()) }
}

impl Resources {
    pub fn new(device: &wgpu::Device) -> Self {
        let linear_clamp = device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("linear_clamp"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        Self {
            buffers: FxHashMap::default(),
            textures: FxHashMap::default(),
            allocations: FxHashMap::default(),
            linear_clamp,
        }
    }

    pub fn create_buffer(
        &mut self,
        device: &wgpu::Device,
        buffer: Buffer,
        label: &'static str,
        max_bytes: u64,
    ) -> Result<(), Error> {
        check(label, buffer.size(), max_bytes, "bytes")?;
        let desc = wgpu::BufferDescriptor {
            label: Some(label),
            size: buffer.size(),
            usage: BufferUsages::STORAGE
                | BufferUsages::UNIFORM
                | BufferUsages::VERTEX
                | BufferUsages::INDEX
                | BufferUsages::INDIRECT
                | BufferUsages::COPY_SRC
                | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        };
        self.buffers.insert(buffer, health::create_buffer(device, &desc)?);
        self.allocations.insert(buffer.into(), (label, buffer.size()));
        Ok(())
    }

    pub fn create_texture(
        &mut self,
        device: &wgpu::Device,
        texture: Texture,
        label: &'static str,
        desc: &TextureDesc,
    ) -> Result<(), Error> {
        let (dimension, max_side) = if desc.volume {
            (wgpu::TextureDimension::D3, device.limits().max_texture_dimension_3d)
        } else {
            (wgpu::TextureDimension::D2, device.limits().max_texture_dimension_2d)
        };
        check(label, desc.size.max_element().into(), max_side.into(), "texels a side")?;
        let [width, height, depth_or_array_layers] = desc.size.into();
        let wanted = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count: desc.mips,
            sample_count: 1,
            dimension,
            format: texture_format(desc.format),
            usage: TextureUsages::TEXTURE_BINDING
                | TextureUsages::STORAGE_BINDING
                | TextureUsages::COPY_SRC
                | TextureUsages::COPY_DST,
            view_formats: &[],
        };
        let created =
            health::allocate(device, label, desc.bytes(), || device.create_texture(&wanted))?;
        let mip_view = |base_mip_level| {
            created.create_view(&wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..Default::default()
            })
        };
        let mips = (0..desc.mips).map(mip_view).collect();
        let whole = created.create_view(&Default::default());
        self.textures.insert(texture, Views { whole, mips });
        self.allocations.insert(texture.into(), (label, desc.bytes()));
        Ok(())
    }

    pub fn import_buffer(&mut self, buffer: Buffer, imported: &wgpu::Buffer) {
        self.buffers.insert(buffer, imported.clone());
    }

    pub fn import_texture(&mut self, texture: Texture, view: &wgpu::TextureView) {
        self.textures.insert(texture, Views { whole: view.clone(), mips: Vec::new() });
    }

    pub fn adopt(&mut self, other: Self) {
        self.buffers.extend(other.buffers);
        self.textures.extend(other.textures);
        self.allocations.extend(other.allocations);
    }

    pub fn free(&mut self, resource: Resource) {
        self.allocations.remove(&resource);
        match resource {
            Resource::Buffer(buffer) => drop(self.buffers.remove(&buffer)),
            Resource::Texture(texture) => drop(self.textures.remove(&texture)),
            Resource::Mip(..) | Resource::Sampler(_) => {}
        }
    }

    pub fn buffer(&self, buffer: Buffer) -> Result<&wgpu::Buffer, Error> {
        self.buffers.get(&buffer).ok_or(Error::UnknownResource(buffer.into()))
    }

    pub fn view(&self, texture: Texture) -> Result<&wgpu::TextureView, Error> {
        let views = self.textures.get(&texture);
        views.map(|views| &views.whole).ok_or(Error::UnknownResource(texture.into()))
    }

    pub fn binding(&self, resource: Resource) -> Result<wgpu::BindingResource<'_>, Error> {
        Ok(match resource {
            Resource::Buffer(buffer) => self.buffer(buffer)?.as_entire_binding(),
            Resource::Texture(texture) => wgpu::BindingResource::TextureView(self.view(texture)?),
            Resource::Mip(texture, mip) => {
                let view =
                    self.textures.get(&texture).and_then(|views| views.mips.get(mip as usize));
                wgpu::BindingResource::TextureView(view.ok_or(Error::UnknownResource(resource))?)
            }
            Resource::Sampler(Sampler::LinearClamp) => {
                wgpu::BindingResource::Sampler(&self.linear_clamp)
            }
        })
    }
}

fn texture_format(format: Format) -> TextureFormat {
    match format {
        Format::R32Float => TextureFormat::R32Float,
        Format::R32Uint => TextureFormat::R32Uint,
        Format::Rg32Uint => TextureFormat::Rg32Uint,
        Format::Rgba8Unorm => TextureFormat::Rgba8Unorm,
        Format::Rgba16Float => TextureFormat::Rgba16Float,
        Format::Rgba32Float => TextureFormat::Rgba32Float,
        Format::Rgba32Uint => TextureFormat::Rgba32Uint,
    }
}
