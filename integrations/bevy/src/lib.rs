//! Dynamic global illumination for Bevy, with no ray-tracing hardware.
//!
//! Add [`VoxlightPlugin`] to the app and [`Voxlight`] to a 3D camera. Meshes, materials and lights
//! are followed as they come, change and go, and whatever Bevy shades receives the light.

mod components;
mod diagnostics;
mod runner;
mod scene;
mod shading;
mod view;
mod volume;

use bevy::prelude::*;

pub use components::{
    Voxlight, VoxlightFog, VoxlightIgnore, VoxlightMaterial, VoxlightOcclusion, VoxlightRates,
    VoxlightReflections, VoxlightSettings, VoxlightSky,
};
pub use volume::{VoxelChunk, VoxelVolume};
pub use voxlight;

/// What most apps use.
pub mod prelude {
    pub use voxlight::gi::Quality;

    pub use crate::{
        VoxelVolume, Voxlight, VoxlightFog, VoxlightIgnore, VoxlightMaterial, VoxlightOcclusion,
        VoxlightPlugin, VoxlightRates, VoxlightReflections, VoxlightSettings, VoxlightSky,
    };
}

/// Lights each camera that has [`Voxlight`], and runs each [`VoxelVolume`]. Add it after
/// `DefaultPlugins`. In an app that does not render, it does nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct VoxlightPlugin;

impl Plugin for VoxlightPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<VoxlightSettings>();
        if app.get_sub_app(bevy::render::RenderApp).is_some() {
            app.add_plugins((
                diagnostics::plugin,
                runner::plugin,
                scene::plugin,
                shading::plugin,
                view::plugin,
                volume::plugin,
            ));
        }
    }
}

/// Logs the first error of one call site, since a frame's mistake is made again in the next.
macro_rules! or_warn {
    ($result:expr, $consequence:literal) => {
        $result.inspect_err(|error| bevy::log::warn_once!("{}: {error}", $consequence)).ok()
    };
}
use or_warn;
