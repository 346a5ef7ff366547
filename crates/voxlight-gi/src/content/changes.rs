//! What has changed in the scene, for the voxels to catch up with.

use voxlight_scene::Bounds;

use super::LightChange;

/// What has happened since lighting last looked.
#[derive(Default)]
pub(crate) struct Changes {
    /// Where geometry was, or now is.
    pub regions: Vec<Bounds>,
    /// About the farthest that anything has moved. A change that is no small move counts as endless.
    pub travel: f64,
    /// The punctual lights that were added, changed or removed.
    pub lights: Vec<LightChange>,
    /// Whether the list of emitters is new.
    pub emitters: bool,
}

impl Changes {
    /// Forgets what lighting has taken in. With `holds_shapes` the regions are kept for later, in
    /// bounded memory.
    pub fn finish(&mut self, holds_shapes: bool) {
        const MAX_HELD_REGIONS: usize = 1 << 16;
        self.lights.clear();
        self.emitters = false;
        if !holds_shapes {
            self.regions.clear();
            self.travel = 0.0;
        } else if self.regions.len() > MAX_HELD_REGIONS {
            let all = self.regions.drain(..).fold(Bounds::EMPTY, Bounds::union);
            self.regions.push(all);
        }
    }

    pub(super) fn note(&mut self, region: Bounds) {
        self.note_move(region, f64::INFINITY);
    }

    pub(super) fn note_move(&mut self, region: Bounds, travel: f64) {
        if !region.is_empty() {
            self.travel = self.travel.max(travel);
            self.regions.push(region);
        }
    }
}
