//! One run of one kernel.

use std::ops::Range;

use glam::{UVec2, UVec3};

use crate::{Buffer, Kernel, Module, Resource, wgsl};

/// Workgroups in one row of a folded dispatch. A dimension holds at most 65,535.
const FOLD_WIDTH: u32 = 1024;

/// WGSL for one-dimensional work of any length: `folded_group` and `fold_groups`.
pub static FOLD: Module = wgsl!("fold.wgsl");

/// A resource and the name of the WGSL variable that takes it.
pub type Binding = (&'static str, Resource);

/// How many workgroups a dispatch runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Groups {
    /// A count known when planning.
    Direct(UVec3),
    /// Three `u32` at a byte offset in a buffer, which the same dispatch may not write.
    Indirect(Buffer, u64),
}

impl Groups {
    /// At least `count` workgroups, folded into rows. The kernel takes its index from
    /// `folded_group` in [`FOLD`] and skips those past the end.
    pub fn folded(count: u32) -> Self {
        Self::Direct(UVec3::new(count.min(FOLD_WIDTH), count.div_ceil(FOLD_WIDTH), 1))
    }

    /// Square workgroups of `side` threads that cover an image.
    pub fn image(size: UVec2, side: u32) -> Self {
        Self::volume(size.extend(1), side)
    }

    /// Cubic workgroups of `side` threads that cover a volume.
    pub fn volume(size: UVec3, side: u32) -> Self {
        Self::Direct(size.map(|threads| threads.div_ceil(side)))
    }
}

/// A kernel with its arguments.
#[derive(Clone, Debug)]
pub struct Dispatch {
    /// What runs.
    pub kernel: &'static Kernel,
    /// Its range of [`Plan::bindings`](crate::Plan::bindings). Names that the kernel does not use
    /// are ignored, and of two with one name the later counts.
    pub bindings: Range<usize>,
    /// The range of [`Plan::params`](crate::Plan::params) that its `var<uniform> params` takes.
    pub params: Range<usize>,
    /// How many workgroups run.
    pub groups: Groups,
    /// The label that [`Plan::overlapping`](crate::Plan::overlapping) gave it.
    pub overlap: Option<&'static str>,
}
