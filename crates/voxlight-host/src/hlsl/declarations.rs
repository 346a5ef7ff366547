//! How resources are declared.

use voxlight_wgpu::Slot;
use wgpu::{
    BindingType, BufferBindingType, TextureFormat, TextureSampleType, TextureViewDimension,
};

use super::PREFIX;

/// The 16-byte rows of a uniform.
pub fn uniform_rows(slot: &Slot) -> Option<u64> {
    match slot.ty {
        BindingType::Buffer { ty: BufferBindingType::Uniform, min_binding_size, .. } => {
            Some(min_binding_size?.get().div_ceil(16))
        }
        _ => None,
    }
}

pub fn for_kernel(slot: &Slot) -> Option<String> {
    match uniform_rows(slot) {
        Some(rows) => Some(format!("int4 {PREFIX}{}[{rows}];\n", slot.name)),
        None => for_any_stage(slot),
    }
}

pub fn for_any_stage(slot: &Slot) -> Option<String> {
    let ty = match slot.ty {
        BindingType::Buffer { ty: BufferBindingType::Storage { read_only: false }, .. } => {
            "RWByteAddressBuffer".into()
        }
        BindingType::Buffer { .. } => "ByteAddressBuffer".into(),
        BindingType::Texture { sample_type, view_dimension, multisampled: false } => {
            let texel = if sample_type == TextureSampleType::Uint { "uint4" } else { "float4" };
            format!("{}<{texel}>", shape(view_dimension)?)
        }
        BindingType::StorageTexture { format, view_dimension, .. } => {
            format!("RW{}<{}>", shape(view_dimension)?, written_texel(format)?)
        }
        _ => return None,
    };
    Some(format!("{ty} {PREFIX}{};\n", slot.name))
}

/// naga's function for a written texture's size takes one of full floats, and FXC converts no
/// texture's type. So it gets that of the texture that is asked about.
pub fn retype_size_query(lines: &mut [String], declaration: &str) {
    let Some((ty, name)) = declaration.trim_end_matches(";\n").rsplit_once(' ') else { return };
    for query in ["NagaRWDimensions2D(", "NagaRWDimensions3D("] {
        if lines.iter().any(|line| line.contains(&format!("{query}{name})"))) {
            let signature = lines.iter_mut().find(|line| line.contains(&format!("{query}RW")));
            signature.into_iter().for_each(|line| {
                *line = format!("{}{query}{ty} tex)", line.split(query).next().unwrap_or_default());
            });
        }
    }
}

fn shape(dimension: TextureViewDimension) -> Option<&'static str> {
    match dimension {
        TextureViewDimension::D2 => Some("Texture2D"),
        TextureViewDimension::D3 => Some("Texture3D"),
        _ => None,
    }
}

/// On Vulkan and OpenGL, Unity derives a written texture's format from this type: see the table in
/// its manual's "Writing compute shaders for multiple platforms".
fn written_texel(format: TextureFormat) -> Option<&'static str> {
    Some(match format {
        TextureFormat::R32Float => "float",
        TextureFormat::R32Uint => "uint",
        TextureFormat::Rg32Uint => "uint2",
        TextureFormat::Rgba8Unorm => "unorm min16float4",
        TextureFormat::Rgba16Float => "min16float4",
        TextureFormat::Rgba32Float => "float4",
        TextureFormat::Rgba32Uint => "uint4",
        _ => return None,
    })
}
