//! Which cameras are lit, which of them leads, and where detail goes.

use std::cmp::Reverse;

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Exposure, RenderTarget};
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::render::Extract;
use voxlight::gi::Viewpoint;

use super::Illumination;
use crate::diagnostics::Timings;
use crate::{Voxlight, VoxlightControls, VoxlightFocus, or_warn};

#[derive(Default)]
pub(crate) struct Cameras {
    /// Main-world entities. The first leads: it gives the exposure, the sky and the atmosphere.
    pub lit: Vec<Entity>,
    /// Those of the meshes and lights that count.
    pub layers: RenderLayers,
}

impl Cameras {
    pub fn lead(&self) -> Entity {
        self.lit.first().copied().unwrap_or(Entity::PLACEHOLDER)
    }
}

#[derive(QueryData)]
pub(super) struct Shot {
    entity: Entity,
    pub camera: &'static Camera,
    target: &'static RenderTarget,
    transform: &'static GlobalTransform,
    exposure: Option<&'static Exposure>,
    layers: Option<&'static RenderLayers>,
}

pub(super) type Shots<'w, 's> = Query<'w, 's, Shot, (With<Camera3d>, With<Voxlight>)>;

impl ShotItem<'_, '_> {
    /// Least for the main cameras: those on a window or a headset, or else on the largest image.
    fn rank(&self) -> Option<Reverse<u32>> {
        let pixels = self.camera.physical_target_size().unwrap_or_default().element_product();
        let is_shown =
            matches!(self.target, RenderTarget::Window(_) | RenderTarget::TextureView(_));
        (!is_shown).then_some(Reverse(pixels))
    }

    fn layers(&self) -> &RenderLayers {
        self.layers.unwrap_or_default()
    }

    fn viewpoint(&self) -> Viewpoint {
        Viewpoint {
            world_from_view: self.transform.affine().as_daffine3(),
            clip_from_view: self.camera.clip_from_view(),
        }
    }
}

pub(super) fn follow(
    mut illumination: ResMut<Illumination>,
    shots: Extract<Shots<'static, 'static>>,
    foci: Extract<Query<(Entity, &GlobalTransform), With<VoxlightFocus>>>,
    controls: Extract<Res<VoxlightControls>>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let Some(scene) = &mut illumination.scene else { return };
    let mut shots = Vec::from_iter(shots.iter().filter(|shot| shot.camera.is_active));
    shots.sort_unstable_by_key(|shot| (shot.rank(), shot.camera.order, shot.entity));
    let Some(lead) = shots.first() else { return };
    let (main_rank, exposure) =
        (lead.rank(), lead.exposure.copied().unwrap_or_default().exposure());
    if or_warn!(scene.gi.set_exposure(exposure), "A camera's exposure is ignored").is_some() {
        scene.exposure = exposure;
    }

    let layers = controls.layers.clone().unwrap_or_else(|| {
        let main = shots.iter().filter(|shot| shot.rank() == main_rank);
        main.fold(RenderLayers::none(), |all, shot| all.union(shot.layers()))
    });
    shots.retain(|shot| {
        let is_lit = shot.rank() == main_rank || shot.layers().intersects(&layers);
        if !is_lit {
            warn_once!(
                "Camera {} keeps Bevy's ambient light: it sees none of the layers that are in the \
                 voxels. VoxlightControls::layers sets those",
                shot.entity
            );
        }
        is_lit
    });
    scene.cameras = Cameras { lit: shots.iter().map(|shot| shot.entity).collect(), layers };

    let foci = foci.iter().sort::<Entity>().map(|(_, transform)| transform.translation());
    scene.viewpoints.clear();
    scene.viewpoints.extend(foci.filter(|at| at.is_finite()).map(|at| Viewpoint::at(at.into())));
    if scene.viewpoints.is_empty() {
        scene.viewpoints.extend(shots.iter().map(ShotItem::viewpoint));
    }
}
