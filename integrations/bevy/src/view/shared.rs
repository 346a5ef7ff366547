//! A texture that Bevy's shaders read in the binding of its transmission texture.

use bevy::prelude::*;
use bevy::render::render_resource::{Texture, TextureView};
use bevy::render::renderer::RenderDevice;

pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

/// If it has a mip 1, that holds froxels.
pub(crate) struct Shared {
    pub texture: Texture,
    pub view: TextureView,
}

impl Shared {
    pub(super) fn new(
        device: &RenderDevice,
        label: &str,
        size: UVec2,
        with_froxels: bool,
        usage: wgpu::TextureUsages,
    ) -> Self {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1 + u32::from(with_froxels),
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        Self { view: texture.create_view(&default()), texture }
    }

    pub(super) fn is(&self, size: UVec2, with_froxels: bool) -> bool {
        size == UVec2::new(self.texture.width(), self.texture.height())
            && with_froxels == (self.texture.mip_level_count() > 1)
    }

    pub(super) fn mip(&self, level: u32) -> TextureView {
        let one = wgpu::TextureViewDescriptor {
            base_mip_level: level,
            mip_level_count: Some(1),
            ..default()
        };
        self.texture.create_view(&one)
    }
}
