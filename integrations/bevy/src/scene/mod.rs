//! Keeps a [`Gi`] in step with Bevy's world, for as long as a camera wants its light.

mod atmosphere;
mod backlog;
mod budget;
mod cameras;
mod changes;
mod draft;
mod images;
mod instances;
mod lights;
mod materials;
mod meshes;
mod notices;
mod pose;
mod roles;
mod sky;
mod uploaded;

use bevy::ecs::entity::EntityHashMap;
use bevy::pbr::extract_skins;
use bevy::prelude::*;
use bevy::render::render_asset::{AssetExtractionSystems, RenderAssets};
use bevy::render::renderer::PendingCommandBuffers;
use bevy::render::texture::GpuImage;
use bevy::render::{Extract, GpuResourceAppExt, Render, RenderApp, RenderSystems};
use voxlight::backend;
use voxlight::gi::{Controls, Gi, Settings, Viewpoint};
use voxlight::plan::{Kernel, Plan};

use self::budget::Budgets;
use self::cameras::{Cameras, Shots};
use self::images::Images;
use self::instances::Instances;
use self::lights::Lights;
use self::materials::Materials;
use self::meshes::Meshes;
use self::sky::SkyLight;
use self::uploaded::GpuMeshes;
use crate::background::Background;
use crate::diagnostics::Timings;
use crate::runner::{Kernels, Outbox, Runner, Synchronous};
use crate::view::{self, LitView};
use crate::{Unsupported, VoxlightControls, VoxlightSettings, or_warn};

pub(crate) const KERNELS: [&Kernel; 2] = [&images::SHRINK_IMAGE, &sky::UNWRAP_SKY];

pub(crate) fn plugin(app: &mut App) {
    let follow =
        (instances::follow.after(extract_skins), lights::follow, sky::follow, view::follow);
    // Bevy takes the vertices of render-world meshes away as it extracts them.
    let extract = (open_or_close, cameras::follow, follow).chain().before(AssetExtractionSystems);
    crate::stand_ins::init(app);
    app.sub_app_mut(RenderApp)
        .init_gpu_resource::<Illumination>()
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, (prepare, notices::give).in_set(RenderSystems::PrepareResources));
}

#[derive(Resource, Default)]
pub(crate) struct Illumination {
    pub scene: Option<LitScene>,
    /// Settings that failed, and are not tried again.
    refused: Option<Settings>,
}

/// Cameras keep Bevy's ambient light until the last of these.
pub(crate) enum Phase {
    /// The voxels are fitted to what they first see, and light builds up fastest from a fresh start.
    /// So an empty world, or one that is not all in, is left to Bevy.
    Loading,
    /// A frame is planned but not recorded, to learn what memory it needs.
    Rehearsing,
    /// That plan waits for its memory.
    Allocating(Background<()>),
    /// It is recorded in a frame of its own, since it makes most of the bind groups.
    Priming,
    Lit,
}

pub(crate) struct LitScene {
    pub gi: Gi,
    pub cameras: Cameras,
    /// By the camera's entity in the render world.
    pub views: EntityHashMap<LitView>,
    /// Where detail is needed, until the frame's work on the voxels has been planned.
    pub viewpoints: Vec<Viewpoint>,
    pub exposure: f32,
    pub phase: Phase,
    budgets: Budgets,
    instances: Instances,
    lights: Lights,
    meshes: Meshes,
    materials: Materials,
    images: Images,
    sky: SkyLight,
}

impl Illumination {
    /// Records what is left when all cameras have drawn. The voxels keep up even if none has.
    pub fn end_frame(
        &mut self,
        runner: &mut Runner,
        timings: &Timings,
    ) -> Option<wgpu::CommandBuffer> {
        let scene = self.scene.as_mut()?;
        update_voxels(&mut scene.gi, &mut scene.viewpoints);
        let plan = scene.gi.plan();
        match scene.phase {
            Phase::Rehearsing => {
                let creations = plan.take_creations();
                scene.phase =
                    Phase::Allocating(Background::start(runner, timings, || (creations, ())));
                None
            }
            Phase::Allocating(_) => None,
            Phase::Priming => {
                scene.phase = Phase::Lit;
                Some(self.record(runner, timings))
            }
            Phase::Loading | Phase::Lit => {
                (!plan.commands().is_empty()).then(|| self.record(runner, timings))
            }
        }
    }

    /// Records all that has been planned. After an error lighting stays off until its settings change.
    pub fn record(&mut self, runner: &mut Runner, timings: &Timings) -> wgpu::CommandBuffer {
        let _stopwatch = timings.encoding_stopwatch();
        let mut encoder = runner.encoder();
        if let Some(scene) = &mut self.scene
            && let Err(error) = runner.backend.record(scene.gi.plan(), &mut encoder)
        {
            self.refused = Some(scene.fail(&error));
        }
        encoder.finish()
    }
}

