//! A view's camera and grid of probes, as kernels read them.

use glam::{DAffine3, DMat4, DVec3, DVec4, Mat4, UVec2, UVec4, Vec2, Vec3, Vec4};
use voxlight_plan::shared_struct;

use crate::frame::Frame;

shared_struct! {
    /// Positions are relative to the camera, on the world's axes. Pixels are those that are lit.
    pub(crate) struct ViewParams {
        /// From a pixel's coordinates and depth.
        position_from_pixel: Mat4,
        pixel_from_position: Mat4,
        previous_pixel_from_position: Mat4,
        /// The camera as a homogeneous point: at infinity for an orthographic one.
        eye: Vec4,
        /// Planes that measure distance ahead of this frame's camera, and of the previous one.
        ahead: Vec4,
        previous_ahead: Vec4,
        /// From the clipmap's reference point to the camera.
        camera: Vec3,
        /// Metres across a pixel where clip w is 1.
        pixel_size: f32,
        /// From the previous frame's camera.
        camera_travel: Vec3,
        /// The host's pixels from each of them to the next.
        pub stride: u32,
        viewport: UVec2,
        previous_viewport: UVec2,
        pub probes: UVec2,
        /// The pixel of each tile that takes the probe.
        pub probe_offset: UVec2,
        /// From a probe's index to those of the square that it is the first corner of.
        corner_steps: UVec4,
        /// The place of the last probe, and of the last that is such a first corner.
        pub last_probe: Vec2,
        last_corner: Vec2,
        motion_scale: Vec2,
        padding: UVec2,
        pub probe_spacing: u32,
        pub previous_probe_spacing: u32,
        /// The same as `stride` for the host's normals, and 1 for derived ones.
        pub normal_stride: u32,
        /// Counts frames where they are averaged, and is 0 elsewhere.
        pub sequence: u32,
        /// The radiance cache's own count.
        pub cache_frame: u32,
        /// The depth of the sky.
        far_depth: f32,
        pub exposure: f32,
        /// This frame's exposure over the previous one's.
        pub exposure_change: f32,
        /// The side of the finest voxels, in metres.
        pub voxel_size: f32,
        /// From the host's last picture to this frame's exposure, or 0 if there is none to use.
        pub picture_scale: f32,
        /// The rest are booleans.
        pub has_metal: u32,
        pub reflections: u32,
        has_motion: u32,
        has_camera_moved: u32,
        /// Whether the previous frame's results can be used, and whether the next will want these.
        pub has_history: u32,
        pub keeps_history: u32,
    }
}

impl ViewParams {
    /// With a probe every `spacing` pixels, where the last frame had one every `previous_spacing`.
    pub fn with_probes(self, spacing: u32, previous_spacing: u32) -> Self {
        let probes = self.viewport.map(|side| side.div_ceil(spacing));
        let step = (probes - 1).min(UVec2::ONE);
        let below = step.y * probes.x;
        Self {
            probes,
            probe_offset: probe_offset(self.sequence, spacing),
            probe_spacing: spacing,
            previous_probe_spacing: previous_spacing,
            corner_steps: UVec4::new(0, step.x, below, below + step.x),
            last_probe: (probes - 1).as_vec2(),
            last_corner: (probes - 1 - step).as_vec2(),
            ..self
        }
    }

    /// To a homogeneous place among the probes.
    pub fn place_from_position(&self) -> Mat4 {
        Mat4::from_scale(Vec3::splat(1.0 / self.probe_spacing as f32))
            * Mat4::from_translation(-self.probe_offset.as_vec2().extend(0.0))
            * self.pixel_from_position
    }

    /// Whether two cameras look about the same way, with tiles of about one size.
    pub fn looks_like(&self, other: &Self) -> bool {
        /// That of 25°, by which a headset's canted displays may part.
        const LEAST_COSINE: f32 = 0.9;
        let tile = |view: &Self| view.pixel_size * view.probe_spacing as f32;
        self.eye.w == other.eye.w
            && self.keeps_history == other.keeps_history
            && self.ahead.truncate().dot(other.ahead.truncate()) > LEAST_COSINE
            && (0.9..1.1).contains(&(tile(self) / tile(other)))
    }
}

