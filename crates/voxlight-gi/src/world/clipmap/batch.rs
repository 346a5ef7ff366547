//! The cells to voxelize in one frame.

use bytemuck::Zeroable;
use glam::{I64Vec3, IVec4, UVec2, UVec4};
use voxlight_plan::{Module, shared_struct, wgsl};

use super::level::Level;
use crate::settings::MAX_LEVELS;

shared_struct! {
    /// The cells, both ends included, of a box around a level's dirty ones.
    pub(crate) struct DirtyCells {
        first: IVec4,
        last: IVec4,
    }
}

shared_struct! {
    pub(crate) struct DirtyBrick {
        /// A bit for each cell to voxelize.
        cells: UVec2,
        pub address: u32,
        /// Whether it now stands for another place, so that its old light is worthless.
        is_entering: u32,
    }
}

/// Reads [`Batch::bricks`].
pub(crate) static BATCH: Module = wgsl!("batch.wgsl");

pub(crate) struct Batch {
    /// Those of one level are in the order of their addresses.
    pub bricks: Vec<DirtyBrick>,
    /// For every 32 bricks of the clipmap: in x a bit for each that is listed, and in y where the first is.
    pub index: Vec<UVec4>,
    pub cells: [DirtyCells; MAX_LEVELS as usize],
    /// A bit for each level that has any.
    pub levels: u32,
    /// And for each that has any whose old light is worthless.
    pub scrolled_levels: u32,
    /// Whether a level that was due has been left out.
    pub is_over_budget: bool,
}

impl Batch {
    pub(super) fn new() -> Self {
        Self {
            bricks: Vec::new(),
            index: Vec::new(),
            cells: Zeroable::zeroed(),
            levels: 0,
            scrolled_levels: 0,
            is_over_budget: false,
        }
    }

    /// Empties it, for a clipmap of this many bricks.
    pub(super) fn clear(&mut self, brick_count: u32) {
        self.bricks.clear();
        self.index.clear();
        self.index.resize(brick_count as usize / 32, UVec4::ZERO);
        (self.levels, self.scrolled_levels, self.is_over_budget) = (0, 0, false);
    }

    /// Takes the dirty cells of level `number`, whose coordinates count from the brick `base`.
    pub(super) fn add(&mut self, level: &mut Level, number: u32, base: I64Vec3) {
        let (Some(dirty), Some(window)) = (level.dirty_box, level.window()) else { return };
        let dirty = dirty.intersection(window.to_cells());
        let local = |cell: I64Vec3| (cell - 4 * base).as_ivec3().extend(0);
        self.cells[number as usize] =
            DirtyCells { first: local(dirty.start), last: local(dirty.end) - 1 };
        self.levels |= 1 << number;
        self.scrolled_levels |= u32::from(level.entering.iter().any(|&word| word != 0)) << number;
        let first_word = number as usize * level.dirty.len();
        for word in 0..level.dirty.len() {
            let mut rest = level.dirty[word];
            self.index[first_word + word] = UVec4::new(rest, self.bricks.len() as u32, 0, 0);
            while rest != 0 {
                let bit = rest.trailing_zeros();
                let cells = level.take_cells(32 * word + bit as usize);
                self.bricks.push(DirtyBrick {
                    cells: UVec2::new(cells as u32, (cells >> 32) as u32),
                    address: 32 * (first_word + word) as u32 + bit,
                    is_entering: level.entering[word] >> bit & 1,
                });
                rest &= rest - 1;
            }
        }
    }
}
