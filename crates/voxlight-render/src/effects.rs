//! Which of voxlight's effects the renderer asks for.

use glam::UVec4;
use voxlight_gi::{Fog, Quality, ScreenLight, SizedLight, is_sharpened};
use voxlight_plan::Texture;
use voxlight_scene::{Light, LightKind, Material};

/// Additions to global illumination, which must be enabled. All but `reflections` are off by default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effects {
    /// How many rays they trace.
    pub quality: Quality,
    /// Darkens diffuse indirect light by the surfaces within this many metres.
    pub occlusion: Option<f32>,
    /// Gives directional lights this angular radius, in radians, and soft shadows from the voxels.
    pub sun_radius: Option<f32>,
    /// The same for point and spot lights, in metres. Only the first four sized lights are soft.
    pub lamp_radius: Option<f32>,
    /// Fog between the camera and all that it sees.
    pub fog: Option<Fog>,
    /// Sharpens reflections on smooth surfaces, where the settings allow it.
    pub reflections: bool,
}

impl Default for Effects {
    fn default() -> Self {
        let (occlusion, sun_radius, lamp_radius, fog) = Default::default();
        Self {
            quality: Quality::default(),
            occlusion,
            sun_radius,
            lamp_radius,
            fog,
            reflections: true,
        }
    }
}

/// Whether sharp reflections, or telling lighting where metal is, can do anything for a material.
pub(crate) fn is_glossy(material: &Material) -> bool {
    let is_textured = material.metallic_roughness_texture.is_some();
    let smoothest = if is_textured { 0.0 } else { material.roughness };
    material.metallic > 0.0 || material.specular > 0.0 && is_sharpened(smoothest, 0.0)
}

impl Effects {
    /// What to ask of one frame, and the index of the light in each channel of the shadows.
    pub(crate) fn request(
        &self,
        lights: &[Light],
        earlier_radiance: Texture,
        metal: Option<Texture>,
    ) -> (voxlight_gi::Effects, UVec4) {
        let picture = ScreenLight { color: earlier_radiance, exposure: 1.0, metal };
        let mut request = voxlight_gi::Effects {
            occlusion: self.occlusion,
            fog: self.fog,
            reflections: Some(picture),
            sharpen: self.reflections && metal.is_some(),
            ..self.quality.into()
        };
        let mut soft_lights = UVec4::MAX;
        let sized = (0..).zip(lights).filter_map(|(index, light)| Some((index, self.size(light)?)));
        for (channel, (index, light)) in (0..request.shadows.len()).zip(sized) {
            (request.shadows[channel], soft_lights[channel]) = (Some(light), index);
        }
        (request, soft_lights)
    }

    fn size(&self, light: &Light) -> Option<SizedLight> {
        Some(match light.kind {
            LightKind::Directional => {
                SizedLight::Distant { direction: light.direction, angular_radius: self.sun_radius? }
            }
            _ => SizedLight::Sphere { centre: light.position, radius: self.lamp_radius? },
        })
    }
}
