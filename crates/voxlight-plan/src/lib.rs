//! GPU work as plain data.
//!
//! voxlight's core calls no graphics API. It appends [`Command`]s to a [`Plan`]: resources to
//! create and free, bytes to upload and read back, and [`Kernel`]s to dispatch. A back end drains
//! the plan and runs it.

mod dispatch;
mod fill;
mod kernel;
mod plan;
mod readback;
mod resource;
mod shared;

pub use dispatch::{Binding, Dispatch, FOLD, Groups};
pub use kernel::{Kernel, Module};
pub use plan::{
    Command, DispatchBuilder, PARAMS_ALIGNMENT, PARAMS_MAX_BYTES, Plan, SUBMISSION_STEPS,
};
pub use readback::{RECYCLED_READ_BYTES, Readback};
pub use resource::{Buffer, Capabilities, Format, Resource, Sampler, Texture, TextureDesc};
pub use shared::{Field, Layout, Shared, WgslType};
#[doc(hidden)]
pub use voxlight_wgsl::read_wgsl;

/// The [`Module`] of a WGSL file that names its own imports: `static RAY: Module = wgsl!("ray.wgsl");`.
///
/// Each import is a line with a Rust path, as seen from the caller, so the compiler checks it.
///
/// | Line | Declares |
/// |---|---|
/// | `import path::MODULE;` | All of another [`Module`] |
/// | `import const path::NAME;` | A `u32` constant |
/// | `import struct path::Name;` | A [`shared_struct!`] |
/// | `import atomic struct path::Name;` | The same bytes as `AtomicName`, whose integers are atomic |
#[macro_export]
macro_rules! wgsl {
    ($file:tt) => {{
        // The caller may know this crate only by another's re-export.
        #[allow(unused_imports, reason = "a file may import no struct")]
        use $crate::{Module, Shared};
        $crate::read_wgsl!($file).at_home_in(module_path!())
    }};
}

/// Every kernel in this crate.
pub static KERNELS: &[&Kernel] = &[&fill::FILL_BUFFER];
