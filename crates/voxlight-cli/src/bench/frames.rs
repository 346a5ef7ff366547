//! Times frames of a moving scene, drawn as `voxlight render` draws them.

use std::collections::HashMap;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use voxlight::backend::{Gpu, Profiler};
use voxlight::glam::UVec2;
use voxlight::scene::Camera;

use super::cases::Scale;
use super::row::Measurement;
use super::subject::Subject;
use super::yardsticks::wake;
use crate::render::timing::{Timing, is_effect, is_gi, is_raster};
use crate::render::{Options, SECONDS_PER_FRAME, Studio};
use crate::report::median;

/// Between a person's eyes, in metres.
const EYE_GAP: f64 = 0.064;
/// While the voxels' light builds up the picture does not matter, and is this many times narrower.
const WARM_UP_SHRINK: u32 = 8;
/// A scene of more triangles spends most of a frame in the rasteriser, and gets fewer frames.
const HEAVY_TRIANGLES: u64 = 5_000_000;

/// The passes that a case's figure sums.
#[derive(Clone, Copy)]
pub enum Counted {
    /// GI and effects.
    Lighting,
    /// All but rasterising.
    Frame,
}

pub struct Shoot {
    /// Those of `voxlight render`, for the case and for its baseline.
    pub options: &'static str,
    pub baseline: Option<&'static str>,
    pub counted: Counted,
    /// What the counted passes cannot avoid reading and writing.
    pub pixel_bytes: u32,
    pub size: UVec2,
    pub eyes: u32,
}

/// What one run of frames took.
struct Take {
    timing: Timing,
    details: Value,
}

/// Draws one subject's cases with one renderer, and each set of options only once.
pub struct Filming<'a> {
    scale: Scale,
    pictures: Option<&'a Path>,
    studio: Option<Studio>,
    /// What the device held before the studio came, such as the voxelizer's working memory.
    foreign_bytes: u64,
    takes: HashMap<(&'static str, UVec2, u32), Take>,
}

impl Take {
    fn times(&self, counted: Counted) -> impl Iterator<Item = f64> {
        self.timing.sums(move |label| match counted {
            Counted::Lighting => is_gi(label) || is_effect(label),
            Counted::Frame => !is_raster(label),
        })
    }
}

impl<'a> Filming<'a> {
    pub fn new(scale: Scale, pictures: Option<&'a Path>) -> Self {
        Self { scale, pictures, studio: None, foreign_bytes: 0, takes: HashMap::new() }
    }

    /// Frees the renderer. Another case would make a new one.
    pub fn finish(&mut self, gpu: &mut Gpu) -> Result<()> {
        self.studio.take().into_iter().try_for_each(|studio| Ok(studio.renderer.free(gpu)?))
    }

    pub fn measure(
        &mut self,
        gpu: &mut Gpu,
        subject: &mut Subject,
        shoot: &Shoot,
        name: &str,
    ) -> Result<Measurement> {
        let key = |options| (options, shoot.size, shoot.eyes);
        for options in [shoot.options].into_iter().chain(shoot.baseline) {
            let folder = self.pictures.filter(|_| options == shoot.options);
            if folder.is_some() || !self.takes.contains_key(&key(options)) {
                let take = self.film(gpu, subject, options, shoot)?;
                self.takes.insert(key(options), take);
            }
            if let Some((studio, folder)) = self.studio.as_ref().zip(folder) {
                studio.write_picture(gpu, &folder.join(name.replace('/', "-") + ".png"))?;
            }
        }
        let take = &self.takes[&key(shoot.options)];
        let baseline = shoot.baseline.map(|options| (options, &self.takes[&key(options)]));
        let mut details = take.details.clone();
        details["frame_ms"] = json!(median(take.times(Counted::Frame)));
        details["baseline_frame_ms"] =
            json!(baseline.and_then(|(_, it)| median(it.times(Counted::Frame))));
        Ok(Measurement {
            ms: median(take.times(shoot.counted)).context("no frame was timed")?,
            worst_ms: take.times(shoot.counted).reduce(f64::max),
            baseline: baseline
                .and_then(|(name, it)| Some((name, median(it.times(shoot.counted))?))),
            bytes: shoot.size.as_u64vec2().element_product()
                * u64::from(shoot.pixel_bytes * shoot.eyes),
            details,
        })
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

    fn film(
        &mut self,
        gpu: &mut Gpu,
        subject: &mut Subject,
        words: &str,
        shoot: &Shoot,
    ) -> Result<Take> {
        let options = Options { size: shoot.size, ..Options::from_words(words)? };
        let tiny = (shoot.size / WARM_UP_SHRINK).max(UVec2::ONE);
        subject.pose(0.0);
        let camera = subject.camera();
        let (warming, timed) = self.frames(subject, &options);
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
        studio.follow(gpu, &Options { size: tiny, ..options.clone() }, shot)?;
        wake(gpu)?;
        gpu.backend.profiler = Profiler::new(&gpu.device, &gpu.queue);

        // The first frames at full size make their textures, and start their history.
        let skipped = warming + self.scale.choose(1, 8);
        let mut timing = Timing::skipping(skipped);
        for frame in 0..skipped + timed {
            timing.add_gpu(studio.pace(gpu)?);
            subject.pose(f64::from(frame) * SECONDS_PER_FRAME);
            let camera = subject.camera();
            if frame == warming {
                studio.follow(gpu, &options, (subject.scene(), &camera))?;
            }
            let eyes: Vec<_> = (0..shoot.eyes).map(|index| eye(camera, index)).collect();
            let start = Instant::now();
            studio.renderer.update(subject.scene(), &[])?;
            studio.draw(gpu, &eyes, subject.lights(), None)?;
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
        Ok(Take { timing, details })
    }
}

fn eye(mut camera: Camera, index: u32) -> Camera {
    let right = camera.transform.x_axis;
    camera.transform.translation += right * EYE_GAP * f64::from(index);
    camera
}
