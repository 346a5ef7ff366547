//! Anti-aliasing: the mean of jittered frames while nothing changes, and reprojection in motion.

use glam::{UVec2, Vec3};
use voxlight_plan::{Binding, Format, Module, Plan, Shared, Texture, TextureDesc, shared_struct};
use voxlight_vrs::{Coverage, SampledKernel, Target, sampled_kernel};

use crate::scene::SURFACE;

/// A new frame's share of those parts of a changing picture that stay in place.
const MOVING_WEIGHT: f32 = 0.2;

shared_struct! {
    struct BlendParams {
        padding: Vec3,
        weight: f32,
    }
}

static MODULE: Module =
    Module::new(include_str!("history.wgsl")).imports(&[&SURFACE]).structs(&[BlendParams::LAYOUT]);
pub(crate) static AVERAGE_FRAMES: SampledKernel = sampled_kernel!("average_frames", MODULE);
pub(crate) static REPROJECT_FRAMES: SampledKernel = sampled_kernel!("reproject_frames", MODULE);

pub(crate) struct History {
    /// The newer first.
    pictures: [Texture; 2],
    /// Frames since the last restart, and since the last of either a restart or motion.
    frames: u32,
    still_frames: u32,
}

impl History {
    pub fn new(plan: &mut Plan, size: UVec2) -> Self {
        let desc = TextureDesc::image(size, Format::Rgba32Float);
        let pictures = [(); 2].map(|()| plan.create_texture("render.history", desc));
        Self { pictures, frames: 0, still_frames: 0 }
    }

    pub fn picture(&self) -> Texture {
        self.pictures[0]
    }

    /// A texture of the same kind that holds nothing of use until the next frame.
    pub fn spare(&self) -> Texture {
        self.pictures[1]
    }

    pub fn restart(&mut self) {
        (self.frames, self.still_frames) = (0, 0);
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
            (&REPROJECT_FRAMES, MOVING_WEIGHT.max((self.frames as f32).recip()))
        } else {
            self.still_frames = self.still_frames.saturating_add(1);
            (&AVERAGE_FRAMES, (self.still_frames as f32).recip())
        };
        self.pictures.reverse();
        plan.pass("anti_alias");
        coverage
            .dispatch(plan, kernel)
            .params(&BlendParams { padding: Vec3::ZERO, weight })
            .bind_all(bindings)
            .bind("current", radiance)
            .bind("history", self.pictures[1])
            .bind("blended", self.pictures[0])
            .run(coverage.groups());
        // Blending comes first so that it too costs only the samples' share.
        if let Some(list) = coverage.list() {
            self.pictures.reverse();
            list.reconstruct(plan, self.pictures[1], Target::Rgba32Float(self.pictures[0]));
        }
    }
}
