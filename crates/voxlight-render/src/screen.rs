//! All that the renderer keeps for one camera, and so all that depends on the picture's size.

use glam::UVec2;
use voxlight_plan::{Format, Plan, Texture, TextureDesc};
use voxlight_scene::Camera;
use voxlight_wgpu::Gpu;

use crate::history::History;
use crate::output::Display;
use crate::raster::Raster;
use crate::rates::Sampling;
use crate::shade::Shading;
use crate::{Error, Rates};

pub(crate) struct Screen {
    pub size: UVec2,
    pub raster: Raster,
    pub lighting: voxlight_gi::View,
    pub shading: Shading,
    pub history: History,
    /// `None` at full rate.
    pub sampling: Option<Sampling>,
    pub display: Option<Display>,
    pub last_camera: Option<Camera>,
    /// Whether `raster` holds a frame of the scene as it is now arranged.
    pub can_pick: bool,
    /// By label.
    optional: Vec<(&'static str, Texture)>,
}

impl Screen {
    pub fn new(gpu: &mut Gpu, plan: &mut Plan, size: UVec2) -> Self {
        Self {
            size,
            raster: Raster::new(gpu, size),
            lighting: voxlight_gi::View::new(),
            shading: Shading::new(plan, size),
            history: History::new(plan, size),
            sampling: None,
            display: None,
            last_camera: None,
            can_pick: false,
            optional: Vec::new(),
        }
    }

    /// A texture of the picture's size, which is made when it is first asked for.
    pub fn texture(&mut self, plan: &mut Plan, label: &'static str, format: Format) -> Texture {
        if let Some(&(_, texture)) = self.optional.iter().find(|(known, _)| *known == label) {
            return texture;
        }
        let texture = plan.create_texture(label, TextureDesc::image(self.size, format));
        self.optional.push((label, texture));
        texture
    }

    pub fn set_rates(&mut self, plan: &mut Plan, rates: Option<Rates>) -> Result<(), Error> {
        match (&mut self.sampling, rates) {
            (Some(sampling), Some(rates)) => {
                if std::mem::replace(&mut sampling.rates, rates).gaze != rates.gaze {
                    self.history.follow_gaze();
                }
            }
            (None, Some(rates)) => self.sampling = Some(Sampling::new(plan, self.size, rates)?),
            (old, None) => old.take().into_iter().for_each(|old| old.free(plan)),
        }
        Ok(())
    }

    pub fn picture(&self) -> Texture {
        let overlaid = self.sampling.as_ref().and_then(|sampling| sampling.overlaid);
        overlaid.unwrap_or(self.history.picture())
    }

    pub fn free(mut self, plan: &mut Plan) {
        let textures = [self.raster.visibility, self.raster.depth];
        let optional = self.optional.iter().map(|&(_, texture)| texture);
        textures.into_iter().chain(optional).for_each(|texture| plan.free(texture));
        self.history.free(plan);
        self.lighting.free(plan);
        self.shading.free(plan);
        self.sampling.into_iter().for_each(|sampling| sampling.free(plan));
        self.display.into_iter().for_each(|display| display.free(plan));
    }
}
