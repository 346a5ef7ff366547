//! The entities that have changed, and wait for a frame with time for them.

use bevy::ecs::entity::EntityIndexSet;
use bevy::prelude::*;

use super::budget::{Budget, cost};

/// A backlog that has not shrunk for this many frames is not a scene that is loading.
const PATIENCE_FRAMES: u32 = 60;

#[derive(Default)]
pub(super) struct Backlog {
    /// Those that have an instance. They go first, so that removals keep up with additions.
    pub placed: EntityIndexSet,
    pub unplaced: EntityIndexSet,
    last_count: usize,
    frames_outrun: u32,
}

impl Backlog {
    /// The newest, so that a door still opens while a level streams in.
    pub fn next(&mut self, budget: &mut Budget) -> Option<Entity> {
        let set = [&mut self.placed, &mut self.unplaced].into_iter().find(|set| !set.is_empty())?;
        budget.spend(cost::ENTITY).then(|| set.pop())?
    }

    pub fn end_frame(&mut self) {
        let count = self.unplaced.len();
        let is_outrun = count >= std::mem::replace(&mut self.last_count, count).max(1);
        self.frames_outrun = if is_outrun { self.frames_outrun.saturating_add(1) } else { 0 };
    }

    pub fn is_behind(&self) -> bool {
        !self.unplaced.is_empty() && self.frames_outrun < PATIENCE_FRAMES
    }
}
