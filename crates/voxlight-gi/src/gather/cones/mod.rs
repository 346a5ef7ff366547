//! Gathers by cones from each pixel, with no probes and no history.

use voxlight_plan::{Kernel, Module, Plan, wgsl};
use voxlight_vrs::{SampledKernel, sampled_kernel};

use super::Results;
use crate::screen::{Screen, ScreenParams};

static CONES: Module = wgsl!("cones.wgsl");
static TRACE: SampledKernel = sampled_kernel!("trace_cones", CONES);
pub(super) const KERNELS: &[&Kernel] = &[&TRACE.every_pixel, &TRACE.listed];

/// Reads the radiance pyramid.
pub(super) fn trace(plan: &mut Plan, screen: &Screen, results: &Results) {
    plan.pass("gi.cones");
    (screen.dispatch_sampled(plan, &TRACE).params(&ScreenParams { view: screen.view }))
        .bind_all(&results.outputs(screen.view.sequence))
        .run(screen.pixels());
}
