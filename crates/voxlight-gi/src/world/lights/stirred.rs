//! Where light has just changed abruptly. It only decides which surfels are relit first.

use glam::{DVec3, Vec4};
use voxlight_scene::{Light, LightKind};

use super::sky::sanitized;
use crate::content::LightChange;
use crate::math::relative_change;
use crate::tuning::{ABRUPT_CHANGE, SWITCHING_VOXELS};

/// More balls than this are merged.
pub(crate) const MAX_STIRRED: usize = 8;
/// Metres. Its square is still a float.
const EVERYWHERE: f64 = 1e18;

/// Balls, by their centres and radii.
#[derive(Default)]
pub(crate) struct Stirred(Vec<(DVec3, f64)>);

impl Stirred {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn add_everywhere(&mut self) {
        self.add(DVec3::ZERO, EVERYWHERE);
    }

    pub(super) fn add_if_abrupt(&mut self, change: &LightChange, voxel_size: f64) {
        let both = change.before.zip(change.after);
        if both.is_some_and(|(old, new)| change_share(&old, &new, voxel_size) <= ABRUPT_CHANGE) {
            return;
        }
        for light in change.before.iter().chain(&change.after) {
            match light.kind {
                LightKind::Directional => self.add_everywhere(),
                _ => self.add(light.position, f64::from(light.range).min(EVERYWHERE)),
            }
        }
    }

    /// Grows the ball that has to grow least, if that one holds it already or there is no room.
    fn add(&mut self, centre: DVec3, radius: f64) {
        let is_full = self.0.len() == MAX_STIRRED;
        let growth = |&(other, reach): &(DVec3, f64)| other.distance(centre) + radius - reach;
        match self.0.iter_mut().min_by(|a, b| growth(a).total_cmp(&growth(b))) {
            Some(ball) if is_full || growth(ball) <= 0.0 => {
                ball.1 = (ball.1 + growth(ball).max(0.0)).min(EVERYWHERE);
            }
            _ => self.0.push((centre, radius)),
        }
    }

    /// Centres relative to `reference` and, in w, radii; and how many there are.
    pub fn balls(&self, reference: DVec3) -> ([Vec4; MAX_STIRRED], u32) {
        let mut balls = [Vec4::ZERO; MAX_STIRRED];
        for (ball, &(centre, radius)) in balls.iter_mut().zip(&self.0) {
            *ball = (centre - reference).extend(radius).as_vec4();
        }
        (balls, self.0.len() as u32)
    }
}

/// About the share by which a light's illumination differs.
fn change_share(old: &Light, new: &Light, voxel_size: f64) -> f32 {
    let moved = old.position.distance(new.position) / (SWITCHING_VOXELS * voxel_size);
    let (moved, turned) = match new.kind {
        LightKind::Directional => (0.0, old.direction.distance(new.direction)),
        LightKind::Point | LightKind::Sphere { .. } => (moved as f32, 0.0),
        LightKind::Rectangle { .. } => (moved as f32, old.direction.distance(new.direction)),
        LightKind::Spot { outer_angle, .. } => {
            (moved as f32, old.direction.distance(new.direction) / outer_angle.abs().max(0.01))
        }
    };
    let is_reshaped = old.kind != new.kind || old.range != new.range;
    relative_change(sanitized(old.intensity), sanitized(new.intensity))
        + moved
        + turned
        + f32::from(is_reshaped)
}
