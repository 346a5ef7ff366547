//! The kernels that light a view, and their order.

use glam::UVec2;
use voxlight_plan::{DispatchBuilder, Groups, Kernel, Module, Plan, Shared, Texture};
use voxlight_vrs::{EVERY_PIXEL, SampledKernel, sampled_kernel};

use super::targets::{LightRay, PackedProbe, Targets};
use super::{Frame, PROBE_LANES, Surroundings, TILE, ViewParams};
use crate::effects::{EFFECT_PARAMS, Step};
use crate::lights::{LIGHTS, SKY};
use crate::math::{COLOR, SAMPLING};
use crate::trace::RAY;
use crate::{CONE, Gather, IRRADIANCE};

/// The probes that one workgroup traces or sums.
const GROUP_PROBES: UVec2 = UVec2::new(8, 4);
/// The rays of each that a workgroup traces: two for each thread.
const QUEUE_RAYS: u32 = 2 * PROBE_LANES;

static SCREEN: Module = Module::new(include_str!("screen.wgsl"))
    .imports(&[&COLOR, &SAMPLING, &EFFECT_PARAMS])
    .structs(&[ViewParams::LAYOUT])
    .constants(&[("TILE", TILE)]);
pub(crate) static PROBES: Module = Module::new(include_str!("probes.wgsl")).imports(&[&SCREEN]);
pub(crate) static FILTERED: Module =
    Module::new(include_str!("filtered.wgsl")).imports(&[&PROBES]).structs(&[PackedProbe::LAYOUT]);
pub(crate) static NEARBY: Module = Module::new(include_str!("nearby.wgsl")).imports(&[&FILTERED]);
pub(crate) static HISTORY: Module = Module::new(include_str!("history.wgsl")).imports(&[&SCREEN]);
pub(crate) static GLOSSY: Module = Module::new(include_str!("glossy.wgsl")).imports(&[&LIGHTS]);
static NORMALS: Module = Module::new(include_str!("normals.wgsl")).imports(&[&SCREEN]);
static PLACE: Module = Module::new(include_str!("place.wgsl")).imports(&[&PROBES, &RAY]);
static RAYS: Module = Module::new(include_str!("rays.wgsl"))
    .imports(&[&PROBES, &EVERY_PIXEL, &GLOSSY])
    .structs(&[LightRay::LAYOUT])
    .constants(&[
        ("PROBE_LANES", PROBE_LANES),
        ("GROUP_COLUMNS", GROUP_PROBES.x),
        ("GROUP_ROWS", GROUP_PROBES.y),
    ]);
static TRACE: Module = Module::new(include_str!("trace.wgsl"))
    .imports(&[&RAYS])
    .constants(&[("QUEUE_RAYS", QUEUE_RAYS)]);
static SAMPLED_LIGHTS: Module = Module::new(include_str!("sampled_lights.wgsl")).imports(&[&RAYS]);
static TRACED: Module = Module::new(include_str!("traced.wgsl")).imports(&[&PROBES]);
static SUM: Module = Module::new(include_str!("sum.wgsl")).imports(&[&RAYS, &TRACED]);
static FILTER: Module =
    Module::new(include_str!("filter.wgsl")).imports(&[&TRACED, &FILTERED, &EVERY_PIXEL]);
static RESOLVING: Module = Module::new(include_str!("resolve.wgsl")).imports(&[&NEARBY, &HISTORY]);
static AT_ONCE: Module = Module::new(include_str!("at_once.wgsl")).imports(&[&SCREEN]);
static CONES: Module = Module::new(include_str!("cones.wgsl")).imports(&[&AT_ONCE, &CONE, &SKY]);
static GRID: Module = Module::new(include_str!("grid.wgsl")).imports(&[&AT_ONCE, &IRRADIANCE]);

pub(crate) static LOOK_UP_GRID: SampledKernel = sampled_kernel!("light_pixels", GRID);
pub(crate) static NORMALS_FROM_DEPTH: SampledKernel =
    sampled_kernel!("normals_from_depth", NORMALS);
pub(crate) static PLACE_PROBES: SampledKernel = sampled_kernel!("place_probes", PLACE);
pub(crate) static TRACE_PROBES: Kernel = Kernel::new("trace_probes", &TRACE);
pub(crate) static SAMPLE_LIGHTS: Kernel = Kernel::new("sample_lights", &SAMPLED_LIGHTS);
pub(crate) static SUM_PROBES: Kernel = Kernel::new("sum_probes", &SUM);
pub(crate) static FILTER_NEAR: Kernel = Kernel::new("filter_near", &FILTER);
pub(crate) static FILTER_FAR: Kernel = Kernel::new("filter_far", &FILTER);
pub(crate) static RESOLVE: SampledKernel = sampled_kernel!("resolve", RESOLVING);
pub(crate) static TRACE_CONES: SampledKernel = sampled_kernel!("light_pixels", CONES);

