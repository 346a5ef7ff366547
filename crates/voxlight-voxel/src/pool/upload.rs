//! A list that is filled and sent to the GPU anew each frame.

use bytemuck::Pod;
use voxlight_plan::{Buffer, Plan};

pub(super) struct Upload<T> {
    pub items: Vec<T>,
    pub buffer: Buffer,
    label: &'static str,
}

impl<T: Pod> Upload<T> {
    pub fn new(plan: &mut Plan, label: &'static str) -> Self {
        Self { items: Vec::new(), buffer: plan.create_buffer(label, 0), label }
    }

    /// Moves the items to the start of the buffer, which is replaced if it is too small.
    pub fn flush(&mut self, plan: &mut Plan) {
        let bytes = size_of_val(&self.items[..]) as u64;
        if self.buffer.size() < bytes {
            plan.grow_buffer(self.label, &mut self.buffer, bytes + bytes / 2);
        }
        plan.write_buffer(self.buffer, 0, &self.items);
        self.items.clear();
    }
}
