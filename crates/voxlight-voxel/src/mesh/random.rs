//! Random points on and around triangles.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DVec2, DVec3};
use voxlight_scene::triangle_area;

/// Picks among triangles in proportion to their areas.
pub(super) struct ByArea {
    running_sums: Vec<f64>,
}

impl ByArea {
    pub fn new(triangles: impl Iterator<Item = [DVec3; 3]>) -> Self {
        let add = |sum: &mut f64, triangle| {
            *sum += triangle_area(triangle);
            Some(*sum)
        };
        Self { running_sums: triangles.scan(0.0, add).collect() }
    }

    /// There has to be a triangle.
    pub fn pick(&self, rng: &mut Rng) -> usize {
        let last = self.running_sums.len() - 1;
        let wanted = rng.f64() * self.running_sums[last];
        self.running_sums[..last].partition_point(|&sum| sum <= wanted)
    }
}

pub(super) fn point_on([a, b, c]: [DVec3; 3], rng: &mut Rng) -> DVec3 {
    a.lerp(b.lerp(c, rng.f64()), rng.f64().sqrt())
}

/// Three standard normal deviates: Box and Muller 1958.
pub(super) fn gaussian(rng: &mut Rng) -> DVec3 {
    let mut pair = || DVec2::from_angle(TAU * rng.f64()) * (-2.0 * (1.0 - rng.f64()).ln()).sqrt();
    pair().extend(pair().x)
}
