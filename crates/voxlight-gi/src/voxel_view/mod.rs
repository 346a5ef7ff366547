//! A picture of the voxels themselves, to see what lighting takes a scene to be.

use glam::{DAffine3, DMat4, Mat4, UVec2, Vec3};
use voxlight_plan::{Groups, Kernel, Module, Plan, Texture, shared_struct, wgsl};

use crate::error::require_or;
use crate::{Error, Gi};

const TILE: u32 = 8;

shared_struct! {
    struct VoxelViewParams {
        /// To positions relative to the camera.
        position_from_clip: Mat4,
        /// From the clipmap's reference point to the camera.
        camera: Vec3,
        least_level: u32,
        /// The axis of an orthographic camera, or zero.
        parallel: Vec3,
        colors: u32,
        size: UVec2,
        padding: UVec2,
    }
}

const BY_LEVEL: u32 = VoxelColors::Level as u32;
const BY_DISTANCE: u32 = VoxelColors::Distance as u32;
const BY_RADIANCE: u32 = VoxelColors::Radiance as u32;

static MODULE: Module = wgsl!("voxel_view.wgsl");
pub(crate) static DRAW_VOXELS: Kernel = Kernel::new("draw_voxels", &MODULE);

/// What a voxel's colour tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VoxelColors {
    /// What it reflects, or the hue of what it emits.
    #[default]
    Albedo,
    /// Its clipmap level: red for the finest, and on round the colour wheel.
    Level,
    /// How far a ray goes to meet it: darker with distance, with a line at each doubling.
    Distance,
    /// The light that it has in the radiance cache and that it emits. This alone may be above 1.
    Radiance,
}

/// A picture of the voxels as rays meet them, in display colours from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VoxelView {
    /// What the colours tell.
    pub colors: VoxelColors,
    /// Leaves out the levels that are finer than this. The coarsest is always drawn.
    pub least_level: u32,
}

impl VoxelView {
    /// Plans the picture into `target`, an `Rgba16Float` texture of `size`, for a camera as in
    /// [`Frame`](crate::Frame). Record `plan` after that of `gi`, which has been updated.
    pub fn draw(
        &self,
        plan: &mut Plan,
        gi: &Gi,
        (world_from_view, clip_from_view): (DAffine3, Mat4),
        (target, size): (Texture, UVec2),
    ) -> Result<(), Error> {
        require_or(gi.stats().levels > 0, Error::NotUpdated)?;
        let rotation = world_from_view.matrix3;
        let position_from_clip = DMat4::from_mat3(rotation) * clip_from_view.as_dmat4().inverse();
        let is_perspective = clip_from_view.w_axis.w == 0.0;
        plan.pass("voxel_view");
        plan.dispatch(&DRAW_VOXELS)
            .params(&VoxelViewParams {
                position_from_clip: position_from_clip.as_mat4(),
                camera: (world_from_view.translation - gi.reference()).as_vec3(),
                least_level: self.least_level,
                parallel: if is_perspective { Vec3::ZERO } else { -rotation.z_axis.as_vec3() },
                colors: self.colors as u32,
                size,
                padding: UVec2::ZERO,
            })
            .bind_all(gi.bindings())
            .bind("picture", target)
            .run(Groups::image(size, TILE));
        Ok(())
    }
}
