//! Times and scores frames of a moving scene, drawn as `voxlight render` draws them.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use voxlight::backend::{Gpu, Profiler};
use voxlight::glam::{UVec2, Vec2};
use voxlight::render::{LinearPicture, REFERENCE_FRAMES, SHIMMER_FRAMES};
use voxlight::scene::Camera;

use super::Args;
use super::cases::Scale;
use super::counts::Counts;
use super::row::Measurement;
use super::scores::{Scores, flip};
use super::subject::Subject;
use super::yardsticks::wake;
use crate::render::timing::{Timing, is_raster};
use crate::render::{Options, SECONDS_PER_FRAME, Studio};
use crate::report::median;

/// The gaze circles once a second, at this share of the picture from its middle.
const GAZE_RADIUS: f32 = 0.02;
/// Between a person's eyes, in metres.
const EYE_GAP: f64 = 0.064;
/// While the voxels' light builds up the picture does not matter, and is this many times narrower.
const WARM_UP_SHRINK: u32 = 8;
/// A scene of more triangles spends most of a frame in the rasteriser, and gets fewer frames.
const HEAVY_TRIANGLES: u64 = 5_000_000;
/// Error is measured on a picture shrunk by a whole factor to at least this many rows.
const REFERENCE_ROWS: u32 = 270;
/// All that a software adapter has time for. The reference's own noise then adds to the error.
const SMALL_REFERENCE_FRAMES: u32 = 16;

/// The passes that a case's figure sums.
#[derive(Clone, Copy)]
pub enum Counted {
    /// GI and effects.
    Lighting,
    /// All but rasterising.
    Frame,
}

