//! Global illumination: a world, and what holds for all of it.

use std::mem::ManuallyDrop;

use voxlight::gi::{self, Gi, Settings, Viewpoint};
use voxlight::scene::{Light, Pose};

use crate::boundary::{Result, VxStatus, create, destroy, guard, handle, handle_mut, input};
use crate::context::VxContext;
use crate::controls::VxControls;
use crate::queue::Shared;
use crate::settings::VxSettings;

/// Global illumination for one world.
pub struct VxGi {
    pub(crate) shared: Shared,
    pub(crate) gi: ManuallyDrop<Gi>,
    /// Room to convert arguments in.
    pub(crate) lights: Vec<Light>,
    pub(crate) pose: Pose,
    pub(crate) viewpoints: Vec<Viewpoint>,
}

impl Drop for VxGi {
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        let mut gi = unsafe { ManuallyDrop::take(&mut self.gi) };
        let mut plan = self.shared.plan();
        std::mem::swap(gi.plan(), &mut plan);
        *plan = gi.free();
    }
}

pub(crate) unsafe fn with<T>(gi: *mut VxGi, call: impl FnOnce(&mut Gi) -> T) -> Result<T> {
    let VxGi { shared, gi, .. } = handle_mut(gi)?;
    Ok(shared.with_world(gi, call))
}

pub(crate) unsafe fn attempt<T>(
    gi: *mut VxGi,
    call: impl FnOnce(&mut Gi) -> std::result::Result<T, gi::Error>,
) -> Result<T> {
    Ok(with(gi, call)??)
}

/// An empty, dark world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_create(
    context: *mut VxContext,
    settings: *const VxSettings,
    gi: *mut *mut VxGi,
) -> VxStatus {
    create(gi, || {
        let shared = handle(context)?.0.clone();
        let settings: Settings = input(settings)?.into();
        let mut gi = Gi::new(settings, shared.capabilities)?;
        shared.queue().adopt(gi.plan())?;
        Ok(VxGi {
            shared,
            gi: ManuallyDrop::new(gi),
            lights: Vec::new(),
            pose: Pose::default(),
            viewpoints: Vec::new(),
        })
    })
}

/// Destroys a world. The next list frees its resources.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_destroy(gi: *mut VxGi) {
    destroy(gi);
}

/// Changes the settings, and keeps the scene. Light is kept too, unless the voxels have to change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_set_settings(
    gi: *mut VxGi,
    settings: *const VxSettings,
) -> VxStatus {
    guard(|| {
        let settings = input(settings)?.into();
        attempt(gi, |gi| gi.set_settings(settings))
    })
}

/// Sets the world's layers, strength and ambient floor. Giving the same again costs nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_set_controls(
    gi: *mut VxGi,
    controls: *const VxControls,
) -> VxStatus {
    guard(|| {
        let controls = input(controls)?.into();
        attempt(gi, |gi| gi.set_controls(controls))
    })
}

/// Sets the factor on all results, which are half floats. Changing it keeps all history.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_set_exposure(gi: *mut VxGi, exposure: f32) -> VxStatus {
    guard(|| attempt(gi, |gi| gi.set_exposure(exposure)))
}

/// In the update mode that waits for a request, has the next update voxelize what has changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_request_revoxelize(gi: *mut VxGi) -> VxStatus {
    guard(|| with(gi, Gi::request_revoxelize))
}

/// Tells how long the GPU took over one frame's passes `gi.*` and `fx.*`, for the settings'
/// `time_budget`. Call it once for each frame that was timed, however late.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_report_time(gi: *mut VxGi, milliseconds: f32) -> VxStatus {
    guard(|| with(gi, |gi| gi.report_time(milliseconds)))
}

/// Forgets all light, as after loading another level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_reset(gi: *mut VxGi) -> VxStatus {
    guard(|| with(gi, Gi::reset))
}
