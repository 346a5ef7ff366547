//! The renderer's state, and all that changes it or reads it back.

mod draw;

use std::collections::VecDeque;

use glam::{UVec2, Vec3};
use voxlight_gi::{Baked, FogGrid, Gi, PunctualLight, Settings, VoxelView};
use voxlight_plan::{Binding, Buffer, Plan, Resource, Texture};
use voxlight_scene::{BitGrid, Image, Scene};
use voxlight_wgpu::Gpu;

use crate::illumination::Illumination;
use crate::lights::Emitters;
use crate::output::Display;
use crate::raster::Draws;
use crate::reference::PathTracer;
use crate::scene::{GpuScene, create};
use crate::screen::Screen;
use crate::sky::Backdrop;
use crate::view::Frame;
use crate::{Effects, Error, Exposure, Pick, RateReport, Rates, Show, output, pick};

/// The most pixels on a side of a picture. A square picture of this size already takes over 4 GiB.
pub const MAX_SIDE: u32 = 8192;
/// Enough that the GPU never waits for the CPU to plan the next.
const FRAMES_IN_FLIGHT: usize = 3;

/// Draws one scene on the [`Gpu`] that it was made with. Its GPU memory lasts until [`Self::free`],
/// or as long as the device.
pub struct Renderer {
    plan: Plan,
    /// The last work of global illumination that has been replaced.
    retired: Vec<Plan>,
    scene: GpuScene,
    draws: Draws,
    /// Whether the scene has no camera of its own. From outside, it is then seen as in a model viewer.
    is_model: bool,
    lights: Vec<voxlight_scene::Light>,
    emitters: Emitters,
    sky: Backdrop,
    pre_exposure: Option<f32>,
    light_buffer: Buffer,
    frame_buffer: Buffer,
    fog_grids: Vec<Texture>,
    /// One for each camera of a frame. The last is the one that is read.
    screens: Vec<Screen>,
    illumination: Option<Illumination>,
    path_tracer: Option<PathTracer>,
    voxel_view: Option<VoxelView>,
    effects: Effects,
    rates: Option<Rates>,
    show: Show,
    from_table: bool,
    frames: u32,
    /// Whether the scene or the sky has changed since the last frame.
    changed: bool,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
}

fn check_size(gpu: &Gpu, size: UVec2) -> Result<(), Error> {
    let limit = gpu.device.limits().max_texture_dimension_2d.min(MAX_SIDE);
    let fits = size.min_element() > 0 && size.max_element() <= limit;
    if fits { Ok(()) } else { Err(Error::Size { size, limit }) }
}

impl Renderer {
    /// Copies `scene` to the GPU. The sky is black until [`Self::set_sky`].
    pub fn new(gpu: &mut Gpu, scene: &Scene, size: UVec2) -> Result<Self, Error> {
        check_size(gpu, size)?;
        let mut plan = Plan::new();
        let mut renderer = Self {
            scene: GpuScene::new(gpu, &mut plan, scene)?,
            retired: Vec::new(),
            draws: Draws::default(),
            is_model: scene.cameras.is_empty(),
            lights: scene.lights.clone(),
            emitters: Emitters::of(scene),
            sky: Backdrop::black(gpu)?,
            pre_exposure: None,
            light_buffer: create::<PunctualLight>(&mut plan, "render.lights", scene.lights.len()),
            frame_buffer: create::<Frame>(&mut plan, "render.frame", 1),
            fog_grids: Vec::new(),
            screens: vec![Screen::new(gpu, &mut plan, size)],
            illumination: None,
            path_tracer: None,
            voxel_view: None,
            effects: Effects::default(),
            rates: None,
            show: Show::Final,
            from_table: false,
            frames: 0,
            changed: false,
            in_flight: VecDeque::new(),
            plan,
        };
        match renderer.encode_draws(gpu) {
            Ok(()) => Ok(renderer),
            Err(error) => renderer.free(gpu).and(Err(error)),
        }
    }

    fn encode_draws(&mut self, gpu: &mut Gpu) -> Result<(), Error> {
        gpu.run_untimed(&mut self.plan)?;
        let bindings = self.bindings(self.screen());
        self.draws.encode(gpu, &self.scene.batches, &bindings)
    }

    /// Releases all its GPU memory, so that the device can go on to other work.
    pub fn free(mut self, gpu: &mut Gpu) -> Result<(), Error> {
        self.disable_gi();
        self.trace_paths(None);
        let Self { mut plan, scene, screens, .. } = self;
        screens.into_iter().for_each(|screen| screen.free(&mut plan));
        let own = [self.light_buffer.into(), self.frame_buffer.into(), self.sky.texture.into()];
        let fog = self.fog_grids.into_iter().map(Resource::from);
        own.into_iter().chain(fog).for_each(|resource| plan.free(resource));
        scene.free(&mut plan);
        self.retired.iter_mut().chain([&mut plan]).try_for_each(|plan| Ok(gpu.run_untimed(plan)?))
    }

