//! Cuts a mesh into patches by its emission map, so that samples go where the light is.

use std::collections::BinaryHeap;
use std::ops::Range;

use glam::{DMat3, IVec2, Vec2};
use voxlight_plan::{Module, wgsl};
use voxlight_scene::{Mesh, Texture};

use super::glow::Glow;

/// WGSL for the points of an emitter, and for the coordinates that its textures read.
pub static PATCHES: Module = wgsl!("patches.wgsl");

/// Stands for the address of the [`Patches`] that an instance does not have.
pub const NO_PATCHES: u32 = u32::MAX;

/// A triangle's edges are halved at most this often.
const PATCH_DEPTH: u32 = 12;
/// Enough to outline a few dozen lamps, in a table of 50 kB.
const SPLITS: usize = 1024;

/// The bright parts of one mesh under one material, in an [`Atlas`](super::Atlas).
#[derive(Debug)]
pub struct Patches {
    pub(super) range: Range<u32>,
    /// About the map's mean over the mesh, from 0 to 1.
    pub mean: f64,
    /// About the share of the mesh that glows.
    pub spread: f64,
}

impl Patches {
    /// What kernels call them.
    pub fn address(&self) -> u32 {
        self.range.start
    }
}

/// A part of a triangle, in steps of its barycentric weights. It is ordered by its power.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Patch {
    can_split: bool,
    /// The bits of a float that is not negative.
    power: u64,
    triangle: u32,
    corner: [i32; 2],
    /// Negative if it points the other way than its triangle.
    side: i32,
}

impl Patch {
    fn share(&self) -> f64 {
        (f64::from(self.side) / f64::from(1 << PATCH_DEPTH)).powi(2)
    }

    fn quarters(self) -> [Self; 4] {
        let half = self.side / 2;
        [(IVec2::ZERO, half), (IVec2::X, half), (IVec2::Y, half), (IVec2::ONE, -half)].map(
            |(step, side)| Self {
                corner: (IVec2::from(self.corner) + step * half).into(),
                side,
                ..self
            },
        )
    }
}

/// The table that `patches.wgsl` reads, with the mean and the spread. `uvs` are among those of `mesh`.
pub(super) fn tabulate(
    mesh: &Mesh,
    uvs: &[Vec2],
    texture: &Texture,
    glow: &Glow,
) -> (Vec<[u32; 4]>, f64, f64) {
    let areas: Vec<_> =
        (0..mesh.triangles.len()).map(|i| mesh.triangle_area(i, &DMat3::IDENTITY)).collect();
    let area = |patch: &Patch| areas[patch.triangle as usize] * patch.share();
    let weigh = |patch: Patch| {
        let uv = |index: u32| {
            texture.transform.transform_point2(uvs.get(index as usize).copied().unwrap_or_default())
        };
        let [a, b, c] = mesh.triangles[patch.triangle as usize].map(uv);
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y].map(|step| {
            let weights = (IVec2::from(patch.corner) + step * patch.side).as_vec2()
                / (1 << PATCH_DEPTH) as f32;
            a + (b - a) * weights.x + (c - a) * weights.y
        });
        let (mean, varies) = glow.over(corners, texture.wrap);
        let (power, can_split) = (f64::from(mean) * area(&patch), varies && patch.side.abs() > 1);
        power.is_normal().then_some(Patch { can_split, power: power.to_bits(), ..patch })
    };
    let whole = |triangle| Patch {
        can_split: false,
        power: 0,
        triangle,
        corner: [0; 2],
        side: 1 << PATCH_DEPTH,
    };
    let mut patches: BinaryHeap<_> = (0..areas.len() as u32).map(whole).filter_map(weigh).collect();
    for _ in 0..SPLITS {
        let Some(&brightest) = patches.peek().filter(|patch| patch.can_split) else { break };
        patches.pop();
        patches.extend(brightest.quarters().into_iter().filter_map(weigh));
    }
    // Neighbouring random numbers should fall near each other.
    let mut patches = patches.into_vec();
    patches.sort_unstable_by_key(|patch| (patch.triangle, patch.corner, patch.side));

    let power = |patch: &Patch| f64::from_bits(patch.power);
    let total: f64 = patches.iter().map(power).sum();
    let mut table = vec![[patches.len() as u32, 0, 0, 0]];
    table.extend(patches.iter().scan(0.0, |sum, patch| {
        *sum += power(patch);
        let corner = patch.corner[0] as u32 | (patch.corner[1] as u32) << 16;
        Some([patch.triangle, corner, patch.side as u32, ((*sum / total) as f32).to_bits()])
    }));
    // The area that would give the same power at the power-weighted mean radiance.
    let glowing =
        total * total / patches.iter().map(|patch| power(patch).powi(2) / area(patch)).sum::<f64>();
    let [mean, spread] = [total, glowing].map(|part| (part / areas.iter().sum::<f64>()).max(0.0));
    (table, mean, spread)
}
