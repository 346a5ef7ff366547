//! Occlusion, soft shadows, fog and sharp reflections.
//!
//! Each traces rays from a sparse grid of pixels, as indirect light does, and shares what they find
//! among neighbours and frames.

pub(crate) mod fog;
mod options;
pub(crate) mod reflections;
mod stage;
pub(crate) mod visibility;

use glam::{Mat4, UVec2};
use voxlight_plan::{Binding, Module, Plan, Shared, shared_struct};

pub use fog::FogGrid;
use fog::FogParams;
pub use options::{Effects, Fog, FogShape, MAX_SHADOWS, ScreenLight, SizedLight};
pub use reflections::is_sharpened;
pub(crate) use stage::Step;
use stage::{Stage, Work};
use visibility::ShadowParams;

use crate::error::{Error, require};
use crate::gather::{Surroundings, ViewParams, probe_spacing};
use crate::{Frame, Lighting, Settings};

shared_struct! {
    /// Each effect fills its own part.
    pub(crate) struct EffectParams {
        clip_from_position: Mat4,
        shadows: [ShadowParams; MAX_SHADOWS],
        fog: FogParams,
        /// 0 with no occlusion.
        occlusion_radius: f32,
        /// Channels up to the last that has a light.
        shadow_count: u32,
        /// From the earlier picture to this frame's exposure.
        picture_scale: f32,
        has_metal: u32,
    }
}

const STEPS: [Step; 3] = [Step::Trace, Step::Filter, Step::Resolve];

pub(crate) static EFFECT_PARAMS: Module =
    Module::new("").structs(&[ShadowParams::LAYOUT, FogParams::LAYOUT, EffectParams::LAYOUT]);

/// What the effects of one view keep from frame to frame.
#[derive(Debug, Default)]
pub(crate) struct Stages {
    visibility: Stage,
    fog: Stage,
    reflections: Stage,
}

/// What an effect needs of a frame and of its view.
pub(crate) struct Job<'a> {
    pub world: &'a Surroundings<'a>,
    pub frame: &'a Frame,
    /// The effects of the frame before.
    pub earlier: &'a Effects,
    pub params: &'a ViewParams,
    /// The depth, the normals and the earlier frame's geometry.
    pub screen: &'a [Binding],
}

impl Job<'_> {
    /// The parameters for about `rows` rows of probes, and the size of their textures.
    fn grid(&self, rows: u32, most_kept: f32) -> (ViewParams, UVec2) {
        let spacing = probe_spacing(self.frame.size, rows);
        let params = ViewParams {
            rounds: self.frame.effects.rays,
            diffuse_kept: self.params.diffuse_kept.min(most_kept),
            specular_kept: self.params.specular_kept.min(most_kept),
            ..self.params.with_probes(spacing)
        };
        (params, self.frame.size.map(|side| side.div_ceil(spacing)))
    }
}

impl Stages {
    /// Refuses effects that are out of range, or that the settings cannot give.
    pub fn check(frame: &Frame, settings: &Settings) -> Result<(), Error> {
        let effects = &frame.effects;
        effects.validate()?;
        require(
            settings.wants_irradiance() || !effects.fog.is_some_and(|fog| fog.indirect),
            "fog with indirect light needs Settings::irradiance",
        )?;
        require(
            effects.reflections.is_none()
                || settings.can_sharpen_reflections() && frame.normals.is_some(),
            "sharp reflections need normals, Settings::reflections, and rays with history",
        )
    }

    /// Starts a frame of occlusion and shadows, if it has any. They need no light, so their first two
    /// steps can run beside the probes'.
    pub fn begin(&mut self, plan: &mut Plan, job: &Job, lighting: &mut Lighting) -> Option<Work> {
        visibility::prepare(&mut self.visibility, plan, job, lighting)
    }

    pub fn run_begun(&self, plan: &mut Plan, job: &Job, begun: &Work, step: Step) {
        self.visibility.run(plan, job, begun, step);
    }

    /// Adds the other effects that the frame asks for to `lighting`, and frees the rest.
    pub fn finish(
        &mut self,
        plan: &mut Plan,
        job: &Job,
        begun: Option<&Work>,
        lighting: &mut Lighting,
    ) {
        if let Some(work) = reflections::prepare(&mut self.reflections, plan, job, lighting) {
            for (step, label) in
                STEPS.into_iter().zip(["gi.reflect", "gi.reflect.filter", "gi.reflect.resolve"])
            {
                plan.pass(label);
                self.reflections.run(plan, job, &work, step);
            }
        }
        // Fog's rays wait on memory's latency and this resolve on its bandwidth, so they overlap well.
        let fog = fog::prepare(&mut self.fog, plan, job, lighting);
        let steps = [
            ("fx.trace", &self.fog, fog.as_ref(), Step::Trace),
            (
                if fog.is_some() { "fx.trace" } else { "fx.resolve" },
                &self.visibility,
                begun,
                Step::Resolve,
            ),
            ("fx.filter", &self.fog, fog.as_ref(), Step::Filter),
            ("fx.resolve", &self.fog, fog.as_ref(), Step::Resolve),
        ];
        for (label, stage, work, step) in steps {
            if let Some(work) = work {
                plan.pass(label);
                stage.run(plan, job, work, step);
            }
        }
    }

    pub fn bytes(&self) -> u64 {
        self.visibility.bytes() + self.fog.bytes() + self.reflections.bytes()
    }

    pub fn free(&mut self, plan: &mut Plan) {
        for stage in [&mut self.visibility, &mut self.fog, &mut self.reflections] {
            stage.free(plan);
        }
    }
}
