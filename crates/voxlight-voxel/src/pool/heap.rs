//! A growing GPU buffer that hands out ranges.

use std::ops::Range;

use bytemuck::Pod;
use glam::UVec4;
use range_alloc::RangeAllocator;
use voxlight_plan::{Buffer, Capabilities, Plan};

use super::PoolError;

/// Heaps are addressed in quads: the 16 bytes that a kernel loads at once.
const QUAD_BYTES: u64 = 16;
const FIRST_QUADS: u32 = 1024;

/// A field's offset in words.
macro_rules! word_of {
    ($record:ty, $field:ident) => {
        (std::mem::offset_of!($record, $field) / 4) as u32
    };
}

/// The offset in quads of a field that starts one.
macro_rules! quad_of {
    ($record:ty, $field:ident) => {{
        assert!(word_of!($record, $field).is_multiple_of(4));
        word_of!($record, $field) / 4
    }};
}

pub(super) use {quad_of, word_of};

/// Quads on their way into a heap.
#[derive(Debug)]
pub(super) enum Packed {
    Here(Vec<UVec4>),
    /// In a buffer of their own.
    Staged(Buffer),
}

impl Packed {
    pub fn quads(&self) -> u64 {
        match self {
            Self::Here(quads) => quads.len() as u64,
            Self::Staged(buffer) => buffer.size() / QUAD_BYTES,
        }
    }

    /// Sends them to the GPU, unless no buffer could hold them.
    pub fn stage(&mut self, plan: &mut Plan, max_bytes: u64) {
        let fits = (1..=max_bytes / QUAD_BYTES).contains(&self.quads());
        if let (Self::Here(quads), true) = (&self, fits) {
            *self = Self::Staged(plan.create_buffer_from("staged mesh", quads));
        }
    }

    pub fn free(self, plan: &mut Plan) {
        if let Self::Staged(buffer) = self {
            plan.free(buffer);
        }
    }
}

/// How full a heap was, and a larger buffer for it if it needs one.
#[derive(Debug)]
pub(super) struct Extension {
    label: &'static str,
    capacity: u64,
    available: u64,
    pub max_bytes: u64,
    buffer: Option<Buffer>,
}

impl Extension {
    /// Sees that there will be room for `quads`, and for the small things that come with them.
    pub fn reserve(&mut self, plan: &mut Plan, quads: u64) {
        let needed = quads + quads / 16;
        let grown = grown(self.capacity, needed, self.max_bytes);
        if needed > self.available && grown > self.capacity {
            let old = self.buffer.replace(plan.create_buffer(self.label, grown * QUAD_BYTES));
            old.into_iter().for_each(|old| plan.free(old));
        }
    }
}

/// The capacity that a full heap gets for `quads` more.
fn grown(capacity: u64, quads: u64, max_bytes: u64) -> u64 {
    (capacity + quads.max(capacity / 8)).min(max_bytes / QUAD_BYTES)
}

pub(super) struct Heap {
    pub buffer: Buffer,
    label: &'static str,
    ranges: RangeAllocator<u32>,
    max_bytes: u64,
}

impl Heap {
    pub fn new(plan: &mut Plan, label: &'static str, capabilities: Capabilities) -> Self {
        Self {
            buffer: plan.create_buffer(label, u64::from(FIRST_QUADS) * QUAD_BYTES),
            label,
            ranges: RangeAllocator::new(0..FIRST_QUADS),
            max_bytes: capabilities.max_buffer_bytes,
        }
    }

    /// Refuses more `quads` than any heap holds.
    pub fn check_room(
        pool: &'static str,
        quads: u64,
        Capabilities { max_buffer_bytes: limit, .. }: Capabilities,
    ) -> Result<(), PoolError> {
        if quads < limit / QUAD_BYTES { Ok(()) } else { Err(PoolError::Full { pool, limit }) }
    }

    /// The number of quads in the buffer.
    pub fn capacity(&self) -> u32 {
        self.ranges.initial_range().end
    }

    pub fn allocate(&mut self, plan: &mut Plan, quads: usize) -> Result<Range<u32>, PoolError> {
        let full = PoolError::Full { pool: self.label, limit: self.max_bytes };
        let quads = u32::try_from(quads.max(1)).map_err(|_| full.clone())?;
        if let Ok(range) = self.ranges.allocate_range(quads) {
            return Ok(range);
        }
        let capacity = u64::from(self.capacity());
        let grown = grown(capacity, quads.into(), self.max_bytes);
        if grown > capacity {
            let larger = plan.create_buffer(self.label, grown * QUAD_BYTES);
            self.move_to(plan, larger);
        }
        self.ranges.allocate_range(quads).map_err(|_| full)
    }

    pub fn extension(&self) -> Extension {
        let [capacity, available] = [self.capacity(), self.ranges.total_available()].map(u64::from);
        let Self { label, max_bytes, .. } = *self;
        Extension { label, capacity, available, max_bytes, buffer: None }
    }

    pub fn extend(&mut self, plan: &mut Plan, extension: Extension) {
        match extension.buffer {
            Some(larger) if larger.size() > self.buffer.size() => self.move_to(plan, larger),
            Some(outgrown) => plan.free(outgrown),
            None => {}
        }
    }

    fn move_to(&mut self, plan: &mut Plan, larger: Buffer) {
        let old = std::mem::replace(&mut self.buffer, larger);
        plan.copy_buffer(old, 0..old.size(), larger, 0);
        plan.free(old);
        self.ranges.grow_to((larger.size() / QUAD_BYTES) as u32);
    }

    pub fn write<T: Pod>(&self, plan: &mut Plan, address: u32, items: &[T]) {
        plan.write_buffer(self.buffer, u64::from(address) * QUAD_BYTES, items);
    }

    pub fn insert<T: Pod>(
        &mut self,
        plan: &mut Plan,
        items: &[T],
    ) -> Result<Range<u32>, PoolError> {
        let range = self.allocate(plan, size_of_val(items).div_ceil(QUAD_BYTES as usize))?;
        self.write(plan, range.start, items);
        Ok(range)
    }

    /// It frees `packed`, even if there is no room.
    pub fn take(&mut self, plan: &mut Plan, packed: Packed) -> Result<Range<u32>, PoolError> {
        let range = self.allocate(plan, packed.quads() as usize);
        match (&range, &packed) {
            (Ok(range), Packed::Here(quads)) => self.write(plan, range.start, quads),
            (Ok(range), &Packed::Staged(staged)) => {
                let offset = u64::from(range.start) * QUAD_BYTES;
                plan.copy_buffer(staged, 0..staged.size(), self.buffer, offset);
            }
            (Err(_), _) => {}
        }
        packed.free(plan);
        range
    }

    pub fn release(&mut self, range: Range<u32>) {
        self.ranges.free_range(range);
    }
}
