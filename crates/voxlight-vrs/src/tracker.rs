//! From an eye tracker's noisy and broken samples to a gaze that is safe to foveate by.

use glam::Vec3;

/// A step of more degrees than this is a saccade; trackers' noise and fixation's drift are smaller.
const SACCADE_DEGREES: f32 = 1.0;
/// The time constant of smoothing within a fixation.
const SMOOTHING_SECONDS: f32 = 0.05;
/// A gap that is shorter than this is taken for a blink, during which the eye stays where it was.
const BLINK_SECONDS: f32 = 0.15;
/// People turn their head rather than hold their eyes further from straight ahead than this.
const UNTRACKED_DEGREES: f32 = 25.0;

/// Where an eye looks, in its view's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gaze {
    /// The direction, of any length.
    pub direction: Vec3,
    /// How far from that it may truly look, beyond [`Acuity::margin_degrees`](crate::Acuity).
    pub doubt_degrees: f32,
}

impl Gaze {
    /// A gaze that is known.
    pub fn along(direction: Vec3) -> Self {
        Self { direction, doubt_degrees: 0.0 }
    }

    /// Fixed foveation, for a headset with no tracker. `ahead` is −Z in a right-handed view.
    pub fn untracked(ahead: Vec3) -> Self {
        Self { direction: ahead, doubt_degrees: UNTRACKED_DEGREES }
    }
}

/// Smooths one eye's fixations, follows its saccades at once, and widens when tracking is lost.
#[derive(Clone, Debug)]
pub struct GazeTracker {
    ahead: Vec3,
    smoothed: Option<Vec3>,
    lost_seconds: f32,
}

impl GazeTracker {
    /// A tracker that has seen nothing. `ahead` is −Z in a right-handed view.
    pub fn new(ahead: Vec3) -> Self {
        Self { ahead, smoothed: None, lost_seconds: 0.0 }
    }

    /// Takes the direction measured `seconds` after the last. `None`, zero or NaN means lost.
    pub fn update(&mut self, measured: Option<Vec3>, seconds: f32) -> Gaze {
        let seconds = seconds.max(0.0);
        let Some(measured) = measured.and_then(Vec3::try_normalize) else {
            self.lost_seconds += seconds;
            return self.fallback();
        };
        let degrees_from = |other: Vec3| other.angle_between(measured).to_degrees();
        let fixation = self.smoothed.filter(|&last| degrees_from(last) < SACCADE_DEGREES);
        let kept = (-(seconds + self.lost_seconds) / SMOOTHING_SECONDS).exp();
        let direction = fixation.map_or(measured, |last| measured.lerp(last, kept).normalize());
        (self.smoothed, self.lost_seconds) = (Some(direction), 0.0);
        Gaze::along(direction)
    }

    fn fallback(&self) -> Gaze {
        match self.smoothed {
            Some(last) if self.lost_seconds < BLINK_SECONDS => Gaze::along(last),
            // The eye may well have stayed, so the sharp region takes that place in too.
            Some(last) => Gaze {
                direction: self.ahead,
                doubt_degrees: last.angle_between(self.ahead).to_degrees().max(UNTRACKED_DEGREES),
            },
            None => Gaze::untracked(self.ahead),
        }
    }
}
