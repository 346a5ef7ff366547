//! Motion vectors: where each pixel's surface was in the last frame.

use glam::Vec2;
use voxlight_gi::MotionVectors;
use voxlight_plan::{Binding, Module, Plan, Texture, wgsl};
use voxlight_vrs::{Coverage, SampledKernel, sampled_kernel};

/// WGSL for `motion(pixel, depth)`.
pub(crate) static MOTION: Module = wgsl!("motion.wgsl");
pub(crate) static WRITE_MOTION_VECTORS: SampledKernel =
    sampled_kernel!("write_motion_vectors", MOTION);

/// Writes those pixels of an `Rgba16Float` texture of the picture's size, once the frame has been
/// rasterised.
pub(crate) fn write(
    plan: &mut Plan,
    bindings: &[Binding],
    texture: Texture,
    coverage: Coverage,
) -> MotionVectors {
    plan.pass("motion");
    (coverage.dispatch(plan, &WRITE_MOTION_VECTORS).bind_all(bindings))
        .bind("motion_vectors", texture)
        .run(coverage.groups());
    MotionVectors { texture, scale: Vec2::ONE }
}