/// Roberts' R2 sequence, from the middle of the tile.
fn probe_offset(sequence: u32, spacing: u32) -> UVec2 {
    let fixed_point = |step: u32| step.wrapping_mul(sequence).wrapping_add(1 << 31);
    UVec2::new(0xc13f_a9a9, 0x91e1_0da6)
        .map(|step| ((u64::from(fixed_point(step)) * u64::from(spacing)) >> 32) as u32)
}

impl Frame {
    /// Into this view's space, from positions relative to `origin`.
    fn view_from(&self, origin: DVec3) -> DMat4 {
        let translation = self.world_from_view.translation - origin;
        DAffine3 { translation, ..self.world_from_view }.inverse().into()
    }

    /// Pixels count from the first one's centre.
    fn pixel_from_clip(&self, stride: u32) -> DMat4 {
        let (half, step) = (self.viewport.as_dvec2() / 2.0, f64::from(stride).recip());
        DMat4::from_scale(DVec3::new(step, step, 1.0))
            * DMat4::from_translation((half - 0.5).extend(0.0))
            * DMat4::from_scale(DVec3::new(half.x, -half.y, 1.0))
    }

    /// The projection of `previous` with this frame's jitter, so that a still camera reprojects each
    /// pixel onto itself and history does not blur.
    fn rejittered(&self, previous: &Self) -> Mat4 {
        let mut projection = previous.clip_from_view;
        let two_pixels = 4.0 / self.viewport.as_vec2();
        for column in [2, 3] {
            let (now, then) = (self.clip_from_view.col(column), projection.col_mut(column));
            if (now - *then).truncate().truncate().abs().cmplt(two_pixels).all() {
                (then.x, then.y) = (now.x, now.y);
            }
        }
        projection
    }

    fn has_moved_from(&self, previous: &Self) -> bool {
        self.world_from_view != previous.world_from_view
            || self.viewport != previous.viewport
            || self.clip_from_view != self.rejittered(previous)
    }

    /// With the sizes that are left when only every `stride`th pixel is taken.
    pub(super) fn reduced(&self, stride: u32) -> Self {
        let reduce = |size: UVec2| size.map(|side| side.div_ceil(stride));
        Self { size: reduce(self.size), viewport: reduce(self.viewport), ..*self }
    }

    /// The camera's part of the parameters, for every `stride`th pixel.
    pub(super) fn view_params(&self, previous: &Self, stride: u32, reference: DVec3) -> ViewParams {
        let position = self.world_from_view.translation;
        let (view, previous_view) = (self.view_from(position), previous.view_from(position));
        let projection = self.clip_from_view.as_dmat4();
        let previous_clip_from_position = self.rejittered(previous).as_dmat4() * previous_view;
        // Left-handed views look along +z. Depth 0.5 is in front of the camera in every convention.
        let distance = |depth| projection.inverse().project_point3(DVec3::Z * depth).z;
        let perspective = projection.w_axis.w == 0.0;
        let forward = if perspective { distance(0.5).signum() } else { -1.0 };
        let reversed = forward * distance(0.25) > forward * distance(0.75);
        let pixel_from_position = self.pixel_from_clip(stride) * projection * view;
        ViewParams {
            position_from_pixel: pixel_from_position.inverse().as_mat4(),
            pixel_from_position: pixel_from_position.as_mat4(),
            previous_pixel_from_position: (previous.pixel_from_clip(stride)
                * previous_clip_from_position)
                .as_mat4(),
            eye: if perspective { DVec4::W } else { view.row(2) }.as_vec4(),
            ahead: view.row(2).as_vec4(),
            previous_ahead: previous_view.row(2).as_vec4(),
            camera: (position - reference).as_vec3(),
            pixel_size: 2.0 * stride as f32
                / (self.clip_from_view.y_axis.y.abs() * self.viewport.y as f32),
            stride,
            normal_stride: if self.normals.is_some() { stride } else { 1 },
            viewport: self.reduced(stride).viewport,
            previous_viewport: previous.reduced(stride).viewport,
            far_depth: if reversed { 0.0 } else { 1.0 },
            has_camera_moved: self.has_moved_from(previous).into(),
            camera_travel: (position - previous.world_from_view.translation).as_vec3(),
            has_motion: self.motion.is_some().into(),
            motion_scale: self.motion.map_or(Vec2::ZERO, |motion| motion.scale / stride as f32),
            ..bytemuck::Zeroable::zeroed()
        }
    }
}
