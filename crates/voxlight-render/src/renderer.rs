//! One frame, from a camera to a picture.

use std::collections::VecDeque;

use glam::{Mat4, UVec2, Vec2, Vec3};
use voxlight_gi::{Baked, FogGrid, Gi, PunctualLight, Settings};
use voxlight_plan::{Binding, Buffer, Format, Plan, Texture, TextureDesc};
use voxlight_scene::{BitGrid, Camera, Image, Scene};
use voxlight_vrs::Coverage;
use voxlight_wgpu::Gpu;

use crate::history::History;
use crate::illumination::Illumination;
use crate::indirect::{GBuffer, Indirect};
use crate::lights;
use crate::raster::Raster;
use crate::rates::Sampling;
use crate::scene::{GpuScene, create, write};
use crate::shade::Shading;
use crate::sky::Backdrop;
use crate::view::{Frame, jitter, split};
use crate::{Effects, Error, Exposure, RateReport, Rates, Show, View, output};

/// Pixels a side. A square picture of this size already takes over 4 GiB.
const MAX_SIDE: u32 = 8192;
/// Enough that the GPU never waits for the CPU to plan the next.
const FRAMES_IN_FLIGHT: usize = 3;
/// Pre-exposure stays as it is until the light asks for one this many times larger or smaller.
const PRE_EXPOSURE_SLACK: f32 = 8.0;

/// Draws one scene at one size, on the [`Gpu`] that it was made with.
pub struct Renderer {
    size: UVec2,
    plan: Plan,
    scene: GpuScene,
    lights: Vec<voxlight_scene::Light>,
    emitted_intensity: f32,
    sky: Backdrop,
    pre_exposure: Option<f32>,
    light_buffer: Buffer,
    frame_buffer: Buffer,
    raster: Raster,
    normal_roughness: Option<Texture>,
    metal: Option<Texture>,
    illumination: Option<Illumination>,
    effects: Effects,
    shading: Shading,
    history: History,
    /// `None` at full rate.
    sampling: Option<Sampling>,
    frames: u32,
    last_camera: Option<Camera>,
    /// Whether the scene or the sky has changed since the last frame.
    changed: bool,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
}

impl Renderer {
    /// Copies `scene` to the GPU. The sky is black until [`Self::set_sky`].
    pub fn new(gpu: &mut Gpu, scene: &Scene, size: UVec2) -> Result<Self, Error> {
        let limit = gpu.device.limits().max_texture_dimension_2d.min(MAX_SIDE);
        if size.min_element() == 0 || size.max_element() > limit {
            return Err(Error::Size { size, limit });
        }
        let mut plan = Plan::new();
        let gpu_scene = GpuScene::new(gpu, &mut plan, scene)?;
        let light_buffer = create::<PunctualLight>(&mut plan, "render.lights", scene.lights.len());
        let frame_buffer = create::<Frame>(&mut plan, "render.frame", 1);
        let shading = Shading::new(&mut plan, size);
        let history = History::new(&mut plan, size);
        gpu.run_untimed(&mut plan)?;
        let bindings = [&gpu_scene.bindings()[..], &[("frame", frame_buffer.into())]].concat();
        Ok(Self {
            size,
            plan,
            raster: Raster::new(gpu, size, &gpu_scene.batches, &bindings)?,
            scene: gpu_scene,
            lights: scene.lights.clone(),
            emitted_intensity: lights::emitted_intensity(scene),
            sky: Backdrop::black(gpu)?,
            pre_exposure: None,
            light_buffer,
            frame_buffer,
            normal_roughness: None,
            metal: None,
            illumination: None,
            effects: Effects::default(),
            shading,
            history,
            sampling: None,
            frames: 0,
            last_camera: None,
            changed: false,
            in_flight: VecDeque::new(),
        })
    }

    /// Adds indirect light. Without it there is only emission, the visible sky and punctual light.
    /// `scene` is the one that the renderer has, as last updated.
    pub fn enable_gi(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        settings: Settings,
        baked: Option<&Baked>,
    ) -> Result<(), Error> {
        self.illumination =
            Some(Illumination::new(gpu, scene, settings, baked, self.sky.light.clone())?);
        Ok(())
    }

    /// The global illumination, if it is enabled.
    pub fn gi(&self) -> Option<&Gi> {
        self.illumination.as_ref().map(|illumination| &illumination.gi)
    }

    /// Chooses which light the picture shows.
    pub fn show(&mut self, show: Show) {
        self.shading.show = show;
        self.restart_picture();
    }

    /// Replaces the effects. They show only with global illumination.
    pub fn set_effects(&mut self, effects: Effects) {
        self.changed |= std::mem::replace(&mut self.effects, effects) != effects;
    }