impl LitScene {
    fn new(gi: Gi) -> Self {
        Self {
            gi,
            cameras: default(),
            views: default(),
            viewpoints: Vec::new(),
            exposure: 1.0,
            phase: Phase::Loading,
            budgets: default(),
            instances: default(),
            lights: default(),
            meshes: default(),
            materials: default(),
            images: default(),
            sky: default(),
        }
    }

    pub fn is_lit(&self) -> bool {
        matches!(self.phase, Phase::Lit)
    }

    /// Returns the settings that failed.
    fn fail(&mut self, error: &backend::Error) -> Settings {
        error!("Global illumination is off: {error}");
        self.phase = Phase::Loading;
        self.gi.settings()
    }

    fn is_behind(&self) -> bool {
        self.instances.backlog.is_behind()
            || self.meshes.is_behind()
            || self.images.is_behind()
            || self.sky.is_behind()
    }

    fn free(mut self) -> Plan {
        self.views.values_mut().for_each(|view| view.free(self.gi.plan()));
        self.gi.free()
    }
}

type Wishes<'w> =
    (Res<'w, VoxlightSettings>, Res<'w, VoxlightControls>, Option<Res<'w, Unsupported>>);

/// Makes the scene when a camera first wants it and the kernels are ready, and frees it when none does.
fn open_or_close(
    mut illumination: ResMut<Illumination>,
    (mut runner, outbox, timings): (ResMut<Runner>, Res<Outbox>, Res<Timings>),
    wishes: Extract<Wishes<'static>>,
    cameras: Extract<Shots<'static, 'static>>,
    synchronous: Option<Res<Synchronous>>,
) {
    let _stopwatch = timings.stopwatch();
    let (Illumination { scene, refused }, (settings, controls, unsupported)) =
        (&mut *illumination, &*wishes);
    if let Some(LitScene { phase: Phase::Allocating(_), budgets, .. }) = scene {
        return *budgets = default();
    }
    let is_ready =
        unsupported.is_none() && !cameras.is_empty() && runner.is_ready(Kernels::Lighting);
    let is_wanted = is_ready
        && cameras.iter().any(|shot| shot.camera.is_active)
        && *refused != Some(settings.lighting);

    if let Some(old) =
        scene.take_if(|scene| !is_wanted || scene.gi.set_settings(settings.lighting).is_err())
    {
        outbox.send(old.free());
    }
    let is_new = is_wanted && scene.is_none();
    if is_new {
        let gi = Gi::new(settings.lighting, runner.backend.capabilities());
        let gi = or_warn!(gi, "Global illumination is off, for its settings");
        *scene = gi.map(LitScene::new);
    }
    let Some(scene) = scene else { return };
    scene.budgets = match synchronous {
        Some(_) => Budgets::ENDLESS,
        // A driver may take milliseconds over the plugin's first commands.
        None if is_new => default(),
        None => Budgets::FRAME,
    };
    let mut look = Controls::default();
    look.strength = controls.strength;
    look.ambient = controls.floor_color.to_linear().to_vec3() * controls.floor_brightness;
    or_warn!(scene.gi.set_controls(look), "VoxlightControls are ignored");
}

/// Plans the frame's work on the voxels, unless that is done. It overlaps with the work of a view that
/// gathers next.
pub(crate) fn update_voxels(gi: &mut Gi, viewpoints: &mut Vec<Viewpoint>) {
    if !viewpoints.is_empty() {
        or_warn!(gi.update_for(viewpoints), "The voxels are not updated");
        viewpoints.clear();
    }
}

/// Reads what only the GPU has, and decides whether there is light in this frame.
pub(crate) fn prepare(
    mut illumination: ResMut<Illumination>,
    (mut runner, mut pending): (ResMut<Runner>, ResMut<PendingCommandBuffers>),
    (gpu_images, gpu_meshes): (Res<RenderAssets<GpuImage>>, GpuMeshes),
    synchronous: Option<Res<Synchronous>>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let Illumination { scene: Some(scene), refused } = &mut *illumination else { return };
    let (gi, backend, budget) = (&mut scene.gi, &mut runner.backend, &mut scene.budgets.assets);
    scene.meshes.read((gi.plan(), backend), &gpu_meshes, budget);
    scene.images.read((gi.plan(), backend), &gpu_images, budget);
    scene.materials.copy_live_images(gi, backend, &gpu_images);
    scene.sky.read(gi, backend, &gpu_images, synchronous.is_some());

    if let Phase::Allocating(task) = &mut scene.phase {
        match task.finish(&mut runner, &mut pending) {
            None => {}
            Some(Ok(())) => scene.phase = Phase::Priming,
            Some(Err(error)) => *refused = Some(scene.fail(&error)),
        }
        scene.viewpoints.clear();
    } else if scene.instances.is_empty() || !scene.is_lit() && scene.is_behind() {
        scene.phase = Phase::Loading;
        scene.viewpoints.clear();
        scene.gi.reset();
        scene.gi.commit_instances();
    } else if !scene.is_lit() {
        scene.phase = if synchronous.is_some() { Phase::Lit } else { Phase::Rehearsing };
    }
}
