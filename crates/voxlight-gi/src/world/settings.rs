//! Changing a world's settings while it runs.

use voxlight_plan::Plan;

use super::{Site, World, volume};
use crate::settings::Settings;

impl World {
    pub fn set_settings(&mut self, plan: &mut Plan, settings: Settings) {
        let settings = volume::fitted(settings, self.capabilities);
        if keeps_voxels(std::mem::replace(&mut self.settings, settings), settings) {
            let volumes = self.sites.iter_mut().flat_map(|site| &mut site.volume);
            return volumes.for_each(|volume| volume.keep_grid(plan, settings.irradiance));
        }
        let site = Site::new(plan, &settings, self.site().focus, self.site().lights.sky().clone());
        std::mem::replace(&mut self.sites, vec![site]).into_iter().for_each(|old| old.free(plan));
        self.current = 0;
    }
}

/// Whether they differ only in what each frame reads anew, or in the probe grid.
fn keeps_voxels(old: Settings, new: Settings) -> bool {
    let mut kept = Settings { irradiance: old.irradiance, ..new };
    (kept.gather, kept.reflections, kept.cones) = (old.gather, old.reflections, old.cones);
    (kept.brick_budget, kept.relight_budget) = (old.brick_budget, old.relight_budget);
    (kept.max_rows, kept.time_budget) = (old.max_rows, old.time_budget);
    kept == old && old.wants_pyramid() == new.wants_pyramid()
}
