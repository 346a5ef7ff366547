//! Bevy's ambient light and a camera's environment map, as the sky.

use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_asset::RenderAssets;
use bevy::render::texture::GpuImage;
use voxlight::backend::Backend;
use voxlight::gi::{Gi, Sky};
use voxlight::plan::{Kernel, Module, Readback, Sampler, shared_struct, wgsl};

use super::Illumination;
use super::images::read_image;
use crate::VoxlightSky;
use crate::diagnostics::Timings;

/// Bevy puts ambient light through its split-sum term at full roughness, which passes this share.
/// A sky of the same share leaves a surface in the open as bright as it was.
const AMBIENT_SHARE: f32 = 0.4524;
const SIZE: UVec2 = UVec2::new(64, 32);
/// The GPU may draw a map anew, as it does for an atmosphere, and no event says so.
const FRAMES_BETWEEN_READS: u32 = 16;

shared_struct! {
    struct SkyParams {
        cube_from_world: Mat4,
    }
}

static MODULE: Module = wgsl!("sky.wgsl");
static SKY_SIZE: Module =
    Module::new("").constants(&[("SKY_COLUMNS", SIZE.x), ("SKY_ROWS", SIZE.y)]);
static UNWRAP_SKY: Kernel = Kernel::new("unwrap_sky", &MODULE);

#[derive(Default)]
pub(super) struct SkyLight {
    /// `None` under a [`VoxlightSky`], and before the first frame.
    sources: Option<Sources>,
    is_given: bool,
    /// The environment map as last read; empty with none.
    texels: Vec<Vec4>,
    reading: Option<Readback>,
    frames_to_wait: u32,
}

#[derive(Clone, Copy, PartialEq)]
struct Sources {
    ambient: Vec3,
    map: Option<(AssetId<Image>, Quat)>,
    intensity: f32,
}

type CameraLight<'a> = (Option<&'a AmbientLight>, Option<&'a EnvironmentMapLight>);

pub(super) fn follow(
    mut illumination: ResMut<Illumination>,
    given: Extract<Option<Res<VoxlightSky>>>,
    global: Extract<Res<GlobalAmbientLight>>,
    cameras: Extract<Query<CameraLight<'static>, With<Camera>>>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let Some(scene) = &mut illumination.scene else { return };
    let sky = &mut scene.sky;
    if let Some(given) = &*given {
        if given.is_changed() || !sky.is_given {
            *sky = SkyLight { is_given: true, ..default() };
            scene.gi.set_sky(given.0.clone());
        }
        return;
    }
    let (own, map) = cameras.get(scene.first_camera).unwrap_or_default();
    let (color, brightness) =
        own.map_or((global.color, global.brightness), |own| (own.color, own.brightness));
    let sources = Sources {
        ambient: color.to_linear().to_vec3() * brightness * AMBIENT_SHARE,
        map: map.map(|map| (map.specular_map.id(), map.rotation)),
        intensity: map.map_or(0.0, |map| map.intensity),
    };
    let old = sky.sources.replace(sources);
    sky.is_given = false;
    if old.map(|old| old.map) != Some(sources.map) {
        sky.frames_to_wait = 0;
    }
    if sources.map.is_none() {
        (sky.texels, sky.reading) = (Vec::new(), None);
    }
    if old != Some(sources) {
        sky.apply(&mut scene.gi, sources);
    }
}

impl SkyLight {
    /// Whether the first copy of an environment map is on its way.
    pub fn is_behind(&self) -> bool {
        self.reading.is_some() && self.texels.is_empty()
    }

    /// Takes the copy of the environment map that has arrived, and now and then asks for another.
    pub fn read(&mut self, gi: &mut Gi, backend: &mut Backend, gpu: &RenderAssets<GpuImage>) {
        let Some(sources @ Sources { map: Some((image, rotation)), .. }) = self.sources else {
            return;
        };
        if let Some(arrived) = self.reading.take_if(|readback| readback.bytes().is_some()) {
            let texels = bytemuck::pod_collect_to_vec(arrived.bytes().unwrap_or_default());
            if texels != self.texels {
                self.texels = texels;
                self.apply(gi, sources);
            }
        }
        self.frames_to_wait = self.frames_to_wait.saturating_sub(1);
        let is_due = self.frames_to_wait == 0 && self.reading.is_none();
        let is_cube = |image: &&GpuImage| {
            let view = image.texture_view_descriptor.as_ref();
            view.is_some_and(|view| view.dimension == Some(wgpu::TextureViewDimension::Cube))
        };
        let Some(image) = gpu.get(image).filter(|image| is_due && is_cube(image)) else { return };
        // Cube maps are left-handed.
        let mirror = Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
        let params = SkyParams { cube_from_world: mirror * Mat4::from_quat(rotation.inverse()) };
        self.frames_to_wait = FRAMES_BETWEEN_READS;
        self.reading =
            Some(read_image(gi.plan(), backend, &image.texture_view, (SIZE, 16), |plan| {
                plan.dispatch(&UNWRAP_SKY)
                    .params(&params)
                    .bind("image_sampler", Sampler::LinearClamp)
            }));
    }

    fn apply(&self, gi: &mut Gi, Sources { ambient, intensity, .. }: Sources) {
        let radiance = |texel: &Vec4| ambient + texel.truncate() * intensity;
        let mapped = Sky::equirectangular(SIZE, &Vec::from_iter(self.texels.iter().map(radiance)));
        gi.set_sky(mapped.unwrap_or_else(|_| Sky::uniform(ambient)));
    }
}
