//! What a host tells lighting about one view of one frame.

use glam::{DAffine3, DMat4, DVec3, DVec4, Mat4, UVec2, UVec4, Vec2, Vec3, Vec4};
use voxlight_plan::{Texture, shared_struct};
use voxlight_vrs::{Coverage, Motion, SampleList};

use crate::Effects;
use crate::effects::EffectParams;
use crate::error::{Error, require};

/// A camera and what it sees. Textures have their first row at the top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// The size of the textures, and of the results.
    pub size: UVec2,
    /// The part of them, from the top left, that this frame fills: less under dynamic resolution.
    pub viewport: UVec2,
    /// The depth buffer, or its values in any float texture.
    pub depth: Texture,
    /// World-space unit normals in xyz. In w, perceptual roughness, or −1 where there is no specular
    /// lobe. Without it normals come from depth, and there is no specular light.
    pub normals: Option<Texture>,
    /// Where each pixel's surface was in the last frame. Without it only the camera is taken to
    /// move, and light lags on things that do.
    pub motion: Option<MotionVectors>,
    /// The camera's pose, with no scale.
    pub world_from_view: DAffine3,
    /// The projection that drew `depth`, jitter included: perspective or orthographic, symmetric or
    /// not, with depth from 0 to 1 either way round.
    pub clip_from_view: Mat4,
    /// What to work out beside indirect light.
    pub effects: Effects,
    /// Software rates: light only these pixels of the viewport, and read `normals` only there. Shade
    /// the same ones, or [`reconstruct`](SampleList::reconstruct) the results. History needs each
    /// frame's list to be the next from the same [`Samples`](voxlight_vrs::Samples).
    pub samples: Option<SampleList>,
}

/// Screen-space motion vectors: the camera's and the objects' motion together, without jitter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MotionVectors {
    /// A float texture of the frame's size, with the vectors in its first two channels.
    pub texture: Texture,
    /// Turns a vector into pixels from this frame to the last, with y downward.
    pub scale: Vec2,
}

impl From<MotionVectors> for Motion {
    fn from(MotionVectors { texture, scale }: MotionVectors) -> Self {
        Self::Vectors { texture, scale }
    }
}

shared_struct! {
    /// Positions are relative to the camera, on the world's axes.
    pub(crate) struct ViewParams {
        /// From a pixel's coordinates and depth.
        pub position_from_pixel: Mat4,
        pub earlier_pixel_from_position: Mat4,
        /// The camera as a homogeneous point: at infinity for an orthographic one.
        pub eye: Vec4,
        /// Planes that measure distance ahead of this frame's camera, and of the earlier one.
        pub ahead: Vec4,
        pub earlier_ahead: Vec4,
        /// From the clipmap's reference point to the camera.
        pub camera: Vec3,
        /// Metres across a pixel where clip w is 1.
        pub pixel_size: f32,
        pub viewport: UVec2,
        pub earlier_viewport: UVec2,
        pub probes: UVec2,
        /// The pixel of each tile that takes the probe.
        pub probe_offset: UVec2,
        /// From a probe's index to those of the square that it is the first corner of.
        pub corner_steps: UVec4,
        /// The place of the last probe, and of the last that is such a first corner.
        pub last_probe: Vec2,
        pub last_corner: Vec2,
        pub probe_spacing: u32,
        /// Diffuse rays for each thread of a probe.
        pub rounds: u32,
        /// Counts frames where they are averaged, and is 0 elsewhere.
        pub sequence: u32,
        pub filter_radius: i32,
        /// The depth of the sky.
        pub far_depth: f32,
        pub exposure: f32,
        /// This frame's exposure over the earlier one's.
        pub exposure_change: f32,
        /// The share of the diffuse and of the specular history that is kept.
        pub diffuse_kept: f32,
        pub specular_kept: f32,
        pub reflections: u32,
        /// Whether the next frame will want this one's geometry.
        pub remembered: u32,
        /// `rounds` for a probe in a cell of the coarsest rate.
        pub coarse_rounds: u32,
        pub effects: EffectParams,
    }
}

impl ViewParams {
    /// With a probe every `spacing` pixels.
    pub fn with_probes(self, spacing: u32) -> Self {
        let probes = self.viewport.map(|side| side.div_ceil(spacing));
        let step = (probes - 1).min(UVec2::ONE);
        let below = step.y * probes.x;
        Self {
            probes,
            probe_offset: super::probe_offset(self.sequence, spacing),
            probe_spacing: spacing,
            corner_steps: UVec4::new(0, step.x, below, below + step.x),
            last_probe: (probes - 1).as_vec2(),
            last_corner: (probes - 1 - step).as_vec2(),
            ..self
        }
    }
}

