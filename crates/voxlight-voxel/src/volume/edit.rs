//! Adding and carving shapes.

use bytemuck::Zeroable;
use glam::{DAffine3, DQuat, DVec3, Mat4, UVec3, Vec3};
use voxlight_plan::{Groups, Kernel, Module, Plan, shared_struct, wgsl};
use voxlight_scene::{Bounds, GridLayout};

use super::{CUBOID, Region, SURFACE_REACH, VOXEL_STEPS, Volume, in_slabs};
use crate::{GpuMesh, VoxelError};

const EDIT_SIDE: u32 = 4;

shared_struct! {
    struct EditParams {
        to_shape: Mat4,
        low: UVec3,
        /// 1 adds and -1 carves.
        sign: f32,
        size: UVec3,
        reach: f32,
        half_size: Vec3,
        radius: f32,
        padding: Vec3,
        voxel_size: f32,
    }
}

static EDIT: Module = wgsl!("edit.wgsl");
pub(crate) static CLEAR: Kernel = Kernel::new("clear_volume", &EDIT);
pub(crate) static WITH_CUBOID: Kernel = Kernel::new("edit_with_cuboid", &EDIT);
pub(crate) static WITH_DISTANCES: Kernel = Kernel::new("edit_with_distances", &EDIT);

/// What an edit adds or carves.
#[derive(Clone, Copy, Debug)]
pub enum Shape<'a> {
    /// A ball.
    Sphere {
        /// Its middle.
        centre: DVec3,
        /// Its radius.
        radius: f64,
    },
    /// A box.
    Cuboid {
        /// Its middle.
        centre: DVec3,
        /// Half of each side.
        half_size: DVec3,
        /// Its turn about its middle.
        rotation: DQuat,
    },
    /// The inside of a mesh that was prepared with [`Needs::inside`](crate::Needs::inside).
    Mesh {
        /// The mesh.
        mesh: &'a GpuMesh,
        /// Moves it.
        offset: DVec3,
    },
}

impl Volume {
    /// Makes the shape solid. Returns the region whose mesh may have changed.
    pub fn add(&mut self, plan: &mut Plan, shape: Shape<'_>) -> Result<Region, VoxelError> {
        self.edit(plan, shape, 1.0)
    }

    /// Makes the shape empty. Returns the region whose mesh may have changed.
    pub fn carve(&mut self, plan: &mut Plan, shape: Shape<'_>) -> Result<Region, VoxelError> {
        self.edit(plan, shape, -1.0)
    }

    /// Makes everything empty.
    pub fn clear(&self, plan: &mut Plan) {
        self.apply(plan, &CLEAR, self.edit_params(self.region(), 1.0));
    }

    fn edit(&mut self, plan: &mut Plan, shape: Shape<'_>, sign: f32) -> Result<Region, VoxelError> {
        let bounds = match shape {
            Shape::Sphere { centre, radius } => {
                self.edit_with_cuboid(plan, sign, (DQuat::IDENTITY, centre), DVec3::ZERO, radius)?
            }
            Shape::Cuboid { centre, half_size, rotation } => {
                self.edit_with_cuboid(plan, sign, (rotation.normalize(), centre), half_size, 0.0)?
            }
            Shape::Mesh { mesh, offset } => self.edit_with_mesh(plan, sign, mesh, offset)?,
        };
        // A voxel's faces take their corners from the voxels next to it.
        Ok(Region::around(bounds, SURFACE_REACH + 1.0, self.layout))
    }

    fn edit_params(&self, region: Region, sign: f32) -> EditParams {
        EditParams {
            low: region.low,
            sign,
            size: region.size(),
            reach: self.reach as f32,
            voxel_size: self.layout.voxel_size as f32,
            ..EditParams::zeroed()
        }
    }

    fn apply(&self, plan: &mut Plan, kernel: &'static Kernel, whole: EditParams) {
        plan.pass("edit");
        in_slabs(plan, whole.size, |plan, first_slice, size| {
            plan.dispatch(kernel)
                .params(&EditParams { low: whole.low + UVec3::Z * first_slice, size, ..whole })
                .bind("edited", self.field)
                .run(Groups::volume(size, EDIT_SIDE));
        });
    }

    fn edit_with_cuboid(
        &self,
        plan: &mut Plan,
        sign: f32,
        (rotation, centre): (DQuat, DVec3),
        half_size: DVec3,
        radius: f64,
    ) -> Result<Bounds, VoxelError> {
        let placement = DAffine3::from_rotation_translation(rotation, centre);
        let grown = half_size + radius;
        if !(placement.is_finite() && grown.is_finite() && grown.min_element() >= 0.0) {
            return Err(VoxelError::Invalid("a shape must be finite, with no negative size"));
        }
        let bounds = Bounds { min: -grown, max: grown }.transformed(&placement);
        let in_grid = Mat4::from_rotation_translation(rotation.as_quat(), self.in_voxels(centre));
        let params = EditParams {
            to_shape: in_grid.inverse(),
            half_size: (half_size / self.layout.voxel_size).as_vec3(),
            radius: (radius / self.layout.voxel_size) as f32,
            ..self.edit_params(Region::around(bounds, self.reach, self.layout), sign)
        };
        self.apply(plan, &WITH_CUBOID, params);
        Ok(bounds)
    }

    fn edit_with_mesh(
        &mut self,
        plan: &mut Plan,
        sign: f32,
        mesh: &GpuMesh,
        offset: DVec3,
    ) -> Result<Bounds, VoxelError> {
        if !offset.is_finite() {
            return Err(VoxelError::Invalid("a mesh's offset must be finite"));
        }
        let bounds = mesh.bounds().transformed(&DAffine3::from_translation(offset));
        let region = Region::around(bounds, self.reach, self.layout);
        if region.is_empty() {
            return Ok(bounds);
        }
        let origin = self.layout.origin + region.low.as_dvec3() * self.layout.voxel_size - offset;
        let layout = GridLayout { dims: region.size(), origin, ..self.layout };
        let (whole, field) = (self.edit_params(region, sign), self.field);
        self.voxelizer.distance_within(plan, mesh, layout, self.reach, |plan, slab| {
            let low = whole.low + UVec3::Z * slab.slices.start;
            let size = whole.size.with_z(slab.slices.len() as u32);
            plan.foresee(VOXEL_STEPS * size.as_vec3().element_product());
            plan.dispatch(&WITH_DISTANCES)
                .params(&EditParams { low, size, ..whole })
                .bind("edited", field)
                .bind("distances", slab.buffer)
                .run(Groups::volume(size, EDIT_SIDE));
            Ok::<_, VoxelError>(())
        })?;
        Ok(bounds)
    }
}
