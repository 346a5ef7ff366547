//! Slow, plainly correct geometry in double precision.

use glam::{DVec3, IVec3};

pub type Triangle = [DVec3; 3];

/// Whether a triangle meets a voxel that is grown by `margin` on each side.
pub fn overlaps(triangle: Triangle, voxel: IVec3, margin: f64) -> bool {
    let [a, b, c] = triangle.map(|corner| corner - voxel.as_dvec3() - 0.5);
    let edges = [b - a, c - b, a - c];
    let crossed = edges.into_iter().flat_map(|edge| DVec3::AXES.map(|axis| axis.cross(edge)));
    DVec3::AXES.into_iter().chain([edges[0].cross(edges[1])]).chain(crossed).all(|axis| {
        let along = DVec3::new(axis.dot(a), axis.dot(b), axis.dot(c));
        let radius = (0.5 + margin) * axis.abs().element_sum();
        along.min_element() <= radius && along.max_element() >= -radius
    })
}

/// The voxels from `low` to `high`, both included, x fastest.
pub fn voxels_between(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> {
    let rows = (low.z..=high.z).flat_map(move |z| (low.y..=high.y).map(move |y| (y, z)));
    rows.flat_map(move |(y, z)| (low.x..=high.x).map(move |x| IVec3::new(x, y, z)))
}

/// A point in the cube from -1 to 1.
pub fn random_point(rng: &mut fastrand::Rng) -> DVec3 {
    DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0
}

/// A triangle near the cube of half-side `spread`: of any size up to `largest`, and often a
/// sliver, or parallel to an axis. Its corners are exact in single precision.
pub fn random_triangle(rng: &mut fastrand::Rng, spread: f64, largest: f64) -> Triangle {
    let centre = random_point(rng) * spread;
    let size = 0.1 * (largest / 0.1).powf(rng.f64());
    let [mut a, mut b, mut c] = [(); 3].map(|()| random_point(rng) * size);
    let axis = rng.usize(0..3);
    match rng.u32(0..6) {
        0 => (b, c) = (-a, a * rng.f64() + random_point(rng) * 0.01),
        1 => [a[axis], b[axis], c[axis]] = [0.0; 3],
        2 => b = a + DVec3::AXES[axis] * size,
        _ => {}
    }
    [a, b, c].map(|corner| (centre + corner).as_vec3().as_dvec3())
}
