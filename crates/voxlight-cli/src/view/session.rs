//! What the viewer shows, and one turn of its loop.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use voxlight::gi::SETTLING_FRAMES;
use voxlight::glam::{UVec2, Vec2};
use voxlight::render::warm_up_frames;
use voxlight::scene::{Camera, Light};
use winit::window::Window;

use super::canvas::{Canvas, window_size};
use super::input::Hands;
use super::meters::Meters;
use super::pilot::Pilot;
use super::sculpt::Sculptor;
use super::world::World;
use super::{Args, panel};
use crate::arguments::has_extension;
use crate::render::options::Gi;
use crate::render::{Options, SECONDS_PER_FRAME, Stage, Studio, is_software};

/// Once nothing has changed for this many frames the picture is done, and the GPU rests.
const RESTING_FRAMES: u32 = 2 * SETTLING_FRAMES;
const RESTING_PATHS: u32 = 1 << 16;
/// The time constant of automatic exposure, in seconds.
const ADAPTATION_SECONDS: f64 = 0.3;
/// A longer frame, such as one that compiles kernels, counts as this many seconds.
const LONGEST_STEP: f64 = 0.1;
/// At full size a software adapter would take seconds for each frame.
const SOFTWARE_SCALE: f32 = 0.25;

/// All that lives on the device.
pub struct Graphics {
    pub canvas: Canvas,
    pub studio: Studio,
    pub sculptor: Sculptor,
    /// What the last frame was drawn from.
    drawn: Option<(Camera, Vec<Light>, Option<Vec2>)>,
}

pub struct Session {
    /// As the user wants them. The next frame brings the renderer into line.
    pub options: Options,
    /// The picture's pixels for each of the window's, along a side.
    pub scale: f32,
    pub world: World,
    pub pilot: Pilot,
    pub hands: Hands,
    pub meters: Meters,
    /// What is said at the foot of the window.
    pub notice: Option<String>,
    pub shows_panel: bool,
    pub is_closing: bool,
    /// Frames drawn in all, and since the last change.
    pub frames: u32,
    pub still_frames: u32,
    pub last_frame: Option<u32>,
    output: Option<PathBuf>,
    /// Whether `scale` is yet to be suited to the adapter.
    chooses_scale: bool,
    /// The options and scale of the last frame that was drawn.
    proven: (Options, f32),
    loading: Option<JoinHandle<Result<(Options, Stage)>>>,
    last_redraw: Instant,
}

/// The options for another file: those that belong to one file start over.
fn for_file(options: &Options, scene: Option<PathBuf>) -> Options {
    Options { scene, camera: 0, time: 0.0, baked: None, ..options.clone() }
}

impl Session {
    pub fn new(args: &Args, stage: Stage) -> Self {
        let mut options = args.options.clone();
        if options.gi == Gi::Reference {
            (options.gi, options.compares) = (Gi::On, true);
        }
        let world = World::new(stage, options.time);
        Self {
            scale: args.scale.unwrap_or(1.0),
            chooses_scale: args.scale.is_none(),
            pilot: Pilot::new(world.stage.camera()),
            hands: Hands::new(&world),
            world,
            meters: Meters::default(),
            notice: None,
            shows_panel: true,
            is_closing: false,
            frames: 0,
            still_frames: 0,
            last_frame: options.frames,
            output: args.output.clone(),
            proven: (options.clone(), 1.0),
            options,
            loading: None,
            last_redraw: Instant::now(),
        }
    }

    pub fn open_graphics(&mut self, window: &Arc<Window>) -> Result<Graphics> {
        let mut canvas = Canvas::open(window)?;
        if std::mem::take(&mut self.chooses_scale) && is_software(&canvas.gpu) {
            self.scale = SOFTWARE_SCALE;
        }
        self.fit(window);
        let (shot, sky) = ((&self.world.scene, &self.pilot.camera), self.world.stage.sky);
        let studio = Studio::new(&mut canvas.gpu, &self.options, shot, sky)?;
        self.start_showing(window);
        Ok(Graphics { canvas, studio, sculptor: Sculptor::default(), drawn: None })
    }

    pub fn go_back_to_what_worked(&mut self) {
        // Memory is the likeliest lack, and a window that has grown the likeliest cause.
        let (grown, proven) =
            (self.options.size.element_product(), self.proven.0.size.element_product());
        (self.options, self.scale) = self.proven.clone();
        self.scale *= (proven as f32 / grown as f32).sqrt().min(1.0);
    }

    fn start_showing(&mut self, window: &Window) {
        (self.world.has_moved, self.still_frames) = (false, 0);
        window.set_title(&format!("voxlight: {}", self.world.stage.name));
        window.request_redraw();
    }

    fn fit(&mut self, window: &Window) {
        let size = window_size(window).max(UVec2::ONE).as_vec2();
        let scale = self.scale.min(voxlight::render::MAX_SIDE as f32 / size.max_element());
        self.options.size = (size * scale).round().as_uvec2().max(UVec2::ONE);
        self.pilot.aspect = f64::from(size.x / size.y);
    }

    pub fn warn(&mut self, error: &anyhow::Error) {
        eprintln!("warning: {error:#}");
        self.notice = Some(format!("{error:#}"));
    }

    /// Whether the picture is as good as it gets.
    pub fn is_resting(&self) -> bool {
        let enough = if self.options.traces_paths() { RESTING_PATHS } else { RESTING_FRAMES };
        self.still_frames >= enough && self.last_frame.is_none()
    }

