//! A camera at one frame: its jittered matrices, and the uniform that every shader reads.

use glam::{DAffine3, DVec3, IVec3, Mat3, Mat4, UVec2, Vec2, Vec3};
use voxlight_plan::{Module, shared_struct, wgsl};
use voxlight_scene::{Bounds, Camera, Projection};

/// How one frame was projected. GPU positions are relative to [`View::position`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The projection, with this frame's jitter. Depth is reversed: 1 at the near plane, and 0 at
    /// the far plane and where there is no surface.
    pub clip_from_view: Mat4,
    /// The camera's rotation.
    pub world_from_view: Mat3,
    /// Where the camera is.
    pub position: DVec3,
    /// Where in each pixel this frame samples, from its centre, with y downward.
    pub jitter: Vec2,
    /// Pixels across and down.
    pub size: UVec2,
}

shared_struct! {
    /// "World" space has the world's axes and the camera as its origin.
    pub(crate) struct Frame {
        pub clip_from_world: Mat4,
        /// From this frame's jittered clip space to its world space.
        pub world_from_clip: Mat4,
        /// From this frame's world space to the last frame's clip space, with no jitter.
        pub previous_clip_from_world: Mat4,
        /// Each takes (pixel, 1, 0) to a part of the ray through that pixel.
        pub ray_origin: Mat4,
        pub ray_direction: Mat4,
        pub camera_cell: IVec3,
        pub index: u32,
        pub camera_offset: Vec3,
        pub light_count: u32,
        /// The camera in the space of the hierarchy over instances.
        pub camera_in_top_level: Vec3,
        pub top_level_root: u32,
        /// Whether the scene is seen as a model, so that materials may cull their backs.
        pub culls_backs: u32,
        /// Whether any material passes light straight on.
        pub has_clear: u32,
        /// The vertex that is the first in `vertex_paths`.
        pub first_copied_vertex: u32,
        /// The `Placement::moved_at` of instances that have moved since the last frame.
        pub tick: u32,
        pub size: UVec2,
        pub jitter: Vec2,
    }
}

pub(crate) static FRAME: Module = wgsl!("view.wgsl");

/// A position as whole metres and a remainder. Two of these subtract exactly on a GPU with no f64.
/// Metres wrap at 2³², which leaves differences right.
pub(crate) fn split(position: DVec3) -> (IVec3, Vec3) {
    let cell = position.round();
    (cell.as_i64vec3().as_ivec3(), (position - cell).as_vec3())
}

/// Frame `index`'s point of Sobol's sequence, starting from the pixel's centre. Each run of 2ⁿ
/// frames covers the pixel evenly, along each axis too, which upright and level edges need.
pub(crate) fn jitter(index: u32) -> Vec2 {
    let directions = std::iter::successors(Some(1u32 << 31), |last| Some(last ^ last >> 1));
    let chosen = directions.zip(0..32).filter(|(_, bit)| index >> bit & 1 == 1);
    let y = chosen.fold(0, |y, (direction, _)| y ^ direction);
    UVec2::new(index.reverse_bits(), y).as_ivec2().as_vec2() / 2f32.powi(32)
}

impl View {
    /// `bounds` ends the depth range of an orthographic camera that has no far plane.
    pub(crate) fn new(camera: &Camera, size: UVec2, jitter: Vec2, bounds: &Bounds) -> Self {
        let position = camera.transform.translation;
        let (aspect, near, far) = (size.x as f32 / size.y as f32, camera.near, camera.far);
        // Swapping the planes reverses depth.
        let centred = match camera.projection {
            Projection::Perspective { vertical_fov } if far.is_finite() => {
                Mat4::perspective_rh(vertical_fov, aspect, far, near)
            }
            Projection::Perspective { vertical_fov } => {
                Mat4::perspective_infinite_reverse_rh(vertical_fov, aspect, near)
            }
            Projection::Orthographic { half_height } => {
                let reach = (bounds.centre().distance(position) + bounds.size().length()) as f32;
                let (x, y) = (half_height * aspect, half_height);
                let far = if far.is_finite() { far } else { near + reach.max(half_height) };
                Mat4::orthographic_rh(-x, x, -y, y, far, near)
            }
        };
        let shift = jitter * Vec2::new(-2.0, 2.0) / size.as_vec2();
        Self {
            clip_from_view: Mat4::from_translation(shift.extend(0.0)) * centred,
            world_from_view: camera.transform.matrix3.as_mat3(),
            position,
            jitter,
            size,
        }
    }

    pub(crate) fn pose(&self) -> DAffine3 {
        DAffine3::from_mat3_translation(self.world_from_view.as_dmat3(), self.position)
    }

    pub(crate) fn clip_from_world(&self) -> Mat4 {
        self.clip_from_view * Mat4::from_mat3(self.world_from_view.transpose())
    }

    pub(crate) fn world_from_clip(&self) -> Mat4 {
        Mat4::from_mat3(self.world_from_view) * self.clip_from_view.as_dmat4().inverse().as_mat4()
    }

    /// The matrices for `Frame::ray_origin` and `Frame::ray_direction`.
    pub(crate) fn rays(&self) -> [Mat4; 2] {
        let clip = self.clip_from_view;
        let scale = Vec2::new(clip.x_axis.x, clip.y_axis.y).recip();
        let step = scale * Vec2::new(2.0, -2.0) / self.size.as_vec2();
        let corner = step * (self.jitter - self.size.as_vec2() / 2.0);
        let across = |z| Mat3::from_cols(Vec3::X * step.x, Vec3::Y * step.y, corner.extend(z));
        let is_perspective = clip.w_axis.w == 0.0;
        let in_view = if is_perspective {
            [Mat3::ZERO, across(-1.0)]
        } else {
            [across(0.0), Mat3::from_cols(Vec3::ZERO, Vec3::ZERO, Vec3::NEG_Z)]
        };
        in_view.map(|part| Mat4::from_mat3(self.world_from_view * part))
    }
}
