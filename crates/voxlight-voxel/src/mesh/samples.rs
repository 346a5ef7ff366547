//! The points of a training set.

use fastrand::Rng;
use glam::DVec3;
use voxlight_scene::Bounds;

use super::Triangles;
use super::random::{ByArea, gaussian, point_on};
use crate::VoxelError;

/// How many points to draw, and where. They come in the order of the fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    /// Points on the faces that distance is measured to, evenly by area.
    pub surface: usize,
    /// More of those, each moved by a normal deviate along every axis.
    pub near: usize,
    /// Points spread evenly through a box.
    pub volume: usize,
    /// The standard deviation of that move, as a share of the mesh's longest side.
    pub spread: f64,
    /// The same seed and mesh give the same points.
    pub seed: u64,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { surface: 0, near: 0, volume: 0, spread: 0.01, seed: 0 }
    }
}

impl Sampling {
    /// The points, of which those in the volume are within `bounds`.
    pub fn points(&self, mesh: &Triangles, bounds: Bounds) -> Result<Vec<DVec3>, VoxelError> {
        mesh.measured()?;
        if !(self.spread.is_finite() && self.spread >= 0.0) {
            return Err(VoxelError::Invalid("the spread must be finite and not negative"));
        }
        let count = self.surface.saturating_add(self.near).saturating_add(self.volume);
        let mut points = Vec::new();
        points.try_reserve_exact(count).map_err(|_| VoxelError::Allocation {
            what: "the points, in main memory,",
            needed: (count as u64).saturating_mul(size_of::<DVec3>() as u64),
        })?;
        let triangles = &mesh.boundary().triangles;
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| mesh.position(vertex).as_dvec3());
        let by_area = ByArea::new(triangles.iter().map(corners));
        let on_surface =
            |rng: &mut Rng| mesh.anchor + point_on(corners(&triangles[by_area.pick(rng)]), rng);
        let deviation = self.spread * mesh.bounds().size().max_element();
        let rng = &mut Rng::with_seed(self.seed);
        points.extend((0..self.surface).map(|_| on_surface(rng)));
        points.extend((0..self.near).map(|_| on_surface(rng) + deviation * gaussian(rng)));
        let within = |_| bounds.min + bounds.size() * DVec3::new(rng.f64(), rng.f64(), rng.f64());
        points.extend((0..self.volume).map(within));
        Ok(points)
    }
}