    /// An error means that `graphics` has to be made anew.
    pub fn redraw(&mut self, graphics: &mut Graphics) -> Result<()> {
        let Some(target) = graphics.canvas.acquire()? else { return Ok(()) };
        let since =
            std::mem::replace(&mut self.last_redraw, Instant::now()).elapsed().as_secs_f64();
        let seconds = since.min(if self.is_resting() { SECONDS_PER_FRAME } else { LONGEST_STEP });
        self.fit(&graphics.canvas.window);
        self.attempt(|session| session.finish_loading(graphics));
        self.attempt(|session| session.work_hands(graphics, seconds));
        self.animate(seconds);
        self.follow_options(graphics);
        self.draw(graphics)?;

        let Graphics { canvas, studio, .. } = graphics;
        let mut encoder = canvas.gpu.device.create_command_encoder(&Default::default());
        let adaptation = 1.0 - (-since / ADAPTATION_SECONDS).exp() as f32;
        let exposure = self.options.exposure();
        let picture =
            studio.renderer.display(&mut canvas.gpu, &mut encoder, exposure, adaptation)?;
        let memory = studio.memory(&canvas.gpu);
        canvas.present(target, (encoder, picture), |ui| panel::show(ui, self, studio, &memory));
        if !self.is_resting() || self.loading.is_some() || self.options != *studio.options() {
            canvas.window.request_redraw();
        }
        Ok(())
    }

    /// Does something that the user asked for. A failure is told, and the viewer goes on.
    pub fn attempt(&mut self, action: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = action(self) {
            self.warn(&error);
        }
    }

    fn animate(&mut self, seconds: f64) {
        let duration = self.world.stage.asset.duration();
        if self.options.play && duration > 0.0 {
            self.options.time = (self.options.time + seconds).rem_euclid(duration);
        }
        self.world.pose(self.options.time);
        if !self.pilot.is_steered {
            self.pilot.camera = self.world.stage.camera();
        }
    }

    fn follow_options(&mut self, Graphics { canvas, studio, .. }: &mut Graphics) {
        match studio.follow(&mut canvas.gpu, &self.options, (&self.world.scene, &self.pilot.camera))
        {
            Ok(true) => self.still_frames = 0,
            Ok(false) => {}
            Err(error) => {
                self.options = studio.options().clone();
                self.warn(&error);
            }
        }
    }

    fn draw(&mut self, Graphics { canvas, studio, drawn, .. }: &mut Graphics) -> Result<()> {
        let (gpu, scene) = (&mut canvas.gpu, &self.world.scene);
        studio.pace(gpu)?.iter().for_each(|frame| self.meters.add_frame(frame));
        let moved = std::mem::take(&mut self.world.has_moved);
        if moved {
            studio.renderer.update(scene, &[])?;
        }
        let gaze = self.options.chosen_rates().and_then(|rates| rates.gaze).and(self.hands.gaze());
        let now = (self.pilot.camera, scene.lights.clone(), gaze);
        if drawn.replace(now) != *drawn || moved {
            self.still_frames = 0;
        }
        if self.is_resting() {
            return Ok(());
        }
        let builds_up = studio.renderer.gi().is_some() && !self.options.traces_paths();
        if builds_up && self.still_frames < warm_up_frames(SETTLING_FRAMES) {
            studio.renderer.refresh_picture();
        }
        studio.draw(gpu, &[self.pilot.camera], &scene.lights, gaze)?;
        (self.frames, self.still_frames) =
            (self.frames.saturating_add(1), self.still_frames.saturating_add(1));
        self.proven = (self.options.clone(), self.scale);
        Ok(())
    }

    /// Starts reading a scene, or takes an image as the sky.
    pub fn open_file(&mut self, path: &Path) {
        if has_extension(path, "hdr") || has_extension(path, "exr") {
            self.options.sky_image = Some(path.into());
        } else {
            let options = for_file(&self.options, Some(path.into()));
            self.notice = Some(format!("Reading {}", path.display()));
            let load = move || Stage::load(&options).map(|stage| (options, stage));
            self.loading = Some(std::thread::spawn(load));
        }
    }

    /// The old scene stays until the new one has drawn a frame.
    fn finish_loading(
        &mut self,
        Graphics { canvas, studio, sculptor, .. }: &mut Graphics,
    ) -> Result<()> {
        let Some(thread) = self.loading.take_if(|thread| thread.is_finished()) else {
            return Ok(());
        };
        let (asked, stage) = thread.join().map_err(|_| anyhow!("the file could not be read"))??;
        let options = for_file(&self.options, asked.scene);
        let (gpu, camera, world) = (&mut canvas.gpu, stage.camera(), World::new(stage, 0.0));
        let name = || world.stage.name.clone();
        let mut new = Studio::new(gpu, &options, (&world.scene, &camera), world.stage.sky)
            .with_context(name)?;
        if let Err(error) =
            new.draw(gpu, &[camera], &world.scene.lights, None).and_then(|()| Ok(gpu.wait()?))
        {
            new.renderer.free(gpu).with_context(name)?;
            return Err(error.context(name()));
        }
        let old = std::mem::replace(studio, new);
        self.pilot = Pilot { aspect: self.pilot.aspect, ..Pilot::new(camera) };
        self.hands.enter(&world);
        (self.proven.0, self.options, self.world, self.notice) =
            (options.clone(), options, world, None);
        self.start_showing(&canvas.window);
        old.renderer.free(gpu)?;
        sculptor.clear(gpu)
    }

    pub fn save_picture(&mut self, Graphics { canvas, studio, .. }: &mut Graphics) -> Result<()> {
        let mut numbered =
            (1..u32::MAX).map(|number| PathBuf::from(format!("voxlight-{number}.png")));
        let path = self.output.clone().or_else(|| numbered.find(|path| !path.exists()));
        let path = path.context("every name for a picture is taken")?;
        studio.write_picture(&mut canvas.gpu, &path)?;
        self.notice = Some(format!("Saved {}", path.display()));
        Ok(())
    }
}
