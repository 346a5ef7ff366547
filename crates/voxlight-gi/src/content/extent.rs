//! Tells the scene's subject from its backdrops: ground planes, seas and sky domes.

use voxlight_scene::{Bounds, Mesh};

/// A backdrop is over this many of the finest voxels across, about 120 m,
const BACKDROP_VOXELS: f64 = 4096.0;
/// and most of its triangles span over this many, a whole level.
const BACKDROP_TRIANGLE_VOXELS: f64 = 256.0;

/// Boxes around instances.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    pub all: Bounds,
    /// Around those that are not backdrops.
    pub detail: Bounds,
}

impl Extent {
    pub const EMPTY: Self = Self { all: Bounds::EMPTY, detail: Bounds::EMPTY };

    pub fn with(self, bounds: Bounds, is_backdrop: bool) -> Self {
        let detail = if is_backdrop { self.detail } else { self.detail.union(bounds) };
        Self { all: self.all.union(bounds), detail }
    }

    /// A scene that is all backdrop is its own subject.
    pub fn subject(&self) -> Bounds {
        if self.detail.is_empty() { self.all } else { self.detail }
    }
}

/// About the side of a mesh's median triangle.
pub(super) fn triangle_side(mesh: &Mesh) -> f32 {
    const SAMPLES: usize = 31;
    let mut sides: [f32; SAMPLES] = std::array::from_fn(|sample| {
        mesh.triangles.get(mesh.triangles.len() * sample / SAMPLES).map_or(0.0, |triangle| {
            let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
            (b - a).cross(c - a).length().sqrt()
        })
    });
    *sides.select_nth_unstable_by(SAMPLES / 2, f32::total_cmp).1
}

pub(super) fn is_backdrop(bounds: Bounds, triangle_side: f64, voxel_size: f64) -> bool {
    bounds.size().max_element() > BACKDROP_VOXELS * voxel_size
        && triangle_side > BACKDROP_TRIANGLE_VOXELS * voxel_size
}
