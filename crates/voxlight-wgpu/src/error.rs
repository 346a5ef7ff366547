//! What can go wrong between a plan and a device.

use crate::NO_ADAPTER_ADVICE;

/// A failure to open a device or to run a plan on it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The machine has no usable driver.
    #[error("no graphics adapter found: {NO_ADAPTER_ADVICE}")]
    NoAdapter,
    /// The adapter would not open.
    #[error("cannot open the graphics device: {0}")]
    Open(#[from] wgpu::RequestDeviceError),
    /// The device refused work, ran out of memory or was lost. To go on, open a new device, and
    /// make the back end and whatever planned for it anew.
    #[error("the graphics device failed: {0}")]
    Device(String),
    /// A buffer or texture is past the device's limits.
    #[error("\"{label}\" needs {needed} {unit}, but this device allows {limit}")]
    TooLarge {
        /// The resource's label.
        label: &'static str,
        /// What the plan asked for.
        needed: u64,
        /// The device's limit.
        limit: u64,
        /// What both count.
        unit: &'static str,
    },
    /// A kernel does not compile, or a dispatch does not fit it.
    #[error("kernel {kernel}: {reason}")]
    Kernel {
        /// The entry point's name.
        kernel: &'static str,
        /// What is wrong.
        reason: String,
    },
    /// A plan names a resource that was never created or imported here, or has been freed.
    #[error("{0:?} is not on this back end: import it, or run the plan that creates it")]
    UnknownResource(voxlight_plan::Resource),
}
