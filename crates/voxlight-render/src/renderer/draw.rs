//! One frame, from cameras to pictures.

use glam::{Mat4, Vec2};
use voxlight_gi::{PunctualLight, Viewpoint};
use voxlight_plan::{Format, Plan, Texture};
use voxlight_scene::{Camera, LightKind};
use voxlight_vrs::{Coverage, Motion};
use voxlight_wgpu::Gpu;

use super::Renderer;
use crate::indirect::{GBuffer, Indirect};
use crate::scene::{Tick, write};
use crate::screen::Screen;
use crate::shade::Inputs;
use crate::transparency::Transparency;
use crate::view::{Frame, jitter, split};
use crate::{Error, Show, View, lights, motion};

/// Pre-exposure stays as it is until the light asks for one this many times larger or smaller.
const PRE_EXPOSURE_SLACK: f32 = 8.0;

/// What all the cameras of a frame share.
struct Job<'a> {
    gpu: &'a mut Gpu,
    encoder: wgpu::CommandEncoder,
    /// What lighting needs of a view. It is recorded at once, and the renderer's own plan after the
    /// lighting of all views, so that theirs overlaps.
    early: Plan,
    has_several_views: bool,
    /// The cameras, until the voxels have been updated for them.
    viewpoints: Option<Vec<Viewpoint>>,
    tick: Tick,
    changed: bool,
}

impl Renderer {
    /// Submits a frame.
    pub fn draw(&mut self, gpu: &mut Gpu, camera: &Camera) -> Result<(), Error> {
        self.draw_views(gpu, std::slice::from_ref(camera))
    }

    /// Submits a frame with a picture for each camera, such as a headset's two or those of a split
    /// screen. They share one update of the voxels. The last camera's picture is the one that can be read.
    pub fn draw_views(&mut self, gpu: &mut Gpu, cameras: &[Camera]) -> Result<(), Error> {
        if cameras.is_empty() {
            return Ok(());
        }
        let (size, kept) = (self.size(), self.screens.len().min(cameras.len()));
        self.screens.drain(kept..).for_each(|screen| screen.free(&mut self.plan));
        while self.screens.len() < cameras.len() {
            self.screens.push(Screen::new(gpu, &mut self.plan, size));
            self.set_rates(self.rates)?;
        }
        let bounds = self.scene.top_level.bounds();
        let viewpoint = |camera| {
            let view = View::new(camera, size, Vec2::ZERO, &bounds);
            Viewpoint { world_from_view: view.pose(), clip_from_view: view.clip_from_view }
        };
        let mut job = Job {
            encoder: gpu.device.create_command_encoder(&Default::default()),
            gpu,
            early: Plan::new(),
            has_several_views: cameras.len() > 1,
            viewpoints: Some(cameras.iter().map(viewpoint).collect()),
            tick: self.scene.end_tick(&mut self.plan),
            changed: std::mem::take(&mut self.changed),
        };
        for mut plan in self.retired.drain(..) {
            job.gpu.backend.record(&mut plan, &mut job.encoder)?;
        }
        let mut screens = std::mem::take(&mut self.screens);
        let drawn = job.gpu.backend.record(&mut self.plan, &mut job.encoder).map_err(Error::from);
        let drawn = drawn.and_then(|()| {
            (screens.iter_mut().zip(cameras))
                .try_for_each(|(screen, camera)| self.draw_view(&mut job, screen, camera))
        });
        self.screens = screens;
        self.frames = self.frames.wrapping_add(1);
        // What was planned before an error still has to run: it may create or fill buffers.
        let lighting = self.illumination.as_mut().map(|illumination| illumination.gi.plan());
        let recorded =
            ([Some(&mut job.early), lighting, Some(&mut self.plan)].into_iter().flatten())
                .try_for_each(|plan| job.gpu.backend.record(plan, &mut job.encoder));
        self.in_flight.push_back(job.gpu.submit_encoder(job.encoder)?);
        drawn.and(recorded.map_err(Error::from))
    }

