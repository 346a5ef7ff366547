//! Real-time lighting and voxelizing on wgpu, with no ray-tracing hardware.
//!
//! For global illumination in a wgpu engine, start at [`Voxlight`].
//!
//! Beneath it, the core ([`voxel`], [`gi`], [`vrs`], [`brdf`]) calls no graphics API. It takes [`scene`]
//! data and writes its GPU work into a [`plan`], which the [`backend`] records into your wgpu encoder.
//!
//! No Cargo feature is on by default.
//!
//! | Cargo feature | Adds |
//! |---|---|
//! | `io` | Reading and writing scenes, meshes, grids and images |
//! | `render` | A small renderer, for programs that have none of their own |
//! | `vulkan` | Hardware shading rates on Vulkan |

#[cfg(not(target_family = "wasm"))]
mod grid_maker;
mod lighting;

pub use glam;
#[cfg(not(target_family = "wasm"))]
pub use grid_maker::{GridError, GridMaker, Progress};
pub use lighting::{Error, Input, LastPicture, TextureFault, ViewInput, ViewLight, Voxlight};
pub use voxlight_brdf as brdf;
pub use voxlight_gi as gi;
#[cfg(feature = "io")]
pub use voxlight_io as io;
pub use voxlight_plan as plan;
#[cfg(feature = "render")]
pub use voxlight_render as render;
pub use voxlight_scene as scene;
pub use voxlight_voxel as voxel;
pub use voxlight_vrs as vrs;
#[cfg(feature = "vulkan")]
pub use voxlight_vulkan as vulkan;
pub use voxlight_wgpu as backend;
pub use wgpu;
