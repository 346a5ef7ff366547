//! Lights each pixel on its own, with no probes and no history.

use voxlight_plan::{Kernel, Module, Plan, wgsl};
use voxlight_vrs::{SampledKernel, sampled_kernel};

use super::Results;
use crate::screen::{Screen, ScreenParams};

static LIGHT_PIXELS: Module = wgsl!("light_pixels.wgsl");
static CONES: Module = wgsl!("cones.wgsl");
static GRID: Module = wgsl!("grid.wgsl");
static TRACE_CONES: SampledKernel = sampled_kernel!("light_pixels", CONES);
static LOOK_UP_GRID: SampledKernel = sampled_kernel!("light_pixels", GRID);
pub(super) const KERNELS: &[&Kernel] = &[
    &TRACE_CONES.every_pixel,
    &TRACE_CONES.listed,
    &LOOK_UP_GRID.every_pixel,
    &LOOK_UP_GRID.listed,
];

/// Reads the radiance pyramid.
pub(super) fn trace_cones(plan: &mut Plan, screen: &Screen, results: &Results) {
    plan.pass("gi.cones");
    light_pixels(plan, screen, results, &TRACE_CONES);
}

/// Reads the probe grid.
pub(super) fn look_up_grid(plan: &mut Plan, screen: &Screen, results: &Results) {
    plan.pass("gi.look_up");
    light_pixels(plan, screen, results, &LOOK_UP_GRID);
}

fn light_pixels(
    plan: &mut Plan,
    screen: &Screen,
    results: &Results,
    kernel: &'static SampledKernel,
) {
    (screen.dispatch_sampled(plan, kernel).params(&ScreenParams { view: screen.view }))
        .bind_all(&results.outputs(screen.view.sequence))
        .run(screen.pixels());
}
