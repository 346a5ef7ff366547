//! Gathers by rays from a sparse grid of screen probes.

mod partner;

use std::sync::Arc;

use glam::UVec2;
use voxlight_plan::{
    Binding, Buffer, DispatchBuilder, Format, Groups, Kernel, Module, Plan, Texture, shared_struct,
    wgsl,
};
use voxlight_vrs::{SampledKernel, sampled_kernel};

pub(crate) use self::partner::Partner;
use self::partner::PartnerParams;
use super::Results;
use crate::screen::{Allocator, ChangeDetector, PackedProbe, Screen, TILE, Targets, ViewParams};

/// A probe's rays of each kind come in rounds of this many.
const PROBE_LANES: u32 = 4;
/// The probes that one workgroup traces or sums.
const GROUP_COLUMNS: u32 = 8;
const GROUP_ROWS: u32 = 4;
/// The rays of each that a workgroup traces: two for each thread.
const QUEUE_RAYS: u32 = 2 * PROBE_LANES;

shared_struct! {
    struct ProbeParams {
        view: ViewParams,
        partner: PartnerParams,
        /// Rounds of diffuse rays: the usual number, and the most.
        rounds: u32,
        most_rounds: u32,
        /// Whether the coarsest rates are out of the viewer's gaze.
        is_foveated: u32,
        /// Whether rays are traced across the screen too.
        has_contacts: u32,
    }
}

shared_struct! {
    /// A ray to a sampled light.
    struct LightRay {
        /// As RGBE.
        light: u32,
        direction: u32,
    }
}

static SETUP: Module = wgsl!("setup.wgsl");
static PLACING: Module = wgsl!("place.wgsl");
static PARTNER: Module = wgsl!("partner.wgsl");
static STARTING: Module = wgsl!("start.wgsl");
static RAYS: Module = wgsl!("rays.wgsl");
static TRACING: Module = wgsl!("trace.wgsl");
static CONTACTS: Module = wgsl!("contacts.wgsl");
static SAMPLED_LIGHTS: Module = wgsl!("sampled_lights.wgsl");
static TRACED: Module = wgsl!("traced.wgsl");
static SUMMING: Module = wgsl!("sum.wgsl");
static FILTERING: Module = wgsl!("filter.wgsl");

static PLACE: SampledKernel = sampled_kernel!("place_probes", PLACING);
static START: Kernel = Kernel::new("start_probes", &STARTING);
static TRACE: Kernel = Kernel::new("trace_probes", &TRACING).with_long_tail();
static TRACE_CONTACTS: SampledKernel = sampled_kernel!("trace_contacts", CONTACTS);
static SAMPLE_LIGHTS: Kernel = Kernel::new("sample_lights", &SAMPLED_LIGHTS).with_long_tail();
static PASS_SHEETS: Kernel = Kernel::new("pass_sheets", &TRACING);
static SUM: Kernel = Kernel::new("sum_probes", &SUMMING);
static FILTER_NEAR: Kernel = Kernel::new("filter_near", &FILTERING);
static FILTER_FAR: Kernel = Kernel::new("filter_far", &FILTERING);
pub(super) const KERNELS: &[&Kernel] = &[
    &PLACE.every_pixel,
    &PLACE.listed,
    &START,
    &TRACE,
    &TRACE_CONTACTS.every_pixel,
    &TRACE_CONTACTS.listed,
    &SAMPLE_LIGHTS,
    &PASS_SHEETS,
    &SUM,
    &FILTER_NEAR,
    &FILTER_FAR,
];

#[derive(Debug)]
pub(super) struct ProbeTargets {
    surfaces: Texture,
    setups: Texture,
    starts: Texture,
    hits: Buffer,
    contacts: Buffer,
    light_rays: Buffer,
    traced: Texture,
    narrowly_filtered: Texture,
    filtered: Buffer,
    changes: ChangeDetector,
    /// Tells a [`Partner`] when they have been freed.
    life: Arc<()>,
}

