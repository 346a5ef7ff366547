//! The pixels at which a camera with [`VoxlightRates`] resolves its light.

use bevy::math::DMat4;
use bevy::prelude::*;
use voxlight::gi::Frame;
use voxlight::plan::{Format, Plan, Texture};
use voxlight::vrs::{
    Content, Edges, Error, Eye, Foveation, Motion, RateImage, RateSet, SampleList, Samples,
    Sources, TileGrid,
};

use super::passes::image;
use crate::VoxlightRates;

const TILE: u32 = 16;
/// Looser than suits hardware, since edges and Bevy's own shading stay sharp whatever the rate.
const THRESHOLD: f32 = 0.09;

pub(super) struct Sampling {
    image: RateImage,
    samples: Samples,
    /// For adaptive rates: the last frame's picture, and its camera once it has had one.
    picture: Option<Texture>,
    clip_from_world: Option<DMat4>,
}

impl Sampling {
    /// Plans a frame's list, making `slot` anew or freeing it as `rates` ask.
    pub fn update(
        slot: &mut Option<Self>,
        plan: &mut Plan,
        rates: Option<VoxlightRates>,
        frame: &Frame,
    ) -> Result<Option<SampleList>, Error> {
        let adaptive = rates.map(|rates| rates.adaptive);
        if let Some(old) = slot.take_if(|old| Some(old.picture.is_some()) != adaptive) {
            old.free(plan);
        }
        let Some(rates) = rates else { return Ok(None) };
        let sampling = match slot {
            Some(sampling) => sampling,
            None => slot.insert(Self::new(plan, frame.size, rates.adaptive)?),
        };
        sampling.list(plan, rates, frame).map(Some)
    }

    fn new(plan: &mut Plan, size: UVec2, adaptive: bool) -> Result<Self, Error> {
        Ok(Self {
            image: RateImage::new(plan, TileGrid::new(size, TILE)?, RateSet::ALL),
            samples: Samples::new(plan, size)?,
            picture: adaptive.then(|| image(plan, "rates.picture", size, Format::Rgba16Float)),
            clip_from_world: None,
        })
    }

    fn list(
        &mut self,
        plan: &mut Plan,
        VoxlightRates { gaze, acuity, coarseness, .. }: VoxlightRates,
        frame: &Frame,
    ) -> Result<SampleList, Error> {
        let eyes = gaze.map(|point| [Eye::of_camera(frame.size, frame.clip_from_view, point)]);
        let foveation = eyes.as_ref().map(|eyes| Foveation { eyes, acuity });
        let camera = frame.clip_from_view.as_dmat4() * frame.world_from_view.inverse();
        let earlier = self.picture.zip(self.clip_from_world.replace(camera));
        let content = earlier.map(|(picture, earlier_camera)| Content {
            motion: frame.motion.map(Motion::from).unwrap_or_else(|| Motion::Camera {
                depth: frame.depth,
                earlier_clip_from_clip: (earlier_camera * camera.inverse()).as_mat4(),
            }),
            threshold: THRESHOLD,
            ..Content::new(picture)
        });
        self.image.update(plan, &Sources { foveation, content, layers: None, coarseness })?;
        let edges = Edges { depth: Some(frame.depth), ..default() };
        self.samples.update(plan, Some(&self.image), &edges)
    }

    /// Where to keep this frame's picture, if the next will look at it.
    pub fn picture(&self) -> Option<Texture> {
        self.picture
    }

    pub fn reset(&mut self) {
        self.clip_from_world = None;
    }

    pub fn free(self, plan: &mut Plan) {
        self.image.free(plan);
        self.samples.free(plan);
        self.picture.into_iter().for_each(|picture| plan.free(picture));
    }
}
