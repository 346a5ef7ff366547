//! The share of their rays that stages trace, to hold a time budget.

use voxlight_vrs::Governor;

/// With fewer rays than one in this many, voxelizing and the work for each pixel are most of what is left.
const MAX_COARSENESS: f32 = 8.0;

/// From an eighth to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Effort(pub f32);

impl Effort {
    pub const FULL: Self = Self(1.0);

    /// Its share of a number of things, rounded up.
    pub fn of(self, count: u32) -> u32 {
        (f64::from(count) * f64::from(self.0)).ceil() as u32
    }

    /// The spacing that leaves its share of a grid's points.
    pub fn spread(self, spacing: u32) -> u32 {
        (spacing as f32 / self.0.sqrt()).round() as u32
    }
}

/// Chooses the effort from the times of earlier frames.
#[derive(Debug, Default)]
pub(crate) struct Pacer(Option<Governor>);

impl Pacer {
    /// Both are in milliseconds.
    pub fn follow(&mut self, budget: Option<f32>, time: f32) {
        self.0 = budget.and_then(|budget| match self.0.take() {
            Some(governor) => governor.with_target(budget).ok(),
            None => Governor::new(budget, 1.0..=MAX_COARSENESS).ok(),
        });
        if let Some(governor) = &mut self.0 {
            governor.update(time);
        }
    }

    pub fn effort(&self, budget: Option<f32>) -> Effort {
        let governor = budget.and(self.0.as_ref());
        governor.map_or(Effort::FULL, |governor| Effort(governor.coarseness().recip()))
    }
}
