//! Records dispatches into compute passes.

use voxlight_plan::{Dispatch, Groups};

use crate::compiler::Compiler;
use crate::resources::Resources;
use crate::waves::{Access, Waves};
use crate::{Error, Profiler};

struct Queued {
    wave: u32,
    /// Its place in the queue, before sorting.
    order: usize,
    dispatch: Dispatch,
    group: wgpu::BindGroup,
}

/// The dispatches that will be timed under one label.
#[derive(Default)]
pub(crate) struct Passes {
    label: &'static str,
    queue: Vec<Queued>,
    waves: Waves,
}

impl Passes {
    /// Whether a dispatch with this label can join those that are queued.
    pub fn takes(&self, label: &'static str) -> bool {
        self.queue.is_empty() || self.label == label
    }

    /// With `accesses` it may overlap others. Without, it keeps its place.
    pub fn push(
        &mut self,
        label: &'static str,
        dispatch: &Dispatch,
        group: wgpu::BindGroup,
        accesses: Option<impl Iterator<Item = Access> + Clone>,
    ) {
        let has_long_tail = dispatch.kernel.has_long_tail;
        let wave = accesses.map_or(0, |accesses| self.waves.place(accesses, has_long_tail));
        self.label = label;
        self.queue.push(Queued {
            wave,
            order: self.queue.len(),
            dispatch: dispatch.clone(),
            group,
        });
    }

    /// Records what is queued. A wave of several dispatches starts a compute pass, and one pair of
    /// timestamps spans them all.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        compiler: &Compiler,
        resources: &Resources,
        profiler: Option<&mut Profiler>,
    ) -> Result<(), Error> {
        if self.queue.is_empty() {
            return Ok(());
        }
        self.queue.sort_unstable_by_key(|queued| (queued.wave, queued.order));
        let timestamps = profiler.and_then(|profiler| profiler.compute_pass(self.label));
        let mut rest = &self.queue[..];
        while !rest.is_empty() {
            let starts_pass =
                |three: &[Queued]| three[0].wave != three[1].wave && three[1].wave == three[2].wave;
            let count = rest.windows(3).position(starts_pass).map_or(rest.len(), |last| last + 1);
            let (is_first, is_last) = (rest.len() == self.queue.len(), count == rest.len());
            let timestamp_writes = timestamps.clone().filter(|_| is_first || is_last).map(|both| {
                wgpu::ComputePassTimestampWrites {
                    beginning_of_pass_write_index: both
                        .beginning_of_pass_write_index
                        .filter(|_| is_first),
                    end_of_pass_write_index: both.end_of_pass_write_index.filter(|_| is_last),
                    ..both
                }
            });
            let desc = wgpu::ComputePassDescriptor { label: Some(self.label), timestamp_writes };
            let mut pass = encoder.begin_compute_pass(&desc);
            for queued in &rest[..count] {
                queued.record(&mut pass, compiler, resources)?;
            }
            rest = &rest[count..];
        }
        self.clear();
        Ok(())
    }

    pub fn clear(&mut self) {
        self.queue.clear();
        self.waves.clear();
    }
}

impl Queued {
    fn record(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        compiler: &Compiler,
        resources: &Resources,
    ) -> Result<(), Error> {
        let pipeline = compiler.get(self.dispatch.kernel)?;
        let offset = pipeline.takes_params.then_some(self.dispatch.params.start as u32);
        pass.set_pipeline(&pipeline.compute);
        pass.set_bind_group(0, &self.group, offset.as_slice());
        match self.dispatch.groups {
            Groups::Direct(count) => pass.dispatch_workgroups(count.x, count.y, count.z),
            Groups::Indirect(buffer, offset) => {
                pass.dispatch_workgroups_indirect(resources.buffer(buffer)?, offset);
            }
        }
        Ok(())
    }
}
