//! How true and how steady a case's picture is.

use nv_flip::{DEFAULT_PIXELS_PER_DEGREE, FlipImageRgb8, FlipPool};
use voxlight::render::LinearPicture;
use voxlight::scene::srgb;

/// What the reference's median luminance is exposed to.
const MIDDLE_GREY: f32 = 0.2;

#[derive(Clone, Copy)]
pub struct Scores {
    /// Against the path tracer.
    pub flip: f32,
    pub shimmer: f32,
}

/// The mean of Andersson et al. 2020, "FLIP: A Difference Evaluator for Alternating Images", after
/// the tone curve x / (1 + x). The pictures have one size.
pub fn flip(reference: &LinearPicture, picture: &LinearPicture) -> f32 {
    let exposure = MIDDLE_GREY / reference.median_luminance();
    let exposure = if exposure.is_normal() { exposure } else { 1.0 };
    let [reference, picture] = [reference, picture].map(|LinearPicture { size, pixels }| {
        let channels = pixels.iter().flat_map(|&pixel| (pixel * exposure).to_array());
        let bytes: Vec<_> = channels.map(|x| srgb::to_byte(x / (1.0 + x))).collect();
        FlipImageRgb8::with_data(size.x, size.y, &bytes)
    });
    FlipPool::from_image(&nv_flip::flip(reference, picture, DEFAULT_PIXELS_PER_DEGREE)).mean()
}