impl Frame {
    /// A frame that fills its textures and has only depth.
    pub fn new(
        size: UVec2,
        depth: Texture,
        world_from_view: DAffine3,
        clip_from_view: Mat4,
    ) -> Self {
        let (normals, effects) = (None, Effects::default());
        Self {
            size,
            viewport: size,
            depth,
            normals,
            motion: None,
            world_from_view,
            clip_from_view,
            effects,
            samples: None,
        }
    }

    pub(crate) fn coverage(&self) -> Coverage {
        self.samples.map_or(Coverage::EveryPixel(self.viewport), Coverage::Listed)
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        let fits = self.viewport.min_element() > 0 && self.viewport.cmple(self.size).all();
        require(fits, "the viewport must have pixels, and fit its textures")?;
        let listed = self.samples.map_or(self.viewport, |samples| samples.size());
        require(listed == self.viewport, "the samples must be for the viewport's size")?;
        let is_scaled = self.motion.is_none_or(|motion| motion.scale.is_finite());
        require(is_scaled, "the motion vectors' scale must be finite")?;
        let invertible = |matrix: DMat4| matrix.is_finite() && matrix.determinant().is_normal();
        let matrices = [self.world_from_view.into(), self.clip_from_view.as_dmat4()];
        require(
            matrices.into_iter().all(invertible),
            "the camera's matrices must be finite and invertible",
        )
    }

    /// Into this view's space, from positions relative to `origin`.
    fn view_from(&self, origin: DVec3) -> DMat4 {
        let translation = self.world_from_view.translation - origin;
        DAffine3 { translation, ..self.world_from_view }.inverse().into()
    }

    pub(crate) fn clip_from_position(&self) -> DMat4 {
        self.clip_from_view.as_dmat4() * self.view_from(self.world_from_view.translation)
    }

    /// Pixels count from the first one's centre.
    fn pixel_from_clip(&self) -> DMat4 {
        let half = self.viewport.as_dvec2() / 2.0;
        DMat4::from_translation((half - 0.5).extend(0.0))
            * DMat4::from_scale(DVec3::new(half.x, -half.y, 1.0))
    }

    /// The projection of `earlier` with this frame's jitter, so that a still camera reprojects each
    /// pixel onto itself and history does not blur.
    fn rejittered(&self, earlier: &Self) -> Mat4 {
        let mut projection = earlier.clip_from_view;
        let two_pixels = 4.0 / self.viewport.as_vec2();
        for column in [2, 3] {
            let (now, then) = (self.clip_from_view.col(column), projection.col_mut(column));
            if (now - *then).truncate().truncate().abs().cmplt(two_pixels).all() {
                (then.x, then.y) = (now.x, now.y);
            }
        }
        projection
    }

    pub(super) fn has_moved_from(&self, earlier: &Self) -> bool {
        self.world_from_view != earlier.world_from_view
            || self.viewport != earlier.viewport
            || self.clip_from_view != self.rejittered(earlier)
    }

    /// The camera's part of the parameters.
    pub(super) fn camera_params(&self, earlier: &Self, reference: DVec3) -> ViewParams {
        let position = self.world_from_view.translation;
        let (view, earlier_view) = (self.view_from(position), earlier.view_from(position));
        let projection = self.clip_from_view.as_dmat4();
        let earlier_clip_from_position = self.rejittered(earlier).as_dmat4() * earlier_view;
        // Left-handed views look along +z. Depth 0.5 is in front of the camera in every convention.
        let distance = |depth| projection.inverse().project_point3(DVec3::Z * depth).z;
        let perspective = projection.w_axis.w == 0.0;
        let forward = if perspective { distance(0.5).signum() } else { -1.0 };
        let reversed = forward * distance(0.25) > forward * distance(0.75);
        ViewParams {
            position_from_pixel: (self.pixel_from_clip() * projection * view).inverse().as_mat4(),
            earlier_pixel_from_position: (earlier.pixel_from_clip() * earlier_clip_from_position)
                .as_mat4(),
            eye: if perspective { DVec4::W } else { view.row(2) }.as_vec4(),
            ahead: view.row(2).as_vec4(),
            earlier_ahead: earlier_view.row(2).as_vec4(),
            camera: (position - reference).as_vec3(),
            pixel_size: 2.0 / (self.clip_from_view.y_axis.y.abs() * self.viewport.y as f32),
            viewport: self.viewport,
            earlier_viewport: earlier.viewport,
            far_depth: if reversed { 0.0 } else { 1.0 },
            ..bytemuck::Zeroable::zeroed()
        }
    }
}
