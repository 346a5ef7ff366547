//! The options of `voxlight render` for reflections, occlusion, soft shadows and fog.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use voxlight::gi::{self, Fog, FogGrid, FogShape};
use voxlight::io;
use voxlight::render::{self, Renderer, Show};
use voxlight::scene::{Camera, Scene};

use crate::arguments::{length, within};

/// What a `--show` view uses where its effect has no option.
pub const SHOWN_OCCLUSION: f32 = 1.0;
pub const SHOWN_SUN_DEGREES: f32 = 1.0;
pub const SHOWN_LAMP_RADIUS: f32 = 0.1;
pub const SHOWN_FOG: f32 = 0.02;

#[derive(Clone, PartialEq, clap::Args)]
#[command(next_help_heading = "Effects")]
pub struct EffectOptions {
    /// How glossy surfaces get their light [default: sharp if the scene has a smooth material]
    #[arg(long, value_enum)]
    pub reflections: Option<Reflections>,
    /// Darken indirect light by the surfaces within this distance
    #[arg(long, value_name = "RADIUS", value_parser = length)]
    pub ao: Option<f64>,
    /// Give directional lights this angular radius, and soft shadows
    #[arg(long, value_name = "DEGREES", value_parser = within(0f32, 80.0), allow_negative_numbers = true)]
    pub sun_radius: Option<f32>,
    /// Give point and spot lights this radius, and soft shadows
    #[arg(long, value_name = "R", value_parser = within(0f32, 1e6), allow_negative_numbers = true)]
    pub lamp_radius: Option<f32>,
    /// Add fog of this extinction per unit of length
    #[arg(long, value_name = "DENSITY", value_parser = within(0f32, 1e6), allow_negative_numbers = true)]
    pub fog: Option<f32>,
    /// Thin the fog by a factor of e for each such height above the scene's lowest point
    #[arg(long, value_name = "HEIGHT", value_parser = length, requires = "fog")]
    fog_falloff: Option<f64>,
    /// Keep the fog to the voxels of a .vox or .binvox file
    #[arg(long, value_name = "FILE", requires = "fog", conflicts_with = "fog_falloff")]
    fog_grid: Option<PathBuf>,
    /// How much the fog scatters light onward (up to 0.95) or back (down to -0.95)
    #[arg(long, value_name = "G", default_value_t = Fog::new(0.0).anisotropy, value_parser = within(-0.95f32, 0.95), allow_negative_numbers = true)]
    pub fog_anisotropy: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Reflections {
    /// A ray from nearly every smooth pixel, lit from the screen where it can be
    Sharp,
    /// Only the sparse rays that gather indirect light
    Blurred,
    /// No indirect specular light
    Off,
}

impl EffectOptions {
    /// The effects that take voxels even with `--gi off`. Fog is uniform as yet.
    pub fn chosen(&self, show: Show) -> render::Effects {
        let shown = |wanted: bool, value| wanted.then_some(value);
        let occluded = matches!(show, Show::Occlusion | Show::BentNormal);
        let sizeless = show == Show::Shadow && self.sun_radius.or(self.lamp_radius).is_none();
        let density = self.fog.or(shown(show == Show::Fog, SHOWN_FOG)).filter(|&it| it > 0.0);
        render::Effects {
            occlusion: self.ao.map(|radius| radius as f32).or(shown(occluded, SHOWN_OCCLUSION)),
            sun_radius: self.sun_radius.or(shown(sizeless, SHOWN_SUN_DEGREES)).map(f32::to_radians),
            lamp_radius: self.lamp_radius.or(shown(sizeless, SHOWN_LAMP_RADIUS)),
            fog: density.map(|it| Fog { anisotropy: self.fog_anisotropy, ..Fog::new(it) }),
            ..Default::default()
        }
    }

    pub fn wants_specular(&self) -> bool {
        self.reflections != Some(Reflections::Off)
    }

    /// Gives `renderer` the voxels of `--fog-grid`.
    pub fn load_fog_grid(&self, renderer: &mut Renderer) -> Result<Option<FogGrid>> {
        let Some(path) = &self.fog_grid else { return Ok(None) };
        let grid = renderer.add_fog_grid(&io::read_voxels(path)?.bits);
        grid.map(Some).with_context(|| path.display().to_string())
    }

    /// Completes `effects` for a scene that is lit with `settings`.
    pub fn fitted(
        &self,
        mut effects: render::Effects,
        settings: &gi::Settings,
        (scene, camera): (&Scene, &Camera),
        fog_grid: Option<FogGrid>,
    ) -> Result<render::Effects> {
        effects.reflections = self.reflections.is_none_or(|choice| choice == Reflections::Sharp);
        ensure!(
            settings.can_sharpen_reflections() || self.reflections != Some(Reflections::Sharp),
            "sharp reflections need --gi on, at any quality but fast"
        );
        if let Some(fog) = &mut effects.fog {
            let mut bounds = scene.bounds();
            fog.indirect = settings.irradiance;
            if let Some(falloff) = self.fog_falloff {
                fog.shape = FogShape::Height { base: bounds.min.y, falloff: falloff as f32 };
            } else if let Some(grid) = fog_grid {
                (fog.shape, bounds) = (FogShape::Grid(grid), bounds.union(grid.bounds));
            }
            // To the far side of the scene, so that the sky still shows through thin fog.
            let away = bounds.centre().distance(camera.transform.translation);
            fog.reach = (away + bounds.size().length() / 2.0) as f32;
        }
        Ok(effects)
    }
}
