//! What games do to lighting, one thing at a time, in the built-in scene.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use voxlight::glam::{DAffine3, DQuat, DVec3, Vec3, dvec3, vec3};
use voxlight::render::{built_in_scene, mannequin, pose_mannequin};
use voxlight::scene::{Camera, Light, Material, Pose, Scene};

use super::cases::Scale;
use crate::render::SECONDS_PER_FRAME;

const LAMP: DVec3 = dvec3(-1.4, 2.4, -5.0);
const FLAME: Vec3 = vec3(8.0, 5.0, 2.0);
/// The most by which a flame differs from its mean, as a share of it.
const FLICKER: f32 = 0.2;
const FLASH: Vec3 = vec3(60.0, 50.0, 30.0);
const FRAMES_PER_FLASH: i64 = 6;
/// Radians a second.
const TURN_SPEED: f64 = PI;
/// When the turning camera faces down the hall: at about the last frame of a run.
const TURN_END_SECONDS: f64 = 1.8;
const TRACK_CENTRE: DVec3 = dvec3(0.0, 0.0, -7.0);
const LANES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// Nothing moves.
    Still,
    /// A lamp in view takes a new brightness in each frame.
    Flicker,
    /// Ten times a second, a light is there for one frame.
    Flashes,
    /// The camera turns at 180° a second.
    Turn,
    /// 50 skinned characters of 10,000 triangles run in circles.
    Crowd,
}

pub struct Game {
    pub scene: Scene,
    action: Action,
    /// The built-in scene's own.
    lights: usize,
    seconds: f64,
}

impl Game {
    pub fn new(action: Action, scale: Scale) -> Self {
        let mut scene = built_in_scene();
        if action == Action::Crowd {
            let (count, triangles) = scale.choose((6, 1000), (50, 10_000));
            let first = scene.add(mannequin(triangles), Material::diffuse(vec3(0.5, 0.55, 0.7)));
            scene.instances.resize(first + count, scene.instances[first]);
            scene.poses.extend((first..first + count).map(|index| (index, Pose::default())));
        }
        Self { lights: scene.lights.len(), scene, action, seconds: 0.0 }
    }

    pub fn pose(&mut self, seconds: f64) {
        self.seconds = seconds;
        let frame = (seconds / SECONDS_PER_FRAME).round() as i64;
        let intensity = match self.action {
            Action::Flicker => {
                Some(FLAME * (1.0 + FLICKER * (2.0 * Rng::with_seed(frame as u64).f32() - 1.0)))
            }
            Action::Flashes => (frame % FRAMES_PER_FLASH == 0).then_some(FLASH),
            Action::Still | Action::Turn | Action::Crowd => None,
        };
        self.scene.lights.truncate(self.lights);
        self.scene.lights.extend(intensity.map(|intensity| Light::point(LAMP, intensity)));

        let count = self.scene.poses.len() as f64;
        for (runner, (&index, pose)) in self.scene.poses.iter_mut().enumerate() {
            pose_mannequin(seconds + runner as f64 * 0.37, pose);
            let (sin, cos) = (TAU * runner as f64 / count + seconds).sin_cos();
            let radii = dvec3(1.0, 0.0, 2.8) + 0.55 * (runner % LANES) as f64;
            let heading = DQuat::from_rotation_y(f64::atan2(-radii.x * sin, radii.z * cos));
            let place = TRACK_CENTRE + radii * dvec3(cos, 0.0, sin);
            self.scene.instances[index].transform =
                DAffine3::from_rotation_translation(heading, place);
        }
    }

    pub fn camera(&self) -> Camera {
        let mut camera = self.scene.cameras[0];
        if self.action == Action::Turn {
            let turn = DAffine3::from_rotation_y(TURN_SPEED * (self.seconds - TURN_END_SECONDS));
            camera.transform.matrix3 = turn.matrix3 * camera.transform.matrix3;
        }
        camera
    }
}
