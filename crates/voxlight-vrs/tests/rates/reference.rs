//! Rate images worked out the slow way, in doubles.

use glam::{DVec2, IVec2, UVec2};
use voxlight_vrs::{Content, Eye, Foveation, LayerRate, RateSet, TileGrid};

use crate::pixels;

/// The pixels of a tile.
pub fn tile_pixels(grid: TileGrid, tile: UVec2) -> impl Iterator<Item = UVec2> {
    let corner = tile * grid.tile();
    pixels((grid.size() - corner).min(UVec2::splat(grid.tile()))).map(move |pixel| corner + pixel)
}

/// The least angle from the gaze to any corner of any of the eye's pixels in the tile.
fn eccentricity(eye: &Eye, grid: TileGrid, tile: UVec2) -> f64 {
    let view_from_clip = eye.clip_from_view.as_dmat4().inverse();
    let owned =
        |pixel: &UVec2| pixel.cmpge(eye.origin).all() && pixel.cmplt(eye.origin + eye.size).all();
    let corners = tile_pixels(grid, tile)
        .filter(owned)
        .flat_map(|pixel| pixels(UVec2::splat(2)).map(move |corner| pixel + corner));
    let angle = |corner: UVec2| {
        let share = (corner - eye.origin).as_dvec2() / eye.size.as_dvec2();
        let clip = DVec2::new(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y).extend(0.9);
        view_from_clip.project_point3(clip).angle_between(eye.gaze.direction.as_dvec3())
    };
    corners.map(angle).fold(f64::INFINITY, f64::min).to_degrees()
}

/// The widest coarse pixel that no eye resolves.
pub fn gaze_size(foveation: &Foveation, grid: TileGrid, tile: UVec2, coarseness: f64) -> UVec2 {
    let acuity = foveation.acuity;
    let widest = |eye: &Eye| {
        let doubt = f64::from(acuity.margin_degrees + eye.gaze.doubt_degrees);
        let degrees = (eccentricity(eye, grid, tile) - doubt).max(0.0);
        let period = f64::from(acuity.slope) * degrees + f64::from(acuity.foveal_period);
        coarseness * period * f64::from(acuity.pixels_per_degree) / 2.0
    };
    let widest = foveation.eyes.iter().map(widest).fold(f64::INFINITY, f64::min);
    UVec2::splat([4, 2].into_iter().find(|&side| f64::from(side) <= widest).unwrap_or(1))
}

/// The size on each axis from a first frame of content that has moved by `motion` pixels.
pub fn content_size(
    content: &Content,
    luminance: &dyn Fn(UVec2) -> f32,
    motion: DVec2,
    (grid, tile): (TileGrid, UVec2),
    coarseness: f64,
) -> UVec2 {
    let last = grid.size().as_ivec2() - 1;
    let at = |pixel: IVec2| f64::from(luminance(pixel.clamp(IVec2::ZERO, last).as_uvec2()));
    let side = grid.tile() / 4;
    let size_along = |axis: usize| {
        let (along, beside) = (IVec2::AXES[axis], IVec2::AXES[1 - axis]);
        let (mut bends, mut slope) = ([0.0; 3], 0.0);
        for block in pixels(UVec2::splat(side)) {
            let moved = (tile * side + block).as_ivec2() + (motion / 4.0).round().as_ivec2();
            let corner = 4 * moved.clamp(IVec2::ZERO, last / 4);
            let sum: f64 = pixels(UVec2::splat(4)).map(|p| at(corner + p.as_ivec2())).sum();
            let read = pixels(UVec2::splat(5)).filter(|&p| p != UVec2::splat(4));
            let darkest = read.map(|p| at(corner + p.as_ivec2())).fold(f64::MAX, f64::min);
            let level = 0.75 * darkest + 0.25 * sum / 16.0 + f64::from(content.black_level);
            let bend = |pixel: IVec2, stride: i32| {
                let between = at(pixel - stride * along).midpoint(at(pixel + stride * along));
                ((at(pixel) - between) / level).powi(2)
            };
            bends[2] += bend(corner, 4);
            for start in (0..4).map(|line| corner + line * beside) {
                bends[0] += (bend(start + along, 1) + bend(start + 3 * along, 1)) / 8.0;
                bends[1] += bend(start + 2 * along, 2) / 4.0;
                slope += ((at(start + 4 * along) - at(start)) / 4.0 / level).powi(2) / 4.0;
            }
        }
        let speed = motion[axis].abs() / 2.0;
        let visible = [
            (1.0 + (1.05 * speed).powf(3.1)).powf(-0.35),
            (1.0 + (0.55 * speed).powf(2.41)).powf(-0.49),
        ];
        let passes = |step: usize| {
            let width = f64::from(2 << step);
            let steps =
                if content.interpolated { 0.0 } else { slope * (width * width - 1.0) / 12.0 };
            let squares = f64::max(bends[step], bends[step + 1] / 4.0) + steps;
            let seen = visible[step].max(f64::from(content.motion_tolerance).recip());
            let threshold = content.threshold * [1.0, content.quarter_share][step];
            squares.sqrt() / f64::from(side) * seen < coarseness * f64::from(threshold)
        };
        1 << (0..2).take_while(|&step| passes(step)).count()
    };
    UVec2::new(size_along(0), size_along(1))
}

/// The finest size that the rules of a tile's pixels leave of `chosen`.
pub fn layer_size(rules: impl Iterator<Item = LayerRate>, chosen: UVec2) -> UVec2 {
    let size = |rule| match rule {
        LayerRate::AtMost(limit) => limit.size().min(chosen),
        LayerRate::Fixed(rate) => rate.size(),
    };
    rules.map(size).fold(UVec2::MAX, UVec2::min)
}

/// Checks each tile against `size`, which takes a coarseness. A tile within half a percent of a
/// threshold may fall either way; returns how many different rates there were.
pub fn check(
    map: &voxlight_vrs::RateMap,
    grid: TileGrid,
    supported: RateSet,
    size: impl Fn(UVec2, f64) -> UVec2,
) -> usize {
    for (tile, &rate) in pixels(grid.tiles()).zip(map.rates()) {
        let [finer, coarser] = [0.995, 1.005].map(|coarseness| size(tile, coarseness));
        let allowed = [finer, coarser, finer.with_x(coarser.x), finer.with_y(coarser.y)];
        let allowed = allowed.map(|size| supported.fit(size));
        assert!(allowed.contains(&rate), "tile {tile} of {grid:?} is {rate}, not {}", allowed[0]);
    }
    map.shares().iter().filter(|(_, share)| *share > 0.0).count()
}
