//! Slow, plainly correct geometry in double precision.

use glam::{DVec3, IVec3, UVec3};
use voxlight::scene::{BitGrid, GridLayout, Scene, triangle_area};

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

/// The triangles of every instance, in the world.
pub fn world_triangles(scene: &Scene) -> Vec<Triangle> {
    let placed = scene.instances.iter().flat_map(|instance| {
        let mesh = &scene.meshes[instance.mesh];
        let corner =
            |i: u32| instance.transform.transform_point3(mesh.positions[i as usize].into());
        mesh.triangles.iter().map(move |triangle| triangle.map(corner))
    });
    placed.collect()
}

/// The voxels that overlap any of `triangles` when grown by `margin`.
pub fn overlapped(triangles: &[Triangle], layout: GridLayout, margin: f64) -> BitGrid {
    let mut grid = BitGrid::empty(layout);
    for triangle in triangles {
        let corners @ [a, b, c] = triangle.map(|point| (point - layout.origin) / layout.voxel_size);
        let low = (a.min(b).min(c) - 1.0).as_ivec3().max(IVec3::ZERO);
        let high = (a.max(b).max(c) + 1.0).as_ivec3().min(layout.dims.as_ivec3() - 1);
        let touched = voxels_between(low, high).filter(|&voxel| overlaps(corners, voxel, margin));
        touched.for_each(|voxel| grid.set(voxel.as_uvec3()));
    }
    grid
}

/// The sum of signed solid angles over 4π: Van Oosterom and Strackee 1983.
pub fn winding_number(triangles: &[Triangle], point: DVec3) -> f64 {
    let half_angle = |triangle: &Triangle| {
        let [a, b, c] = triangle.map(|corner| (corner - point).normalize());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    triangles.iter().map(half_angle).sum::<f64>() / std::f64::consts::TAU
}

/// The unsigned distance to the nearest triangle.
pub fn distance(triangles: &[Triangle], point: DVec3) -> f64 {
    let to_triangle = |triangle: &Triangle| {
        let [a, b, c] = triangle.map(|corner| corner - point);
        let (sides, normal) = ([(a, b), (b, c), (c, a)], (b - a).cross(c - a));
        if sides.iter().all(|(p, q)| p.cross(*q).dot(normal) > 0.0) {
            return a.dot(normal.normalize()).abs();
        }
        let nearest =
            |(p, q): (DVec3, DVec3)| (p.dot(p - q) / p.distance_squared(q)).clamp(0.0, 1.0);
        sides.map(|(p, q)| p.lerp(q, nearest((p, q))).length()).into_iter().fold(f64::MAX, f64::min)
    };
    triangles.iter().map(to_triangle).fold(f64::MAX, f64::min)
}

/// Whether a path through empty voxels leads from `start` off the grid.
pub fn leaks(grid: &BitGrid, start: UVec3, diagonal_steps: bool) -> bool {
    let (mut blocked, mut frontier) = (grid.clone(), vec![start]);
    while let Some(voxel) = frontier.pop() {
        let steps = voxels_between(IVec3::NEG_ONE, IVec3::ONE);
        for step in steps.filter(|step| diagonal_steps || step.length_squared() == 1) {
            let next = voxel.wrapping_add_signed(step);
            if next.cmpge(grid.layout.dims).any() {
                return true;
            }
            if !blocked.get(next) {
                blocked.set(next);
                frontier.push(next);
            }
        }
    }
    false
}

/// Whether every voxel of `part` is in `whole`.
pub fn is_within(part: &BitGrid, whole: &BitGrid) -> bool {
    part.words.iter().zip(&whole.words).all(|(part, whole)| part & !whole == 0)
}

/// The area of a triangle within the unit cube from `low`: Sutherland and Hodgman 1974.
pub fn area_in_voxel(triangle: Triangle, low: DVec3) -> f64 {
    let mut polygon = triangle.to_vec();
    for way in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let beyond = |point: DVec3| way.dot(point - low - 0.5) - 0.5;
        let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        let kept = edges.flat_map(|(&p, &q)| {
            let crossing = || p.lerp(q, beyond(p) / (beyond(p) - beyond(q)));
            [(beyond(p) <= 0.0).then_some(p), (beyond(p) * beyond(q) < 0.0).then(crossing)]
        });
        polygon = kept.flatten().collect();
    }
    polygon.windows(2).map(|edge| triangle_area([polygon[0], edge[0], edge[1]])).sum()
}
