//! What one pixel of the last frame shows.

use glam::{DVec3, UVec2, Vec3};
use voxlight_plan::{Binding, Groups, Kernel, Module, Plan, shared_struct, wgsl};
use voxlight_wgpu::Gpu;

use crate::Error;
use crate::output::arrived;
use crate::scene::{GpuScene, create};

shared_struct! {
    struct PickParams {
        pixel: UVec2,
        padding: UVec2,
    }
}

shared_struct! {
    struct Picked {
        /// From the camera.
        position: Vec3,
        /// The slot plus one, or zero for the sky.
        seen: u32,
        normal: Vec3,
        padding: u32,
    }
}

static MODULE: Module = wgsl!("pick.wgsl");
pub(crate) static PICK: Kernel = Kernel::new("pick", &MODULE);

/// A point on a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    /// The index into the scene's instances.
    pub instance: usize,
    /// Where it is.
    pub position: DVec3,
    /// Its triangle's unit normal, on the camera's side.
    pub normal: Vec3,
}

pub(crate) fn pick(
    gpu: &mut Gpu,
    scene: &GpuScene,
    bindings: &[Binding],
    camera: DVec3,
    pixel: UVec2,
) -> Result<Option<Pick>, Error> {
    let mut plan = Plan::new();
    let buffer = create::<Picked>(&mut plan, "render.picked", 1);
    plan.dispatch(&PICK)
        .params(&PickParams { pixel, padding: UVec2::ZERO })
        .bind_all(bindings)
        .bind("picked", buffer)
        .run(Groups::folded(1));
    let answer = plan.read_buffer(buffer, 0..buffer.size());
    plan.free(buffer);
    gpu.run_untimed(&mut plan)?;
    let Picked { position, seen, normal, .. } = bytemuck::pod_read_unaligned(arrived(&answer)?);
    let instance = seen.checked_sub(1).and_then(|slot| scene.scene_index(slot));
    Ok(instance.map(|instance| Pick { instance, position: camera + position.as_dvec3(), normal }))
}
