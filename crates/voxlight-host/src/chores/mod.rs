//! Clearing textures and copying parts of buffers, as dispatches.
//!
//! Unity leaves new resources undefined, copies only whole buffers, and clears a texture only by
//! making it the render target, which would disturb the camera that is being drawn.

use std::ops::Range;

use glam::UVec3;
use voxlight_plan::{
    Buffer, Format, Groups, Kernel, Module, Plan, Resource, Texture, TextureDesc, shared_struct,
    wgsl,
};

const COPY_THREADS: u32 = 256;
const CLEAR_TILE: u32 = 8;

shared_struct! {
    struct CopyParams {
        source_word: u32,
        target_word: u32,
        words: u32,
        padding: u32,
    }
}

static COPY: Module = wgsl!("copy.wgsl");
static CLEAR: Module = wgsl!("clear.wgsl");
pub(crate) static COPY_WORDS: Kernel = Kernel::new("copy_words", &COPY);

/// The kernels for an image and for a volume of one format.
macro_rules! clearing {
    ($format:literal, $texel:literal) => {
        [clearing!($format, $texel, "2d", "xy"), clearing!($format, $texel, "3d", "xyz")]
    };
    ($format:literal, $texel:literal, $shape:literal, $axes:literal) => {{
        static MODULE: Module = Module::new(concat!(
            concat!("var cleared: texture_storage_", $shape, "<", $format, ", write>;\n"),
            "fn clear_texel(at: vec3u) {",
            concat!("textureStore(cleared, at.", $axes, ", ", $texel, "()); }")
        ))
        .imports(&[&CLEAR]);
        Kernel::new("clear_texture", &MODULE)
    }};
}

pub(crate) static CLEAR_R32F: [Kernel; 2] = clearing!("r32float", "vec4f");
pub(crate) static CLEAR_R32U: [Kernel; 2] = clearing!("r32uint", "vec4u");
pub(crate) static CLEAR_RG32U: [Kernel; 2] = clearing!("rg32uint", "vec4u");
pub(crate) static CLEAR_RGBA8: [Kernel; 2] = clearing!("rgba8unorm", "vec4f");
pub(crate) static CLEAR_RGBA16F: [Kernel; 2] = clearing!("rgba16float", "vec4f");
pub(crate) static CLEAR_RGBA32F: [Kernel; 2] = clearing!("rgba32float", "vec4f");
pub(crate) static CLEAR_RGBA32U: [Kernel; 2] = clearing!("rgba32uint", "vec4u");

/// Plans to zero every mip of a texture.
pub fn clear_texture(plan: &mut Plan, texture: Texture, desc: &TextureDesc) {
    let kernels = match desc.format {
        Format::R32Float => &CLEAR_R32F,
        Format::R32Uint => &CLEAR_R32U,
        Format::Rg32Uint => &CLEAR_RG32U,
        Format::Rgba8Unorm => &CLEAR_RGBA8,
        Format::Rgba16Float => &CLEAR_RGBA16F,
        Format::Rgba32Float => &CLEAR_RGBA32F,
        Format::Rgba32Uint => &CLEAR_RGBA32U,
    };
    for mip in 0..desc.mips {
        let size = (desc.size >> mip).max(UVec3::ONE);
        let groups = size.truncate().map(|side| side.div_ceil(CLEAR_TILE)).extend(size.z);
        plan.dispatch(&kernels[usize::from(desc.volume)])
            .params(&size.extend(0))
            .bind("cleared", Resource::Mip(texture, mip))
            .run(Groups::Direct(groups));
    }
}

/// As [`Plan::copy_buffer`].
pub fn copy_buffer(plan: &mut Plan, source: Buffer, range: Range<u64>, to: Buffer, offset: u64) {
    let [source_word, target_word, words] =
        [range.start, offset, range.end - range.start].map(|bytes| (bytes / 4) as u32);
    plan.dispatch(&COPY_WORDS)
        .params(&CopyParams { source_word, target_word, words, padding: 0 })
        .bind("copied", source)
        .bind("copy", to)
        .run(Groups::folded(words.div_ceil(COPY_THREADS)));
}