    /// Shades at variable rates from the next frame on, or with `None` at every pixel.
    pub fn set_rates(&mut self, rates: Option<Rates>) -> Result<(), Error> {
        // A still picture's long average would keep what was coarse.
        let gaze = |rates: Rates| rates.gaze;
        self.changed |= self.sampling.as_ref().map(|old| gaze(old.rates)) != rates.map(gaze);
        match (&mut self.sampling, rates) {
            (Some(sampling), Some(rates)) => sampling.rates = rates,
            (None, Some(rates)) => {
                self.sampling = Some(Sampling::new(&mut self.plan, self.size, rates)?)
            }
            (old, None) => old.take().into_iter().for_each(|old| old.free(&mut self.plan)),
        }
        Ok(())
    }

    /// Waits for the last frame and says what it shaded. `None` if it had no rates.
    pub fn read_rates(&self, gpu: &mut Gpu) -> Result<Option<RateReport>, Error> {
        self.sampling.as_ref().map_or(Ok(None), |sampling| sampling.read(gpu))
    }

    /// Copies voxels to the GPU, as a shape for fog.
    pub fn add_fog_grid(&mut self, voxels: &BitGrid) -> Result<FogGrid, Error> {
        Ok(FogGrid::from_voxels(&mut self.plan, voxels)?)
    }

    /// Chooses whether punctual lights take the BRDF's terms from a table, in place of formulas.
    pub fn shade_from_table(&mut self, from_table: bool) {
        if from_table {
            self.shading.tables.add_terms(&mut self.plan);
        }
        self.shading.from_table = from_table;
    }

    /// Follows the transforms of the scene's instances, and the vertices of the meshes whose
    /// indices are in `deformed`. Its other meshes and materials must be as in [`Self::new`].
    pub fn update(&mut self, scene: &Scene, deformed: &[usize]) -> Result<(), Error> {
        self.changed |= self.scene.update(&mut self.plan, scene, deformed)?;
        self.illumination.iter_mut().try_for_each(|gi| gi.follow(scene, deformed))
    }

    /// Replaces the lights, which start as the scene's.
    pub fn set_lights(&mut self, lights: &[voxlight_scene::Light]) {
        if self.lights != lights {
            lights.clone_into(&mut self.lights);
            self.changed = true;
        }
        let needed = (lights.len() * size_of::<PunctualLight>()) as u64;
        if needed > self.light_buffer.size() {
            self.plan.grow_buffer("render.lights", &mut self.light_buffer, 2 * needed);
        }
    }

    /// Sets the radiance that comes from every direction where there is no surface.
    pub fn set_sky(&mut self, gpu: &mut Gpu, sky: Vec3) -> Result<(), Error> {
        self.set_sky_image(gpu, UVec2::ONE, &[sky])
    }

    /// As [`Self::set_sky`], from an image like that of [`voxlight_gi::Sky::equirectangular`].
    pub fn set_sky_image(
        &mut self,
        gpu: &mut Gpu,
        size: UVec2,
        radiance: &[Vec3],
    ) -> Result<(), Error> {
        self.sky.set(gpu, size, radiance)?;
        self.changed = true;
        self.illumination.iter_mut().for_each(|lit| lit.gi.set_sky(self.sky.light.clone()));
        Ok(())
    }

    /// Leaves the frames so far out of the picture: after a cut, or once indirect light has settled.
    pub fn restart_picture(&mut self) {
        self.history.restart();
    }

    /// Waits until few enough frames are queued. Call it before each frame.
    pub fn pace(&mut self, gpu: &Gpu) -> Result<(), Error> {
        while self.in_flight.len() >= FRAMES_IN_FLIGHT {
            gpu.wait_for(self.in_flight.pop_front())?;
        }
        Ok(())
    }

    /// Submits a frame.
    pub fn draw(&mut self, gpu: &mut Gpu, camera: &Camera) -> Result<(), Error> {
        let (mut encoder, view, frame) = self.rasterise(gpu, camera)?;
        let coverage = match &mut self.sampling {
            Some(sampling) => sampling.update(
                &mut self.plan,
                &view,
                &frame,
                &self.raster,
                self.history.picture(),
            )?,
            None => Coverage::EveryPixel(self.size),
        };
        let g_buffer = self.illumination.is_some().then(|| self.write_g_buffer(view, coverage));
        let Some((illumination, g_buffer)) = self.illumination.as_mut().zip(g_buffer) else {
            return self.shade(gpu, encoder, Indirect::default(), 1.0, coverage);
        };
        illumination.gi.set_lights(&self.lights)?;
        let effects = self.effects.request(&self.lights, self.shading.radiance, g_buffer.metal);
        let indirect = illumination.light(&g_buffer, effects)?;
        gpu.backend.record(&mut self.plan, &mut encoder)?;
        gpu.backend.record(illumination.gi.plan(), &mut encoder)?;
        self.shade(gpu, encoder, indirect, g_buffer.pre_exposure, coverage)
    }

    fn write_g_buffer(&mut self, view: View, coverage: Coverage) -> GBuffer {
        let desc = TextureDesc::image(self.size, Format::Rgba16Float);
        let g_buffer = GBuffer {
            depth: self.raster.depth,
            normal_roughness: *self
                .normal_roughness
                .get_or_insert_with(|| self.plan.create_texture("render.normal_roughness", desc)),
            metal: self.effects.reflections.then(|| {
                let desc = TextureDesc { format: Format::Rgba8Unorm, ..desc };
                *self.metal.get_or_insert_with(|| self.plan.create_texture("render.metal", desc))
            }),
            view,
            pre_exposure: self.choose_pre_exposure(),
            coverage,
        };
        let bindings = self.bindings();
        g_buffer.write(&mut self.plan, &bindings);
        g_buffer
    }

