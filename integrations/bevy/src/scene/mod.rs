//! Keeps a [`Gi`] in step with Bevy's world, for as long as a camera wants its light.

mod images;
mod instances;
mod lights;
mod materials;
mod meshes;
mod pose;
mod sky;

use bevy::camera::Exposure;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::texture::GpuImage;
use bevy::render::{Extract, GpuResourceAppExt, Render, RenderApp, RenderSystems};
use voxlight::gi::{Gi, Settings, Viewpoint};
use voxlight::plan::Plan;

use self::images::Images;
use self::instances::Instances;
use self::lights::Lights;
use self::materials::Materials;
use self::meshes::Meshes;
use self::sky::SkyLight;
use crate::diagnostics::Timings;
use crate::runner::{Outbox, Runner};
use crate::view::{self, LitView};
use crate::{Voxlight, VoxlightFog, VoxlightSettings, or_warn};

pub(crate) fn plugin(app: &mut App) {
    let follow = (instances::follow, lights::follow, sky::follow, view::follow);
    app.init_resource::<meshes::KeptMeshes>()
        .add_systems(Last, meshes::keep)
        .sub_app_mut(RenderApp)
        .init_gpu_resource::<Illumination>()
        .add_systems(ExtractSchedule, (open_or_close, follow).chain())
        .add_systems(Render, prepare.in_set(RenderSystems::PrepareResources));
}

#[derive(Resource, Default)]
pub(crate) struct Illumination {
    pub scene: Option<LitScene>,
    /// Settings that failed, and are not tried again.
    refused: Option<Settings>,
}

pub(crate) struct LitScene {
    pub gi: Gi,
    pub settings: Settings,
    /// By the camera's entity in the render world.
    pub views: EntityHashMap<LitView>,
    /// The camera that draws first decides the exposure and the sky.
    first_camera: Entity,
    /// The cameras in the order that they draw, until the frame's work on the voxels has been planned.
    pub viewpoints: Vec<Viewpoint>,
    pub exposure: f32,
    /// Whether views gather light in this frame.
    pub is_lit: bool,
    instances: Instances,
    lights: Lights,
    meshes: Meshes,
    materials: Materials,
    images: Images,
    sky: SkyLight,
}

impl Illumination {
    /// Whether work is left when all cameras have drawn. The voxels keep up even if none has.
    pub fn has_leftovers(&mut self) -> bool {
        self.scene.as_mut().is_some_and(|scene| {
            update_voxels(&mut scene.gi, &mut scene.viewpoints);
            !scene.gi.plan().commands().is_empty()
        })
    }

    /// Records all that has been planned. After an error lighting stays off until its settings change.
    pub fn record(&mut self, runner: &mut Runner, timings: &Timings) -> wgpu::CommandBuffer {
        let _stopwatch = timings.encoding_stopwatch();
        let mut encoder = runner.encoder();
        if let Some(scene) = &mut self.scene
            && let Err(error) = runner.backend.record(scene.gi.plan(), &mut encoder)
        {
            error!("Global illumination is off: {error}");
            (self.refused, scene.is_lit) = (Some(scene.settings), false);
        }
        encoder.finish()
    }
}

impl LitScene {
    fn new(gi: Gi, settings: Settings) -> Self {
        Self {
            gi,
            settings,
            views: default(),
            first_camera: Entity::PLACEHOLDER,
            viewpoints: Vec::new(),
            exposure: 1.0,
            is_lit: false,
            instances: default(),
            lights: default(),
            meshes: default(),
            materials: default(),
            images: default(),
            sky: default(),
        }
    }

    fn free(mut self) -> Plan {
        self.views.values_mut().for_each(|view| view.free(self.gi.plan()));
        self.gi.free()
    }
}

type Cameras<'w, 's, Data> = Query<'w, 's, Data, (With<Camera3d>, With<Voxlight>)>;
type Shot<'a> = (Entity, &'a Camera, &'a GlobalTransform, Option<&'a Exposure>);

/// Makes the scene when a camera first wants it or the settings change, and frees it when none does.
fn open_or_close(
    mut illumination: ResMut<Illumination>,
    (runner, outbox, timings): (Res<Runner>, Res<Outbox>, Res<Timings>),
    settings: Extract<Res<VoxlightSettings>>,
    cameras: Extract<Cameras<Shot<'static>>>,
    fogs: Extract<Cameras<&VoxlightFog>>,
) {
    let _stopwatch = timings.stopwatch();
    let Illumination { scene, refused } = &mut *illumination;
    let mut active: Vec<_> = cameras.iter().filter(|(_, camera, ..)| camera.is_active).collect();
    active.sort_unstable_by_key(|&(entity, camera, ..)| (camera.order, entity));
    let first = active.first().copied();

    // The probe grid stays once fog has needed it, so that fog can be switched with no new start.
    let with_grid = Settings { irradiance: true, ..settings.lighting };
    let has_grid = scene.as_ref().is_some_and(|scene| scene.settings == with_grid);
    let wants_grid = has_grid || fogs.iter().any(|fog| fog.indirect);
    let wanted = if wants_grid { with_grid } else { settings.lighting };
    let is_wanted = first.is_some() && runner.is_capable && *refused != Some(wanted);
    let wanted = is_wanted.then_some(wanted);

    if let Some(old) = scene.take_if(|scene| Some(scene.settings) != wanted) {
        outbox.send(old.free());
    }
    if let (None, Some(wanted)) = (&scene, wanted) {
        let gi = Gi::new(wanted, runner.backend.capabilities());
        let gi = or_warn!(gi, "Global illumination is off, for its settings");
        *scene = gi.map(|gi| LitScene::new(gi, wanted));
    }
    if let (Some(scene), Some((entity, _, _, exposure))) = (scene, first) {
        scene.first_camera = entity;
        scene.viewpoints.clear();
        scene.viewpoints.extend(active.iter().map(|(_, camera, transform, _)| Viewpoint {
            world_from_view: transform.affine().as_daffine3(),
            clip_from_view: camera.clip_from_view(),
        }));
        let exposure = exposure.copied().unwrap_or_default().exposure();
        if or_warn!(scene.gi.set_exposure(exposure), "A camera's exposure is ignored").is_some() {
            scene.exposure = exposure;
        }
    }
}

/// Plans the frame's work on the voxels, unless that is done. It overlaps with the work of a view that
/// gathers next.
pub(crate) fn update_voxels(gi: &mut Gi, viewpoints: &mut Vec<Viewpoint>) {
    if !viewpoints.is_empty() {
        or_warn!(gi.update_for(viewpoints), "The voxels are not updated");
        viewpoints.clear();
    }
}

/// Reads images, and decides whether there is light in this frame.
pub(crate) fn prepare(
    mut illumination: ResMut<Illumination>,
    mut runner: ResMut<Runner>,
    gpu_images: Res<RenderAssets<GpuImage>>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let Some(scene) = &mut illumination.scene else { return };
    scene.images.read(scene.gi.plan(), &mut runner.backend, &gpu_images);
    scene.sky.read(&mut scene.gi, &mut runner.backend, &gpu_images);
    // The voxels are fitted to what they first see, and light builds up fastest from a fresh start.
    // So an empty world, or one whose textures are a frame or two away, is left to Bevy.
    let is_loading = !scene.is_lit && (scene.images.is_behind() || scene.sky.is_behind());
    scene.is_lit = !scene.instances.is_empty() && !is_loading;
    if !scene.is_lit {
        scene.viewpoints.clear();
        scene.gi.reset();
    }
}