    /// Pixels across and down.
    pub fn size(&self) -> UVec2 {
        self.screen().size
    }

    /// Changes the picture's size. The picture is black until the next frame; voxels keep their light.
    pub fn resize(&mut self, gpu: &mut Gpu, size: UVec2) -> Result<(), Error> {
        check_size(gpu, size)?;
        if size != self.size() {
            self.screens.drain(..).for_each(|screen| screen.free(&mut self.plan));
            self.screens.push(Screen::new(gpu, &mut self.plan, size));
            self.set_rates(self.rates)?;
            gpu.run_untimed(&mut self.plan)?;
        }
        Ok(())
    }

    /// Adds indirect light, or starts it afresh. Without it there is only emission, the visible sky
    /// and punctual light. `scene` is the one that the renderer has, as last updated.
    pub fn enable_gi(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        settings: Settings,
        baked: Option<&Baked>,
    ) -> Result<(), Error> {
        let irradiance = settings.irradiance || self.scene.transmits;
        let settings = Settings { irradiance, ..settings };
        let illumination = Illumination::new(gpu, scene, settings, baked, self.sky.light.clone())?;
        self.disable_gi();
        self.illumination = Some(illumination);
        Ok(())
    }

    /// Takes indirect light away. Its memory goes with the next frame.
    pub fn disable_gi(&mut self) {
        if let Some(Illumination { mut gi, .. }) = self.illumination.take() {
            self.screens.iter_mut().for_each(|screen| screen.lighting.free(gi.plan()));
            self.retired.push(gi.free());
            self.changed = true;
        }
    }

    /// The global illumination, if it is enabled.
    pub fn gi(&self) -> Option<&Gi> {
        self.illumination.as_ref().map(|illumination| &illumination.gi)
    }

    /// As [`Gi::report_time`].
    pub fn report_gi_time(&mut self, milliseconds: f32) {
        if let Some(illumination) = &mut self.illumination {
            illumination.gi.report_time(milliseconds);
        }
    }

    /// Given the scene that the renderer has, draws ground truth from the next frame on: each frame
    /// adds one path to each pixel, and any change starts the picture again. Effects and rates
    /// are left out. `None` goes back to real-time lighting.
    pub fn trace_paths(&mut self, scene: Option<&Scene>) {
        let new = scene.map(|scene| PathTracer::new(scene, &self.scene));
        if let Some(mut old) = std::mem::replace(&mut self.path_tracer, new) {
            old.release(&mut self.plan);
        }
        self.restart_picture();
    }

    /// Chooses which light the picture shows.
    pub fn show(&mut self, show: Show) {
        self.show = show;
        self.restart_picture();
    }

    /// Shows the voxels of the global illumination, while that is enabled, in place of any light.
    pub fn show_voxels(&mut self, view: Option<VoxelView>) {
        self.voxel_view = view;
        self.restart_picture();
    }

    /// Replaces the effects. They show only with global illumination.
    pub fn set_effects(&mut self, effects: Effects) {
        self.changed |= std::mem::replace(&mut self.effects, effects) != effects;
    }

    /// Shades at variable rates from the next frame on, or with `None` at every pixel.
    pub fn set_rates(&mut self, rates: Option<Rates>) -> Result<(), Error> {
        // A still picture's long average would keep what was coarse.
        self.changed |= std::mem::replace(&mut self.rates, rates).is_some() != rates.is_some();
        self.screens.iter_mut().try_for_each(|screen| screen.set_rates(&mut self.plan, rates))
    }

    /// Waits for the last frame and says what it shaded. `None` if it had no rates.
    pub fn read_rates(&self, gpu: &mut Gpu) -> Result<Option<RateReport>, Error> {
        self.screen().sampling.as_ref().map_or(Ok(None), |sampling| sampling.read(gpu))
    }

    /// Copies voxels to the GPU, as a shape for fog.
    pub fn add_fog_grid(&mut self, voxels: &BitGrid) -> Result<FogGrid, Error> {
        let grid = FogGrid::from_voxels(&mut self.plan, voxels)?;
        self.fog_grids.push(grid.texture);
        Ok(grid)
    }

    /// Chooses whether punctual lights take the BRDF's terms from a table, in place of formulas.
    pub fn shade_from_table(&mut self, from_table: bool) {
        self.from_table = from_table;
    }

    /// Follows the transforms and poses of the scene's instances, its materials' `base_color` and
    /// `emission`, and the vertices of the meshes whose indices are in `deformed`. Any other change
    /// takes [`Self::restructure`].
    pub fn update(&mut self, scene: &Scene, deformed: &[usize]) -> Result<(), Error> {
        self.changed |= self.scene.update(&mut self.plan, scene, deformed)?;
        self.illumination.iter_mut().try_for_each(|gi| gi.recolor(scene, &self.scene.recolored))?;
        let moved = self.scene.moved.iter().copied();
        self.illumination.as_mut().map_or(Ok(()), |gi| gi.follow(scene, deformed, moved))
    }

