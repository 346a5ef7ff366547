//! A renderer that is set up as the options ask, and follows them when they change.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use voxlight::backend::{Gpu, PassTime, Profiler};
use voxlight::gi::{Baked, FogGrid, Gi};
use voxlight::glam::{Vec2, Vec3};
use voxlight::io::{self, ImageFormat};
use voxlight::render::{Rates, Renderer};
use voxlight::scene::{Camera, Light, Scene};
use voxlight::voxel::pool::GeometryPool;
use voxlight::vrs::Governor;
use voxlight::wgpu::DeviceType;

use super::Options;
use super::options::Brdf;

/// How the labels start of the renderer's memory, the rates', the back end's and sculpted volumes'.
const OTHER_THAN_GI: [&str; 4] = ["render.", "rates.", "params", "volume"];

/// Bytes in buffers and textures.
pub struct Memory {
    pub gi: u64,
    pub total: u64,
    pub by_label: BTreeMap<&'static str, u64>,
}

pub struct Studio {
    pub renderer: Renderer,
    options: Options,
    fog_grid: Option<FogGrid>,
    governor: Option<Governor>,
    is_software: bool,
}

/// Fails now if [`Studio::write_picture`] would fail later.
pub fn check_picture_path(path: &Path) -> Result<()> {
    ImageFormat::from_path(path)?;
    Ok(io::check_output(path)?)
}

pub fn is_software(gpu: &Gpu) -> bool {
    gpu.adapter.get_info().device_type == DeviceType::Cpu
}

/// Mesa's software driver may stamp a pass's start only once its work is done. It runs passes one
/// after another, so each starts where the last one ended.
fn close_gaps(passes: &mut [PassTime]) {
    for index in 1..passes.len() {
        passes[index].start_ms = passes[index - 1].end_ms;
    }
}

impl Studio {
    /// `sky` counts unless the options name an image. A failure leaves nothing on the device.
    pub fn new(
        gpu: &mut Gpu,
        options: &Options,
        shot: (&Scene, &Camera),
        sky: Vec3,
    ) -> Result<Self> {
        // The renderer would take seconds over a scene that lighting then refuses.
        if options.gi_settings().is_some() && options.baked.is_none() {
            let placed = shot.0.instances.iter().map(|instance| instance.mesh);
            GeometryPool::check_room(gpu.backend.capabilities(), &shot.0.meshes, placed)?;
        }
        let renderer = Renderer::new(gpu, shot.0, options.size)?;
        let mut studio = Self {
            renderer,
            options: options.clone(),
            fog_grid: None,
            governor: None,
            is_software: is_software(gpu),
        };
        let mut set_up = || {
            studio.fog_grid = options.effects.load_fog_grid(&mut studio.renderer)?;
            studio.renderer.set_sky(gpu, sky)?;
            studio.set_up(gpu, options, None, shot)
        };
        match set_up() {
            Ok(()) => Ok(studio),
            Err(error) => studio.renderer.free(gpu).map_err(Into::into).and(Err(error)),
        }
    }

    /// Those that are in effect.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Redoes only what `options` change, and says whether they change what is drawn. After a
    /// failure the earlier ones still hold.
    pub fn follow(
        &mut self,
        gpu: &mut Gpu,
        options: &Options,
        shot: (&Scene, &Camera),
    ) -> Result<bool> {
        // The renderer knows nothing of these.
        let Options { time, play, exposure, no_auto_exposure, .. } = *options;
        let old = Options { time, play, exposure, no_auto_exposure, ..self.options.clone() };
        let differs = old != *options;
        if differs {
            self.set_up(gpu, options, Some(&old), shot)?;
        }
        self.options.clone_from(options);
        Ok(differs)
    }

