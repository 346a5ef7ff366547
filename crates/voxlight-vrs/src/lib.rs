//! Variable rate shading: where a frame can do with fewer samples, and how to take only those.
//!
//! A [`RateImage`] gives each tile of the screen a [`Rate`], from any mix of [`Foveation`],
//! [`Content`] and [`Layers`]. Hardware takes it as it is, and [`Support::diagnose`] says why if it
//! does not. For compute passes, [`Samples`] turns it into a list of the pixels to shade and
//! reconstructs the others.
//!
//! ```
//! use glam::{UVec2, Vec2};
//! use voxlight_vrs::{Acuity, Eye, Foveation, RateImage, RateSet, Sources, TileGrid};
//!
//! let mut plan = voxlight_plan::Plan::new();
//! let size = UVec2::new(3840, 2160);
//! let mut rates = RateImage::new(&mut plan, TileGrid::new(size, 16)?, RateSet::ALL);
//! // Each frame:
//! let eye = Eye::symmetric(size, 100f32.to_radians(), Vec2::splat(0.5));
//! let foveation = Some(Foveation { eyes: &[eye], acuity: Acuity::BALANCED });
//! rates.update(&mut plan, &Sources { foveation, ..Sources::default() })?;
//! # Ok::<(), voxlight_vrs::Error>(())
//! ```

mod error;
mod governor;
mod grid;
mod hardware;
mod image;
mod rate;
mod software;
mod target;
mod tracker;

pub use error::Error;
pub use governor::Governor;
pub use grid::{RateMap, TileGrid};
pub use hardware::{Combiner, Obstacle, Setup, Support, Tier};
pub use image::{
    Acuity, Content, Eye, Foveation, LayerRate, Layers, MAX_LAYERS, Motion, RateImage, Sources,
};
pub use rate::{Rate, RateSet};
pub use software::{
    Coverage, EVERY_PIXEL, Edges, LISTED_PIXELS, SampleList, SampledKernel, Samples,
};
pub use target::Target;
pub use tracker::{Gaze, GazeTracker};
#[doc(hidden)]
pub use voxlight_plan as plan;

/// Every kernel in this crate.
pub static KERNELS: &[&voxlight_plan::Kernel] = &[
    &image::CHOOSE_RATES,
    &image::WRITE_DENSITIES,
    &image::OVERLAY[0],
    &image::OVERLAY[1],
    &software::FIND_EDGES,
    &software::LIST_SAMPLES,
    &software::RECONSTRUCT[0],
    &software::RECONSTRUCT[1],
];
