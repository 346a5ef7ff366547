//! How long the scene has been calm, which decides how much old light to keep.

/// Calm frames after which the voxels' light has converged and is no longer updated.
const FROZEN: u32 = 256;
/// Frames of an unchanged scene after which a picture is within its noise of the final one.
pub const SETTLING_FRAMES: u32 = 120;
/// The calm that continuous motion allows.
pub(crate) const IN_MOTION: u32 = 56;
/// Calm frames after which light has caught up with a switch.
pub(crate) const CAUGHT_UP: u32 = 32;
/// Frames with no change after which motion has stopped.
const STOPPED: u32 = 4;
/// The most frames that pixels average during such motion.
const MOTION_FRAMES: f32 = 6.0;

#[derive(Default)]
pub(crate) struct Settling {
    calm_frames: u32,
    /// Frames since the last change of any size.
    resting_frames: u32,
    frame: u32,
}

impl Settling {
    /// Notes that light changed by about `share` of itself. Flicker of a few percent keeps its
    /// history, and a switch drops all of it.
    pub fn disturb(&mut self, share: f32) {
        let allowed = (0.1 / (share * share)) as u32;
        self.calm_frames = self.calm_frames.min(allowed).min(IN_MOTION);
        self.resting_frames = 0;
    }

    /// Keeps the voxels' light updating until newly voxelized surfaces have converged.
    pub fn wake(&mut self) {
        self.calm_frames = self.calm_frames.min(SETTLING_FRAMES);
    }

    pub fn advance(&mut self) {
        self.calm_frames = self.calm_frames.min(FROZEN) + 1;
        self.resting_frames = self.resting_frames.saturating_add(1);
        self.frame = self.frame.wrapping_add(1);
    }

    /// Counts from the last restart, and seeds the surfels' rays.
    pub fn frame(&self) -> u32 {
        self.frame
    }

    /// Every surfel is lit each frame after a switch, and a third of them once light has caught up.
    /// When motion stops, the time that voxelizing took goes to lighting them all until they settle.
    pub fn relight_period(&self) -> u32 {
        if self.calm_frames < CAUGHT_UP
            || (IN_MOTION + 1..SETTLING_FRAMES).contains(&self.calm_frames)
        {
            1
        } else {
            3
        }
    }

    /// Until the picture has settled, surfels that no view's rays meet take one turn in this many.
    /// It is odd, so that their rays still come from all over the sequence.
    pub fn unseen_turns(&self) -> u32 {
        let just_stopped = (STOPPED..CAUGHT_UP).contains(&self.resting_frames);
        if (CAUGHT_UP..SETTLING_FRAMES).contains(&self.calm_frames) && !just_stopped {
            11
        } else {
            1
        }
    }

    /// The most frames that surfels average their light over. When motion stops it is short for a
    /// while, or a bright room would keep half of the light that the motion had outdated.
    pub fn most_bounce_frames(&self) -> f32 {
        match self.resting_frames {
            0..STOPPED => f32::MAX,
            frames => (0.5 * frames as f32 - 16.0).max(3.0),
        }
    }

    pub fn is_resting(&self) -> bool {
        self.resting_frames >= STOPPED
    }

    pub fn calm_frames(&self) -> u32 {
        self.calm_frames
    }

    /// Frames for pixels and probes to average: few while light is changing, so that they lag
    /// little behind it, and up to 64 once it has stopped.
    pub fn averaged_frames(&self) -> f32 {
        let at_rest = self.calm_frames.saturating_sub(IN_MOTION) as f32;
        (1.0 + self.calm_frames as f32 / 3.0).min(MOTION_FRAMES) + at_rest.min(64.0 - MOTION_FRAMES)
    }

    pub fn is_settled(&self) -> bool {
        self.calm_frames + 1 >= SETTLING_FRAMES
    }

    pub fn is_frozen(&self) -> bool {
        self.calm_frames >= FROZEN
    }
}
