//! An input in motion: a file by its own animation, a generated scene by one for all, or a game.

use std::f64::consts::TAU;
use std::path::Path;

use anyhow::Result;
use voxlight::glam::{DAffine3, DQuat, DVec3, Quat, Vec3};
use voxlight::render::{BUILT_IN_SKY, camera_at, default_sun};
use voxlight::scene::{Camera, Instance, Light, LightKind, Material, Mesh, Scene};

use super::cases::Scale;
use super::game::Game;
use super::inputs::{Generated, Route};
use crate::render::{Options, Stage};

const CUBES: usize = 100;
const CUBE_SIDE: f32 = 0.2;
const SUN_DEGREES_PER_SECOND: f32 = 10.0;
const VERTICAL_FOV: f32 = 0.9;

pub enum Subject {
    File(Box<Stage>),
    Generated(Box<Show>),
    Game(Box<Game>),
}

/// The camera goes along its route and looks about, the sun turns, lamps bob, and 100 glossy cubes
/// circle at 1 m/s.
pub struct Show {
    bare: Scene,
    route: Route,
    /// With ground, a sun and the cubes, once it has been posed.
    staged: Option<Scene>,
    seconds: f64,
}

impl Subject {
    pub fn load(path: &Path, sky: Option<Vec3>) -> Result<Self> {
        let options = Options { scene: Some(path.into()), sky, ..Options::from_words("")? };
        Ok(Self::File(Stage::load(&options)?.into()))
    }

    pub fn generate(kind: Generated, scale: Scale) -> Self {
        let (mut bare, route) = kind.build(scale);
        bare.lights.extend(bare.lights.is_empty().then(default_sun));
        Self::Generated(Show { bare, route, staged: None, seconds: 0.0 }.into())
    }

    /// What the voxelizer gets: nothing that was added to light it.
    pub fn bare(&mut self) -> &Scene {
        match self {
            Self::File(stage) => {
                stage.pose(0.0);
                stage.scene()
            }
            Self::Generated(show) => &show.bare,
            Self::Game(game) => &game.scene,
        }
    }

    /// A file's animation loops.
    pub fn pose(&mut self, seconds: f64) {
        match self {
            Self::File(stage) => {
                stage.pose(seconds % stage.asset.duration().max(f64::MIN_POSITIVE))
            }
            Self::Generated(show) => show.pose(seconds),
            Self::Game(game) => game.pose(seconds),
        }
    }

    pub fn scene(&self) -> &Scene {
        match self {
            Self::File(stage) => stage.scene(),
            Self::Generated(show) => show.staged.as_ref().unwrap_or(&show.bare),
            Self::Game(game) => &game.scene,
        }
    }

    pub fn lights(&self) -> &[Light] {
        match self {
            Self::File(stage) => stage.lights(),
            Self::Generated(_) | Self::Game(_) => &self.scene().lights,
        }
    }

    pub fn sky(&self) -> Vec3 {
        match self {
            Self::File(stage) => stage.sky,
            Self::Generated(_) | Self::Game(_) => BUILT_IN_SKY,
        }
    }

    pub fn camera(&self) -> Camera {
        match self {
            Self::File(stage) => stage.camera(),
            Self::Game(game) => game.camera(),
            Self::Generated(show) => {
                let (Route { eye, target, speed, .. }, seconds) = (show.route, show.seconds);
                let eye_now = eye + (target - eye).with_y(0.0).normalize() * speed * seconds;
                let ahead = DQuat::from_rotation_y(0.25 * seconds.sin()) * (target - eye);
                camera_at(eye_now, eye_now + ahead, VERTICAL_FOV)
            }
        }
    }

    /// Whether the camera covers enough ground that the worst frame takes many to find.
    pub fn is_flown(&self) -> bool {
        matches!(self, Self::Generated(show) if show.route.speed > 10.0)
    }
}

impl Show {
    fn pose(&mut self, seconds: f64) {
        let Self { bare, route, staged, .. } = self;
        let scene = staged.get_or_insert_with(|| stage(bare, route));
        for (index, cube) in scene.instances.iter_mut().rev().take(CUBES).enumerate() {
            let share = index as f64 / CUBES as f64;
            let radius = 1.0 + (share * 7.0).fract();
            let turn = DQuat::from_rotation_y(TAU * 37.0 * share + seconds / radius);
            let place = route.target + turn * DVec3::new(radius, 2.0 * share - 1.0, 0.0);
            cube.transform = DAffine3::from_rotation_translation(turn, place);
        }
        let sun = Quat::from_rotation_y(SUN_DEGREES_PER_SECOND.to_radians() * seconds as f32);
        for (index, (light, at_rest)) in scene.lights.iter_mut().zip(&bare.lights).enumerate() {
            match light.kind {
                LightKind::Directional => light.direction = sun * at_rest.direction,
                _ => light.position.y = at_rest.position.y + 0.5 * (seconds + index as f64).sin(),
            }
        }
        self.seconds = seconds;
    }
}

fn stage(bare: &Scene, route: &Route) -> Scene {
    let mut scene = bare.clone();
    if route.is_afloat {
        let half = (bare.bounds().size().max_element() / 2.0 + 10.0) as f32;
        let ground = Mesh::quad(Vec3::ZERO, Vec3::X * half, Vec3::NEG_Z * half);
        scene.add(ground, Material::diffuse(Vec3::splat(0.35)));
    }
    let half = Vec3::splat(CUBE_SIDE / 2.0);
    let glossy = Material { roughness: 0.3, metallic: 1.0, ..Material::diffuse(Vec3::splat(0.8)) };
    let first = scene.add(Mesh::cuboid(-half, half), glossy);
    let cube: Instance = scene.instances[first];
    scene.instances.resize(first + CUBES, cube);
    scene
}
