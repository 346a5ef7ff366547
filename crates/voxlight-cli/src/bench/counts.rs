//! The work in a frame, which carries over to other GPUs where a time does not.

use anyhow::Result;
use serde_json::{Value, json};
use voxlight::backend::{Gpu, Work};

/// In the lighting's kernels: the two ways in which a ray through the voxels ends or starts, and its step.
const FUNCTIONS: &[&str] = &["queue_ray", "trace_slipping", "take_step"];

/// Means for one frame.
#[derive(Clone, Copy)]
pub struct Counts {
    pub rays: u64,
    pub steps: u64,
    pub bytes_read: u64,
    pub bytes_written: u64,
}

impl Counts {
    /// Of the passes whose label `counts`, over the `frames` that `draw` draws.
    pub fn measure(
        gpu: &mut Gpu,
        frames: u32,
        counts: impl Fn(&str) -> bool,
        draw: impl FnOnce(&mut Gpu) -> Result<()>,
    ) -> Result<Self> {
        let works = gpu.count_work(FUNCTIONS, draw)?;
        let mean = |part: fn(&Work) -> u64| {
            works.iter().filter(|work| counts(work.pass)).map(part).sum::<u64>() / u64::from(frames)
        };
        Ok(Self {
            rays: mean(|work| work.calls[0] + work.calls[1]),
            steps: mean(|work| work.calls[2]),
            bytes_read: mean(|work| work.bytes_read),
            bytes_written: mean(|work| work.bytes_written),
        })
    }

    pub fn json(self) -> Value {
        let Self { rays, steps, bytes_read, bytes_written } = self;
        json!({ "rays": rays, "steps": steps, "bytes_read": bytes_read, "bytes_written": bytes_written })
    }
}
