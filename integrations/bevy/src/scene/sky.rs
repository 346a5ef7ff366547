//! Bevy's ambient light and its picture of the surroundings, as the sky.

use bevy::ecs::system::SystemParam;
use bevy::light::{GeneratedEnvironmentMapLight, IrradianceVolume, Skybox};
use bevy::pbr::AtmosphereSettings;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_asset::RenderAssets;
use bevy::render::texture::GpuImage;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task, block_on};
use half::f16;
use voxlight::backend::Backend;
use voxlight::gi::{Gi, Sky};
use voxlight::plan::{Kernel, Module, Readback, Sampler, shared_struct, wgsl};

use super::Illumination;
use super::images::{is_live, read_image};
use crate::VoxlightSky;
use crate::diagnostics::Timings;

/// Bevy puts ambient light through its split-sum term at full roughness, which passes this share.
/// A sky of the same share leaves a surface in the open as bright as it was.
const AMBIENT_SHARE: f32 = 0.4524;
/// Rows of a copy that is cheap enough to make again and again, and at most of one for mirrors.
const QUICK_ROWS: u32 = 64;
const MAX_ROWS: u32 = 1024;
/// A map that the GPU draws, as for an atmosphere, is read this often, since no event tells of a
/// change. Any other is read in full once it has been left alone for this long.
const FRAMES_BETWEEN_READS: u32 = 4;

shared_struct! {
    struct SkyParams {
        cube_from_world: Mat4,
        size: UVec2,
        /// Along each side of a texel.
        taps: u32,
        padding: u32,
    }
}

static MODULE: Module = wgsl!("sky.wgsl");
pub(super) static UNWRAP_SKY: Kernel = Kernel::new("unwrap_sky", &MODULE);

#[derive(Default)]
pub(super) struct SkyLight {
    /// `None` under a [`VoxlightSky`], and before the first frame.
    sources: Option<Sources>,
    is_given: bool,
    /// The last copy of the map that was asked for.
    asked: Option<Request>,
    work: Option<Work>,
    /// The last sky that was made from a map.
    shown: Option<Sky>,
    idle_frames: u32,
}

#[derive(Clone, Copy, PartialEq)]
struct Sources {
    ambient: Vec3,
    map: Option<CubeMap>,
}

#[derive(Clone, Copy, PartialEq)]
struct CubeMap {
    image: AssetId<Image>,
    rotation: Quat,
    intensity: f32,
}

#[derive(Clone, Copy)]
struct Request {
    sources: Sources,
    size: UVec2,
}

enum Work {
    Reading(Readback, Request),
    Converting(Task<Option<Sky>>),
}

