//! Says once what the lighting cannot follow, and that it is on.

use std::any::TypeId;

use bevy::pbr::RenderMaterialInstances;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::render::sync_world::MainEntity;
use voxlight::gi::Stats;

use super::Illumination;
use crate::diagnostics::Timings;

/// A limit is reported when it is met in two looks this many frames apart, since pools grow by themselves.
const FRAMES_BETWEEN_LOOKS: u32 = 60;

#[derive(Default)]
pub(super) struct Said {
    material_types: HashSet<TypeId>,
    frames: u32,
    stats: Stats,
}

pub(super) fn give(
    mut illumination: ResMut<Illumination>,
    materials: Res<RenderMaterialInstances>,
    mut said: Local<Said>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let Some(scene) = &mut illumination.scene else { return };
    for entity in scene.instances.strangers.drain(..) {
        let material = materials.instances.get(&MainEntity::from(entity));
        if material.is_some_and(|it| said.material_types.insert(it.asset_id.type_id())) {
            warn!(
                "Light passes through mesh {entity}, and all others with its type of material. \
                 Add VoxlightMaterialPlugin for that type, or VoxlightIgnore to them"
            );
        }
    }

    said.frames = (said.frames + u32::from(scene.is_lit())) % FRAMES_BETWEEN_LOOKS;
    if said.frames != 2 {
        return;
    }
    let stats = scene.gi.stats();
    let (now, before) = (stats.overflow, std::mem::replace(&mut said.stats, stats).overflow);
    let Stats { levels, voxel_size, .. } = stats;
    info_once!("Global illumination is on, with {levels} levels of voxels from {voxel_size:.3} m");
    if now.surfels && before.surfels {
        warn_once!(
            "Some surfaces bounce no light, as there are too many: lower the quality or the reach"
        );
    }
    if now.clipmaps && before.clipmaps {
        warn_once!(
            "Some cameras get coarse light: only four that are far apart have voxels of their own"
        );
    }
    if now.reach && before.reach {
        info_once!(
            "Some geometry lies beyond the voxels, where it neither blocks nor bounces light"
        );
    }
}
