//! Hardware shading rates on Vulkan, through `VK_KHR_fragment_shading_rate`.
//!
//! wgpu cannot put a rate on its own render passes, so the pass that is to be coarse is recorded
//! with [`ash`], on the same device and queue:
//!
//! 1. ask for the adapter's [`support`], and [`open_device`] with the extension on;
//! 2. make a [`RateAttachment`], and [`upload`](RateAttachment::upload) a rate image each frame;
//! 3. build the pipeline with [`PIPELINE_FLAGS`] and [`pipeline_state`], and draw inside
//!    [`RateAttachment::render`].
//!
//! The example `hardware_rates` does all three.

mod attachment;
mod device;
mod support;

pub use ash;
pub use attachment::{PIPELINE_FLAGS, RateAttachment, pipeline_state};
pub use device::open_device;
pub use support::{raw_support, support};

/// Why hardware rates could not be set up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The adapter or device runs on another API, or on an older Vulkan.
    #[error("hardware rates need an adapter that runs on Vulkan 1.3")]
    NotVulkan,
    /// The device was not opened by [`open_device`], or has no such extension.
    #[error("the device does not have VK_KHR_fragment_shading_rate enabled")]
    NotEnabled,
    /// The device cannot take this rate image.
    #[error(transparent)]
    Obstacle(#[from] voxlight_vrs::Obstacle),
    /// A Vulkan call failed.
    #[error("Vulkan: {0}")]
    Vulkan(#[from] ash::vk::Result),
    /// The device could not be opened.
    #[error("cannot open the device: {0}")]
    Open(String),
}
