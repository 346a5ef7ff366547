//! The scene, as its animation and the user have changed it.

use std::f32::consts::FRAC_PI_2;

use voxlight::glam::{DVec3, Vec2, Vec3};
use voxlight::render::default_sun;
use voxlight::scene::{Bounds, Light, LightKind, Material, Mesh, Scene};

use crate::render::Stage;

const CLAY: Vec3 = Vec3::new(0.2, 0.55, 0.15);
const LAMP_COLOR: Vec3 = Vec3::new(1.0, 0.75, 0.5);

pub struct World {
    /// The file as it is.
    pub stage: Stage,
    pub scene: Scene,
    pub bounds: Bounds,
    /// Whether the renderer has yet to follow a move or a pose.
    pub has_moved: bool,
    /// The material of added voxels, and a mesh with no triangles.
    pub clay: usize,
    pub nothing: usize,
    /// Seconds into the animation.
    time: f64,
    /// The instances and the lights that follow the animation: the user has not touched them.
    animated: Vec<usize>,
    animated_lights: Vec<usize>,
}

impl World {
    /// `stage` is posed at `time`.
    pub fn new(stage: Stage, time: f64) -> Self {
        let mut scene = Scene { lights: stage.lights().to_vec(), ..stage.scene().clone() };
        let (clay, nothing) = (scene.materials.len(), scene.meshes.len());
        scene.materials.push(Material::diffuse(CLAY));
        scene.meshes.push(Mesh::default());
        let still = stage.asset.still_instances();
        Self {
            bounds: scene.bounds(),
            has_moved: false,
            animated: (0..still.len()).filter(|&index| !still[index]).collect(),
            animated_lights: (0..scene.lights.len()).collect(),
            stage,
            scene,
            clay,
            nothing,
            time,
        }
    }

    /// The diagonal of its box, by which speeds and brushes are scaled.
    pub fn size(&self) -> f64 {
        Some(self.bounds.size().length()).filter(|size| size.is_normal()).unwrap_or(1.0)
    }

    pub fn pose(&mut self, time: f64) {
        if std::mem::replace(&mut self.time, time) == time {
            return;
        }
        self.stage.pose(time);
        let file = self.stage.scene();
        for (own, material) in self.scene.materials.iter_mut().zip(&file.materials) {
            (own.base_color, own.emission) = (material.base_color, material.emission);
        }
        for (index, pose) in &mut self.scene.poses {
            pose.clone_from(&file.poses[index]);
        }
        for &index in &self.animated {
            self.scene.instances[index].transform = file.instances[index].transform;
        }
        for &index in &self.animated_lights {
            self.scene.lights[index] = self.stage.lights()[index];
        }
        self.has_moved = true;
    }

    pub fn move_instance(&mut self, index: usize, offset: DVec3) {
        self.animated.retain(|&other| other != index);
        self.scene.instances[index].transform.translation += offset;
        self.has_moved = true;
    }

    pub fn light_mut(&mut self, index: usize) -> &mut Light {
        self.animated_lights.retain(|&other| other != index);
        &mut self.scene.lights[index]
    }

    /// The point and spot lights, with their indices.
    pub fn lamps(&self) -> impl Iterator<Item = (usize, &Light)> {
        self.scene
            .lights
            .iter()
            .enumerate()
            .filter(|(_, light)| light.kind != LightKind::Directional)
    }

    /// Adds a lamp that gives a white surface at `distance` the radiance `radiance`.
    pub fn add_lamp(&mut self, position: DVec3, distance: f64, radiance: f32) {
        let intensity = std::f32::consts::PI * radiance * (distance * distance) as f32;
        self.scene.lights.push(Light::point(position, LAMP_COLOR * intensity));
    }

    /// Carries the first directional light round the sky and down it by `angles`. A scene with none
    /// gets one.
    pub fn turn_sun(&mut self, angles: Vec2) {
        /// Short of the poles, where the sun would lose its bearing.
        const STEEPEST: f32 = FRAC_PI_2 - 0.01;
        let lights = &mut self.scene.lights;
        let index = lights.iter().position(|light| light.kind == LightKind::Directional);
        let index = index.unwrap_or(lights.len());
        lights.extend((index == lights.len()).then(default_sun));
        let direction = &mut self.light_mut(index).direction;
        let bearing = Vec2::from_angle(direction.z.atan2(direction.x) + angles.x);
        let height = ((-direction.y).clamp(-1.0, 1.0).asin() - angles.y).clamp(-STEEPEST, STEEPEST);
        *direction = Vec3::new(bearing.x * height.cos(), -height.sin(), bearing.y * height.cos());
    }
}
