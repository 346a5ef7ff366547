//! Filling a buffer. It is a kernel because not every host has a command for it.

use glam::UVec2;

use crate::{Buffer, Groups, Kernel, Module, Plan, shared_struct, wgsl};

const FILL_THREADS: u32 = 256;

shared_struct! {
    struct FillParams {
        quads: u32,
        value: u32,
        padding: UVec2,
    }
}

static FILL: Module = wgsl!("fill.wgsl");
pub(crate) static FILL_BUFFER: Kernel = Kernel::new("fill_buffer", &FILL);

impl Plan {
    /// Sets every word in the first `bytes` of `buffer`, rounded up to 16, to `value`.
    pub fn fill_buffer(&mut self, buffer: Buffer, bytes: u64, value: u32) {
        let quads = (bytes.min(buffer.size()).div_ceil(16)) as u32;
        self.dispatch(&FILL_BUFFER)
            .params(&FillParams { quads, value, padding: UVec2::ZERO })
            .bind("filled", buffer)
            .run(Groups::folded(quads.div_ceil(FILL_THREADS)));
    }
}
