//! Finds how far off a camera's subject is, from its depth buffer and with no wait.

use glam::{DVec3, Vec3};
use voxlight_plan::{Buffer, Groups, Kernel, Module, Plan, Readback, shared_struct, wgsl};

use crate::screen::{Screen, ViewParams};

const SAMPLES_ACROSS: u32 = 8;
const SAMPLES: usize = (SAMPLES_ACROSS * SAMPLES_ACROSS) as usize;
const SKY: f32 = f32::MAX;

shared_struct! {
    struct RangeParams {
        view: ViewParams,
        /// What distance is measured along.
        direction: Vec3,
        /// The distance that stands for no surface.
        sky: f32,
    }
}

static MODULE: Module = wgsl!("rangefinder.wgsl");
pub(crate) static FIND_RANGES: Kernel = Kernel::new("find_ranges", &MODULE);

#[derive(Default)]
pub(super) struct Rangefinder {
    range: Option<f64>,
    samples: Option<Buffer>,
    pending: Option<Readback>,
}

impl Rangefinder {
    /// Asks for the depths in a frame, unless it is still waiting for those of an earlier one.
    pub fn measure(&mut self, plan: &mut Plan, screen: &Screen, direction: DVec3) {
        if self.pending.is_some() {
            return;
        }
        let bytes = size_of::<[f32; SAMPLES]>() as u64;
        let samples = *self.samples.get_or_insert_with(|| plan.create_buffer("ranges", bytes));
        let params = RangeParams { view: screen.view, direction: direction.as_vec3(), sky: SKY };
        plan.pass("gi.focus");
        (screen.dispatch(plan, &FIND_RANGES).params(&params).bind("ranges", samples))
            .run(Groups::folded(1));
        self.pending = Some(plan.read_buffer(samples, 0..bytes));
    }

    /// The median depth, once one has come back. An earlier one holds while it is still about the
    /// middle, so that a picture that is half near and half far does not send the levels to and fro.
    pub fn range(&mut self) -> Option<f64> {
        let arrived = self.pending.take_if(|readback| readback.bytes().is_some());
        if let Some(bytes) = arrived.as_ref().and_then(Readback::bytes) {
            let mut samples: [f32; SAMPLES] = bytemuck::pod_read_unaligned(bytes);
            samples.sort_unstable_by(f32::total_cmp);
            let seen = &samples[..samples.partition_point(|&range| range < SKY)];
            let eighth = |part: usize| seen.get(seen.len() * part / 8).map(|&it| f64::from(it));
            if let [Some(near), Some(median), Some(far)] = [3, 4, 5].map(eighth) {
                let kept = self.range.filter(|range| (near..=far).contains(range));
                self.range = kept.or(Some(median).filter(|median| median.is_finite()));
            }
        }
        self.range
    }

    pub fn forget(&mut self) {
        (self.range, self.pending) = (None, None);
    }

    pub fn free(self, plan: &mut Plan) {
        self.samples.into_iter().for_each(|samples| plan.free(samples));
    }
}
