//! The list of a batch's fragments. Overflowing it loses nothing, but takes several times as long.

use voxlight_plan::{Buffer, Plan, Readback};

use super::{Fragment, FragmentCounts};

/// A new list has room for at least this many, since its first batch is a whole clipmap.
const FIRST_FRAGMENTS: u32 = 1 << 17;
/// It keeps this many for each brick of the budget, as a batch that scrolls may come between two answers.
const FRAGMENTS_PER_BRICK: u32 = 32;
/// The least and the most that it keeps so.
const KEPT_FRAGMENTS: [u32; 2] = [1 << 15, 1 << 19];
/// As many as any device can bind.
const MAX_FRAGMENTS: u32 = 2_750_000;

pub(super) struct FragmentList {
    pub buffer: Buffer,
    pub capacity: u32,
    demand: Option<Readback>,
    last_demand: u32,
}

impl FragmentList {
    pub fn new(plan: &mut Plan, capacity: u32) -> Self {
        Self::with_capacity(plan, capacity.max(FIRST_FRAGMENTS))
    }

    fn with_capacity(plan: &mut Plan, capacity: u32) -> Self {
        let capacity = capacity.min(MAX_FRAGMENTS);
        let bytes = size_of::<FragmentCounts>() + size_of::<Fragment>() * capacity as usize;
        let buffer = plan.create_buffer("fragments", bytes as u64);
        Self { buffer, capacity, demand: None, last_demand: capacity }
    }

    /// Asks how many the last batch had.
    pub fn ask_demand(&mut self, plan: &mut Plan) {
        self.demand.get_or_insert_with(|| plan.read_buffer(self.buffer, 0..4));
    }

    /// Grows if two answers in a row did not fit, since one may be of a whole new clipmap. Shrinks
    /// again if two needed far less.
    pub fn follow_demand(&mut self, plan: &mut Plan, brick_budget: u32) {
        let answered = self.demand.take_if(|readback| readback.bytes().is_some());
        let Some(bytes) = answered.as_ref().and_then(Readback::bytes) else { return };
        let demand: u32 = bytemuck::pod_read_unaligned(bytes);
        let last = std::mem::replace(&mut self.last_demand, demand);
        let (least, most) = (demand.min(last), demand.max(last));
        let [fewest, ample] = KEPT_FRAGMENTS;
        let kept = brick_budget.saturating_mul(FRAGMENTS_PER_BRICK).clamp(fewest, ample);
        let capacity = if (self.capacity + 1..MAX_FRAGMENTS).contains(&least) {
            least + least / 2
        } else if most < self.capacity / 4 && kept <= self.capacity / 2 {
            (2 * most).max(kept)
        } else {
            return;
        };
        plan.free(self.buffer);
        *self = Self::with_capacity(plan, capacity);
    }
}