impl Counted {
    fn has(self, label: &str) -> bool {
        match self {
            Self::Lighting => voxlight::gi::Gi::owns_pass(label),
            Self::Frame => !is_raster(label),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Feature {
    pub name: &'static str,
    /// Those of `voxlight render`, for the case and for its baseline.
    pub options: &'static str,
    pub baseline: Option<&'static str>,
    pub counted: Counted,
    /// What the counted passes cannot avoid reading and writing.
    pub pixel_bytes: u32,
    /// Whether the path tracer draws what it should look like.
    pub is_scored: bool,
}

pub struct Run {
    pub feature: Feature,
    pub size: UVec2,
    pub eyes: u32,
}

/// What one run of frames took.
struct Times {
    timing: Timing,
    details: Value,
}

/// Draws one subject's cases with one renderer, and each baseline and reference only once.
pub struct Runner<'a> {
    scale: Scale,
    args: &'a Args,
    studio: Option<Studio>,
    /// What the device held before the studio came, such as the voxelizer's working memory.
    foreign_bytes: u64,
    /// By options, size and eyes.
    times: HashMap<(&'static str, UVec2, u32), Times>,
    /// Each with the camera that saw it, and when.
    references: Vec<(Camera, f64, LinearPicture)>,
    /// The moment of the last frame that was drawn.
    seconds: f64,
}

impl Times {
    fn of(&self, counted: Counted) -> impl Iterator<Item = f64> {
        self.timing.sums(move |label| counted.has(label))
    }
}

impl<'a> Runner<'a> {
    pub fn new(scale: Scale, args: &'a Args) -> Self {
        let (times, references) = Default::default();
        Self { scale, args, studio: None, foreign_bytes: 0, times, references, seconds: 0.0 }
    }

    /// Frees the renderer. Another case would make a new one.
    pub fn finish(&mut self, gpu: &mut Gpu) -> Result<()> {
        self.studio.take().into_iter().try_for_each(|studio| Ok(studio.renderer.free(gpu)?))
    }

    pub fn measure(
        &mut self,
        gpu: &mut Gpu,
        subject: &mut Subject,
        run: &Run,
        name: &str,
    ) -> Result<Measurement> {
        let Feature { options, baseline, counted, pixel_bytes, is_scored, .. } = run.feature;
        let (key, is_scored) =
            (|options| (options, run.size, run.eyes), is_scored && !self.args.times_only);
        let is_counted = !self.args.times_only;
        if is_counted || self.args.pictures.is_some() || !self.times.contains_key(&key(options)) {
            let times = self.play(gpu, subject, options, run, 0)?;
            self.times.insert(key(options), times);
        }
        if let Some((studio, folder)) = self.studio.as_ref().zip(self.args.pictures.as_ref()) {
            studio.write_picture(gpu, &folder.join(name.replace('/', "-") + ".png"))?;
        }
        let scores = is_scored.then(|| self.score(gpu, subject, run)).transpose()?;
        let counts = is_counted.then(|| self.count(gpu, subject, run)).transpose()?;
        if let Some(options) = baseline.filter(|&options| !self.times.contains_key(&key(options))) {
            let times = self.play(gpu, subject, options, run, 0)?;
            self.times.insert(key(options), times);
        }
        let times = &self.times[&key(options)];
        let baseline = baseline.map(|options| (options, &self.times[&key(options)]));
        let mut details = times.details.clone();
        details["frame_ms"] = json!(median(times.of(Counted::Frame)));
        details["baseline_frame_ms"] =
            json!(baseline.and_then(|(_, it)| median(it.of(Counted::Frame))));
        Ok(Measurement {
            ms: median(times.of(counted)).context("no frame was timed")?,
            worst_ms: times.of(counted).reduce(f64::max),
            scores,
            counts,
            baseline: baseline.and_then(|(name, it)| Some((name, median(it.of(counted))?))),
            bytes: run.size.as_u64vec2().element_product() * u64::from(pixel_bytes * run.eyes),
            details,
        })
    }

    fn studio(&mut self) -> Result<&mut Studio> {
        self.studio.as_mut().context("nothing has been drawn")
    }

    /// Scores the run that has just been played.
    fn score(&mut self, gpu: &mut Gpu, subject: &mut Subject, run: &Run) -> Result<Scores> {
        let shrink = (run.size.y / REFERENCE_ROWS).max(1);
        let picture = LinearPicture::read(gpu, &self.studio()?.renderer)?.shrunk(shrink);
        let camera = eye(subject.camera(), run.eyes - 1);
        let flip = flip(self.reference(gpu, subject, camera, picture.size)?, &picture);
        // Two runs that end at one moment differ only by their noise, even where the light changes.
        let indirect = format!("{} --show indirect", run.feature.options);
        let mut last_picture = |lead| -> Result<_> {
            self.play(gpu, subject, &indirect, run, lead)?;
            Ok(LinearPicture::read(gpu, &self.studio()?.renderer)?)
        };
        Ok(Scores { flip, shimmer: last_picture(0)?.shimmer(&last_picture(SHIMMER_FRAMES)?) })
    }

    /// Goes on with the run that has just been played. Levels take turns, so it takes several frames.
    fn count(&mut self, gpu: &mut Gpu, subject: &mut Subject, run: &Run) -> Result<Counts> {
        let (frames, start) = (self.scale.choose(1, 8), self.seconds);
        let studio = self.studio()?;
        let draw = |gpu: &mut Gpu| {
            (1..=frames).try_for_each(|frame| {
                studio.pace(gpu)?;
                let seconds = start + f64::from(frame) * SECONDS_PER_FRAME;
                subject.pose(seconds);
                draw_eyes(gpu, studio, subject, run.eyes, seconds)
            })
        };
        Counts::measure(gpu, frames, |label| run.feature.counted.has(label), draw)
    }

    /// The path tracer's picture of the subject as it is now.
    fn reference(
        &mut self,
        gpu: &mut Gpu,
        subject: &Subject,
        camera: Camera,
        size: UVec2,
    ) -> Result<&LinearPicture> {
        let wanted = (camera, self.seconds, size);
        let known = self.references.iter().position(|it| (it.0, it.1, it.2.size) == wanted);
        if known.is_none() {
            let paths = self.scale.choose(SMALL_REFERENCE_FRAMES, REFERENCE_FRAMES);
            let (studio, options) = (self.studio()?, Options::from_words("--gi reference")?);
            studio.follow(gpu, &Options { size, ..options }, (subject.scene(), &camera))?;
            for _ in 0..paths {
                studio.pace(gpu)?;
                studio.draw(gpu, &[camera], subject.lights(), None)?;
            }
            let picture = LinearPicture::read(gpu, &studio.renderer)?;
            self.references.push((camera, self.seconds, picture));
        }
        Ok(&self.references[known.unwrap_or(self.references.len() - 1)].2)
    }

    /// Frames in which light builds up, and frames that are timed.
    fn frames(&self, subject: &Subject, options: &Options) -> (u32, u32) {
        if !options.builds_up() {
            return (0, self.scale.choose(2, 8));
        }
        let is_heavy = subject.scene().triangle_count() > HEAVY_TRIANGLES;
        let timed = if subject.is_flown() {
            240
        } else if is_heavy {
            12
        } else {
            40
        };
        self.scale.choose((1, 3), (60, timed))
    }

    /// Plays the subject from a cold start, which is `lead` frames before its time 0.
    fn play(
        &mut self,
        gpu: &mut Gpu,
        subject: &mut Subject,
        words: &str,
        run: &Run,
        lead: u32,
    ) -> Result<Times> {
        let (size, time_each_pass) = (run.size, self.args.time_each_pass);
        let options = Options { size, time_each_pass, ..Options::from_words(words)? };
        let tiny = (run.size / WARM_UP_SHRINK).max(UVec2::ONE);
        let moment = |frame: u32| (f64::from(frame) - f64::from(lead)) * SECONDS_PER_FRAME;
        subject.pose(moment(0));
        let (camera, (warming, timed)) = (subject.camera(), self.frames(subject, &options));
        // With no GI between two runs, neither finds the other's light.
        let (unlit, shot) = (
            Options { size: tiny, ..Options::from_words("--gi off")? },
            (subject.scene(), &camera),
        );
        let studio = match &mut self.studio {
            Some(studio) => studio,
            none => {
                let studio = none.insert(Studio::new(gpu, &unlit, shot, subject.sky())?);
                self.foreign_bytes = studio.memory(gpu).gi;
                studio
            }
        };
        studio.follow(gpu, &unlit, shot)?;
        studio.renderer.update(subject.scene(), &[])?;
        gpu.backend.profiler = Profiler::new(&gpu.device, &gpu.queue);
        studio.follow(gpu, &Options { size: tiny, ..options.clone() }, shot)?;
        wake(gpu)?;

        // The first frames at full size make their textures, and start their history.
        let skipped = warming + lead + self.scale.choose(1, 8);
        let mut timing = Timing::skipping(skipped);
        for frame in 0..skipped + timed {
            timing.add_gpu(studio.pace(gpu)?);
            self.seconds = moment(frame);
            subject.pose(self.seconds);
            let camera = subject.camera();
            if frame == warming {
                studio.follow(gpu, &options, (subject.scene(), &camera))?;
            }
            let start = Instant::now();
            draw_eyes(gpu, studio, subject, run.eyes, self.seconds)?;
            timing.add_cpu(start.elapsed());
        }
        gpu.wait()?;
        timing.add_gpu(studio.pace(gpu)?);
        let (scene, rates) = (subject.scene(), studio.renderer.read_rates(gpu)?);
        let details = json!({
            "options": words,
            "frames": timed,
            "triangles": scene.triangle_count(),
            "instances": scene.instances.len(),
            "lights": subject.lights().len(),
            "gi_bytes": studio.memory(gpu).gi.saturating_sub(self.foreign_bytes),
            "shaded_fraction": rates.map_or(1.0, |rates| rates.shaded_fraction),
            "cpu_ms": timing.cpu_ms(),
            "passes": timing.passes(),
        });
        Ok(Times { timing, details })
    }
}

fn draw_eyes(
    gpu: &mut Gpu,
    studio: &mut Studio,
    subject: &Subject,
    count: u32,
    seconds: f64,
) -> Result<()> {
    let eyes: Vec<_> = (0..count).map(|index| eye(subject.camera(), index)).collect();
    studio.renderer.update(subject.scene(), &[])?;
    let gaze = 0.5 + GAZE_RADIUS * Vec2::from_angle(std::f32::consts::TAU * seconds as f32);
    studio.draw(gpu, &eyes, subject.lights(), Some(gaze))
}

fn eye(mut camera: Camera, index: u32) -> Camera {
    let right = camera.transform.x_axis;
    camera.transform.translation += right * EYE_GAP * f64::from(index);
    camera
}
