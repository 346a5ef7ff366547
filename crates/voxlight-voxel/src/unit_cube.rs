//! Moves a scene into the cube from -0.5 to 0.5, as a training set wants it.

use glam::{DAffine3, DVec3};
use voxlight_scene::{Bounds, Scene};

use crate::{GridFit, GridSize, Needs, Triangles, VoxelError};

/// How a scene was moved. A point `p` of the cube was at `centre + scale × p`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnitCube {
    /// Where the cube's middle was.
    pub centre: DVec3,
    /// How long its side was.
    pub scale: f64,
}

impl UnitCube {
    /// The cube.
    pub const BOUNDS: Bounds = Bounds { min: DVec3::splat(-0.5), max: DVec3::splat(0.5) };

    /// Moves the scene's instances, and makes `fit` the cube at its resolution. The box that it was
    /// to cover is then centred there, with its padding to spare on the longest side, and with room
    /// for a `thickness` in the cube's units.
    pub fn fit(scene: &mut Scene, fit: &mut GridFit, thickness: f64) -> Result<Self, VoxelError> {
        let GridSize::Resolution(voxels) = fit.size else {
            return Err(VoxelError::Invalid("the unit cube takes a resolution, not a voxel size"));
        };
        let own = || Triangles::new(scene, Needs::default()).map(|it| it.bounds());
        let bounds = fit.bounds.map_or_else(own, Ok)?;
        fit.layout(bounds)?;
        let share = 1.0 - 2.0 * f64::from(fit.padding) / f64::from(voxels) - thickness;
        if share <= 0.0 {
            return Err(VoxelError::Invalid("the padding and thickness fill the whole unit cube"));
        }
        let cube = Self { centre: bounds.centre(), scale: bounds.size().max_element() / share };
        let into_cube = DAffine3::from_scale(DVec3::splat(cube.scale.recip()))
            * DAffine3::from_translation(-cube.centre);
        scene.instances.iter_mut().for_each(|it| it.transform = into_cube * it.transform);
        *fit = GridFit { bounds: Some(Self::BOUNDS), ..GridFit::resolution(voxels) };
        Ok(cube)
    }
}
