//! Grids and tables in one call, on a device of voxlight's own.

use voxlight::GridMaker;
use voxlight::backend::Gpu;
use voxlight::plan::Plan;

use crate::boundary::{Error, VxStatus, create, destroy, handle, handle_mut, input};
use crate::grids::VxGridOptions;
use crate::job::VxJob;
use crate::scene::VxScene;
use crate::tables::{VxRecipe, plan_texels, read_recipe};

/// A GPU that voxlight drives itself, for programs that have none open. Its calls block.
pub struct VxDevice(GridMaker);

/// Opens the best adapter. Keep it for any number of jobs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_device_open(device: *mut *mut VxDevice) -> VxStatus {
    create(device, || Ok(VxDevice(GridMaker::new(Gpu::open()?))))
}

/// Closes a device. Its jobs keep their results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_device_destroy(device: *mut VxDevice) {
    destroy(device);
}

/// As `vx_voxelize`, with only main memory as the limit. The job is done on return.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_device_voxelize(
    device: *mut VxDevice,
    scene: *const VxScene,
    options: *const VxGridOptions,
    job: *mut *mut VxJob,
) -> VxStatus {
    create(job, || {
        let (VxDevice(maker), options) = (handle_mut(device)?, input(options)?);
        let (triangles, layout) = options.for_voxels(handle(scene)?)?;
        Ok(VxJob::finished(maker.voxelize(&triangles, layout, options.fill())?.into()))
    })
}

/// As `vx_distance`, with only main memory as the limit. The job is done on return.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_device_distance(
    device: *mut VxDevice,
    scene: *const VxScene,
    options: *const VxGridOptions,
    job: *mut *mut VxJob,
) -> VxStatus {
    create(job, || {
        let VxDevice(maker) = handle_mut(device)?;
        let (triangles, layout) = input(options)?.for_distance(handle(scene)?)?;
        Ok(VxJob::finished(maker.distance(&triangles, layout)?.into()))
    })
}

/// As `vx_table`. The job is done on return.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_device_table(
    device: *mut VxDevice,
    recipe: *const VxRecipe,
    job: *mut *mut VxJob,
) -> VxStatus {
    create(job, || {
        let mut plan = Plan::new();
        let texels = plan_texels(&mut plan, read_recipe(recipe)?);
        handle_mut(device)?.0.gpu_mut().run(&mut plan)?;
        let lost = || Error(VxStatus::Device, "the table could not be read back".into());
        texels().map(VxJob::finished).ok_or_else(lost)
    })
}