impl ProbeTargets {
    fn new(new: &mut Allocator, screen: &Screen, probes: UVec2, hit_bytes: usize) -> Self {
        let with_contacts = if screen.keeps_history() { probes } else { UVec2::ONE };
        Self {
            surfaces: new.image("probe_surfaces", probes, Format::Rgba32Uint),
            setups: new.image("probe_setups", probes, Format::R32Uint),
            starts: new.image("probe_starts", probes, Format::Rgba32Uint),
            hits: new.buffer("probe_hits", probes, hit_bytes),
            contacts: new.buffer("probe_contacts", with_contacts, hit_bytes),
            light_rays: new.buffer(
                "light_rays",
                probes,
                size_of::<[LightRay; PROBE_LANES as usize]>(),
            ),
            traced: new.image("traced_light", probes, Format::Rgba32Uint),
            narrowly_filtered: new.image("narrow_light", probes, Format::Rgba32Uint),
            filtered: new.buffer("filtered_probes", probes, size_of::<PackedProbe>()),
            changes: ChangeDetector::new(new, screen, probes),
            life: Arc::default(),
        }
    }
}

/// A frame's probes, ready for pixels to read.
pub(super) struct FilteredProbes {
    pub view: ViewParams,
    pub filtered: Buffer,
    /// How much of each tile's history still holds.
    pub blend_shares: [Binding; 1],
}

#[derive(Debug, Default)]
pub(super) struct ProbeGather {
    /// By the number of probes, the bytes of each one's hits, and whether history is kept.
    pub targets: Targets<(UVec2, usize, bool), ProbeTargets>,
}

impl ProbeGather {
    /// Picks the frame's probes, and where their rays start. It takes light from `earlier` if that is
    /// its other eye, and else takes its place.
    pub fn place<'a>(
        &'a mut self,
        plan: &mut Plan,
        screen: &'a Screen<'a>,
        results: &'a Results,
        earlier: &mut Option<Partner>,
        rows: u32,
        rays: u32,
    ) -> PlacedProbes<'a> {
        let rounds = rays.div_ceil(PROBE_LANES);
        let most_rounds = rounds + u32::from(screen.keeps_history());
        let hit_words = (most_rounds + 1) * PROBE_LANES * (1 + u32::from(screen.has_sheets));
        let hit_bytes = size_of::<u32>() * hit_words as usize;
        let least_spacing = screen.settings.max_rows.map_or(0, |most| most.div_ceil(rows)).max(2);
        let (view, probes) = screen.probe_grid(rows, least_spacing, hit_bytes);
        let targets = self.targets.fit(plan, (probes, hit_bytes, screen.keeps_history()), |new| {
            ProbeTargets::new(new, screen, probes, hit_bytes)
        });
        let is_foveated = screen.frame.samples.is_some_and(|samples| samples.follows_gaze()).into();
        let has_contacts = screen.has_picture().into();
        let other_eye = earlier.as_ref().filter(|it| it.suits(screen, &view, targets));
        let (partner, partner_bindings) = Partner::inputs(other_eye, screen, targets);
        if other_eye.is_none() {
            *earlier = Some(Partner::new(screen, view, targets));
        }
        let params = ProbeParams { view, partner, rounds, most_rounds, is_foveated, has_contacts };
        let probes = PlacedProbes { screen, params, targets, results, partner_bindings };
        probes.place(plan);
        probes
    }
}

pub(super) struct PlacedProbes<'a> {
    screen: &'a Screen<'a>,
    params: ProbeParams,
    targets: &'a ProbeTargets,
    results: &'a Results,
    partner_bindings: [Binding; 3],
}

