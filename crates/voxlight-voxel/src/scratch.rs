//! Working memory that is kept from one job to the next.

use voxlight_plan::{Buffer, Plan};

/// A buffer that is made on first use and replaced when it is too small.
#[derive(Debug, Default)]
pub(crate) struct Scratch(Option<Buffer>);

impl Scratch {
    /// A buffer of at least `bytes`, with anything in it.
    pub fn get(&mut self, plan: &mut Plan, label: &'static str, bytes: u64) -> Buffer {
        if self.0.is_some_and(|buffer| buffer.size() < bytes) {
            self.free(plan);
        }
        *self.0.get_or_insert_with(|| plan.create_buffer(label, bytes))
    }

    /// A buffer that starts with `bytes` of the word `value`.
    pub fn filled(
        &mut self,
        plan: &mut Plan,
        label: &'static str,
        bytes: u64,
        value: u32,
    ) -> Buffer {
        let buffer = self.get(plan, label, bytes);
        plan.fill_buffer(buffer, bytes, value);
        buffer
    }

    /// A buffer that starts with `items`.
    pub fn holding<T: bytemuck::Pod>(
        &mut self,
        plan: &mut Plan,
        label: &'static str,
        items: &[T],
    ) -> Buffer {
        let buffer = self.get(plan, label, size_of_val(items).max(size_of::<T>()) as u64);
        plan.write_buffer(buffer, 0, items);
        buffer
    }

    pub fn free(&mut self, plan: &mut Plan) {
        if let Some(buffer) = self.0.take() {
            plan.free(buffer);
        }
    }
}
