//! Anti-aliasing: the mean of jittered frames while nothing changes, and reprojection in motion.

use glam::UVec2;
use voxlight_plan::{Binding, Format, Module, Plan, Texture, TextureDesc, shared_struct, wgsl};
use voxlight_vrs::{Coverage, SampledKernel, Target, sampled_kernel};

/// The longest mean under a moving gaze, and so the frames that a pixel needs to catch up with it.
const GAZE_FRAMES: u32 = 64;

shared_struct! {
    struct BlendParams {
        /// 1 if the last frame was averaged, which decides what its alpha means.
        was_at_rest: u32,
        /// 1 if each pixel at full rate goes by its own count of frames.
        follows_gaze: u32,
        has_earlier_samples: u32,
        weight: f32,
    }
}

static MODULE: Module = wgsl!("history.wgsl");
pub(crate) static AVERAGE_FRAMES: SampledKernel = sampled_kernel!("average_frames", MODULE);
pub(crate) static REPROJECT_FRAMES: SampledKernel = sampled_kernel!("reproject_frames", MODULE);

pub(crate) struct History {
    /// The newer first.
    pictures: [Texture; 2],
    /// Under rates, the last frame's samples. They lie packed, so are quicker to read than its picture.
    samples: Option<Texture>,
    coverage: Option<Coverage>,
    desc: TextureDesc,
    /// Frames since the last restart, and since the last of either a restart or motion.
    frames: u32,
    still_frames: u32,
    is_at_rest: bool,
    /// Counts down from the gaze's last move.
    gaze_frames: u32,
}

impl History {
    pub fn new(plan: &mut Plan, size: UVec2) -> Self {
        let desc = TextureDesc::image(size, Format::Rgba32Float);
        let pictures = [(); 2].map(|()| plan.create_texture("render.history", desc));
        Self {
            pictures,
            samples: None,
            coverage: None,
            desc,
            frames: 0,
            still_frames: 0,
            is_at_rest: false,
            gaze_frames: 0,
        }
    }

    pub fn picture(&self) -> Texture {
        self.pictures[0]
    }

    /// A texture of the same kind that holds nothing of use until the next frame.
    pub fn spare(&self) -> Texture {
        self.pictures[1]
    }

    pub fn free(self, plan: &mut Plan) {
        self.pictures.into_iter().chain(self.samples).for_each(|texture| plan.free(texture));
    }

    pub fn restart(&mut self) {
        (self.frames, self.still_frames) = (0, 0);
    }

    /// For when the gaze has moved. That changes rates and nothing else, so nothing is reprojected.
    pub fn follow_gaze(&mut self) {
        (self.still_frames, self.gaze_frames) = (self.still_frames.min(GAZE_FRAMES), GAZE_FRAMES);
    }

    pub fn add(
        &mut self,
        plan: &mut Plan,
        bindings: &[Binding],
        radiance: Texture,
        changed: bool,
        coverage: Coverage,
    ) {
        let moving = changed && self.frames > 0;
        self.frames = self.frames.saturating_add(1);
        let (kernel, weight) = if moving {
            self.still_frames = 1;
            (&REPROJECT_FRAMES, (self.frames as f32).recip())
        } else {
            self.still_frames = self.still_frames.saturating_add(1);
            (&AVERAGE_FRAMES, (self.still_frames as f32).recip())
        };
        let was_at_rest = std::mem::replace(&mut self.is_at_rest, !moving);
        self.gaze_frames = self.gaze_frames.saturating_sub(1);
        let follows = self.coverage.replace(coverage).is_some_and(|last| coverage.follows(&last));
        let samples = self.samples.filter(|_| follows && coverage.list().is_some());
        self.pictures.reverse();
        plan.pass("anti_alias");
        coverage
            .dispatch(plan, kernel)
            .params(&BlendParams {
                was_at_rest: was_at_rest.into(),
                follows_gaze: (self.gaze_frames > 0 && samples.is_some()).into(),
                has_earlier_samples: samples.is_some().into(),
                weight,
            })
            .bind_all(bindings)
            .bind("current", radiance)
            .bind("history", self.pictures[1])
            .bind("earlier_samples", samples.unwrap_or(self.pictures[1]))
            .bind("blended", self.pictures[0])
            .run(coverage.groups());
        // Blending comes first so that it too costs only the samples' share.
        if let Some(list) = coverage.list() {
            self.pictures.reverse();
            list.reconstruct(plan, self.pictures[1], Target::Rgba32Float(self.pictures[0]));
            let spare = self.samples.replace(self.pictures[1]);
            self.pictures[1] =
                spare.unwrap_or_else(|| plan.create_texture("render.history", self.desc));
        }
    }
}
