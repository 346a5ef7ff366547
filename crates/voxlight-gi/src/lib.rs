//! Real-time global illumination from voxels.
//!
//! Give a [`Gi`] the scene. Each frame call [`Gi::update_for`], then [`Gi::gather`] for each [`View`],
//! and hand [`Gi::plan`] to a back end. On wgpu, `voxlight::Voxlight` does that in one call.

// Each of these groups uses only those above it. `gi/frame.rs` has the order of a frame.
mod baked;
mod controls;
mod error;
mod frame;
mod math;
mod settings;
mod tuning;

mod content;

mod world;

mod screen;

mod effects;
mod focus;
mod gather;

mod baker;
mod gi;

mod voxel_textures;
mod voxel_view;

use std::sync::LazyLock;

use voxlight_plan::Kernel;

pub use baked::{BakeError, Baked};
pub use baker::Baker;
pub use content::{InstanceId, LightId, MaterialId, MeshId, PreparedMesh, SceneIds};
pub use controls::{Controls, InstanceControls, LightControls, Role};
pub use effects::FOG_VOLUME;
pub use error::{Error, Item};
pub use focus::Viewpoint;
pub use frame::{
    Effects, Fog, FogGrid, FogShape, Frame, Lighting, MAX_SHADOWS, MotionVectors, ScreenLight,
    SizedLight,
};
pub use gather::is_sharpened;
pub use gi::{Gi, Overflow, Stats, View};
pub use math::SAMPLING;
pub use settings::{Cones, Gather, Quality, Revoxelize, Settings, VoxelSize};
pub use tuning::SETTLING_FRAMES;
pub use voxel_textures::VoxelTextures;
pub use voxel_view::{VoxelColors, VoxelView};
pub use voxlight_voxel::pool::TextureSlot;
pub use world::irradiance::{GLOSSY, IRRADIANCE};
pub use world::lights::{AREA, EQUIRECTANGULAR, PUNCTUAL, PunctualLight, Sky};
pub use world::pyramid::CONE;

/// Every kernel in this crate.
pub static KERNELS: LazyLock<Vec<&Kernel>> = LazyLock::new(|| {
    let world = [
        world::voxels::KERNELS,
        world::cache::KERNELS,
        world::irradiance::KERNELS,
        world::pyramid::KERNELS,
        voxel_textures::KERNELS,
    ];
    let effects = effects::all().into_iter().map(|effect| effect.kernels());
    let lists = world.into_iter().chain([screen::KERNELS]).chain(gather::KERNELS).chain(effects);
    lists.flatten().copied().chain([&focus::FIND_RANGES, &voxel_view::DRAW_VOXELS]).collect()
});

/// What a back end should warm up: all that a [`Gi`] can plan, but under [`Frame::samples`].
pub fn kernels() -> impl Iterator<Item = &'static Kernel> {
    let all = KERNELS.iter().chain(&voxlight_voxel::pool::KERNELS).chain(voxlight_plan::KERNELS);
    all.copied().filter(|kernel| !kernel.module.includes(&voxlight_vrs::LISTED_PIXELS))
}
