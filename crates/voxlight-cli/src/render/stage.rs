//! The scene to render, with a camera, a light and a sky supplied where it has none.

use anyhow::{Context, Result, ensure};
use voxlight::glam::Vec3;
use voxlight::io::Asset;
use voxlight::render::{BUILT_IN_SKY, built_in_scene, choose_camera, sky_and_sun};
use voxlight::scene::{Camera, Light, Projection, Scene};

use super::Options;

pub struct Stage {
    pub name: String,
    pub sky: Vec3,
    pub asset: Asset,
    camera_index: usize,
    /// That of the first moment. A scene that has no camera keeps it.
    first_camera: Camera,
    /// Replaces that of a perspective camera.
    vertical_fov: Option<f32>,
    default_sun: Option<Light>,
}

impl Stage {
    /// Reads the scene and poses it at `--time`.
    pub fn load(options: &Options) -> Result<Self> {
        let sky = options.sky.or(options.sky_image.as_ref().map(|_| Vec3::ZERO));
        let (asset, name, sky) = match &options.scene {
            Some(path) => {
                let mut asset = Asset::load(path)?;
                asset.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
                asset.pose(options.time);
                (asset, path.display().to_string(), sky)
            }
            None => {
                (built_in_scene().into(), "the built-in scene".into(), sky.or(Some(BUILT_IN_SKY)))
            }
        };
        let (scene, size) = (asset.scene(), options.size);
        ensure!(scene.triangle_count() > 0, "{name}: there are no triangles to render");
        let first_camera =
            choose_camera(scene, options.camera, size).with_context(|| name.clone())?;
        let (sky, default_sun) = sky_and_sun(scene, sky);
        let aspect = size.x as f32 / size.y as f32;
        let upright = |across: f32| 2.0 * ((across.to_radians() / 2.0).tan() / aspect).atan();
        let vertical_fov = options.rates.sight.fov.map(upright);
        Ok(Self {
            name,
            sky,
            asset,
            camera_index: options.camera,
            first_camera,
            vertical_fov,
            default_sun,
        })
    }

    pub fn scene(&self) -> &Scene {
        self.asset.scene()
    }

    /// Moves the animation to `seconds`.
    pub fn pose(&mut self, seconds: f64) {
        self.asset.pose(seconds);
    }

    pub fn camera(&self) -> Camera {
        let mut camera = *self.scene().cameras.get(self.camera_index).unwrap_or(&self.first_camera);
        if let Projection::Perspective { vertical_fov } = &mut camera.projection {
            *vertical_fov = self.vertical_fov.unwrap_or(*vertical_fov);
        }
        camera
    }

    pub fn lights(&self) -> &[Light] {
        self.default_sun.as_ref().map_or(&self.scene().lights, std::slice::from_ref)
    }
}
