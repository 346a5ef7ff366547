//! The quality of the lighting, and the part of it that inspectors can edit.

use bevy::prelude::*;
use bevy::reflect::reflect_remote;
use voxlight::gi::{Effects, Quality, Settings, VoxelSize};

/// The quality of all lighting.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Resource, Default, Clone)]
pub struct VoxlightSettings {
    /// The voxels, and how pixels gather light from them.
    #[reflect(remote = ReflectedSettings)]
    pub lighting: Settings,
    /// As [`Effects::rows`].
    pub effect_rows: u32,
    /// As [`Effects::rays`].
    pub effect_rays: u32,
}

impl From<Quality> for VoxlightSettings {
    fn from(quality: Quality) -> Self {
        let Effects { rows, rays, .. } = quality.into();
        Self { lighting: quality.into(), effect_rows: rows, effect_rays: rays }
    }
}

impl Default for VoxlightSettings {
    fn default() -> Self {
        Quality::default().into()
    }
}

#[reflect_remote(Settings)]
#[derive(Clone, Default)]
#[reflect(Default, Clone)]
struct ReflectedSettings {
    cells: u32,
    #[reflect(remote = ReflectedVoxelSize)]
    voxel_size: VoxelSize,
    max_levels: u32,
    reach: f64,
    brick_budget: u32,
    relight_budget: u32,
    max_rows: Option<u32>,
    time_budget: Option<f32>,
    bounces: bool,
    reflections: bool,
}

#[reflect_remote(VoxelSize)]
enum ReflectedVoxelSize {
    About(f64),
    Exact(f64),
}
