//! Distances that are kept only near the surface.

use glam::UVec3;

use crate::{BitGrid, GridLayout};

/// The distances of a small cube of voxels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Brick {
    /// Its least voxel, over [`Self::SIDE`].
    pub cell: UVec3,
    /// Indexed `[z][y][x]`. Voxels past the grid's end are outside.
    pub distances: [[[f32; 4]; 4]; 4],
}

impl Brick {
    /// Voxels along each side.
    pub const SIDE: u32 = 4;
}

/// A narrow band: distance at voxel centres, in mesh units, cut off at `band` on both sides.
#[derive(Clone, Debug, PartialEq)]
pub struct BandGrid {
    /// Where it sits.
    pub layout: GridLayout,
    /// A voxel is in the band if the size of its distance is less than this.
    pub band: f32,
    /// Whether anything can be inside, which makes it a level set.
    pub is_signed: bool,
    /// All that hold a voxel of the band, or both inside and outside. They are in order of their
    /// cell's x, then y, then z.
    pub bricks: Vec<Brick>,
    /// For each cell that has no brick, whether it is inside.
    pub inside: BitGrid,
}

impl BandGrid {
    /// The layout in which each voxel is a brick's cell.
    pub fn cells(layout: GridLayout) -> GridLayout {
        let dims = layout.dims.map(|voxels| voxels.div_ceil(Brick::SIDE));
        GridLayout { dims, voxel_size: layout.voxel_size * f64::from(Brick::SIDE), ..layout }
    }

    /// The bricks from a cell onward.
    pub fn bricks_from(&self, cell: UVec3) -> &[Brick] {
        &self.bricks[self.bricks.partition_point(|it| it.cell.to_array() < cell.to_array())..]
    }

    /// The distance throughout a cell that has no brick, on the grid or past its end.
    pub fn background(&self, cell: UVec3) -> f32 {
        let is_inside = cell.cmplt(self.inside.layout.dims).all() && self.inside.get(cell);
        if is_inside { -self.band } else { self.band }
    }

    /// The distances of any cell.
    pub fn brick(&self, cell: UVec3) -> Brick {
        let stored = self.bricks_from(cell).first().filter(|brick| brick.cell == cell);
        stored.copied().unwrap_or(Brick { cell, distances: [[[self.background(cell); 4]; 4]; 4] })
    }

    /// The distance at any voxel.
    pub fn get(&self, voxel: UVec3) -> f32 {
        let [x, y, z] = (voxel % Brick::SIDE).as_usizevec3().into();
        self.brick(voxel / Brick::SIDE).distances[z][y][x]
    }

    /// The number of voxels in the band.
    pub fn count(&self) -> u64 {
        self.count_stored(|distance| distance.abs() < self.band)
    }

    /// The number of voxels that are inside, in the band or deeper.
    pub fn count_inside(&self) -> u64 {
        let stored = self.bricks.iter().filter(|brick| self.inside.get(brick.cell)).count() as u64;
        let deep = (self.inside.count() - stored) * u64::from(Brick::SIDE.pow(3));
        deep + self.count_stored(|distance| distance < 0.0)
    }

    fn count_stored(&self, counts: impl Fn(f32) -> bool) -> u64 {
        let in_brick = |brick: &Brick| {
            let distances = brick.distances.as_flattened().as_flattened();
            distances.iter().map(|&distance| u32::from(counts(distance))).sum::<u32>()
        };
        self.bricks.iter().map(in_brick).map(u64::from).sum()
    }

    /// Gives `each` the band's voxels and their distances in NumPy's order, with z running fastest.
    pub fn for_each_voxel(&self, mut each: impl FnMut(UVec3, f32)) {
        let planes = self.bricks.chunk_by(|a, b| a.cell.x == b.cell.x);
        for (plane, x) in planes.flat_map(|plane| (0..4).map(move |x| (plane, x))) {
            let columns = plane.chunk_by(|a, b| a.cell.y == b.cell.y);
            for (column, y) in columns.flat_map(|column| (0..4).map(move |y| (column, y))) {
                for brick in column {
                    for (layer, z) in brick.distances.iter().zip(0..) {
                        let distance = layer[y as usize][x as usize];
                        if distance.abs() < self.band {
                            each(brick.cell * Brick::SIDE + UVec3::new(x, y, z), distance);
                        }
                    }
                }
            }
        }
    }

    /// Appends every voxel's distance, in the order of a [`DistanceGrid`](crate::DistanceGrid).
    pub fn append_dense(&self, distances: &mut Vec<f32>) {
        let (dims, start) = (self.layout.dims, distances.len());
        for (y, z) in (0..dims.z).flat_map(|z| (0..dims.y).map(move |y| (y, z))) {
            distances
                .extend((0..dims.x).map(|x| self.background(UVec3::new(x, y, z) / Brick::SIDE)));
        }
        for brick in &self.bricks {
            for (row, index) in brick.distances.as_flattened().iter().zip(0..) {
                let first = brick.cell * Brick::SIDE + UVec3::new(0, index % 4, index / 4);
                if first.cmplt(dims).all() {
                    let ([x, y, z], dims) = (first.as_usizevec3().into(), dims.as_usizevec3());
                    let (at, count) = (start + (z * dims.y + y) * dims.x + x, (dims.x - x).min(4));
                    distances[at..at + count].copy_from_slice(&row[..count]);
                }
            }
        }
    }
}
