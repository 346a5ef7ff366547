//! A world's cameras, and planning their frames.

use bytemuck::{Pod, Zeroable};
use voxlight::gi::{View, Viewpoint, VoxelColors, VoxelView};

use crate::boundary::{
    VxStatus, choice, create, destroy, give, guard, handle, handle_mut, input, items,
};
use crate::context::VxContext;
use crate::frame::{VxFrame, VxLighting, VxVoxelColors};
use crate::gi::{VxGi, attempt};
use crate::math::{VxDVec3, VxMat4, VxTransform};
use crate::queue::Shared;

/// What one camera keeps from frame to frame. Any number share one world.
pub struct VxView {
    shared: Shared,
    view: View,
}

/// A camera, as far as it decides where detail is finest.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct VxViewpoint {
    /// Its pose, as in `VxFrame`.
    pub world_from_view: VxTransform,
    /// Its projection. Only the axis and the field of view count.
    pub clip_from_view: VxMat4,
}

impl Drop for VxView {
    fn drop(&mut self) {
        self.view.free(&mut self.shared.plan());
    }
}

/// Plans one frame's work on the world, for `count` cameras. Detail is finest around each, or around
/// what it looks at if it is orthographic or has a long lens. Keep their order from frame to frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_update_for(
    gi: *mut VxGi,
    viewpoints: *const VxViewpoint,
    count: usize,
) -> VxStatus {
    guard(|| {
        let given = items(viewpoints, count)?;
        let VxGi { shared, gi, viewpoints, .. } = handle_mut(gi)?;
        viewpoints.clear();
        viewpoints.extend(given.iter().map(|it| Viewpoint {
            world_from_view: it.world_from_view.into(),
            clip_from_view: it.clip_from_view.into(),
        }));
        Ok(shared.with_world(gi, |gi| gi.update_for(viewpoints))?)
    })
}

/// A viewpoint that makes detail finest around a point that you choose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_viewpoint_at(
    focus: *const VxDVec3,
    viewpoint: *mut VxViewpoint,
) -> VxStatus {
    give(viewpoint, || {
        let Viewpoint { world_from_view, clip_from_view } = Viewpoint::at(input(focus)?.into());
        Ok(VxViewpoint {
            world_from_view: bytemuck::cast(world_from_view.to_cols_array()),
            clip_from_view: clip_from_view.into(),
        })
    })
}

/// As `vx_gi_update_for`, with detail finest around one point that you choose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_update(gi: *mut VxGi, focus: *const VxDVec3) -> VxStatus {
    guard(|| {
        let focus = input(focus)?.into();
        attempt(gi, |gi| gi.update(focus))
    })
}

/// Plans the lighting of one view, after an update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_gather(
    gi: *mut VxGi,
    view: *mut VxView,
    frame: *const VxFrame,
    lighting: *mut VxLighting,
) -> VxStatus {
    give(lighting, || {
        let VxView { shared, view } = handle_mut(view)?;
        shared.require_same(&handle(gi)?.shared)?;
        let frame = input(frame)?.resolve(&mut shared.queue())?;
        let lit = attempt(gi, |gi| gi.gather(view, &frame))?;
        let mut queue = shared.queue();
        Ok(VxLighting {
            diffuse: queue.number(Some(lit.diffuse))?,
            specular: queue.number(lit.specular)?,
            occlusion: queue.number(lit.occlusion)?,
            shadows: queue.number(lit.shadows)?,
            fog: queue.number(lit.fog)?,
            fog_volume: queue.number(lit.fog_volume)?,
        })
    })
}

/// Plans a picture of the voxels as rays meet them, after an update. `colors` is a `VxVoxelColors`,
/// and levels finer than `least_level` are left out. The frame gives only the camera and the size
/// of `target`, an RGBA texture of half floats that kernels can write.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_draw_voxels(
    gi: *mut VxGi,
    frame: *const VxFrame,
    colors: u32,
    least_level: u32,
    target: u32,
) -> VxStatus {
    guard(|| {
        let (VxGi { shared, gi, .. }, frame) = (handle(gi)?, input(frame)?);
        let colors = match choice(colors)? {
            VxVoxelColors::Albedo => VoxelColors::Albedo,
            VxVoxelColors::Level => VoxelColors::Level,
            VxVoxelColors::Distance => VoxelColors::Distance,
        };
        let camera = (frame.world_from_view.into(), frame.clip_from_view.into());
        let target = (shared.queue().texture(target)?, frame.size()?);
        let view = VoxelView { colors, least_level };
        Ok(view.draw(&mut shared.plan(), gi, camera, target)?)
    })
}

/// A view with no history.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_view_create(
    context: *mut VxContext,
    view: *mut *mut VxView,
) -> VxStatus {
    create(view, || Ok(VxView { shared: handle(context)?.0.clone(), view: View::new() }))
}

/// Destroys a view. The next list frees its textures.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_view_destroy(view: *mut VxView) {
    destroy(view);
}

/// Forgets earlier frames, for a camera cut.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_view_reset(view: *mut VxView) -> VxStatus {
    guard(|| handle_mut(view).map(|view| view.view.reset()))
}
