//! Holds a frame time by making rates coarser or finer.

use std::ops::RangeInclusive;

use crate::Error;
use crate::error::{is_positive, require};

/// Frames that take from this share of the target up to all of it change nothing, so rates rest.
const HEADROOM: f32 = 0.93;
/// Stops of coarseness for each stop of error, a frame. Times arrive a few frames late and content
/// rates take a few more to follow, so larger gains would swing. A late frame is worse than a soft one.
const COARSENING_GAIN: f32 = 0.25;
const REFINING_GAIN: f32 = 0.1;
/// A hitch counts as a frame of no more than this many targets.
const WORST_RATIO: f32 = 1.5;

/// An integral controller for [`Sources::coarseness`](crate::Sources::coarseness).
#[derive(Clone, Debug)]
pub struct Governor {
    target_ms: f32,
    range: RangeInclusive<f32>,
    coarseness: f32,
}

impl Governor {
    /// From nearly full rate everywhere to four times what the sources ask for.
    pub const DEFAULT_RANGE: RangeInclusive<f32> = 0.125..=4.0;

    /// Aims at just under `target_ms`, with a coarseness that stays in `range`.
    pub fn new(target_ms: f32, range: RangeInclusive<f32>) -> Result<Self, Error> {
        require(is_positive(target_ms), "the target time must be above zero")?;
        let (least, most) = (*range.start(), *range.end());
        let sound = is_positive(least) && is_positive(most) && least <= most;
        require(sound, "the range of coarseness must be above zero and not empty")?;
        Ok(Self { target_ms, range, coarseness: 1f32.clamp(least, most) })
    }

    /// Aims at another time, from the coarseness that it has reached.
    pub fn with_target(self, target_ms: f32) -> Result<Self, Error> {
        Ok(Self { coarseness: self.coarseness, ..Self::new(target_ms, self.range)? })
    }

    /// Takes the GPU time of a finished frame. One that is not a time above zero is ignored.
    pub fn update(&mut self, frame_ms: f32) {
        let ratio = (frame_ms / self.target_ms).clamp(WORST_RATIO.recip(), WORST_RATIO);
        if is_positive(frame_ms) && !(HEADROOM..=1.0).contains(&ratio) {
            let gain = if ratio > 1.0 { COARSENING_GAIN } else { REFINING_GAIN };
            let wanted = self.coarseness * (ratio / HEADROOM.midpoint(1.0)).powf(gain);
            self.coarseness = wanted.clamp(*self.range.start(), *self.range.end());
        }
    }

    /// The coarseness for the next frame.
    pub fn coarseness(&self) -> f32 {
        self.coarseness
    }
}