type Maps = (Option<&'static GeneratedEnvironmentMapLight>, Option<&'static EnvironmentMapLight>);
type Surroundings = (Maps, Option<&'static Skybox>, Has<AtmosphereSettings>);

#[derive(SystemParam)]
pub(super) struct Skies<'w, 's> {
    given: Option<Res<'w, VoxlightSky>>,
    global: Res<'w, GlobalAmbientLight>,
    ambients: Query<'w, 's, &'static AmbientLight>,
    cameras: Query<'w, 's, Surroundings>,
    probes: Query<
        'w,
        's,
        (Maps, &'static GlobalTransform, &'static InheritedVisibility),
        With<LightProbe>,
    >,
    volumes: Query<'w, 's, (), With<IrradianceVolume>>,
}

impl CubeMap {
    /// A generated map's source is sharper than its result, and is there sooner.
    fn of(
        (generated, filtered): (
            Option<&GeneratedEnvironmentMapLight>,
            Option<&EnvironmentMapLight>,
        ),
    ) -> Option<Self> {
        let generated = generated.map(|it| (&it.environment_map, it.rotation, it.intensity));
        let (image, rotation, intensity) =
            generated.or(filtered.map(|it| (&it.specular_map, it.rotation, it.intensity)))?;
        Some(Self { image: image.id(), rotation, intensity })
    }
}

impl Skies<'_, '_> {
    /// The map is the camera's own, or else its skybox, or else that of the largest light probe.
    fn of(&self, camera: Entity) -> Sources {
        let (color, brightness) = (self.ambients.get(camera))
            .map_or((self.global.color, self.global.brightness), |it| (it.color, it.brightness));
        let (maps, skybox, has_atmosphere) = self.cameras.get(camera).unwrap_or_default();
        let skybox = skybox.and_then(|Skybox { image, brightness, rotation }| {
            Some(CubeMap {
                image: image.as_ref()?.id(),
                rotation: *rotation,
                intensity: *brightness,
            })
        });
        let probes = self.probes.iter().filter(|(.., visibility)| visibility.get());
        let probes = probes.filter_map(|(maps, transform, _)| {
            let (map, (scale, turn, _)) =
                (CubeMap::of(maps)?, transform.to_scale_rotation_translation());
            Some((scale.element_product().abs(), CubeMap { rotation: turn * map.rotation, ..map }))
        });
        let own = CubeMap::of(maps).or(skybox);
        let (mut largest, mut count) = (None::<(f32, CubeMap)>, 0);
        for probe in probes {
            (largest, count) =
                (largest.filter(|other| other.0 >= probe.0).or(Some(probe)), count + 1);
        }
        if count > u32::from(own.is_none()) || !self.volumes.is_empty() {
            info_once!(
                "Voxlight cameras trace the light that light probes and irradiance volumes hold"
            );
        }
        let map = own.or(largest.map(|(_, map)| map));
        if has_atmosphere && map.is_none() {
            info_once!(
                "The atmosphere lights nothing until its camera has AtmosphereEnvironmentMapLight"
            );
        }
        Sources { ambient: color.to_linear().to_vec3() * brightness * AMBIENT_SHARE, map }
    }
}

pub(super) fn follow(
    mut illumination: ResMut<Illumination>,
    skies: Extract<Skies<'static, 'static>>,
    mut events: Extract<MessageReader<AssetEvent<Image>>>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let Some(scene) = &mut illumination.scene else { return };
    let sky = &mut scene.sky;
    if let Some(given) = &skies.given {
        if given.is_changed() || !sky.is_given {
            *sky = SkyLight { is_given: true, ..default() };
            scene.gi.set_sky(given.0.clone());
        }
        return;
    }
    let sources = skies.of(scene.cameras.lead());
    // Until its map has loaded, the sky is the ambient light alone.
    if sky.sources != Some(sources) && (sources.map.is_none() || sky.shown.is_none()) {
        scene.gi.set_sky(Sky::uniform(sources.ambient));
    }
    match sources.map {
        None => *sky = default(),
        Some(map) if events.read().any(|event| event.is_modified(map.image)) => sky.asked = None,
        Some(_) => {}
    }
    (sky.sources, sky.is_given) = (Some(sources), false);
}

impl SkyLight {
    /// Whether the first copy of a map is on its way.
    pub fn is_behind(&self) -> bool {
        self.work.is_some() && self.shown.is_none()
    }

    /// Moves the copy of the map along: from the GPU, through a task, to the lighting.
    pub fn read(
        &mut self,
        gi: &mut Gi,
        backend: &mut Backend,
        gpu: &RenderAssets<GpuImage>,
        waits: bool,
    ) {
        let finish =
            |task: &mut Task<_>| if waits { Some(block_on(task)) } else { check_ready(task) };
        self.work = match self.work.take() {
            Some(Work::Reading(readback, request)) if readback.bytes().is_some() => {
                let convert = async move { request.convert(readback.bytes()?) };
                Some(Work::Converting(AsyncComputeTaskPool::get().spawn(convert)))
            }
            Some(Work::Converting(mut task)) => match finish(&mut task) {
                Some(sky) => {
                    if let Some(sky) = sky.filter(|sky| self.shown.as_ref() != Some(sky)) {
                        gi.set_sky(self.shown.insert(sky).clone());
                    }
                    self.idle_frames = 0;
                    self.ask(gi, backend, gpu)
                }
                None => Some(Work::Converting(task)),
            },
            None => self.ask(gi, backend, gpu),
            reading => reading,
        };
    }

    fn ask(
        &mut self,
        gi: &mut Gi,
        backend: &mut Backend,
        gpu: &RenderAssets<GpuImage>,
    ) -> Option<Work> {
        let (sources, map) = self.sources.and_then(|it| Some((it, it.map?)))?;
        let image = gpu.get(map.image).filter(|image| {
            let view = image.texture_view_descriptor.as_ref();
            view.is_some_and(|view| view.dimension == Some(wgpu::TextureViewDimension::Cube))
        })?;
        // Two faces span the way from pole to pole.
        let own_rows = 2 * image.texture.height();
        let best_rows =
            if is_live(image) { QUICK_ROWS } else { own_rows.clamp(QUICK_ROWS, MAX_ROWS) };
        self.idle_frames = self.idle_frames.saturating_add(1);
        let rows = match self.asked.filter(|asked| asked.sources == sources) {
            None => QUICK_ROWS,
            Some(_) if self.idle_frames < FRAMES_BETWEEN_READS => return None,
            Some(asked) if asked.size.y == best_rows && !is_live(image) => return None,
            Some(_) => best_rows,
        };
        let request = *self.asked.insert(Request { sources, size: UVec2::new(2 * rows, rows) });
        // Cube maps are left-handed.
        let mirror = Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
        let params = SkyParams {
            cube_from_world: mirror * Mat4::from_quat(map.rotation.inverse()),
            size: request.size,
            // Enough that a sun half a degree wide cannot fall between them.
            taps: own_rows.min(MAX_ROWS / 2).div_ceil(rows),
            padding: 0,
        };
        let readback =
            read_image(gi.plan(), backend, &image.texture_view, (request.size, 8), |plan| {
                plan.dispatch(&UNWRAP_SKY)
                    .params(&params)
                    .bind("image_sampler", Sampler::LinearClamp)
            });
        Some(Work::Reading(readback, request))
    }
}

impl Request {
    fn convert(self, bytes: &[u8]) -> Option<Sky> {
        let (ambient, intensity) = (self.sources.ambient, self.sources.map?.intensity);
        let radiance = |texel: &[u8; 8]| {
            let channels = bytemuck::cast::<_, [f16; 4]>(*texel).map(f32::from);
            ambient + Vec3::from_slice(&channels) * intensity
        };
        Sky::equirectangular(self.size, &Vec::from_iter(bytes.as_chunks().0.iter().map(radiance)))
            .ok()
    }
}
