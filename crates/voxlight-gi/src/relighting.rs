//! The end of an update, which waits so that it can run beside a view's rays.

use voxlight_plan::{Binding, Plan};

use crate::irradiance::GridStep;
use crate::lights::Injection;
use crate::pyramid::Pyramid;
use crate::settling::Settling;
use crate::volume::Volume;
use crate::{Gather, Settings};

pub(crate) struct Relighting<'a> {
    /// `None` once the light is frozen.
    pub injection: Option<Injection>,
    pub volume: &'a Volume,
    pub pyramid: Option<&'a Pyramid>,
    pub settings: &'a Settings,
    pub settling: &'a Settling,
    pub bindings: &'a [Binding],
    pub exposure: f32,
}

impl Relighting<'_> {
    /// All three steps. A view that traces rays takes them one by one.
    pub fn run(&self, plan: &mut Plan) {
        self.light_surfels(plan);
        self.trace_grid(plan, "gi.grid");
        self.spread_light(plan);
    }

    pub fn light_surfels(&self, plan: &mut Plan) {
        self.injection.iter().for_each(|injection| injection.run(plan, self.bindings));
        self.update_grid(plan, "gi.trace", GridStep::FindSight);
    }

    pub fn trace_grid(&self, plan: &mut Plan, pass: &'static str) {
        self.update_grid(plan, pass, GridStep::Trace);
    }

    /// Ends the probe grid's update, and builds the pyramid.
    pub fn spread_light(&self, plan: &mut Plan) {
        self.update_grid(plan, "gi.grid", GridStep::Blend);
        let clipmap = &self.volume.clipmap;
        if let Some(pyramid) = self.pyramid {
            let bounds = clipmap.outer_bounds();
            let place = ((bounds.min - clipmap.reference()).as_vec3(), bounds.size().x as f32);
            pyramid.build(plan, self.bindings, self.settings, place, self.exposure);
        }
    }

    fn update_grid(&self, plan: &mut Plan, pass: &'static str, step: GridStep) {
        if let Some(grid) = self.volume.grid.as_ref().filter(|_| self.injection.is_some()) {
            // Pixels that are lit from the grid alone would show its noise.
            let in_turns = self.settings.gather != Gather::Grid;
            plan.pass(pass);
            grid.update(plan, step, self.bindings, (&self.volume.clipmap, self.settling), in_turns);
        }
    }
}
