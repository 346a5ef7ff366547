//! Software shading rates, driven as any engine would drive them.

use glam::{UVec2, Vec2};
use voxlight_plan::{Buffer, Plan, Texture};
use voxlight_vrs::{
    Acuity, Content, Coverage, Edges, Eye, Foveation, Motion, RateImage, RateMap, RateSet,
    SampleList, Samples, Sources, Target, TileGrid,
};
use voxlight_wgpu::Gpu;

use crate::raster::Raster;
use crate::{Error, View, output};

const TILE: u32 = 16;
/// Looser than suits hardware, since edges stay sharp whatever the rate. These keep a 4K picture within
/// about 0.03 of full rate by FLIP.
const THRESHOLD: f32 = 0.38;
/// Quarter rate saves a quarter as much as half rate, and FLIP grows as an error to the power of 0.7.
const QUARTER_SHARE: f32 = 0.12;
/// Three stops under middle grey. Bright things in view make the meter read shadows darker than the eye does.
const BLACK_LEVEL: f32 = 0.0225;
/// Frames from one reading of the picture's brightness to the next, once light has built up.
const METER_FRAMES: u32 = 32;

/// What the renderer's shading rates come from. The default has no source, and so is full rate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rates {
    /// Coarser away from this point, from (0, 0) at the top left to (1, 1).
    pub gaze: Option<Vec2>,
    /// How soon, for a picture that fills the camera's field of view.
    pub acuity: Acuity,
    /// Coarser where the last frame was flat.
    pub adaptive: bool,
    /// As [`Sources::coarseness`].
    pub coarseness: f32,
    /// Whether to tint the picture by rate.
    pub overlay: bool,
}

impl Default for Rates {
    fn default() -> Self {
        Self {
            gaze: None,
            acuity: Acuity::BALANCED,
            adaptive: false,
            coarseness: 1.0,
            overlay: false,
        }
    }
}

/// What one frame shaded.
#[derive(Clone, Debug, PartialEq)]
pub struct RateReport {
    /// Its rate image.
    pub map: RateMap,
    /// The share of its pixels that were shaded, those along edges included.
    pub shaded_fraction: f64,
}

pub(crate) struct Sampling {
    pub rates: Rates,
    /// The last frame's tinted picture, if it had one.
    pub overlaid: Option<Texture>,
    image: RateImage,
    /// What `image` was made from, if gaze alone.
    fixed_gaze: Option<(Rates, [Eye; 1])>,
    samples: Samples,
    last_list: Option<SampleList>,
    exposure_stops: Buffer,
    /// Frames in a row that have been adaptive.
    adaptive_frames: u32,
}

impl Sampling {
    pub fn new(plan: &mut Plan, size: UVec2, rates: Rates) -> Result<Self, Error> {
        Ok(Self {
            rates,
            overlaid: None,
            image: RateImage::new(plan, TileGrid::new(size, TILE)?, RateSet::ALL),
            fixed_gaze: None,
            samples: Samples::new(plan, size)?,
            last_list: None,
            exposure_stops: plan.create_buffer("rates.exposure", 4),
            adaptive_frames: 0,
        })
    }

    /// Plans the rate image and the list for a frame that has been rasterised.
    pub fn update(
        &mut self,
        plan: &mut Plan,
        view: &View,
        motion: Motion,
        raster: &Raster,
        last_picture: Texture,
    ) -> Result<Coverage, Error> {
        let Rates { gaze, acuity, adaptive, coarseness, .. } = self.rates;
        let eyes = gaze.map(|point| [Eye::of_camera(view.size, view.clip_from_view, point)]);
        // The first frame is at full rate, and shows what there is to adapt to.
        let seen = if adaptive { self.adaptive_frames } else { 0 };
        self.adaptive_frames = seen.wrapping_add(adaptive.into());
        if seen > 0 && (seen.is_power_of_two() || seen.is_multiple_of(METER_FRAMES)) {
            plan.pass("rates.meter");
            plan.fill_buffer(self.exposure_stops, 4, 0);
            output::meter(plan, last_picture, view.size, self.exposure_stops);
        }
        let content = (seen > 0).then(|| Content {
            exposure_stops: Some(self.exposure_stops),
            motion,
            threshold: THRESHOLD,
            quarter_share: QUARTER_SHARE,
            black_level: BLACK_LEVEL,
            // The picture has no motion blur to hide errors in.
            motion_tolerance: 1.0,
            interpolated: true,
            ..Content::new(last_picture)
        });
        let foveation = eyes.as_ref().map(|eyes| Foveation { eyes, acuity });
        let fixed_gaze = eyes.filter(|_| !adaptive).map(|eyes| (self.rates, eyes));
        if fixed_gaze.is_none() || fixed_gaze != self.fixed_gaze {
            self.image.update(plan, &Sources { foveation, content, layers: None, coarseness })?;
            self.fixed_gaze = fixed_gaze;
        }
        let (depth, materials) = (Some(raster.depth), Some(raster.visibility));
        let edges = Edges { depth, materials, ..Edges::default() };
        let list = self.samples.update(plan, Some(&self.image), &edges)?;
        self.last_list = Some(list);
        Ok(Coverage::Listed(list))
    }

    /// Tints `picture` into `spare`, if the rates ask for that.
    pub fn overlay(&mut self, plan: &mut Plan, picture: Texture, spare: Texture) {
        self.overlaid = self.rates.overlay.then(|| {
            self.image.overlay(plan, picture, Target::Rgba32Float(spare));
            spare
        });
    }

    pub fn read(&self, gpu: &mut Gpu) -> Result<Option<RateReport>, Error> {
        let Some(list) = self.last_list else { return Ok(None) };
        let mut plan = Plan::new();
        let (rates, count) = (self.image.read(&mut plan), list.read_count(&mut plan));
        gpu.run_untimed(&mut plan)?;
        let count: u32 = bytemuck::pod_read_unaligned(output::arrived(&count)?);
        let shaded_fraction = f64::from(count) / f64::from(list.size().element_product());
        let map = RateMap::new(self.image.grid(), output::arrived(&rates)?);
        Ok(map.map(|map| RateReport { map, shaded_fraction }))
    }

    pub fn free(self, plan: &mut Plan) {
        self.image.free(plan);
        self.samples.free(plan);
        plan.free(self.exposure_stops);
    }
}
