//! Runs voxlight's plans on wgpu.
//!
//! A host that has a device makes a [`Backend`] and records plans into its own encoder. A tool
//! that has none opens a [`Gpu`], which waits for its device and so is not there on the web.

mod backend;
mod bind_groups;
#[cfg_attr(target_family = "wasm", expect(dead_code, reason = "only a `Gpu` starts one"))]
mod census;
mod compiler;
mod error;
mod fxc;
#[cfg(not(target_family = "wasm"))]
mod gpu;
mod health;
mod old_lavapipe;
mod passes;
mod pipeline;
mod profiler;
mod reflect;
mod resources;
mod transfer;
mod waves;

pub use backend::Backend;
pub use census::Work;
pub use error::{DeviceFault, Error, NO_ADAPTER_ADVICE};
pub use fxc::use_constant_indices;
#[cfg(not(target_family = "wasm"))]
pub use gpu::{Gpu, adapters, adapters_of, instance};
pub use profiler::{PassTime, Profiler};
pub use reflect::{Reflection, Slot, reflect};
