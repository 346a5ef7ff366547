//! How bright an emission map is over any part of it.

use glam::{UVec2, Vec2};
use voxlight_scene::{Image, Wrap};

/// Means over cells that halve in number from level to level. A cell is 0 only if all in it is black.
pub(super) struct Glow {
    levels: Vec<(UVec2, Vec<f32>)>,
}

impl Glow {
    /// `texels` start with an sRGB image of `size`.
    pub fn new(size: UVec2, texels: &[[u8; 4]]) -> Self {
        // Where cells cannot match texels, the cell at a texel's centre still lies within it.
        let cells = size
            .map(|side| if side.is_power_of_two() { side } else { (2 * side).next_power_of_two() });
        let brightness = |index: usize| Image::color(texels[index]).truncate().element_sum() / 3.0;
        let mut levels = vec![(cells, resample(size, cells, brightness))];
        while let Some((cells, means)) = levels.last().filter(|level| level.0 != UVec2::ONE) {
            let half = (cells / 2).max(UVec2::ONE);
            levels.push((half, resample(*cells, half, |index| means[index])));
        }
        Self { levels }
    }

    /// About the mean over a triangle in the image's coordinates, and whether parts of it may differ.
    pub fn over(&self, [a, b, c]: [Vec2; 3], wrap: [Wrap; 2]) -> (f32, bool) {
        let (least, greatest) = (a.min(b).min(c), a.max(b).max(c));
        // At this level the box lies in the cells of its corners.
        let holds = |cells: UVec2| {
            (((greatest - least) * cells.as_vec2()).cmple(Vec2::ONE) | cells.cmpeq(UVec2::ONE))
                .all()
        };
        let level = self.levels.partition_point(|level| !holds(level.0));
        let (cells, means) = &self.levels[level];
        let mean = |corner: Vec2| {
            let uv = Vec2::new(wrap[0].apply(corner.x), wrap[1].apply(corner.y));
            let cell = (uv * cells.as_vec2()).as_uvec2().min(cells - 1);
            means[(cell.y * cells.x + cell.x) as usize]
        };
        let corners =
            [least, least.with_x(greatest.x), least.with_y(greatest.y), greatest].map(mean);
        (corners.iter().sum::<f32>() / 4.0, level > 0 || corners != [corners[0]; 4])
    }
}

/// Each cell of `to` is the mean of those of `from` that it overlaps.
fn resample(from: UVec2, to: UVec2, value: impl Fn(usize) -> f32) -> Vec<f32> {
    let (from, to) = (from.as_usizevec2(), to.as_usizevec2());
    let span = |axis: usize, i: usize| {
        i * from[axis] / to[axis]..((i + 1) * from[axis]).div_ceil(to[axis])
    };
    let columns: Vec<_> = (0..to.x).map(|x| span(0, x)).collect();
    let mut means = Vec::with_capacity(to.element_product());
    for rows in (0..to.y).map(|y| span(1, y)) {
        means.extend(columns.iter().map(|columns| {
            let covered = rows.clone().flat_map(|y| columns.clone().map(move |x| y * from.x + x));
            covered.map(&value).sum::<f32>() / (rows.len() * columns.len()) as f32
        }));
    }
    means
}
