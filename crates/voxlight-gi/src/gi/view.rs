//! What one camera keeps from frame to frame.

use voxlight_plan::Plan;

use crate::effects::{self, Effect};
use crate::gather::Gathering;
use crate::screen::{Enlargement, ScreenHistory};

/// What one camera keeps from frame to frame. Any number share one [`Gi`](crate::Gi).
#[derive(Debug)]
pub struct View {
    pub(super) screen: ScreenHistory,
    pub(super) gathering: Gathering,
    pub(super) effects: Vec<Box<dyn Effect>>,
    pub(super) enlargement: Enlargement,
}

impl Default for View {
    fn default() -> Self {
        Self::new()
    }
}

impl View {
    /// A view with no history.
    pub fn new() -> Self {
        Self {
            screen: ScreenHistory::default(),
            gathering: Gathering::default(),
            effects: effects::all(),
            enlargement: Enlargement::default(),
        }
    }

    /// Forgets earlier frames, for a camera cut.
    pub fn reset(&mut self) {
        self.screen.reset();
    }

    /// GPU memory in bytes.
    pub fn bytes(&self) -> u64 {
        let effects = self.effects.iter().map(|effect| effect.bytes());
        self.screen.bytes()
            + self.gathering.bytes()
            + self.enlargement.0.bytes()
            + effects.sum::<u64>()
    }

    /// Releases its textures through the plan of the [`Gi`](crate::Gi) that lit it.
    pub fn free(&mut self, plan: &mut Plan) {
        self.screen.free(plan);
        self.gathering.free(plan);
        self.enlargement.0.free(plan);
        self.effects.iter_mut().for_each(|effect| effect.free(plan));
    }
}
