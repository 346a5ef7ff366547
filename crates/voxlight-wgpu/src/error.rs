//! What can go wrong between a plan and a device.

/// What to install on a machine that has no adapter.
pub const NO_ADAPTER_ADVICE: &str = if cfg!(target_os = "linux") {
    "install your GPU's Vulkan driver, or Mesa's software one (apt install mesa-vulkan-drivers, \
     dnf install mesa-vulkan-drivers or pacman -S vulkan-swrast)"
} else {
    "install or update your GPU's driver"
};

/// A failure to open a device or to run a plan on it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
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
    Device(#[from] DeviceFault),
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

/// How a device failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DeviceFault {
    /// The driver gave it up, or the host destroyed it.
    #[error("it was lost")]
    Lost,
    /// It had no room for a buffer or texture.
    #[error("out of memory for \"{label}\" ({} MiB)", bytes.div_ceil(1 << 20))]
    OutOfMemory {
        /// The resource's label.
        label: String,
        /// Its size.
        bytes: u64,
    },
    /// Anything else, in words.
    #[error("{0}")]
    Other(String),
}

impl From<&str> for DeviceFault {
    fn from(reason: &str) -> Self {
        Self::Other(reason.into())
    }
}
