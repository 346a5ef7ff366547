//! Cuts a long job into pieces that each fit one submission.

use std::ops::Range;

use voxlight_plan::SUBMISSION_STEPS;

/// Runs of triangles, slices or queries, each with the steps to give [`voxlight_plan::Plan::foresee`].
/// A piece takes at most [`SUBMISSION_STEPS`], unless it was added as one.
#[derive(Default)]
pub(crate) struct Pieces(pub Vec<(Range<u32>, f32)>);

impl Pieces {
    /// From the steps of each item, counted from 0.
    pub fn of(steps: impl IntoIterator<Item = f32>) -> Self {
        let mut pieces = Self::default();
        steps.into_iter().zip(0..).for_each(|(steps, item)| pieces.add(item..item + 1, steps));
        pieces
    }

    /// Adds the items that follow the last ones.
    pub fn add(&mut self, items: Range<u32>, steps: f32) {
        match self.0.last_mut() {
            Some((piece, sum)) if *sum + steps <= SUBMISSION_STEPS => {
                (piece.end, *sum) = (items.end, *sum + steps);
            }
            _ => self.0.push((items, steps)),
        }
    }
}
