//! One kernel's source, run on every pixel or only on a list of samples.

use glam::UVec2;
use voxlight_plan::{DispatchBuilder, Groups, Kernel, Module, Plan, wgsl};

use super::{SAMPLE_TILE, SampleList};

static THREADS: Module = wgsl!("threads.wgsl");

/// WGSL for a pass over the picture. [`sampled_kernel!`](crate::sampled_kernel) links it in.
///
/// | Function | Gives |
/// |---|---|
/// | `thread_sample(thread, size)` | This thread's `pixel`, the `texel` for its values, the `size` that it stands for, and whether it `exists` |
/// | `nearest_sample(pixel)` | A sample close to any pixel, on the same surface |
/// | `cell_size(pixel)` | The pixels, across and down, that share one sample there |
/// | `earlier_corners(point)` | The `first` of the earlier frame's four samples around a point, and the `step` between them |
/// | `was_sample(pixel)` | Whether the earlier frame shaded a pixel, which one of those four may not be |
/// | `sample_texel(pixel)`, `earlier_sample_texel(pixel)` | The `texel` of any sample of this frame, or of the earlier one |
pub static EVERY_PIXEL: Module = wgsl!("every_pixel.wgsl");

/// The functions of [`EVERY_PIXEL`], for a [`SampleList`].
pub static LISTED_PIXELS: Module = wgsl!("listed_pixels.wgsl");

/// Two builds of one entry point, so that full rate pays nothing for rates.
#[derive(Debug)]
pub struct SampledKernel {
    /// Linked with [`EVERY_PIXEL`].
    pub every_pixel: Kernel,
    /// Linked with [`LISTED_PIXELS`].
    pub listed: Kernel,
}

/// The [`SampledKernel`] for an entry point of a module that calls the functions of [`EVERY_PIXEL`].
///
/// ```
/// use voxlight_plan::Module;
/// use voxlight_vrs::{SampledKernel, sampled_kernel};
///
/// static MODULE: Module = Module::new("
/// var sparse: texture_storage_2d<rgba16float, write>;
///
/// @compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
/// fn shade(thread: SampleThread) {
///     let own = thread_sample(thread, textureDimensions(sparse));
///     if own.exists {
///         textureStore(sparse, own.texel, sin(vec2f(own.pixel)).xyxy);
///     }
/// }");
/// static SHADE: SampledKernel = sampled_kernel!("shade", MODULE);
/// ```
#[macro_export]
macro_rules! sampled_kernel {
    ($name:literal, $module:path) => {{
        use $crate::plan::{Kernel, Module};
        static FULL: Module = Module::new("").imports(&[&$module, &$crate::EVERY_PIXEL]);
        static SPARSE: Module = Module::new("").imports(&[&$module, &$crate::LISTED_PIXELS]);
        $crate::SampledKernel {
            every_pixel: Kernel::new($name, &FULL),
            listed: Kernel::new($name, &SPARSE),
        }
    }};
}

impl SampledKernel {
    /// Sets [`Kernel::has_long_tail`] on both.
    pub const fn with_long_tail(self) -> Self {
        Self {
            every_pixel: self.every_pixel.with_long_tail(),
            listed: self.listed.with_long_tail(),
        }
    }
}

/// The pixels that a frame's passes run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// All of a picture of this size.
    EveryPixel(UVec2),
    /// Only these.
    Listed(SampleList),
}

impl Coverage {
    /// The list, if there is one.
    pub fn list(&self) -> Option<SampleList> {
        match self {
            Self::EveryPixel(_) => None,
            Self::Listed(list) => Some(*list),
        }
    }

    /// Starts a dispatch of the right build of `kernel`, with what that needs bound.
    pub fn dispatch<'a>(
        &self,
        plan: &'a mut Plan,
        kernel: &'static SampledKernel,
    ) -> DispatchBuilder<'a> {
        match self {
            Self::EveryPixel(_) => plan.dispatch(&kernel.every_pixel),
            Self::Listed(list) => (plan.dispatch(&kernel.listed).bind("sample_list", list.list))
                .bind("sample_blocks", list.blocks)
                .bind("earlier_sample_blocks", list.earlier_blocks),
        }
    }

    /// The workgroups that give each of the pixels a thread. For a list they are indirect.
    pub fn groups(&self) -> Groups {
        match self {
            Self::EveryPixel(size) => Groups::image(*size, SAMPLE_TILE),
            Self::Listed(list) => Groups::Indirect(list.list, 0),
        }
    }

    /// Whether a kernel can find its way in what was written under `earlier`. If not, a pass must
    /// drop its history.
    pub fn follows(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::EveryPixel(_), Self::EveryPixel(_)) => true,
            (Self::Listed(now), Self::Listed(then)) => now.earlier_blocks == then.blocks,
            _ => false,
        }
    }
}
