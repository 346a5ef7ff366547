//! The sky behind the scene.

use glam::{UVec2, Vec3};
use voxlight_gi::Sky;
use voxlight_plan::{Module, Texture, wgsl};
use voxlight_wgpu::Gpu;
use wgpu::util::DeviceExt;

use crate::Error;
use crate::reference::SkyChances;

pub(crate) static SKY: Module = wgsl!("sky.wgsl");

/// A picture of the sky, at full size for the camera. Lighting keeps its own, smaller one.
pub(crate) struct Backdrop {
    pub texture: Texture,
    pub light: Sky,
    pub chances: SkyChances,
    pub bytes: u64,
}

impl Backdrop {
    pub fn black(gpu: &mut Gpu) -> Result<Self, Error> {
        let mut backdrop = Self {
            texture: Texture::external(),
            light: Sky::default(),
            chances: SkyChances::default(),
            bytes: 0,
        };
        backdrop.set(gpu, UVec2::ONE, &[Vec3::ZERO]).map(|()| backdrop)
    }

    pub fn set(&mut self, gpu: &mut Gpu, size: UVec2, radiance: &[Vec3]) -> Result<(), Error> {
        let limit = gpu.device.limits().max_texture_dimension_2d;
        if size.max_element() > limit {
            return Err(Error::SkySize { size, limit });
        }
        self.light = match radiance {
            &[uniform] if size == UVec2::ONE => Sky::uniform(uniform),
            _ => Sky::equirectangular(size, radiance)?,
        };
        self.chances = SkyChances::new(size, radiance);
        let texels: Vec<_> = radiance.iter().map(|pixel| pixel.extend(1.0)).collect();
        let desc = wgpu::TextureDescriptor {
            label: Some("render.sky"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba32Float,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let bytes = bytemuck::cast_slice(&texels);
        let texture =
            gpu.device.create_texture_with_data(&gpu.queue, &desc, Default::default(), bytes);
        gpu.backend.import_texture(self.texture, &texture.create_view(&Default::default()));
        self.bytes = bytes.len() as u64;
        Ok(())
    }
}
