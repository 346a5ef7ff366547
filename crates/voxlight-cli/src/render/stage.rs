//! The scene to render, with a camera, a light and a sky supplied where it has none.

use anyhow::{Result, ensure};
use voxlight::glam::Vec3;
use voxlight::io::Asset;
use voxlight::render::{
    BUILT_IN_SKY, DEFAULT_SKY, built_in_scene, default_camera, default_sun, has_light,
};
use voxlight::scene::{Camera, Light, Projection, Scene};

use super::Args;

enum Source {
    File(Box<Asset>),
    BuiltIn(Scene),
}

impl Source {
    fn scene(&self) -> &Scene {
        match self {
            Self::File(asset) => asset.scene(),
            Self::BuiltIn(scene) => scene,
        }
    }
}

pub struct Stage {
    pub sky: Vec3,
    source: Source,
    camera_index: usize,
    /// Replaces that of a perspective camera.
    vertical_fov: Option<f32>,
    default_camera: Option<Camera>,
    default_sun: Option<Light>,
}

impl Stage {
    /// Reads the scene and poses it at `--time`.
    pub fn load(args: &Args) -> Result<Self> {
        let (source, name, sky) = match &args.scene {
            Some(path) => {
                let mut asset = Asset::load(path)?;
                asset.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
                asset.pose(args.time);
                (Source::File(asset.into()), path.display().to_string(), Vec3::ZERO)
            }
            None => (Source::BuiltIn(built_in_scene()), "the built-in scene".into(), BUILT_IN_SKY),
        };
        let scene = source.scene();
        ensure!(scene.triangle_count() > 0, "{name}: there are no triangles to render");
        let (index, last) = (args.camera, scene.cameras.len().saturating_sub(1));
        ensure!(index <= last, "{name}: there is no camera {index}; the last is {last}");
        let aspect = f64::from(args.size.x) / f64::from(args.size.y);
        let needs_daylight = args.sky.is_none() && args.sky_image.is_none() && !has_light(scene);
        Ok(Self {
            sky: args.sky.unwrap_or(if needs_daylight { DEFAULT_SKY } else { sky }),
            camera_index: index,
            vertical_fov: args
                .rates
                .sight
                .fov
                .map(|across| 2.0 * ((across.to_radians() / 2.0).tan() / aspect as f32).atan()),
            default_camera: scene
                .cameras
                .is_empty()
                .then(|| default_camera(&scene.bounds(), aspect)),
            default_sun: needs_daylight.then(default_sun),
            source,
        })
    }

    pub fn scene(&self) -> &Scene {
        self.source.scene()
    }

    /// Moves the animation to `seconds`, and returns the meshes that this deformed.
    pub fn pose(&mut self, seconds: f64) -> Vec<usize> {
        match &mut self.source {
            Source::File(asset) => asset.pose(seconds),
            Source::BuiltIn(_) => Vec::new(),
        }
    }

    pub fn camera(&self) -> Camera {
        let mut camera =
            self.default_camera.unwrap_or_else(|| self.scene().cameras[self.camera_index]);
        if let Projection::Perspective { vertical_fov } = &mut camera.projection {
            *vertical_fov = self.vertical_fov.unwrap_or(*vertical_fov);
        }
        camera
    }

    pub fn lights(&self) -> &[Light] {
        self.default_sun.as_ref().map_or(&self.scene().lights, std::slice::from_ref)
    }
}
