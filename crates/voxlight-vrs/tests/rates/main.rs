//! Rate images against a CPU reference, software rates, and the parts that need no GPU.

mod content;
mod control;
mod image;
mod reference;
mod software;

use glam::{UVec2, Vec4};
use voxlight_plan::{Plan, Texture};
use voxlight_vrs::{RateImage, RateMap, Sources};
use voxlight_wgpu::Gpu;
use wgpu::TextureFormat;
use wgpu::util::DeviceExt;

/// Every pixel of a picture, top row first.
fn pixels(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}

struct Rig {
    gpu: Gpu,
    plan: Plan,
}

impl Rig {
    fn new() -> Self {
        Self { gpu: Gpu::open_portable().unwrap(), plan: Plan::new() }
    }

    fn run(&mut self) {
        self.gpu.run(&mut self.plan).unwrap();
    }

    fn texture<T: bytemuck::Pod>(
        &mut self,
        size: UVec2,
        format: TextureFormat,
        texel: impl FnMut(UVec2) -> T,
    ) -> Texture {
        let texels: Vec<_> = pixels(size).map(texel).collect();
        let desc = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let (Gpu { device, queue, .. }, bytes) = (&self.gpu, bytemuck::cast_slice(&texels));
        let created = device.create_texture_with_data(queue, &desc, Default::default(), bytes);
        let texture = Texture::external();
        self.gpu.backend.import_texture(texture, &created.create_view(&Default::default()));
        texture
    }

    fn grey(&mut self, size: UVec2, mut value: impl FnMut(UVec2) -> f32) -> Texture {
        self.texture(size, TextureFormat::Rgba32Float, |pixel| Vec4::splat(value(pixel)))
    }

    fn rates(&mut self, image: &mut RateImage, sources: &Sources) -> RateMap {
        image.update(&mut self.plan, sources).unwrap();
        let readback = image.read(&mut self.plan);
        self.run();
        RateMap::new(image.grid(), readback.bytes().unwrap()).unwrap()
    }
}
