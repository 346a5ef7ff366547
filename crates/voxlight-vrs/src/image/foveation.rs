//! Rates from the angle between each tile and the gaze.

use bytemuck::Zeroable;
use glam::{DVec2, Mat4, UVec2, Vec2, Vec3, Vec4};
use voxlight_plan::{Module, shared_struct, wgsl};

use crate::error::{is_positive, require};
use crate::{Error, Gaze};

pub(super) const MAX_EYES: usize = 2;

shared_struct! {
    /// The ray through a point of the picture is `corner + x * across + y * down`.
    pub(super) struct EyeParams {
        corner: Vec3,
        /// The cosines of the angles from the gaze at which 2×2 and 4×4 begin.
        half_cosine: f32,
        across: Vec3,
        quarter_cosine: f32,
        down: Vec3,
        padding: u32,
        gaze: Vec4,
        low: Vec2,
        high: Vec2,
    }
}

pub(super) static FOVEATION: Module = wgsl!("foveation.wgsl");

/// How sharpness of sight falls away from the gaze.
///
/// At `e` degrees from it, the finest stripes that can be seen repeat every
/// `slope × e + foveal_period` degrees. A coarse pixel may be half as wide as that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Acuity {
    /// Degrees of period for each degree of eccentricity.
    pub slope: f32,
    /// The period at the gaze, in degrees.
    pub foveal_period: f32,
    /// Taken off every eccentricity, for the tracker's error and latency.
    pub margin_degrees: f32,
    /// The display's pixels in a degree. The presets have a headset's 20; a denser display can be
    /// coarser sooner.
    pub pixels_per_degree: f32,
}

impl Acuity {
    /// The cut-off at full contrast of Geisler and Perry 1998, "A Real-Time Foveated
    /// Multiresolution System": 2×2 from 18° and 4×4 from 36°.
    pub const QUALITY: Self = Self { slope: 0.01108, foveal_period: 0.02549, ..Self::BALANCED };
    /// The gentler slope of Guenter et al. 2012, "Foveated 3D Graphics": 2×2 from 10° and 4×4
    /// from 19°.
    pub const BALANCED: Self = Self {
        slope: 0.022,
        foveal_period: 1.0 / 48.0,
        margin_degrees: 2.0,
        pixels_per_degree: 20.0,
    };
    /// Their steeper slope, with less margin: 2×2 from 7.5° and 4×4 from 15°.
    pub const PERFORMANCE: Self = Self { slope: 0.0275, margin_degrees: 1.0, ..Self::BALANCED };

    /// The degrees from the gaze past which coarse pixels may be `width` pixels wide.
    pub fn onset_degrees(&self, width: f32) -> f32 {
        let period = 2.0 * width / self.pixels_per_degree;
        ((period - self.foveal_period) / self.slope).max(0.0) + self.margin_degrees
    }
}

/// One eye's part of the picture, and where it looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    /// The top left pixel of its viewport.
    pub origin: UVec2,
    /// The viewport's pixels across and down.
    pub size: UVec2,
    /// A perspective projection, symmetric or not, whose +y is the picture's top.
    pub clip_from_view: Mat4,
    /// In the space that `clip_from_view` takes.
    pub gaze: Gaze,
}

impl Eye {
    /// An eye that has the whole picture, `horizontal_fov` radians wide, and looks at `point`: from
    /// (0, 0) at the top left to (1, 1).
    pub fn symmetric(size: UVec2, horizontal_fov: f32, point: Vec2) -> Self {
        let half = (horizontal_fov / 2.0).tan() * size.as_vec2() / size.x as f32;
        let direction = ((2.0 * point - 1.0) * half * Vec2::new(1.0, -1.0)).extend(-1.0);
        let clip_from_view = Mat4::perspective_infinite_reverse_rh(
            2.0 * half.y.atan(),
            size.x as f32 / size.y as f32,
            1.0,
        );
        Self { origin: UVec2::ZERO, size, clip_from_view, gaze: Gaze::along(direction) }
    }

    /// As [`Self::symmetric`], as wide as a camera's projection. An orthographic picture is taken to
    /// fill 100°, as in a headset.
    pub fn of_camera(size: UVec2, clip_from_view: Mat4, point: Vec2) -> Self {
        let fov = match clip_from_view.w_axis.w == 0.0 {
            true => 2.0 * clip_from_view.x_axis.x.recip().atan(),
            false => 100f32.to_radians(),
        };
        Self::symmetric(size, fov, point)
    }

    fn params(&self, acuity: &Acuity, coarseness: f32) -> Result<EyeParams, Error> {
        let view_from_clip = self.clip_from_view.as_dmat4().inverse();
        let (low, size) = (self.origin.as_dvec2(), self.size.as_dvec2());
        // Depth 0.5 is in front of the eye in every convention.
        let unproject = |pixel: DVec2| {
            let clip = ((pixel - low) / size * 2.0 - 1.0) * DVec2::new(1.0, -1.0);
            view_from_clip.project_point3(clip.extend(0.5))
        };
        let (corner, scale) = (unproject(DVec2::ZERO), unproject(low).length_recip());
        let [across, down] = DVec2::AXES.map(|axis| (unproject(axis) - corner) * scale);
        let perspective = self.clip_from_view.w_axis.w == 0.0 && across.cross(down).is_finite();
        require(perspective, "an eye needs a viewport with pixels and a perspective projection")?;
        let gaze = self.gaze.direction.try_normalize().filter(|_| self.gaze.doubt_degrees >= 0.0);
        let gaze = gaze.ok_or(Error::Invalid("a gaze needs a direction and no negative doubt"))?;
        let [half_cosine, quarter_cosine] = [2.0, 4.0].map(|width| {
            let degrees = acuity.onset_degrees(width / coarseness) + self.gaze.doubt_degrees;
            degrees.min(180.0).to_radians().cos()
        });
        Ok(EyeParams {
            corner: (corner * scale).as_vec3(),
            half_cosine,
            across: across.as_vec3(),
            quarter_cosine,
            down: down.as_vec3(),
            padding: 0,
            gaze: gaze.extend(0.0),
            low: low.as_vec2(),
            high: (low + size).as_vec2(),
        })
    }
}

/// Coarser rates away from the gaze. A tile goes by its point that is nearest in angle.
#[derive(Clone, Copy, Debug)]
pub struct Foveation<'a> {
    /// One eye, or two that share the picture. A tile that no eye has is coarsest. For a texture
    /// array, make a rate image for each slice.
    pub eyes: &'a [Eye],
    /// What they can see.
    pub acuity: Acuity,
}

impl Foveation<'_> {
    pub(super) fn params(&self, coarseness: f32) -> Result<[EyeParams; MAX_EYES], Error> {
        require((1..=MAX_EYES).contains(&self.eyes.len()), "foveation takes one eye or two")?;
        let Acuity { slope, foveal_period, margin_degrees, pixels_per_degree } = self.acuity;
        let sound = [slope, foveal_period, pixels_per_degree].into_iter().all(is_positive);
        require(sound && margin_degrees >= 0.0, "an acuity model's numbers must be above zero")?;
        let mut params = [EyeParams::zeroed(); MAX_EYES];
        for (slot, eye) in params.iter_mut().zip(self.eyes) {
            *slot = eye.params(&self.acuity, coarseness)?;
        }
        Ok(params)
    }
}
