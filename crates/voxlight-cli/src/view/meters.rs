//! The GPU's time in each pass, steadied enough to read.

use voxlight::backend::PassTime;

/// A new frame's share of each figure.
const RESPONSE: f64 = 0.1;
/// A pass that has not run for this many frames leaves the list.
const FORGOTTEN_FRAMES: u32 = 30;

struct Meter {
    label: &'static str,
    ms: f64,
    idle_frames: u32,
}

#[derive(Default)]
pub struct Meters {
    /// In the order in which they first ran.
    passes: Vec<Meter>,
}

impl Meters {
    pub fn add_frame(&mut self, frame: &[PassTime]) {
        let time = |label| frame.iter().filter(move |pass| pass.label == label).map(PassTime::ms);
        for PassTime { label, .. } in frame {
            if self.passes.iter().all(|meter| meter.label != *label) {
                self.passes.push(Meter { label, ms: time(*label).sum(), idle_frames: 0 });
            }
        }
        self.passes.retain_mut(|meter| {
            meter.ms += RESPONSE * (time(meter.label).sum::<f64>() - meter.ms);
            meter.idle_frames = time(meter.label).next().map_or(meter.idle_frames + 1, |_| 0);
            meter.idle_frames < FORGOTTEN_FRAMES
        });
    }

    pub fn passes(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.passes.iter().map(|meter| (meter.label, meter.ms))
    }

    /// Milliseconds in the passes whose label `counts`.
    pub fn sum(&self, counts: fn(&str) -> bool) -> f64 {
        self.passes().filter(|(label, _)| counts(label)).fold(0.0, |sum, (_, ms)| sum + ms)
    }
}
