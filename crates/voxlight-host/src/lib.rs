//! voxlight's kernels for engines that do not run on wgpu.
//!
//! The [`catalogue`] names each kernel that such a host may be asked to run, and translates it to
//! HLSL that shader model 5.0 and Unity take. [`chores`] are kernels for the commands that not
//! every host has.

mod catalogue;
pub mod chores;
mod hlsl;

pub use catalogue::{Entry, catalogue};
pub use hlsl::includes::{fog_include, lighting_include, quadrature_include};
pub use hlsl::{PREFIX, Shader};

/// Every kernel in this crate.
pub static KERNELS: &[&voxlight_plan::Kernel] = &[
    &hlsl::includes::USE_LIGHTING,
    &chores::COPY_WORDS,
    &chores::CLEAR_R32F[0],
    &chores::CLEAR_R32F[1],
    &chores::CLEAR_R32U[0],
    &chores::CLEAR_R32U[1],
    &chores::CLEAR_RG32U[0],
    &chores::CLEAR_RG32U[1],
    &chores::CLEAR_RGBA8[0],
    &chores::CLEAR_RGBA8[1],
    &chores::CLEAR_RGBA16F[0],
    &chores::CLEAR_RGBA16F[1],
    &chores::CLEAR_RGBA32F[0],
    &chores::CLEAR_RGBA32F[1],
    &chores::CLEAR_RGBA32U[0],
    &chores::CLEAR_RGBA32U[1],
];
