//! How long frames took, as medians over the later half of them.

use std::time::Duration;

use serde_json::{Value, json};
use voxlight::backend::PassTime;
use voxlight::gi::Gi;

use crate::report::median;

pub fn is_gi(label: &str) -> bool {
    label.starts_with("gi.")
}

fn is_effect(label: &str) -> bool {
    label.starts_with("fx.")
}

pub fn is_raster(label: &str) -> bool {
    label == "raster"
}

pub struct Timing {
    /// The first frames compile kernels and fill caches.
    skipped: usize,
    cpu: Vec<Duration>,
    gpu: Vec<Vec<PassTime>>,
}

impl Timing {
    pub fn new(frames: u32) -> Self {
        Self::skipping(frames / 2)
    }

    pub fn skipping(frames: u32) -> Self {
        Self { skipped: frames as usize, cpu: Vec::new(), gpu: Vec::new() }
    }

    pub fn add_cpu(&mut self, time: Duration) {
        self.cpu.push(time);
    }

    pub fn add_gpu(&mut self, frames: Vec<Vec<PassTime>>) {
        self.gpu.extend(frames);
    }

    /// Each frame's time in the passes whose label `counts`.
    pub fn sums(&self, counts: impl Fn(&str) -> bool) -> impl Iterator<Item = f64> {
        self.gpu.iter().skip(self.skipped).map(move |passes| {
            // `sum` would make -0.0 of no passes.
            passes.iter().filter(|pass| counts(pass.label)).fold(0.0, |ms, pass| ms + pass.ms())
        })
    }

    fn mean(&self, counts: impl Fn(&str) -> bool) -> Option<f64> {
        let frames = self.gpu.len().saturating_sub(self.skipped);
        (frames > 0).then(|| self.sums(counts).sum::<f64>() / frames as f64)
    }

    pub fn cpu_ms(&self) -> Option<f64> {
        median(self.cpu.iter().skip(self.skipped).map(|time| time.as_secs_f64() * 1e3))
    }

    /// `None` on a device with no timestamps.
    pub fn total_ms(&self) -> Option<f64> {
        median(self.sums(|_| true))
    }

    pub fn gpu_ms(&self) -> Value {
        json!({
            "raster": median(self.sums(is_raster)),
            "gi": median(self.sums(is_gi)),
            "gi_mean": self.mean(is_gi),
            "gi_worst": self.sums(is_gi).reduce(f64::max),
            "shading": median(self.sums(|label| !is_raster(label) && !Gi::owns_pass(label))),
            "effects": median(self.sums(is_effect)),
            "total": self.total_ms(),
        })
    }

    /// Every label's time. A pass counts as zero in a frame that does not run it.
    pub fn passes(&self) -> Value {
        let passes = self.gpu.iter().skip(self.skipped).flatten();
        let labels: std::collections::BTreeSet<_> = passes.map(|pass| pass.label).collect();
        labels.into_iter().map(|label| (label, median(self.sums(|other| other == label)))).collect()
    }
}
