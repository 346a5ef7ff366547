//! Dynamic global illumination for Bevy, with no ray-tracing hardware.
//!
//! Add [`VoxlightPlugin`] to the app and [`Voxlight`] to a 3D camera. Meshes, materials and lights
//! are followed as they come, change and go, and whatever Bevy shades receives the light.

mod background;
mod components;
mod controls;
mod diagnostics;
mod prepasses;
mod runner;
mod scene;
mod settings;
mod shading;
mod stand_ins;
mod view;
mod volume;

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::RenderDevice;

pub use components::{
    Voxlight, VoxlightDebug, VoxlightFog, VoxlightOcclusion, VoxlightRates, VoxlightReflections,
};
pub use controls::{
    VoxlightControls, VoxlightFocus, VoxlightIgnore, VoxlightMaterial, VoxlightRole, VoxlightSky,
    VoxlightStrength,
};
pub use settings::VoxlightSettings;
pub use stand_ins::VoxlightMaterialPlugin;
pub use volume::{VoxelChunk, VoxelVolume};
pub use voxlight;

/// What most apps use.
pub mod prelude {
    pub use voxlight::gi::Quality;

    pub use crate::{
        VoxelVolume, Voxlight, VoxlightControls, VoxlightDebug, VoxlightFocus, VoxlightFog,
        VoxlightIgnore, VoxlightMaterial, VoxlightMaterialPlugin, VoxlightOcclusion,
        VoxlightPlugin, VoxlightRates, VoxlightReflections, VoxlightRole, VoxlightSettings,
        VoxlightSky, VoxlightStrength,
    };
}

/// Lights each camera that has [`Voxlight`], and runs each [`VoxelVolume`]. Add it after
/// `DefaultPlugins`. In an app that does not render, it does nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct VoxlightPlugin;

impl Plugin for VoxlightPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<VoxlightSettings>().init_resource::<VoxlightControls>();
        if app.get_sub_app(RenderApp).is_some() {
            app.add_plugins((
                diagnostics::plugin,
                prepasses::plugin,
                runner::plugin,
                scene::plugin,
                shading::plugin,
                view::plugin,
                volume::plugin,
            ));
        }
    }

    fn finish(&self, app: &mut App) {
        if app.get_sub_app(RenderApp).is_none() {
            return;
        }
        if !app.world().contains_resource::<runner::Outbox>() {
            return error!("voxlight is off: add VoxlightPlugin after DefaultPlugins");
        }
        if !runner::is_capable(app.world().resource::<RenderDevice>().wgpu_device()) {
            warn!(
                "voxlight is off, and Bevy's ambient light stays: it needs compute shaders within \
                 WebGPU's default limits, which this device lacks, as WebGL2 does"
            );
            app.insert_resource(Unsupported);
        }
        view::finish(app);
    }
}

/// The device or Bevy's shaders rule global illumination out, so cameras are left as they are.
#[derive(Resource)]
struct Unsupported;

/// Logs the first error of one call site, since a frame's mistake is made again in the next.
macro_rules! or_warn {
    ($result:expr, $consequence:literal) => {
        $result.inspect_err(|error| bevy::log::warn_once!("{}: {error}", $consequence)).ok()
    };
}
use or_warn;