    /// Waits for the picture and returns its linear, unexposed radiance, top row first.
    pub fn read_linear(&self, gpu: &mut Gpu) -> Result<Vec<[f32; 4]>, Error> {
        output::read_linear(gpu, self.picture(), self.size)
    }

    /// Waits for the picture and returns it tone mapped in sRGB, with the stops that exposed it.
    pub fn read_display(&self, gpu: &mut Gpu, exposure: Exposure) -> Result<(Image, f32), Error> {
        let (texels, stops) = output::read_display(gpu, self.picture(), self.size, exposure)?;
        Ok((Image { size: self.size, texels }, stops))
    }

    /// Bytes in the renderer's textures that [`voxlight_wgpu::Backend::allocations`] does not list.
    /// Those that it does list have labels that start with `render.`.
    pub fn imported_bytes(&self) -> u64 {
        self.raster.bytes + self.sky.bytes + self.scene.texture_bytes()
    }

    fn rasterise(
        &mut self,
        gpu: &mut Gpu,
        camera: &Camera,
    ) -> Result<(wgpu::CommandEncoder, View, Frame), Error> {
        let bounds = self.scene.top_level.bounds();
        let view = View::new(camera, self.size, jitter(self.frames), &bounds);
        let last_camera = self.last_camera.replace(*camera).unwrap_or(*camera);
        let last_view = View::new(&last_camera, self.size, Vec2::ZERO, &bounds);
        let travel = Mat4::from_translation((view.position - last_view.position).as_vec3());
        let ((camera_cell, camera_offset), [ray_origin, ray_direction]) =
            (split(view.position), view.rays());
        let frame = Frame {
            clip_from_world: view.clip_from_world(),
            world_from_clip: view.world_from_clip(),
            previous_clip_from_world: last_view.clip_from_world() * travel,
            ray_origin,
            ray_direction,
            camera_cell,
            index: self.frames,
            camera_offset,
            light_count: self.lights.len() as u32,
            camera_in_top_level: (view.position - self.scene.top_level.anchor).as_vec3(),
            top_level_root: self.scene.top_level_root(),
            padding: Vec3::ZERO,
            tick: self.scene.end_tick(),
            size: self.size,
            jitter: view.jitter,
        };
        self.changed |= last_camera != *camera;
        self.frames = self.frames.wrapping_add(1);
        self.plan.write_buffer(self.frame_buffer, 0, &[frame]);
        let lights = self.lights.iter().map(|light| PunctualLight::new(light, view.position));
        write(&mut self.plan, self.light_buffer, 0, lights);

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        gpu.backend.record(&mut self.plan, &mut encoder)?;
        self.raster.record(gpu, &mut encoder)?;
        Ok((encoder, view, frame))
    }

    fn shade(
        &mut self,
        gpu: &mut Gpu,
        mut encoder: wgpu::CommandEncoder,
        indirect: Indirect,
        pre_exposure: f32,
        coverage: Coverage,
    ) -> Result<(), Error> {
        let (bindings, changed) = (self.bindings(), std::mem::take(&mut self.changed));
        let picture = self.shading.run(&mut self.plan, &bindings, indirect, pre_exposure, coverage);
        self.history.add(&mut self.plan, &bindings, picture, changed, coverage);
        if let Some(sampling) = &mut self.sampling {
            sampling.overlay(&mut self.plan, self.history.picture(), self.history.spare());
        }
        gpu.backend.record(&mut self.plan, &mut encoder)?;
        self.in_flight.push_back(gpu.submit_encoder(encoder)?);
        Ok(())
    }

    fn picture(&self) -> Texture {
        let overlaid = self.sampling.as_ref().and_then(|sampling| sampling.overlaid);
        overlaid.unwrap_or(self.history.picture())
    }

    fn choose_pre_exposure(&mut self) -> f32 {
        let bounds = self.scene.top_level.bounds();
        let ideal = lights::pre_exposure(
            &self.lights,
            self.emitted_intensity,
            self.sky.light.mean(),
            &bounds,
        );
        let near_enough = |kept: &f32| (kept / ideal).max(ideal / kept) < PRE_EXPOSURE_SLACK;
        *self.pre_exposure.insert(self.pre_exposure.filter(near_enough).unwrap_or(ideal))
    }

    fn bindings(&self) -> [Binding; 14] {
        let scene = self.scene.bindings();
        let own = [
            ("frame", self.frame_buffer.into()),
            ("lights", self.light_buffer.into()),
            ("visibility", self.raster.visibility.into()),
            ("sky_image", self.sky.texture.into()),
            ("depth", self.raster.depth.into()),
        ];
        std::array::from_fn(|i| if i < scene.len() { scene[i] } else { own[i - scene.len()] })
    }
}
