//! Global illumination in one call, for an engine on wgpu.

mod error;
mod input;
mod view;

use std::ops::{Deref, DerefMut};

use voxlight_gi::{Gi, Settings};
use voxlight_wgpu::{Backend, PassTime, Profiler};

pub use self::error::{Error, Input, TextureFault};
pub use self::input::{LastPicture, ViewInput};
pub use self::view::ViewLight;
use self::view::ViewState;

/// Global illumination for one world, on the host's device.
///
/// It dereferences to [`Gi`], whose methods edit the scene, the settings and the controls. Dropping
/// it frees all its GPU memory.
///
/// ```
/// # use voxlight::glam::{DAffine3, Mat4};
/// # use voxlight::{ViewInput, Voxlight, gi::Settings, scene::Scene, wgpu};
/// # fn run(
/// #     (device, queue, scene): (wgpu::Device, wgpu::Queue, Scene),
/// #     (mut encoder, depth): (wgpu::CommandEncoder, wgpu::TextureView),
/// #     (camera, projection): (DAffine3, Mat4),
/// # ) -> Result<(), voxlight::Error> {
/// let mut gi = Voxlight::new(&device, &queue, Settings::default())?;
/// gi.add_scene(&scene)?;
///
/// // Each frame, after the depth pass:
/// if let Some(light) = gi.light(&mut encoder, &ViewInput::new(&depth, camera, projection))? {
///     // Shade with `albedo * light.diffuse`, in place of ambient light.
/// }
/// # Ok(()) }
/// ```
pub struct Voxlight {
    gi: Gi,
    backend: Backend,
    device: wgpu::Device,
    queue: wgpu::Queue,
    views: Vec<ViewState>,
    is_ready: bool,
    is_timed: bool,
    pass_times: Vec<PassTime>,
}

impl Voxlight {
    /// An empty, dark world. The device needs no feature and only the default limits.
    ///
    /// It returns at once, and kernels compile in the background.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        settings: Settings,
    ) -> Result<Self, Error> {
        Self::with_cache(device, queue, settings, None)
    }

    /// As [`Self::new`], with the host's [pipeline cache](Backend::set_pipeline_cache).
    pub fn with_cache(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        settings: Settings,
        cache: Option<wgpu::PipelineCache>,
    ) -> Result<Self, Error> {
        let mut backend = Backend::new(device);
        let gi = Gi::new(settings, backend.capabilities())?;
        if let Some(cache) = cache {
            backend.set_pipeline_cache(cache);
        }
        backend.warm_up(voxlight_gi::kernels());
        let (views, is_ready, is_timed, pass_times) = Default::default();
        let (device, queue) = (device.clone(), queue.clone());
        Ok(Self { gi, backend, device, queue, views, is_ready, is_timed, pass_times })
    }

    /// Waits for the kernels, so that the next frame is lit: for a loading screen or a tool.
    pub fn wait_until_ready(&mut self) {
        self.backend.finish_warm_up();
    }

    /// Records one frame's indirect light into `encoder`, which the host must then submit.
    ///
    /// It gives `None`, and records nothing, while kernels are still compiling. Use your own ambient
    /// light until then.
    pub fn light(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        input: &ViewInput,
    ) -> Result<Option<ViewLight>, Error> {
        Ok(self.light_views(encoder, std::slice::from_ref(input))?.and_then(|mut all| all.pop()))
    }

    /// As [`Self::light`], for all the views of a frame: two eyes, a split screen, a mirror.
    ///
    /// A view's history goes with its place in `inputs`, so keep their order, or [`Self::cut`]. Views
    /// past the end of `inputs` are freed.
    pub fn light_views(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        inputs: &[ViewInput],
    ) -> Result<Option<Vec<ViewLight>>, Error> {
        inputs.iter().try_for_each(ViewInput::validate)?;
        self.is_ready = self.is_ready || self.backend.is_warm();
        if !self.is_ready {
            return Ok(None);
        }
        let has_lit_fog = |input: &ViewInput| input.effects.fog.is_some_and(|fog| fog.indirect);
        self.gi.set_needs_irradiance(inputs.iter().any(has_lit_fog));
        self.take_times();
        let Self { gi, backend, views, .. } = self;
        views.drain(inputs.len().min(views.len())..).for_each(|view| view.free(gi.plan()));
        views.resize_with(inputs.len(), ViewState::new);
        if !inputs.is_empty() {
            gi.update_for(&inputs.iter().map(ViewInput::viewpoint).collect::<Vec<_>>())?;
        }
        let planned = views.iter_mut().zip(inputs);
        let planned = planned.map(|(view, input)| view.plan(gi, backend, input));
        let planned = planned.collect::<Result<Vec<_>, _>>()?;
        backend.record(gi.plan(), encoder)?;
        if let Some(profiler) = &mut backend.profiler {
            profiler.end_frame(encoder);
        }
        let lights = views.iter().zip(planned).map(|(view, it)| view.light(backend, it));
        Ok(Some(lights.collect::<Result<_, _>>()?))
    }

    /// Has the view at `index` forget earlier frames, for a camera cut. [`Self::light`]'s is 0.
    pub fn cut(&mut self, index: usize) {
        self.views.get_mut(index).into_iter().for_each(ViewState::cut);
    }

    /// The back end, which has the resources that [`Gi::bindings`] names and a list of allocations.
    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    /// Turns [`Self::pass_times`] on or off. Under a time budget it is on anyway.
    pub fn set_timed(&mut self, is_timed: bool) {
        self.is_timed = is_timed;
    }

    /// The GPU's time for each pass of the last timed frame that has finished. It stays empty on a
    /// device without `TIMESTAMP_QUERY`.
    pub fn pass_times(&self) -> &[PassTime] {
        &self.pass_times
    }

    /// Keeps a profiler while one is needed, and reports its frames for the time budget.
    fn take_times(&mut self) {
        let Self { gi, backend: Backend { profiler, .. }, device, queue, .. } = self;
        if !self.is_timed && gi.settings().time_budget.is_none() {
            *profiler = None;
        } else if profiler.is_none() {
            *profiler = Profiler::new(device, queue);
        }
        while let Some(passes) = profiler.as_mut().and_then(Profiler::take_frame) {
            let times = passes.iter().filter(|pass| Gi::owns_pass(pass.label)).map(PassTime::ms);
            if let Some(total) = times.reduce(|sum, time| sum + time) {
                gi.report_time(total as f32);
                self.pass_times = passes;
            }
        }
    }
}

impl Deref for Voxlight {
    type Target = Gi;

    fn deref(&self) -> &Gi {
        &self.gi
    }
}

impl DerefMut for Voxlight {
    fn deref_mut(&mut self) -> &mut Gi {
        &mut self.gi
    }
}
