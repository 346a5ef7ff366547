//! A growing GPU buffer that hands out ranges.

use std::ops::Range;

use bytemuck::Pod;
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
        let wanted = capacity + u64::from(quads).max(capacity / 8);
        let grown = wanted.min(self.max_bytes / QUAD_BYTES);
        if grown > capacity {
            plan.grow_buffer(self.label, &mut self.buffer, grown * QUAD_BYTES);
            self.ranges.grow_to(grown as u32);
        }
        self.ranges.allocate_range(quads).map_err(|_| full)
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

    pub fn release(&mut self, range: Range<u32>) {
        self.ranges.free_range(range);
    }
}