    fn set_up(
        &mut self,
        gpu: &mut Gpu,
        new: &Options,
        old: Option<&Options>,
        shot @ (scene, _): (&Scene, &Camera),
    ) -> Result<()> {
        let (renderer, settings) = (&mut self.renderer, new.gi_settings());
        let fit =
            |settings| new.effects.fitted(new.chosen_effects(), &settings, shot, self.fog_grid);
        let effects = settings.map(fit).transpose()?.unwrap_or_default();
        let has_timestamps = gpu.backend.profiler.is_some();
        let governor = new.rates.governor(has_timestamps)?;
        ensure!(
            has_timestamps || new.time_budget.is_none(),
            "--time-budget needs an adapter that has timestamps"
        );
        if let Some(profiler) = &mut gpu.backend.profiler {
            profiler.times_each_pass = new.time_each_pass;
        }
        renderer.resize(gpu, new.size)?;
        if let Some(path) = &new.sky_image
            && old.is_none_or(|old| old.sky_image != new.sky_image)
        {
            let sky = io::read_environment(path)?;
            let set = renderer.set_sky_image(gpu, sky.size, &sky.pixels);
            set.with_context(|| path.display().to_string())?;
        }
        if old.is_none_or(|old| (old.gi_settings(), &old.baked) != (settings, &new.baked)) {
            match (settings, &new.baked) {
                (None, _) => renderer.disable_gi(),
                (Some(settings), None) => renderer.enable_gi(gpu, scene, settings, None)?,
                (Some(settings), Some(path)) => {
                    let mut load = || -> Result<()> {
                        let baked = Baked::from_bytes(&std::fs::read(path)?)?;
                        Ok(renderer.enable_gi(gpu, scene, settings, Some(&baked))?)
                    };
                    load().with_context(|| path.display().to_string())?;
                }
            }
        }
        if old.is_some_and(Options::traces_paths) != new.traces_paths() {
            renderer.trace_paths(new.traces_paths().then_some(scene));
        }
        if old.is_none_or(|old| (old.show(), old.voxel_view()) != (new.show(), new.voxel_view())) {
            renderer.show(new.show());
            renderer.show_voxels(new.voxel_view());
        }
        renderer.set_effects(effects);
        renderer.shade_from_table(new.brdf == Brdf::Table);
        self.governor = governor;
        Ok(())
    }

    /// Waits until another frame may be drawn, and returns the passes of those that have finished.
    pub fn pace(&mut self, gpu: &mut Gpu) -> Result<Vec<Vec<PassTime>>> {
        self.renderer.pace(gpu)?;
        let take = || gpu.backend.profiler.as_mut().and_then(Profiler::take_frame);
        let mut finished: Vec<_> = std::iter::from_fn(take).collect();
        if self.is_software {
            finished.iter_mut().for_each(|passes| close_gaps(passes));
        }
        for passes in &finished {
            let time = |counts: fn(&str) -> bool| {
                let counted = passes.iter().filter(|pass| counts(pass.label));
                counted.map(PassTime::ms).sum::<f64>() as f32
            };
            self.renderer.report_gi_time(time(Gi::owns_pass));
            if let Some(governor) = &mut self.governor {
                governor.update(time(|_| true));
            }
        }
        Ok(finished)
    }

    /// `gaze` replaces that of the options, if rates follow one.
    pub fn draw(
        &mut self,
        gpu: &mut Gpu,
        cameras: &[Camera],
        lights: &[Light],
        gaze: Option<Vec2>,
    ) -> Result<()> {
        let steered = |rates: Rates| Rates {
            gaze: rates.gaze.map(|given| gaze.unwrap_or(given)),
            coarseness: self.governor.as_ref().map_or(rates.coarseness, Governor::coarseness),
            ..rates
        };
        self.renderer.set_rates(self.options.chosen_rates().map(steered))?;
        self.renderer.set_lights(lights);
        Ok(self.renderer.draw_views(gpu, cameras)?)
    }

    /// Returns the stops by which a PNG was exposed.
    pub fn write_picture(&self, gpu: &mut Gpu, path: &Path) -> Result<Option<f32>> {
        let size = self.renderer.size();
        match ImageFormat::from_path(path)? {
            ImageFormat::Exr => {
                io::write_exr(path, size, &self.renderer.read_linear(gpu)?)?;
                Ok(None)
            }
            ImageFormat::Png => {
                let (image, stops) = self.renderer.read_display(gpu, self.options.exposure())?;
                io::write_png(path, size, &image.texels)?;
                Ok(Some(stops))
            }
        }
    }

    pub fn memory(&self, gpu: &Gpu) -> Memory {
        let mut by_label = BTreeMap::new();
        for (label, bytes) in gpu.backend.allocations() {
            *by_label.entry(label).or_default() += bytes;
        }
        let is_gi = |label: &str| !OTHER_THAN_GI.iter().any(|start| label.starts_with(start));
        Memory {
            gi: by_label.iter().filter(|(label, _)| is_gi(label)).map(|(_, bytes)| bytes).sum(),
            total: by_label.values().sum::<u64>() + self.renderer.imported_bytes(),
            by_label,
        }
    }
}
