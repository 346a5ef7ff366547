//! Motion vectors: where each pixel's surface was in the last frame.

use glam::{UVec2, Vec2};
use voxlight_gi::MotionVectors;
use voxlight_plan::{Binding, Groups, Kernel, Module, Plan, Texture, wgsl};

const MOTION_TILE: u32 = 8;

/// WGSL for `motion(pixel, depth)`.
pub(crate) static MOTION: Module = wgsl!("motion.wgsl");
pub(crate) static WRITE_MOTION_VECTORS: Kernel = Kernel::new("write_motion_vectors", &MOTION);

/// Fills an `Rgba16Float` texture of the picture's size, once the frame has been rasterised.
pub(crate) fn write(
    plan: &mut Plan,
    bindings: &[Binding],
    texture: Texture,
    size: UVec2,
) -> MotionVectors {
    plan.pass("motion");
    plan.dispatch(&WRITE_MOTION_VECTORS)
        .bind_all(bindings)
        .bind("motion_vectors", texture)
        .run(Groups::image(size, MOTION_TILE));
    MotionVectors { texture, scale: Vec2::ONE }
}