    fn draw_view(
        &mut self,
        job: &mut Job,
        screen: &mut Screen,
        camera: &Camera,
    ) -> Result<(), Error> {
        let changed = job.changed || screen.last_camera.is_some_and(|last| last != *camera);
        let (view, frame) = self.rasterise(job, screen, camera)?;
        self.update_voxels(job)?;
        let every_pixel = Coverage::EveryPixel(screen.size);
        let (radiance, coverage) = match self.inspect(screen, &view, changed)? {
            Some(picture) => (picture, every_pixel),
            None => self.light(job, screen, &view, &frame)?,
        };
        let bindings = self.bindings(screen);
        screen.history.add(&mut self.plan, &bindings, radiance, changed, coverage);
        if let Some(sampling) = &mut screen.sampling {
            sampling.overlaid = None;
            if coverage.list().is_some() {
                sampling.overlay(&mut self.plan, screen.history.picture(), screen.history.spare());
            }
        }
        Ok(())
    }

    fn rasterise(
        &mut self,
        job: &mut Job,
        screen: &mut Screen,
        camera: &Camera,
    ) -> Result<(View, Frame), Error> {
        let (bounds, size) = (self.scene.top_level.bounds(), screen.size);
        let view = View::new(camera, size, jitter(self.frames), &bounds);
        let last_camera = screen.last_camera.replace(*camera).unwrap_or(*camera);
        let last_view = View::new(&last_camera, size, Vec2::ZERO, &bounds);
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
            culls_backs: (self.is_model && !bounds.contains(view.position)).into(),
            has_clear: self.scene.has_clear().into(),
            first_copied_vertex: self.scene.first_copied_vertex(),
            tick: job.tick.number,
            size,
            jitter: view.jitter,
        };
        for plan in
            [&mut job.early].into_iter().chain(job.has_several_views.then_some(&mut self.plan))
        {
            plan.write_buffer(self.frame_buffer, 0, &[frame]);
            let lights = self.lights.iter().map(|light| PunctualLight::new(light, view.position));
            write(plan, self.light_buffer, 0, lights);
        }
        job.gpu.backend.record(&mut job.early, &mut job.encoder)?;
        screen.raster.record(job.gpu, &self.draws, &mut job.encoder)?;
        screen.can_pick = true;
        Ok((view, frame))
    }

    /// Once a frame, and under the path tracer too, so that going back shows settled light.
    fn update_voxels(&mut self, job: &mut Job) -> Result<(), Error> {
        let (Some(viewpoints), Some(illumination)) =
            (job.viewpoints.take(), &mut self.illumination)
        else {
            return Ok(());
        };
        let (sky, subject) = (self.sky.light.mean(), illumination.gi.subject());
        let ideal = lights::pre_exposure(&self.lights, self.emitters, sky, &subject);
        let near_enough = |kept: &f32| (kept / ideal).max(ideal / kept) < PRE_EXPOSURE_SLACK;
        let pre_exposure = self.pre_exposure.filter(near_enough).unwrap_or(ideal);
        self.pre_exposure = Some(pre_exposure);
        illumination.follow_lights(&self.lights)?;
        illumination.gi.set_exposure(pre_exposure)?;
        Ok(illumination.gi.update_for(&viewpoints)?)
    }

    /// The picture of the voxels or the path tracer's, if one of them is asked for.
    fn inspect(
        &mut self,
        screen: &mut Screen,
        view: &View,
        changed: bool,
    ) -> Result<Option<Texture>, Error> {
        let bindings = self.bindings(screen);
        let gi = self.illumination.as_mut().map(|illumination| &mut illumination.gi);
        let picture = if let Some((voxel_view, gi)) = self.voxel_view.zip(gi) {
            let target = screen.texture(&mut self.plan, "render.voxels", Format::Rgba16Float);
            let camera = (view.pose(), view.clip_from_view);
            voxel_view.draw(&mut self.plan, gi, camera, (target, screen.size))?;
            target
        } else if let Some(tracer) = &mut self.path_tracer {
            if changed {
                screen.history.restart();
            }
            screen.shading.show = self.show;
            tracer.trace(&mut self.plan, &bindings, &self.sky.chances, &screen.shading);
            screen.shading.radiance
        } else {
            return Ok(None);
        };
        screen.lighting.reset();
        Ok(Some(picture))
    }

    /// The real-time picture, and the pixels that it covers.
    fn light(
        &mut self,
        job: &mut Job,
        screen: &mut Screen,
        view: &View,
        frame: &Frame,
    ) -> Result<(Texture, Coverage), Error> {
        let (bindings, plan) = (self.bindings(screen), &mut job.early);
        // The camera's motion alone follows from depth, so only moving instances need vectors.
        let is_adaptive = self.rates.is_some_and(|rates| rates.adaptive);
        let vectors = (job.tick.has_motion && (is_adaptive || self.illumination.is_some()))
            .then(|| screen.texture(plan, "render.motion", Format::Rgba16Float));
        let write_motion = |plan: &mut Plan, coverage| {
            vectors.map(|texture| motion::write(plan, &bindings, texture, coverage))
        };
        // Lighting reads them only at samples, but adaptive rates do before there are any.
        let every_pixel = Coverage::EveryPixel(screen.size);
        let motion = is_adaptive.then(|| write_motion(plan, every_pixel)).flatten();
        let camera_motion = Motion::Camera {
            depth: screen.raster.depth,
            earlier_clip_from_clip: frame.previous_clip_from_world * frame.world_from_clip,
        };
        let coverage = match &mut screen.sampling {
            Some(sampling) => {
                let motion = motion.map_or(camera_motion, Motion::from);
                sampling.update(plan, view, motion, &screen.raster, screen.history.picture())?
            }
            None => every_pixel,
        };
        let (mut indirect, pre_exposure) = (Indirect::default(), self.pre_exposure.unwrap_or(1.0));
        if let Some(illumination) = &mut self.illumination {
            let g_buffer = GBuffer {
                depth: screen.raster.depth,
                normal_roughness: screen.texture(
                    plan,
                    "render.normal_roughness",
                    Format::Rgba16Float,
                ),
                metal: (self.scene.is_glossy)
                    .then(|| screen.texture(plan, "render.metal", Format::Rgba8Unorm)),
                motion: motion.or_else(|| write_motion(plan, coverage)),
                view: *view,
                coverage,
            };
            g_buffer.write(plan, &bindings);
            let mut effects =
                self.effects.request(&self.lights, screen.shading.radiance, g_buffer.metal);
            effects.0.fog.iter_mut().for_each(|fog| fog.at_any_depth = self.scene.transmits);
            indirect = illumination.light(&mut screen.lighting, &g_buffer, effects)?;
        }
        job.gpu.backend.record(plan, &mut job.encoder)?;
        let plan = &mut self.plan;
        let has_area =
            |kind| matches!(kind, LightKind::Sphere { .. } | LightKind::Rectangle { .. });
        let is_plain = !self.scene.transmits && !self.lights.iter().any(|it| has_area(it.kind));
        let inputs = Inputs { bindings: &bindings, indirect, pre_exposure, coverage, is_plain };
        let gi = self.illumination.as_ref().map(|illumination| &illumination.gi);
        let shows_light =
            matches!(self.show, Show::Final | Show::Direct | Show::Indirect | Show::Specular);
        let over = (self.scene.transmits && shows_light)
            .then(|| Transparency::new(plan, screen, view, gi, inputs));
        let shading = &mut screen.shading;
        (shading.show, shading.from_table) = (self.show, self.from_table);
        if self.from_table {
            shading.tables.add_terms(plan);
        }
        Ok((shading.run(plan, inputs, over), coverage))
    }
}
