//! Finds out, tile by tile, how much of a stage's history still holds.

use glam::UVec2;
use voxlight_plan::{Binding, Buffer, Format, Groups, Module, Plan, Texture, wgsl};
use voxlight_vrs::{SampledKernel, sampled_kernel};

use super::{Allocator, History, Screen, ScreenParams, TILE, ViewParams};
use crate::math::Trend;

/// WGSL for the kernel that traces a stage's probes, to report what they found.
pub(crate) static SIGNALS: Module = wgsl!("signals.wgsl");
/// WGSL for the kernel that blends with history.
pub(crate) static BLEND_SHARES: Module = wgsl!("blend_shares.wgsl");
static DETECTING: Module = wgsl!("detect.wgsl");
pub(super) static DETECT: SampledKernel = sampled_kernel!("detect_changes", DETECTING);

/// It follows two signals, such as diffuse and specular light.
#[derive(Debug)]
pub(crate) struct ChangeDetector {
    /// The first signal's texels, and below them the second's.
    signals: Texture,
    trends: History<Buffer>,
    blend_shares: Texture,
}

impl ChangeDetector {
    pub const PROBE_BYTES: usize = size_of::<[Trend; 2]>();

    /// For a view that keeps no history, it takes next to no memory and does nothing.
    pub fn new(new: &mut Allocator, screen: &Screen, probes: UVec2) -> Self {
        let probes = if screen.keeps_history() { probes } else { UVec2::ONE };
        Self {
            signals: new.image("signals", probes * UVec2::new(1, 2), Format::Rgba16Float),
            trends: new.buffer_history("trends", probes, Self::PROBE_BYTES),
            blend_shares: new.image("blend_shares", probes, Format::Rgba16Float),
        }
    }

    /// What a kernel that imports [`SIGNALS`] writes.
    pub fn input(&self) -> [Binding; 1] {
        [("signals_out", self.signals.into())]
    }

    /// What a kernel that imports [`BLEND_SHARES`] reads.
    pub fn output(&self) -> [Binding; 1] {
        [("blend_shares", self.blend_shares.into())]
    }

    /// Reads the signals and the previous trends, and writes the trends and the blend shares.
    pub fn detect(&self, plan: &mut Plan, screen: &Screen, view: ViewParams) {
        if screen.keeps_history() {
            (screen.dispatch_sampled(plan, &DETECT).params(&ScreenParams { view }))
                .bind("signals", self.signals)
                .bind("previous_trends", self.trends.previous(view.sequence))
                .bind("trends_out", self.trends.current(view.sequence))
                .bind("shares_out", self.blend_shares)
                .run(Groups::image(view.probes, TILE));
        }
    }
}
