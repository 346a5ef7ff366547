//! Runs voxlight's plans on wgpu.
//!
//! A host that has a device makes a [`Backend`] and records plans into its own encoder. A tool
//! that has none opens a [`Gpu`].

mod backend;
mod bind_groups;
mod error;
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
pub use error::Error;
pub use gpu::{Gpu, NO_ADAPTER_ADVICE, adapters, adapters_of, instance};
pub use profiler::{PassTime, Profiler};
pub use reflect::{Reflection, Slot, reflect};
