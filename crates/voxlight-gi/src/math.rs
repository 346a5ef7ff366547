//! WGSL helpers that know nothing of voxels.

use glam::Vec3;
use voxlight_plan::Module;

pub(crate) static COLOR: Module = Module::new(include_str!("color.wgsl"));
/// WGSL for hashes, and for directions drawn from a cosine lobe or from GGX's visible normals.
pub static SAMPLING: Module = Module::new(include_str!("sampling.wgsl"));

/// Rec. 709.
pub(crate) fn luminance(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}
