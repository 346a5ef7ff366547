//! Lays fog over the shaded picture, or shows an effect's texture in its place.

use glam::{Mat4, UVec2, Vec4};
use voxlight_plan::{Module, Plan, Texture, shared_struct, wgsl};
use voxlight_vrs::{Coverage, SampledKernel, sampled_kernel};

use crate::Show;
use crate::indirect::Indirect;

shared_struct! {
    struct ComposeParams {
        color_from_layer: Mat4,
        size: UVec2,
        offset: f32,
        /// 1 if the shaded picture shows through the layer's alpha.
        see_through: f32,
    }
}

const WHITE_FRAMES: f32 = 256.0;

static MODULE: Module = wgsl!("compose.wgsl");
pub(crate) static COMPOSE: SampledKernel = sampled_kernel!("compose", MODULE);

/// An effect's texture, and how it is shown.
pub(crate) struct Layer {
    texture: Texture,
    params: ComposeParams,
}

impl Layer {
    /// `None` if the picture is the shaded one as it is.
    pub fn choose(show: Show, indirect: &Indirect, pre_exposure: f32, size: UVec2) -> Option<Self> {
        let scaled = |scale| Mat4::from_diagonal(Vec4::splat(scale));
        let mean_of = |channels: Vec4| {
            let share = channels / channels.element_sum();
            Mat4::from_cols_array_2d(&share.to_array().map(|share| [share; 4]))
        };
        let used_shadows = Vec4::from(indirect.soft_lights.cmpne(glam::UVec4::MAX));
        let (texture, color_from_layer, offset) = match show {
            Show::Final | Show::Direct | Show::Fog => {
                (indirect.fog?, scaled(pre_exposure.recip()), 0.0)
            }
            Show::Occlusion => (indirect.occlusion?, mean_of(Vec4::W), 0.0),
            Show::BentNormal => (indirect.occlusion?, scaled(0.5), 0.5),
            Show::Shadow => (indirect.shadows?, mean_of(used_shadows), 0.0),
            Show::History => (indirect.diffuse?, mean_of(Vec4::W) / WHITE_FRAMES, 0.0),
            Show::Indirect | Show::Specular => return None,
        };
        let see_through = matches!(show, Show::Final | Show::Direct).into();
        Some(Self {
            texture,
            params: ComposeParams { color_from_layer, size, offset, see_through },
        })
    }

    pub fn compose(&self, plan: &mut Plan, shaded: Texture, composed: Texture, coverage: Coverage) {
        plan.pass("fx.compose");
        (coverage.dispatch(plan, &COMPOSE).params(&self.params))
            .bind("layer", self.texture)
            .bind("shaded", shaded)
            .bind("composed", composed)
            .run(coverage.groups());
    }
}
