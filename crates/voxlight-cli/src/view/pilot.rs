//! The camera, as the user steers it. Points on the screen are shares of it, from the top left.

use std::f64::consts::FRAC_PI_2;

use voxlight::glam::{DAffine3, DMat3, DQuat, DVec2, DVec3, Vec2};
use voxlight::scene::{Camera, Projection};

/// Radians of turn for a drag of the window's height.
const TURN: f64 = 2.5;
/// The camera stops this far short of looking straight up or down, in radians.
const POLE_MARGIN: f64 = 0.02;
/// The share of the distance that is left after one notch of the wheel.
const ZOOM: f64 = 0.87;

pub struct Pilot {
    pub camera: Camera,
    /// The window's width over its height.
    pub aspect: f64,
    /// What the camera circles. Without it, it turns on the spot.
    pub pivot: Option<DVec3>,
    /// Whether it has left the file's camera.
    pub is_steered: bool,
}

impl Pilot {
    pub fn new(camera: Camera) -> Self {
        Self { camera, aspect: 1.0, pivot: None, is_steered: false }
    }

    /// Radians to the right and downward for a drag.
    pub fn angles(&self, drag: Vec2) -> DVec2 {
        drag.as_dvec2() * DVec2::new(self.aspect, 1.0) * TURN
    }

    pub fn turn(&mut self, drag: Vec2) {
        let (angles, pose) = (self.angles(drag), self.camera.transform);
        let pitch = (-pose.z_axis.y).clamp(-1.0, 1.0).asin();
        let most = (FRAC_PI_2 - POLE_MARGIN).max(pitch.abs());
        let tilt = DQuat::from_axis_angle(
            pose.x_axis.normalize(),
            (pitch - angles.y).clamp(-most, most) - pitch,
        );
        let turn = DQuat::from_rotation_y(-angles.x) * tilt;
        let pivot = self.pivot.unwrap_or(pose.translation);
        let rotation = (turn * DQuat::from_mat3(&pose.matrix3)).normalize();
        let place = pivot + turn * (pose.translation - pivot);
        self.camera.transform = DAffine3::from_mat3_translation(DMat3::from_quat(rotation), place);
        self.is_steered = true;
    }

    pub fn shift(&mut self, offset: DVec3) {
        self.camera.transform.translation += offset;
        self.is_steered = true;
    }

    /// Goes along its own x and z, and the world's y.
    pub fn fly(&mut self, travel: DVec3) {
        self.shift(self.camera.transform.matrix3 * travel.with_y(0.0) + DVec3::Y * travel.y);
    }

    /// Closes in on `target`, which keeps its place on the screen.
    pub fn zoom(&mut self, target: DVec3, notches: f64) {
        let left = ZOOM.powf(notches.clamp(-10.0, 10.0));
        let mut toward = target - self.camera.transform.translation;
        if let Projection::Orthographic { half_height } = &mut self.camera.projection {
            *half_height = (*half_height * left as f32).clamp(1e-9, 1e9);
            toward = toward.reject_from(self.camera.transform.z_axis);
        }
        self.shift(toward * (1.0 - left));
    }

    /// Half the view's width and height at `depth`, with y downward.
    fn half_view(&self, depth: f64) -> DVec2 {
        DVec2::new(self.aspect, -1.0)
            * match self.camera.projection {
                Projection::Perspective { vertical_fov } => {
                    f64::from(vertical_fov / 2.0).tan() * depth
                }
                Projection::Orthographic { half_height } => half_height.into(),
            }
    }

    /// How far ahead of the camera a position is.
    pub fn depth_of(&self, position: DVec3) -> f64 {
        (self.camera.transform.translation - position).dot(self.camera.transform.z_axis)
    }

    pub fn position_at(&self, point: Vec2, depth: f64) -> DVec3 {
        let across = (2.0 * point.as_dvec2() - 1.0) * self.half_view(depth);
        self.camera.transform.transform_point3(across.extend(-depth))
    }

    /// `None` behind the camera.
    pub fn point_of(&self, position: DVec3) -> Option<Vec2> {
        let seen = self.camera.transform.inverse().transform_point3(position);
        (seen.z < 0.0).then(|| (seen.truncate() / self.half_view(-seen.z) / 2.0 + 0.5).as_vec2())
    }
}

#[cfg(test)]
mod tests {
    use voxlight::render::camera_at;

    use super::*;

    #[test]
    fn what_it_orbits_or_zooms_to_keeps_its_place_on_the_screen() {
        let perspective = camera_at(DVec3::new(3.0, 2.0, 5.0), DVec3::ZERO, 0.8);
        let projection = Projection::Orthographic { half_height: 2.0 };
        for camera in [perspective, Camera { projection, ..perspective }] {
            let mut pilot = Pilot { aspect: 1.5, ..Pilot::new(camera) };
            let point = Vec2::new(0.8, 0.3);
            let target = pilot.position_at(point, 4.0);
            pilot.pivot = Some(target);
            pilot.turn(Vec2::new(0.3, 9.0));
            assert!(
                pilot.camera.transform.y_axis.y > 0.0 && pilot.camera.transform.z_axis.y > 0.99
            );
            pilot.zoom(target, 3.0);
            assert!(pilot.point_of(target).unwrap().distance(point) < 1e-5);
            assert!(
                pilot.half_view(pilot.depth_of(target)).x
                    < 0.7 * Pilot { camera, ..pilot }.half_view(4.0).x
            );
        }
    }
}
