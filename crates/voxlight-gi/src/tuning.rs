//! The tuned numbers of planning. Those of kernels are in `tuning.wgsl`.

use voxlight_plan::{Module, wgsl};

pub(crate) static TUNING: Module = wgsl!("tuning.wgsl");

/// Frames of an unchanged scene after which a picture is within its noise of the final one.
pub const SETTLING_FRAMES: u32 = 120;
/// Frames after the last change for which surfels are still relit. By then all have full histories.
pub(crate) const AWAKE_FRAMES: u32 = 256;
/// Frames in which a change spreads through the cache: nine tenths of it, at an albedo of 0.8.
pub(crate) const SPREADING_FRAMES: u32 = 32;
/// Bounces that a new radiance cache starts with. At an albedo of 0.8, 3% of the light is still to come.
pub(crate) const FIRST_BOUNCES: u32 = 16;
/// Frames after its last change for which a light has a shadow ray apart from the steady ones.
/// Longer would save nothing; shorter would have a lamp that flickers now and then disturb them.
pub(crate) const CHANGING_LIGHT_FRAMES: u32 = 128;
/// A light that changes by more than this share in a frame has its surfels relit at once. Slower
/// change is found on their usual turns, up to three frames late, for a third of the rays.
pub(crate) const ABRUPT_CHANGE: f32 = 0.02;
/// A lamp that moves this many of the finest voxels has changed altogether.
pub(crate) const SWITCHING_VOXELS: f64 = 32.0;
/// The share of its side by which a level lies ahead of a camera. Voxels are then finer in view, and
/// coarser behind. At 0 a long room's error is a third greater.
pub(crate) const LEAD: f64 = 6.0 / 16.0;
/// Radians by which that may swing in a frame, so that a cut does not scroll every level at once.
pub(crate) const LEAD_TURN: f64 = 0.06;
/// Triangles of this many of the finest voxels' faces, about 0.1 m², keep their edges to less than a voxel.
pub(crate) const LEAST_WALL_AREA: f32 = 128.0;
