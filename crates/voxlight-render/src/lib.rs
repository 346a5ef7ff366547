//! A small renderer, built on voxlight's public interface as any host engine would be.
//!
//! A [`Renderer`] keeps its own GPU copy of a scene. Each frame it
//!
//! 1. rasterises depth and which triangle each pixel sees,
//! 2. hands depth and normals to [`voxlight_gi`] for indirect light,
//! 3. shades in compute, tracing shadow rays through a bounding volume hierarchy, and
//! 4. blends the jittered frame into those before it, which smooths edges.

mod built_in;
mod compose;
mod defaults;
mod effects;
mod error;
mod history;
mod illumination;
mod indirect;
mod lights;
mod output;
mod raster;
mod renderer;
mod scene;
mod shade;
mod sky;
mod view;

pub use built_in::{BUILT_IN_SKY, built_in_scene};
pub use defaults::{DEFAULT_SKY, default_camera, default_sun, has_light};
pub use effects::{Effects, has_smooth_material};
pub use error::Error;
pub use output::Exposure;
pub use renderer::Renderer;
pub use shade::Show;
pub use view::View;

/// Every kernel in this crate.
pub static KERNELS: &[&voxlight_plan::Kernel] = &[
    &indirect::WRITE_G_BUFFER,
    &indirect::WRITE_G_BUFFER_AND_METAL,
    &shade::SHADE,
    &compose::COMPOSE,
    &history::AVERAGE_FRAMES,
    &history::REPROJECT_FRAMES,
    &output::METER,
    &output::TONE_MAP,
    &output::COPY_ROWS,
];
