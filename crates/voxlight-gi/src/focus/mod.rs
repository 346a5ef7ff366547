//! Where each camera needs detail: ahead of itself, or for a long lens around what it looks at.

mod rangefinder;
mod viewpoint;

use glam::DVec3;
use voxlight_plan::Plan;
use voxlight_scene::Bounds;

pub(crate) use self::rangefinder::FIND_RANGES;
use self::rangefinder::Rangefinder;
use self::viewpoint::Axis;
pub use self::viewpoint::Viewpoint;
use crate::screen::Screen;
use crate::tuning::LEAD_TURN;
use crate::world::Focus;

/// The cameras of the last update.
#[derive(Default)]
pub(crate) struct Cameras {
    pub foci: Vec<Focus>,
    axes: Vec<Axis>,
    rangefinders: Vec<Rangefinder>,
}

impl Cameras {
    /// Each viewpoint is taken for the camera that had its index. Until a subject's distance has been
    /// measured, it is taken to lie where the camera's axis enters `scene`.
    pub fn follow(&mut self, plan: &mut Plan, viewpoints: &[Viewpoint], scene: Bounds) {
        let Self { foci, axes, rangefinders } = self;
        let kept = rangefinders.len().min(viewpoints.len());
        rangefinders.drain(kept..).for_each(|rangefinder| rangefinder.free(plan));
        rangefinders.resize_with(viewpoints.len(), Rangefinder::default);
        axes.clear();
        axes.extend(viewpoints.iter().map(Axis::of));
        foci.truncate(axes.len());
        for (index, (axis, rangefinder)) in axes.iter().zip(rangefinders).enumerate() {
            let mut point = axis.origin;
            if axis.throw > 0.0 {
                let range = rangefinder.range().unwrap_or_else(|| axis.entry(scene));
                point += axis.direction * (axis.throw * range);
            } else {
                rangefinder.forget();
            }
            let focus =
                Focus { point, lead: axis.direction * (1.0 - axis.throw), viewer: axis.origin };
            match foci.get_mut(index) {
                Some(old) => {
                    *old = Focus { lead: old.lead.move_towards(focus.lead, LEAD_TURN), ..focus }
                }
                None => foci.push(focus),
            }
        }
    }

    /// The focus of the camera that is most like `viewpoint`.
    pub fn focus_of(&self, viewpoint: &Viewpoint) -> DVec3 {
        self.most_like(&Axis::of(viewpoint)).map_or(DVec3::ZERO, |index| self.foci[index].point)
    }

    /// Reads a view's depth, if its camera's focus depends on it.
    pub fn measure(&mut self, plan: &mut Plan, screen: &Screen) {
        let axis = Axis::of(&screen.frame.viewpoint());
        let is_long = |&index: &usize| axis.throw.min(self.axes[index].throw) > 0.0;
        if let Some(index) = self.most_like(&axis).filter(is_long) {
            self.rangefinders[index].measure(plan, screen, axis.direction);
        }
    }

    fn most_like(&self, axis: &Axis) -> Option<usize> {
        let differences = self.axes.iter().map(|known| known.difference(axis)).enumerate();
        differences.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    pub fn free(self, plan: &mut Plan) {
        self.rangefinders.into_iter().for_each(|rangefinder| rangefinder.free(plan));
    }
}
