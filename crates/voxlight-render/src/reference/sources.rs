//! The chances with which paths aim at emitters and at the sky.
//!
//! They decide only the noise, so they stay valid when things move or deform.

use std::f32::consts::PI;

use glam::{DMat3, UVec2, Vec3};
use rustc_hash::FxHashMap;
use voxlight_scene::Scene;

use crate::scene::GpuScene;

/// A chance of 1. Whole numbers make the chance that a kernel reckons exactly the one it draws with.
pub const CERTAIN: u32 = 1 << 31;
/// Fine enough that the sun fills a good part of a cell.
const MOST_SKY_CELLS: UVec2 = UVec2::new(512, 256);
/// The shares of a bilinearly filtered texel that fall on itself and on each side.
const SPREAD: [f64; 3] = [0.125, 0.75, 0.125];

/// Each item's chance added to those before it, after a leading 0. `None` if no item has weight.
fn cumulative(weights: impl Iterator<Item = f64>) -> Option<Vec<u32>> {
    let mut total = 0.0;
    let mut add = |weight: f64| {
        total += if weight.is_finite() { weight.max(0.0) } else { 0.0 };
        total
    };
    let sums: Vec<_> = std::iter::once(0.0).chain(weights.map(&mut add)).collect();
    let scaled = |sum: &f64| (sum / total * f64::from(CERTAIN)) as u32;
    (total > 0.0).then(|| sums.iter().map(scaled).collect())
}

/// The instances' cumulative chances by slot, then where each one's mesh has its record, then the
/// records: the first triangle, their number, and their cumulative chances. Empty if nothing emits.
pub fn emitter_table(scene: &Scene, on_gpu: &GpuScene) -> Vec<u32> {
    let (slots, instances) = (on_gpu.instances().len(), on_gpu.instances());
    let (mut records, mut known) = (Vec::new(), FxHashMap::default());
    let mut add_record = |index: usize, first: u32| {
        let (mesh, order) = (scene.meshes.get(index)?, on_gpu.triangle_order(index));
        let count = order.clone().count();
        let areas = order.map(|triangle| mesh.triangle_area(triangle, &DMat3::IDENTITY));
        let chances = (count == mesh.triangles.len()).then(|| cumulative(areas.clone()))??;
        let start = (2 * slots + 1 + records.len()) as u32;
        records.extend([first, count as u32].into_iter().chain(chances));
        Some((start, areas.sum::<f64>()))
    };
    let emitter = |(slot, instance): (usize, &voxlight_scene::Instance)| {
        let emission = scene.materials.get(instance.material)?.emission.element_sum();
        let mesh = (emission > 0.0).then_some(instance.mesh)?;
        let first = on_gpu.first_triangle(slot);
        let (record, area) =
            (*known.entry((mesh, first)).or_insert_with(|| add_record(mesh, first)))?;
        let linear = instance.transform.matrix3;
        let stretch = |axis: usize| linear.col(axis).cross(linear.col((axis + 1) % 3)).length();
        Some((record, f64::from(emission) * area * (0..3).map(stretch).sum::<f64>()))
    };
    let (starts, powers): (Vec<u32>, Vec<f64>) =
        instances.enumerate().map(emitter).map(Option::unwrap_or_default).unzip();
    cumulative(powers.into_iter()).map_or(Vec::new(), |chances| [chances, starts, records].concat())
}

/// The chance of each cell of a sky image. A uniform sky has none: the BRDF alone finds it as well.
#[derive(Default)]
pub struct SkyChances {
    pub cells: UVec2,
    pub cumulative: Vec<u32>,
}

impl SkyChances {
    pub fn new(size: UVec2, radiance: &[Vec3]) -> Self {
        let cells = size.min(MOST_SKY_CELLS);
        let mut weights = vec![0.0; cells.element_product() as usize];
        for (y, row) in (0..).zip(radiance.chunks(size.x as usize)) {
            let width = (PI * (y as f32 + 0.5) / size.y as f32).sin();
            // Filtering carries a texel's light up to the centres of its neighbours.
            let rows = [y.max(1) - 1, y, (y + 1).min(size.y - 1)].map(|y| y * cells.y / size.y);
            for (x, pixel) in (size.x..).zip(row) {
                let columns = [x - 1, x, x + 1].map(|x| x % size.x * cells.x / size.x);
                let weight = f64::from(pixel.element_sum() * width);
                for (row, down) in rows.into_iter().zip(SPREAD) {
                    for (column, across) in columns.into_iter().zip(SPREAD) {
                        weights[(row * cells.x + column) as usize] += weight * down * across;
                    }
                }
            }
        }
        let chances = cumulative(weights.into_iter()).filter(|_| radiance.len() > 1);
        chances.map_or(Self::default(), |cumulative| Self { cells, cumulative })
    }
}
