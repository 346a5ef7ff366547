//! A small renderer, built on voxlight's public interface as any host engine would be.
//!
//! A [`Renderer`] keeps its own GPU copy of a scene. Each frame it
//!
//! 1. poses skins and morphs, and rasterises depth and which triangle each pixel sees,
//! 2. hands depth, normals and motion vectors to [`voxlight_gi`] for indirect light,
//! 3. shades in compute, tracing shadow rays through a bounding volume hierarchy, and
//! 4. blends the jittered frame into those before it, which smooths edges.
//!
//! Under [`Rates`], all but the first run only on a list of samples, and the picture is reconstructed last.
//! [`Renderer::trace_paths`] replaces the second and third with a path tracer, as ground truth.

mod built_in;
mod compose;
mod defaults;
mod effects;
mod error;
mod history;
mod illumination;
mod indirect;
mod lights;
mod mannequin;
mod measure;
mod motion;
mod output;
mod pick;
mod raster;
mod rates;
mod reference;
mod renderer;
mod scene;
mod screen;
mod self_lit;
mod shade;
mod sky;
mod transparency;
mod view;

pub use built_in::{BUILT_IN_SKY, built_in_scene};
pub use defaults::{
    DEFAULT_SKY, REFERENCE_FRAMES, SMOOTHING_FRAMES, camera_at, choose_camera, default_camera,
    default_sun, has_light, sky_and_sun, warm_up_frames,
};
pub use effects::Effects;
pub use error::Error;
pub use mannequin::{mannequin, pose_mannequin};
pub use measure::{LinearPicture, SHIMMER_FRAMES};
pub use output::Exposure;
pub use pick::Pick;
pub use rates::{RateReport, Rates};
pub use renderer::{MAX_SIDE, Renderer};
pub use shade::Show;
pub use view::View;

/// Every kernel in this crate.
pub static KERNELS: &[&voxlight_plan::Kernel] = &[
    &scene::posing::POSE_SURFACES,
    &scene::posing::REFIT_LEAVES,
    &scene::posing::REFIT_NODES,
    &motion::WRITE_MOTION_VECTORS.every_pixel,
    &motion::WRITE_MOTION_VECTORS.listed,
    &indirect::WRITE_G_BUFFER.every_pixel,
    &indirect::WRITE_G_BUFFER.listed,
    &indirect::WRITE_G_BUFFER_AND_METAL.every_pixel,
    &indirect::WRITE_G_BUFFER_AND_METAL.listed,
    &shade::SHADE.every_pixel,
    &shade::SHADE.listed,
    &shade::SHADE_PLAIN.every_pixel,
    &shade::SHADE_PLAIN.listed,
    &transparency::FIND.every_pixel,
    &transparency::FIND.listed,
    &transparency::LIGHT,
    &transparency::SHADE.every_pixel,
    &transparency::SHADE.listed,
    &compose::COMPOSE.every_pixel,
    &compose::COMPOSE.listed,
    &history::AVERAGE_FRAMES.every_pixel,
    &history::AVERAGE_FRAMES.listed,
    &history::REPROJECT_FRAMES.every_pixel,
    &history::REPROJECT_FRAMES.listed,
    &output::METER,
    &output::TONE_MAP,
    &output::DISPLAY,
    &output::COPY_ROWS,
    &pick::PICK,
    &reference::TRACE_PATHS,
    &reference::TRACE_PLAIN_PATHS,
];
