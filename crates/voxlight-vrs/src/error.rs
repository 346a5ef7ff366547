//! What can be wrong with a request.

use glam::UVec2;

use crate::grid::{MAX_SIDE, TILE_SIDES};

/// Why rates cannot be planned. Nothing has been added to the plan.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A picture has no pixels, or too many along a side.
    #[error("the picture is {}×{}; a side must be 1 to {MAX_SIDE} pixels", .0.x, .0.y)]
    Size(UVec2),
    /// A tile's side is not one that hardware has.
    #[error("a tile of {0} pixels is not a power of two from {min} to {max}", min = TILE_SIDES.start(), max = TILE_SIDES.end())]
    Tile(u32),
    /// An input breaks the rule that this states.
    #[error("{0}")]
    Invalid(&'static str),
}

pub(crate) fn require(holds: bool, rule: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Invalid(rule)) }
}

pub(crate) fn is_positive(value: f32) -> bool {
    value > 0.0 && value.is_finite()
}
