//! From probes to pixels, in the one pass of gathering that runs on all of them.

use glam::{UVec2, UVec3};
use voxlight_plan::{Kernel, Module, Plan, shared_struct, wgsl};
use voxlight_vrs::{SampledKernel, sampled_kernel};

use super::Results;
use super::probes::FilteredProbes;
use super::reflections::FilteredReflections;
use crate::screen::{Screen, ViewParams};

shared_struct! {
    struct ResolveParams {
        view: ViewParams,
        /// The `probes`, `probe_offset` and `probe_spacing` of sharp reflections.
        sharp_probes: UVec2,
        sharp_offset: UVec2,
        padding: UVec3,
        sharp_spacing: u32,
    }
}

static RESOLVING: Module = wgsl!("resolve.wgsl");
static SHARP: Module = wgsl!("sharp.wgsl");
/// A build of its own, so that a view with no sharp reflections spends no registers on them.
static BLURRED: Module =
    Module::new("fn sharp_light(pixel: Pixel) -> SharpLight { return SharpLight(); }")
        .imports(&[&RESOLVING]);
static RESOLVE: SampledKernel = sampled_kernel!("resolve", BLURRED);
static RESOLVE_SHARP: SampledKernel = sampled_kernel!("resolve", SHARP);
pub(super) const KERNELS: &[&Kernel] =
    &[&RESOLVE.every_pixel, &RESOLVE.listed, &RESOLVE_SHARP.every_pixel, &RESOLVE_SHARP.listed];

/// Also reads the previous results, and writes the geometry for the next frame.
pub(super) fn resolve(
    plan: &mut Plan,
    screen: &Screen,
    probes: &FilteredProbes,
    sharp: Option<FilteredReflections>,
    results: &Results,
) {
    let (view, grid) = (probes.view, sharp.as_ref().map_or(probes.view, |sharp| sharp.view));
    let params = ResolveParams {
        view,
        sharp_probes: grid.probes,
        sharp_offset: grid.probe_offset,
        padding: UVec3::ZERO,
        sharp_spacing: grid.probe_spacing,
    };
    let kernel = if sharp.is_some() { &RESOLVE_SHARP } else { &RESOLVE };
    plan.pass("gi.resolve");
    (screen.dispatch_sampled(plan, kernel).params(&params))
        .bind("filtered_probes", probes.filtered)
        .bind_all(&probes.blend_shares)
        .bind_all(sharp.as_ref().map_or(&[], |sharp| &sharp.bindings))
        .bind("previous_diffuse", results.diffuse.previous(view.sequence))
        .bind("previous_specular", results.specular.previous(view.sequence))
        .bind_all(&results.outputs(view.sequence))
        .bind("geometry_out", screen.geometry_out)
        .run(screen.pixels());
}
