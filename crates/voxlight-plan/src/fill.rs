//! Filling a buffer. It is a kernel because not every host has a command for it.

use glam::UVec2;

use crate::{Buffer, FOLD, Groups, Kernel, Module, Plan, Shared, shared_struct};

const FILL_THREADS: u32 = 256;

shared_struct! {
    struct FillParams {
        quads: u32,
        value: u32,
        padding: UVec2,
    }
}

static FILL: Module = Module::new(include_str!("fill.wgsl"))
    .imports(&[&FOLD])
    .structs(&[FillParams::LAYOUT])
    .constants(&[("FILL_THREADS", FILL_THREADS)]);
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
