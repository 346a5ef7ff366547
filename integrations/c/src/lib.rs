//! voxlight's C interface. `include/voxlight.h` is generated from this crate.
//!
//! # Safety
//!
//! One contract covers every function. Each pointer is null, which is reported, or points to as
//! many live items as the function takes. A handle is not used after it is destroyed. A context and
//! all that was made on it take calls from one thread at a time.

#![expect(
    clippy::missing_safety_doc,
    unsafe_op_in_unsafe_fn,
    reason = "every function is unsafe throughout, under the contract above"
)]

pub mod bake;
pub mod boundary;
pub mod context;
pub mod controls;
#[cfg(feature = "device")]
pub mod device;
pub mod edits;
pub mod frame;
pub mod gi;
pub mod grids;
pub mod job;
pub mod kernels;
pub mod math;
mod queue;
pub mod rate_control;
pub mod rates;
pub mod scene;
pub mod settings;
pub mod stats;
pub mod tables;
pub mod views;
pub mod volume;
pub mod voxel_textures;
