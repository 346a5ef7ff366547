//! Voxel grids in CPU memory.

use glam::{DVec3, UVec3, Vec3};

use crate::Bounds;

/// Where a grid sits. Voxel (i, j, k) covers `origin + voxel_size × [i, i+1] × [j, j+1] × [k, k+1]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GridLayout {
    /// Voxels along x, y and z.
    pub dims: UVec3,
    /// The least corner, in the mesh's space.
    pub origin: DVec3,
    /// The side of a voxel.
    pub voxel_size: f64,
}

impl GridLayout {
    /// The box that its voxels cover.
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.origin, max: self.origin + self.dims.as_dvec3() * self.voxel_size }
    }
}

/// One bit a voxel. x runs fastest, from the lowest bit of a word, then y, then z. Each row is
/// padded with zeros to whole words.
#[derive(Clone, Debug, PartialEq)]
pub struct BitGrid {
    /// Where it sits.
    pub layout: GridLayout,
    /// `row_words() * dims.y * dims.z` words.
    pub words: Vec<u32>,
}

impl BitGrid {
    /// A grid with no voxel set.
    pub fn empty(layout: GridLayout) -> Self {
        let [x, y, z] = layout.dims.as_usizevec3().into();
        Self { layout, words: vec![0; x.div_ceil(32) * y * z] }
    }

    /// Words in one row along x.
    pub fn row_words(&self) -> usize {
        self.layout.dims.x.div_ceil(32) as usize
    }

    fn word(&self, voxel: UVec3) -> usize {
        let row = voxel.z as usize * self.layout.dims.y as usize + voxel.y as usize;
        row * self.row_words() + voxel.x as usize / 32
    }

    /// Whether a voxel within the grid is set.
    pub fn get(&self, voxel: UVec3) -> bool {
        self.words[self.word(voxel)] >> (voxel.x % 32) & 1 == 1
    }

    /// Sets a voxel within the grid.
    pub fn set(&mut self, voxel: UVec3) {
        let word = self.word(voxel);
        self.words[word] |= 1 << (voxel.x % 32);
    }

    /// The number of set voxels.
    pub fn count(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The set voxels, in storage order.
    pub fn voxels(&self) -> impl Iterator<Item = UVec3> + '_ {
        let (row_words, rows) = (self.row_words(), self.layout.dims.y as usize);
        self.words.iter().enumerate().filter(|(_, word)| **word != 0).flat_map(move |(i, &word)| {
            let (row, x) = (i / row_words, (i % row_words) as u32 * 32);
            let rest = |bits: &u32| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
            std::iter::successors(Some(word), rest).map(move |bits| {
                UVec3::new(x + bits.trailing_zeros(), (row % rows) as u32, (row / rows) as u32)
            })
        })
    }
}

/// Occupancy with optional attributes. Each attribute is empty, or has an entry for each of
/// [`BitGrid::voxels`] in that order.
#[derive(Clone, Debug, PartialEq)]
pub struct VoxelGrid {
    /// Which voxels are set.
    pub bits: BitGrid,
    /// sRGB colour and linear alpha.
    pub colors: Vec<[u8; 4]>,
    /// Unit outward normals, or zero where there is none.
    pub normals: Vec<Vec3>,
}

/// Signed distance at voxel centres, in mesh units and negative inside.
#[derive(Clone, Debug, PartialEq)]
pub struct DistanceGrid {
    /// Where it sits.
    pub layout: GridLayout,
    /// One a voxel. x runs fastest, then y, then z.
    pub distances: Vec<f32>,
}

/// Exact distances at any points. Each field has a row for each point.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PointDistances {
    /// In mesh units, and negative inside.
    pub distances: Vec<f32>,
    /// The nearest point of the faces that are measured to.
    pub nearest: Vec<DVec3>,
    /// The triangle that it is on, counting through the scene's instances in order.
    pub faces: Vec<u32>,
}