/// `alongside` plans the effects' first two steps, each in the pass that it names.
pub(super) fn dispatch(
    plan: &mut Plan,
    world: &Surroundings,
    frame: &Frame,
    targets: &Targets,
    params: &ViewParams,
    alongside: impl Fn(&mut Plan, &'static str, Step),
) {
    let coverage = frame.coverage();
    let run = |dispatch: DispatchBuilder, more: &[(&'static str, Texture)], groups| {
        let mut dispatch = (dispatch.params(params).bind_all(world.bindings))
            .bind("depth", frame.depth)
            .bind("normals", frame.normals.unwrap_or(targets.derived_normals))
            .bind("probe_surfaces", targets.probe_surfaces)
            .bind("probe_starts", targets.probe_starts)
            .bind("traced_light", targets.traced_light)
            .bind("probe_hits", targets.probe_hits)
            .bind("light_rays", targets.light_rays)
            .bind("filtered_probes", targets.filtered_probes)
            .bind("earlier_diffuse", targets.earlier.diffuse)
            .bind("earlier_specular", targets.earlier.specular)
            .bind("earlier_geometry", targets.earlier.geometry);
        for &(name, texture) in more {
            dispatch = dispatch.bind(name, texture);
        }
        dispatch.run(groups);
    };
    let (pixels, probes) = (coverage.groups(), Groups::image(params.probes, TILE));
    let results = [
        ("diffuse_out", targets.current.diffuse),
        ("specular_out", targets.current.specular),
        ("geometry_out", targets.current.geometry),
    ];
    if frame.normals.is_none() {
        plan.pass("gi.normals");
        run(
            coverage.dispatch(plan, &NORMALS_FROM_DEPTH),
            &[("normals_out", targets.derived_normals)],
            pixels,
        );
    }
    if targets.shape.probes.is_none() {
        world.relighting.iter().for_each(|relighting| relighting.run(plan));
        let by_cones = world.settings.gather == Gather::Cones;
        plan.pass(if by_cones { "gi.cones" } else { "gi.look_up" });
        run(
            coverage.dispatch(plan, if by_cones { &TRACE_CONES } else { &LOOK_UP_GRID }),
            &results,
            pixels,
        );
        alongside(plan, "fx.trace", Step::Trace);
        return alongside(plan, "fx.filter", Step::Filter);
    }
    // Passes are shared with the world's work, so that they overlap it: each kernel is too
    // short to fill a large GPU, or ends on a few long rays.
    plan.pass("gi.prepare");
    run(
        coverage.dispatch(plan, &PLACE_PROBES),
        &[("surfaces_out", targets.probe_surfaces), ("starts_out", targets.probe_starts)],
        probes,
    );
    world.relighting.iter().for_each(|relighting| relighting.light_surfels(plan));
    plan.pass("gi.trace");
    let teams = (params.probes + GROUP_PROBES - 1) / GROUP_PROBES;
    if world.has_sampled_lights {
        let lanes = params.probes.map(|side| side.div_ceil(TILE)).extend(PROBE_LANES);
        run(plan.dispatch(&SAMPLE_LIGHTS), &[], Groups::Direct(lanes));
    }
    let queues = ((params.rounds + params.reflections) * PROBE_LANES).div_ceil(QUEUE_RAYS);
    run(plan.dispatch(&TRACE_PROBES), &[], Groups::Direct(teams.extend(queues)));
    alongside(plan, "gi.trace", Step::Trace);
    plan.pass("gi.filter");
    run(
        plan.dispatch(&SUM_PROBES),
        &[("light_out", targets.traced_light)],
        Groups::Direct(teams.extend(1)),
    );
    run(plan.dispatch(&FILTER_NEAR), &[("light_out", targets.narrow_light)], probes);
    alongside(plan, "gi.filter", Step::Filter);
    run(plan.dispatch(&FILTER_FAR), &[("traced_light", targets.narrow_light)], probes);
    plan.pass("gi.resolve");
    world.relighting.iter().for_each(|relighting| relighting.trace_grid(plan, "gi.resolve"));
    run(coverage.dispatch(plan, &RESOLVE), &results, pixels);
    world.relighting.iter().for_each(|relighting| relighting.spread_light(plan));
}
