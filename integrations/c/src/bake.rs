//! Baking a scene's still voxels.

use voxlight::gi::Baker;

use crate::boundary::{Result, VxStatus, create, handle, input};
use crate::context::VxContext;
use crate::job::{Output, VxJob, Work};
use crate::queue::Shared;
use crate::scene::VxScene;
use crate::settings::VxSettings;

impl Work for Baker {
    fn step(&mut self, shared: &Shared) -> Result<Option<Output>> {
        let baked = shared.lend_plan(self, Self::plan, Self::step)?;
        Ok(baked.map(|baked| Output {
            bytes: baked.to_bytes(),
            indices: baked.instances().to_vec(),
            ..Output::default()
        }))
    }

    fn progress(&self) -> f64 {
        Self::progress(self)
    }

    fn free(mut self: Box<Self>, shared: &Shared) {
        shared.lend_plan(&mut *self, Self::plan, Self::cancel);
    }
}

/// Bakes the voxels of a scene's instances, except emitters. The job gives bytes for
/// `vx_gi_set_baked`, and the indices of the instances that they stand for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_bake(
    context: *mut VxContext,
    scene: *const VxScene,
    settings: *const VxSettings,
    job: *mut *mut VxJob,
) -> VxStatus {
    create(job, || {
        let (VxContext(shared), VxScene(scene)) = (handle(context)?, handle(scene)?);
        let mut baker = Baker::new(scene, |_| true, &input(settings)?.into(), shared.capabilities)?;
        shared.queue().adopt(baker.plan())?;
        Ok(VxJob::new(shared, baker))
    })
}
