//! The BRDF terms that voxlight shades with: glTF's metallic-roughness model.

use voxlight_plan::{Kernel, Module};

/// WGSL for GGX, Smith and Schlick, the split-sum term, and a `Brdf` that combines them.
///
/// It declares no resources.
pub static BRDF: Module = Module::new(include_str!("brdf.wgsl"));

/// Every kernel in this crate.
pub static KERNELS: &[&Kernel] = &[];