    /// Follows any change to the scene's instances and poses, meshes added at the end of its list, and new
    /// triangles in the meshes whose indices are in `replaced`. Its materials must be as before.
    ///
    /// It waits for the GPU, and copies every mesh from the first replaced one on: keep those last.
    pub fn restructure(
        &mut self,
        gpu: &mut Gpu,
        scene: &Scene,
        replaced: &[usize],
    ) -> Result<(), Error> {
        self.scene.restructure(gpu, &mut self.plan, scene, replaced)?;
        self.encode_draws(gpu)?;
        (self.emitters, self.changed) = (Emitters::of(scene), true);
        // What the last frame saw is named by slots that have now moved.
        for screen in &mut self.screens {
            screen.can_pick = false;
            screen.shading.forget_blockers(&mut self.plan);
        }
        if self.path_tracer.is_some() {
            self.trace_paths(Some(scene));
        }
        self.illumination.iter_mut().try_for_each(|gi| gi.restructure(scene, replaced))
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
        self.path_tracer.iter_mut().for_each(|tracer| tracer.release(&mut self.plan));
        Ok(())
    }

    /// Leaves the frames so far out of the picture: after a cut, or once indirect light has settled.
    pub fn restart_picture(&mut self) {
        self.screens.iter_mut().for_each(|screen| screen.history.restart());
    }

    /// Has the next frame keep only as much of the picture as it would in motion. A window calls
    /// this while indirect light builds up, which a long average would hide.
    pub fn refresh_picture(&mut self) {
        self.changed = true;
    }

    /// Waits until few enough frames are queued. Call it before each frame.
    pub fn pace(&mut self, gpu: &Gpu) -> Result<(), Error> {
        while self.in_flight.len() >= FRAMES_IN_FLIGHT {
            gpu.wait_for(self.in_flight.pop_front())?;
        }
        Ok(())
    }

    /// Waits for the picture and returns its linear, unexposed radiance, top row first.
    pub fn read_linear(&self, gpu: &mut Gpu) -> Result<Vec<[f32; 4]>, Error> {
        output::read_linear(gpu, self.screen().picture(), self.size())
    }

    /// Waits for the picture and returns it tone mapped in sRGB, with the stops that exposed it.
    pub fn read_display(&self, gpu: &mut Gpu, exposure: Exposure) -> Result<(Image, f32), Error> {
        let size = self.size();
        let (texels, stops) = output::read_display(gpu, self.screen().picture(), size, exposure)?;
        Ok((Image { size, texels }, stops))
    }

    /// Records the tone mapping of the picture into an `Rgba8Unorm` texture that holds sRGB, for a
    /// window. Automatic exposure goes the share `adaptation` of the way to the picture's own.
    pub fn display(
        &mut self,
        gpu: &mut Gpu,
        encoder: &mut wgpu::CommandEncoder,
        exposure: Exposure,
        adaptation: f32,
    ) -> Result<wgpu::TextureView, Error> {
        let last = self.screens.len() - 1;
        let (screen, plan) = (&mut self.screens[last], &mut self.plan);
        let (picture, size) = (screen.picture(), screen.size);
        let display = screen.display.get_or_insert_with(|| Display::new(plan, size));
        display.update(plan, picture, exposure, adaptation);
        let profiler = gpu.backend.profiler.take();
        let recorded = gpu.backend.record(plan, encoder);
        gpu.backend.profiler = profiler;
        Ok(recorded.and_then(|()| gpu.backend.view(display.texture).cloned())?)
    }

    /// Waits for the last frame and says what it shows at `pixel`. `None` for the sky, for a pixel
    /// outside the picture, and until there is a frame of the present size and structure.
    pub fn pick(&self, gpu: &mut Gpu, pixel: UVec2) -> Result<Option<Pick>, Error> {
        let screen = self.screen();
        match screen.last_camera.filter(|_| screen.can_pick && pixel.cmplt(screen.size).all()) {
            Some(camera) => pick::pick(
                gpu,
                &self.scene,
                &self.bindings(screen),
                camera.transform.translation,
                pixel,
            ),
            None => Ok(None),
        }
    }

    /// Bytes in the renderer's textures that [`voxlight_wgpu::Backend::allocations`] does not list.
    /// Those that it does list have labels that start with `render.`.
    pub fn imported_bytes(&self) -> u64 {
        let attachments = self.screens.iter().map(|screen| screen.raster.bytes).sum::<u64>();
        attachments + self.sky.bytes + self.scene.texture_bytes()
    }

    fn screen(&self) -> &Screen {
        &self.screens[self.screens.len() - 1]
    }

    fn bindings(&self, screen: &Screen) -> [Binding; 15] {
        let scene = self.scene.bindings();
        let own = [
            ("frame", self.frame_buffer.into()),
            ("lights", self.light_buffer.into()),
            ("visibility", screen.raster.visibility.into()),
            ("sky_image", self.sky.texture.into()),
            ("depth", screen.raster.depth.into()),
        ];
        std::array::from_fn(|i| if i < scene.len() { scene[i] } else { own[i - scene.len()] })
    }
}