impl PlacedProbes<'_> {
    /// The grid, and how much of each tile's history held when that was last worked out.
    pub fn blend_shares(&self) -> (ViewParams, [Binding; 1]) {
        (self.params.view, self.targets.changes.output())
    }

    pub fn light(self, plan: &mut Plan) -> FilteredProbes {
        let (view, blend_shares) = self.blend_shares();
        self.trace(plan);
        self.sum(plan);
        plan.pass("gi.probes.changes");
        self.targets.changes.detect(plan, self.screen, view);
        self.filter(plan);
        FilteredProbes { filtered: self.targets.filtered, blend_shares, view }
    }

    /// A thread for each probe.
    fn probes(&self) -> Groups {
        Groups::image(self.params.view.probes, TILE)
    }

    /// Workgroups that each take a few probes, with a team of threads for every one.
    fn teams(&self) -> UVec2 {
        let group = UVec2::new(GROUP_COLUMNS, GROUP_ROWS);
        (self.params.view.probes + group - 1) / group
    }

    fn dispatch<'p>(&self, plan: &'p mut Plan, kernel: &'static Kernel) -> DispatchBuilder<'p> {
        (self.screen.dispatch(plan, kernel).params(&self.params))
            .bind("probe_surfaces", self.targets.surfaces)
            .bind("probe_setups", self.targets.setups)
            .bind("probe_starts", self.targets.starts)
    }

    fn place(&self, plan: &mut Plan) {
        plan.pass("gi.probes.place");
        (self.screen.dispatch_sampled(plan, &PLACE).params(&self.params))
            .bind("previous_diffuse", self.results.diffuse.previous(self.params.view.sequence))
            .bind("surfaces_out", self.targets.surfaces)
            .bind_all(&self.partner_bindings)
            .bind("setups_out", self.targets.setups)
            .run(self.probes());
        self.dispatch(plan, &START).bind("starts_out", self.targets.starts).run(self.probes());
    }

    fn trace(&self, plan: &mut Plan) {
        let ProbeParams { view, most_rounds, .. } = self.params;
        // Layers of rays come first. The later ones are mostly idle, and a software driver gives each
        // core one stretch of a dispatch.
        let layered = |layers, groups: UVec2| Groups::Direct([layers, groups.x, groups.y].into());
        let each = |rays| layered(rays, view.probes.map(|side| side.div_ceil(TILE)));
        let rays = (most_rounds + view.reflections) * PROBE_LANES;
        if self.screen.has_picture() {
            plan.pass("gi.probes.contacts");
            (self.screen.dispatch_sampled(plan, &TRACE_CONTACTS).params(&self.params))
                .bind("probe_surfaces", self.targets.surfaces)
                .bind("probe_setups", self.targets.setups)
                .bind("previous_diffuse", self.results.diffuse.previous(view.sequence))
                .bind("probe_contacts", self.targets.contacts)
                .run(each(rays));
        }
        plan.pass("gi.probes.trace");
        let mut run = |kernel, groups| {
            self.dispatch(plan, kernel).bind("probe_hits", self.targets.hits).run(groups);
        };
        run(&TRACE, layered(rays.div_ceil(QUEUE_RAYS), self.teams()));
        if self.screen.has_sheets {
            run(&PASS_SHEETS, each(rays));
        }
        // These rays are shorter, so they come last.
        if self.screen.has_sampled_lights {
            self.dispatch(plan, &SAMPLE_LIGHTS)
                .bind("light_rays", self.targets.light_rays)
                .run(each(PROBE_LANES));
        }
    }

    /// Also marks the surfels that were met as seen.
    fn sum(&self, plan: &mut Plan) {
        plan.pass("gi.probes.sum");
        self.dispatch(plan, &SUM)
            .bind("probe_hits", self.targets.hits)
            .bind("probe_contacts", self.targets.contacts)
            .bind("light_rays", self.targets.light_rays)
            .bind_all(&self.partner_bindings)
            .bind("light_out", self.targets.traced)
            .bind_all(&self.targets.changes.input())
            .run(Groups::Direct(self.teams().extend(1)));
    }

    fn filter(&self, plan: &mut Plan) {
        plan.pass("gi.probes.filter");
        self.dispatch(plan, &FILTER_NEAR)
            .bind("probe_light", self.targets.traced)
            .bind("light_out", self.targets.narrowly_filtered)
            .run(self.probes());
        self.dispatch(plan, &FILTER_FAR)
            .bind("probe_light", self.targets.narrowly_filtered)
            .bind("filtered_probes", self.targets.filtered)
            .run(self.probes());
    }
}
