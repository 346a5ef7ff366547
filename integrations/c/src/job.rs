//! Results that come back from the GPU in their own time.

use std::ffi::c_void;

use bytemuck::CheckedBitPattern;
use voxlight::glam::Vec3;

use crate::boundary::{
    Result, VxStatus, choice, destroy, give, guard, handle, handle_mut, invalid, output,
};
use crate::grids::VxGridLayout;
use crate::queue::Shared;
use crate::volume::{VxHit, VxProbe};

/// Work whose results come back to the CPU. Keep running its context's commands between polls.
pub struct VxJob {
    work: Option<(Shared, Box<dyn Work>)>,
    output: Option<Output>,
}

/// One of a finished job's results. Those that it does not have are empty.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxArray {
    /// `uint32_t`, one bit a voxel: x runs fastest, from the lowest bit, and rows are whole words.
    Occupancy,
    /// Four bytes, sRGB and linear alpha, for each voxel that is set.
    Colors,
    /// `VxVec3`, for each voxel that is set or for each vertex.
    Normals,
    /// `float`, for each voxel: x runs fastest, then y. It is negative inside.
    Distances,
    /// `VxVec4`: u runs fastest, from the row at v = 0.
    Texels,
    /// `VxVec3`, for each vertex.
    Positions,
    /// `uint32_t`: three for each triangle, or one for each baked instance.
    Indices,
    /// `VxProbe`, for each point.
    Probes,
    /// `VxHit`, for each sweep.
    Hits,
    /// `uint8_t`: a bake, or a rate for each tile.
    Bytes,
}

/// How far a job has got.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VxProgress {
    /// The share that is done.
    pub share: f32,
    /// Whether the results are there.
    pub done: bool,
}

#[derive(Default)]
pub(crate) struct Output {
    pub layout: VxGridLayout,
    pub bits: Vec<u32>,
    pub colors: Vec<[u8; 4]>,
    pub normals: Vec<Vec3>,
    pub distances: Vec<f32>,
    pub texels: Vec<[f32; 4]>,
    pub positions: Vec<Vec3>,
    pub indices: Vec<u32>,
    pub probes: Vec<VxProbe>,
    pub hits: Vec<VxHit>,
    pub bytes: Vec<u8>,
}

pub(crate) trait Work {
    /// Takes in what has arrived, and plans what comes next. It never blocks.
    fn step(&mut self, shared: &Shared) -> Result<Option<Output>>;

    fn progress(&self) -> f64 {
        0.0
    }

    /// Plans to release its GPU memory, whether it has finished or not.
    fn free(self: Box<Self>, _: &Shared) {}
}

/// Work that only waits.
impl<F: FnMut() -> Result<Option<Output>>> Work for F {
    fn step(&mut self, _: &Shared) -> Result<Option<Output>> {
        self()
    }
}

impl VxJob {
    pub(crate) fn new(shared: &Shared, work: impl Work + 'static) -> Self {
        Self { work: Some((shared.clone(), Box::new(work))), output: None }
    }

    #[cfg(feature = "device")]
    pub(crate) fn finished(output: Output) -> Self {
        Self { work: None, output: Some(output) }
    }

    fn poll(&mut self) -> Result<VxProgress> {
        if let Some((shared, work)) = &mut self.work {
            let Some(ended) = work.step(shared).transpose() else {
                return Ok(VxProgress { share: work.progress() as f32, done: false });
            };
            self.stop();
            self.output = Some(ended?);
        }
        self.output().map(|_| VxProgress { share: 1.0, done: true })
    }

    fn stop(&mut self) {
        if let Some((shared, work)) = self.work.take() {
            work.free(&shared);
        }
    }

    fn output(&self) -> Result<&Output> {
        let state = if self.work.is_some() { "is not done" } else { "has failed" };
        self.output.as_ref().ok_or_else(|| invalid(format!("the job {state}")))
    }
}

impl Drop for VxJob {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Moves a job on without blocking. A job that has failed stays so.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_job_poll(job: *mut VxJob, progress: *mut VxProgress) -> VxStatus {
    give(progress, || handle_mut(job)?.poll())
}

/// The items of one `VxArray` of a finished job. They last as long as the job.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_job_array(
    job: *const VxJob,
    array: u32,
    items: *mut *const c_void,
    count: *mut usize,
) -> VxStatus {
    fn parts<T>(items: &[T]) -> (*const c_void, usize) {
        (items.as_ptr().cast(), items.len())
    }
    guard(|| {
        let (done, items, count) = (handle(job)?.output()?, output(items)?, output(count)?);
        let (first, length) = match choice(array)? {
            VxArray::Occupancy => parts(&done.bits),
            VxArray::Colors => parts(&done.colors),
            VxArray::Normals => parts(&done.normals),
            VxArray::Distances => parts(&done.distances),
            VxArray::Texels => parts(&done.texels),
            VxArray::Positions => parts(&done.positions),
            VxArray::Indices => parts(&done.indices),
            VxArray::Probes => parts(&done.probes),
            VxArray::Hits => parts(&done.hits),
            VxArray::Bytes => parts(&done.bytes),
        };
        items.write(first);
        count.write(length);
        Ok(())
    })
}

/// Where the grid of a finished job sits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_job_layout(job: *const VxJob, layout: *mut VxGridLayout) -> VxStatus {
    give(layout, || Ok(handle(job)?.output()?.layout))
}

/// Destroys a job, and cancels it if it is not done.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_job_destroy(job: *mut VxJob) {
    destroy(job);
}
