//! The textures of one effect, and the passes that fill them.

use glam::{UVec2, UVec3};
use voxlight_plan::{Binding, Buffer, Format, Groups, Kernel, Plan, Texture, TextureDesc};
use voxlight_vrs::{Coverage, SampledKernel};

use super::Job;
use crate::gather::{TILE, ViewParams};

#[derive(Clone, Copy)]
pub(crate) enum Step {
    Trace,
    Filter,
    Resolve,
}

#[derive(Clone, Copy)]
pub(crate) enum Tracer {
    Plain(&'static Kernel),
    /// One that reads normals, and so has to find a sample.
    Sampled(&'static SampledKernel),
}

/// What an effect has to run this frame.
pub(crate) struct Work {
    pub params: ViewParams,
    pub own: Option<[Binding; 3]>,
    /// The threads of `trace`.
    pub traced: UVec2,
    pub trace: Tracer,
    pub filter: &'static Kernel,
    pub resolve: &'static SampledKernel,
    /// The side of its workgroups on every pixel, if they are larger than usual.
    pub wide_tile: Option<u32>,
}

impl Work {
    /// With a thread of `trace` for each probe, and no bindings of its own.
    pub fn new(
        params: ViewParams,
        trace: Tracer,
        filter: &'static Kernel,
        resolve: &'static SampledKernel,
    ) -> Self {
        Self { params, own: None, traced: params.probes, trace, filter, resolve, wide_tile: None }
    }
}

/// A texture, by the names that kernels read and write it under.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slot {
    read: &'static str,
    written: &'static str,
    desc: TextureDesc,
    /// A second texture to read, which takes turns with the first if it is as large.
    earlier: Option<TextureDesc>,
}

impl Slot {
    /// One that later passes of the same frame read.
    pub fn new(read: &'static str, written: &'static str, size: UVec2, format: Format) -> Self {
        Self { read, written, desc: TextureDesc::image(size, format), earlier: None }
    }

    /// One black voxel, to bind where a kernel has no use for a volume.
    pub fn volume(name: &'static str, format: Format) -> Self {
        let desc = TextureDesc::volume(UVec3::ONE, 1, format);
        Self { read: name, written: name, desc, earlier: None }
    }

    /// Has `read` name what the earlier frame wrote or, with no history, one black texel.
    pub fn remembered(self, params: &ViewParams) -> Self {
        let unused = TextureDesc::image(UVec2::ONE, self.desc.format);
        Self { earlier: Some(if params.remembered != 0 { self.desc } else { unused }), ..self }
    }
}

#[derive(Debug, Default)]
pub(super) struct Stage {
    slots: Vec<Slot>,
    /// For each slot, the texture that is written and the one that is read.
    textures: Vec<[Texture; 2]>,
    buffer: Option<(&'static str, Buffer)>,
    frames_since_change: u32,
}

impl Stage {
    /// The most of its history that this frame may keep, given whether the effect's options changed.
    pub fn most_kept(&mut self, changed: bool) -> f32 {
        /// Frames that are averaged while the options keep changing, as for a moving light.
        const CHANGING_FRAMES: f32 = 5.0;
        self.frames_since_change =
            if changed { 0 } else { self.frames_since_change.saturating_add(1) };
        1.0 - (CHANGING_FRAMES + self.frames_since_change as f32 / 3.0).recip()
    }

    /// Starts a frame with these textures, which are black if the last frame had others.
    pub fn begin(&mut self, plan: &mut Plan, slots: &[Slot]) {
        if self.slots != slots {
            self.free(plan);
            self.slots.extend(slots);
            self.textures.extend(slots.iter().map(|slot| {
                let written = plan.create_texture(slot.written, slot.desc);
                [written, slot.earlier.map_or(written, |desc| plan.create_texture(slot.read, desc))]
            }));
        }
        for (slot, pair) in slots.iter().zip(&mut self.textures) {
            if slot.earlier == Some(slot.desc) {
                pair.reverse();
            }
        }
    }

    /// Gives the kernels a buffer too, until the textures change.
    pub fn keep_buffer(&mut self, plan: &mut Plan, name: &'static str, bytes: u64) {
        self.buffer.get_or_insert_with(|| (name, plan.create_buffer(name, bytes)));
    }

    /// The texture that this frame writes for the slot at `index`.
    pub fn written(&self, index: usize) -> Texture {
        self.textures[index][0]
    }

    /// Plans one of an effect's three steps.
    pub fn run(&self, plan: &mut Plan, job: &Job, work: &Work, step: Step) {
        let coverage = job.frame.coverage();
        let (dispatch, groups) = match (step, work.trace) {
            (Step::Trace, Tracer::Sampled(kernel)) => {
                (coverage.dispatch(plan, kernel), Groups::image(work.traced, TILE))
            }
            (Step::Trace, Tracer::Plain(kernel)) => {
                (plan.dispatch(kernel), Groups::image(work.traced, TILE))
            }
            (Step::Filter, _) => {
                (plan.dispatch(work.filter), Groups::image(work.params.probes, TILE))
            }
            (Step::Resolve, _) => {
                let groups = match (coverage, work.wide_tile) {
                    (Coverage::EveryPixel(size), Some(tile)) => Groups::image(size, tile),
                    _ => coverage.groups(),
                };
                (coverage.dispatch(plan, work.resolve), groups)
            }
        };
        let mut dispatch = (dispatch.params(&work.params).bind_all(job.world.bindings))
            .bind_all(job.screen)
            .bind_all(work.own.as_ref().map_or(&[], |own| own));
        for (slot, &[written, read]) in self.slots.iter().zip(&self.textures) {
            dispatch = dispatch.bind(slot.written, written).bind(slot.read, read);
        }
        if let Some((name, buffer)) = self.buffer {
            dispatch = dispatch.bind(name, buffer);
        }
        dispatch.run(groups);
    }

    pub fn bytes(&self) -> u64 {
        let descs = self.slots.iter().flat_map(|slot| slot.earlier.into_iter().chain([slot.desc]));
        descs.map(|desc| desc.bytes()).chain(self.buffer.map(|(_, buffer)| buffer.size())).sum()
    }

    pub fn free(&mut self, plan: &mut Plan) {
        self.slots.clear();
        self.buffer.take().into_iter().for_each(|(_, buffer)| plan.free(buffer));
        for [written, read] in self.textures.drain(..) {
            plan.free(written);
            if read != written {
                plan.free(read);
            }
        }
    }
}
