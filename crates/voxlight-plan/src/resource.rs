//! Handles to the buffers and textures that a back end keeps.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{UVec2, UVec3};

/// Identifiers are unique in the process, so any number of planners can share one back end.
fn next_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A buffer, usable as storage, uniform, vertices, indices, indirect arguments and for copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Buffer {
    id: u64,
    size: u64,
}

impl Buffer {
    /// A fresh handle, for a host's own buffer of `size` bytes that it imports into its back end.
    pub fn external(size: u64) -> Self {
        Self { id: next_id(), size }
    }

    /// Size in bytes.
    pub fn size(self) -> u64 {
        self.size
    }
}

/// A texture, usable for sampling, storage and copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture(u64);

impl Texture {
    /// A fresh handle, for a host's own texture that it imports into its back end.
    pub fn external() -> Self {
        Self(next_id())
    }
}

/// The texel formats that every device can write from a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are WebGPU's")]
pub enum Format {
    R32Float,
    R32Uint,
    Rg32Uint,
    Rgba8Unorm,
    Rgba16Float,
    Rgba32Float,
    Rgba32Uint,
}

impl Format {
    /// Bytes in one texel.
    pub fn texel_bytes(self) -> u32 {
        match self {
            Self::R32Float | Self::R32Uint | Self::Rgba8Unorm => 4,
            Self::Rg32Uint | Self::Rgba16Float => 8,
            Self::Rgba32Float | Self::Rgba32Uint => 16,
        }
    }
}

/// The shape of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureDesc {
    /// Texels on each axis; `z` is 1 for an image.
    pub size: UVec3,
    /// Whether it is three-dimensional.
    pub volume: bool,
    /// Number of mip levels.
    pub mips: u32,
    /// Texel format.
    pub format: Format,
}

impl TextureDesc {
    /// A two-dimensional texture with one mip.
    pub fn image(size: UVec2, format: Format) -> Self {
        Self { size: size.extend(1), volume: false, mips: 1, format }
    }

    /// A three-dimensional texture.
    pub fn volume(size: UVec3, mips: u32, format: Format) -> Self {
        Self { size, volume: true, mips, format }
    }

    /// Bytes in all its mips.
    pub fn bytes(&self) -> u64 {
        let texels = |mip: u32| (self.size >> mip).max(UVec3::ONE).as_u64vec3().element_product();
        (0..self.mips).map(texels).sum::<u64>() * u64::from(self.format.texel_bytes())
    }
}

/// The samplers that every back end provides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sampler {
    /// Linear in space and between mips, clamped to the edge.
    LinearClamp,
}

/// Anything that a kernel can bind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resource {
    /// A whole buffer.
    Buffer(Buffer),
    /// A texture with all its mips.
    Texture(Texture),
    /// One mip of a texture.
    Mip(Texture, u32),
    /// A sampler.
    Sampler(Sampler),
}

impl From<Buffer> for Resource {
    fn from(buffer: Buffer) -> Self {
        Self::Buffer(buffer)
    }
}

impl From<Texture> for Resource {
    fn from(texture: Texture) -> Self {
        Self::Texture(texture)
    }
}

impl From<Sampler> for Resource {
    fn from(sampler: Sampler) -> Self {
        Self::Sampler(sampler)
    }
}

/// What a device offers. The default is what every device has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capabilities {
    /// The largest buffer that a kernel can bind.
    pub max_buffer_bytes: u64,
    /// Whether compute kernels can use subgroup operations.
    pub subgroups: bool,
}

impl Capabilities {
    /// The most that a buffer should hold on any device: some drivers use signed 32-bit offsets.
    pub const ADDRESSABLE_BYTES: u64 = (1 << 31) - 256;
}

impl Default for Capabilities {
    fn default() -> Self {
        Self { max_buffer_bytes: 128 << 20, subgroups: false }
    }
}
