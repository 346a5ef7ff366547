//! A dense copy of a part of a band, in which the surface is found.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use voxlight_scene::{BandGrid, Brick};

use super::cases::CASES;

/// Cubes along each side. Block `b` has those whose least voxel is from `CUBES × b - 1`.
pub(super) const CUBES: u32 = 32;
/// Voxels along each side of the copy, which has a brick more at each end.
const SIDE: usize = (CUBES + 2 * Brick::SIDE) as usize;
const FIRST_CUBE: usize = Brick::SIDE as usize - 1;
/// In voxels. Some centre is this near to any sheet or wire, all along it.
const THIN: f32 = 0.71;
/// What a thin part grows by on each side.
const GROWTH: f32 = 0.75;
/// Some centre is nearer than this to any point.
const SPECK: f32 = 0.87;
/// The least share of an edge between a vertex and a voxel, so that no two vertices are at one point.
const APART: f32 = 1.0 / 64.0;

/// The voxel that an edge starts at, and its axis.
pub(super) type EdgeKey = (IVec3, u8);

#[derive(Default)]
pub(super) struct Patch {
    /// In voxels, each with its edge if another block has that too.
    pub vertices: Vec<(Vec3, Option<EdgeKey>)>,
    pub triangles: Vec<[u32; 3]>,
}

/// A bit for each voxel, with a row along x in each word.
type Mask = Vec<u64>;

pub(super) struct Block {
    first: IVec3,
    dims: IVec3,
    /// In voxels, with x running fastest.
    rows: Vec<[f32; SIDE]>,
}

impl Block {
    pub fn new(grid: &BandGrid, block: IVec3) -> Self {
        let first = block * CUBES as i32 - Brick::SIDE as i32;
        let (dims, scale) = (grid.layout.dims.as_ivec3(), grid.layout.voxel_size.recip() as f32);
        let mut rows = vec![[grid.band * scale; SIDE]; SIDE * SIDE];
        let starts = || (0..SIDE).step_by(Brick::SIDE as usize);
        for (x, y) in starts().flat_map(|x| starts().map(move |y| (x, y))) {
            let mut stored = None;
            for z in starts() {
                let voxel = first + IVec3::new(x as i32, y as i32, z as i32);
                if voxel.min_element() < 0 {
                    continue;
                }
                let cell = voxel.as_uvec3() / Brick::SIDE;
                let stored = stored.get_or_insert_with(|| grid.bricks_from(cell).iter().peekable());
                let plain = [[[grid.background(cell); 4]; 4]; 4];
                let distances =
                    stored.next_if(|it| it.cell == cell).map_or(&plain, |it| &it.distances);
                for (index, row) in distances.as_flattened().iter().enumerate() {
                    let target = &mut rows[(z + index / 4) * SIDE + y + index % 4][x..x + 4];
                    target.copy_from_slice(&row.map(|distance| distance * scale));
                }
            }
        }
        Self { first, dims, rows }
    }

    fn mask(&self, is_set: impl Fn(f32) -> bool) -> Mask {
        let bits =
            |row: &[f32; SIDE]| row.iter().rfold(0, |bits, &it| bits << 1 | u64::from(is_set(it)));
        self.rows.iter().map(bits).collect()
    }

    /// Grows the surface where it passes between voxels and leaves none of them inside.
    pub fn thicken_thin_parts(&mut self) {
        let beside_inside = grown(self.mask(|distance| distance < 0.0));
        let near = self.mask(|distance| distance <= THIN);
        let thin: Mask =
            near.iter().zip(beside_inside).map(|(near, solid)| near & !solid).collect();
        let within_reach = self.mask(|distance| distance < SPECK);
        let specks = within_reach.iter().zip(grown(near)).map(|(reach, near)| reach & !near);
        self.lower(specks.collect(), SPECK + APART);
        self.lower(grown(grown(thin)), GROWTH);
    }

    fn lower(&mut self, voxels: Mask, amount: f32) {
        for (index, bits) in voxels.into_iter().enumerate() {
            for x in ones(bits).filter(|&x| x < SIDE) {
                let is_on_grid = self.is_on_grid([x, index % SIDE, index / SIDE]);
                self.rows[index][x] -= if is_on_grid { amount } else { 0.0 };
            }
        }
    }

    fn voxel(&self, local: [usize; 3]) -> IVec3 {
        self.first + IVec3::from(local.map(|it| it as i32))
    }

    fn is_on_grid(&self, local: [usize; 3]) -> bool {
        let voxel = self.voxel(local);
        voxel.min_element() >= 0 && voxel.cmplt(self.dims).all()
    }

    pub fn surface(&self) -> Patch {
        let (inside, mut patch) = (self.mask(|distance| distance < 0.0), Patch::default());
        let mut numbers = FxHashMap::default();
        let cubes = || FIRST_CUBE..FIRST_CUBE + CUBES as usize;
        for (y, z) in cubes().flat_map(|z| cubes().map(move |y| (y, z))) {
            let rows = [0, 1, SIDE, SIDE + 1].map(|step| inside[z * SIDE + y + step]);
            let (any, all) = rows.iter().fold((0, u64::MAX), |(any, all), it| (any | it, all & it));
            for x in ones((any | any >> 1) & !(all & all >> 1)).filter(|x| cubes().contains(x)) {
                let case = rows.iter().rfold(0, |case, row| case << 2 | row >> x & 3);
                for outline in &CASES[case as usize] {
                    let mut corners = [0; 12];
                    let corners = &mut corners[..outline.edges.len()];
                    for (number, &(corner, axis)) in corners.iter_mut().zip(&outline.edges) {
                        let start = [(x, 0), (y, 1), (z, 2)]
                            .map(|(at, bit)| at + usize::from(corner >> bit & 1));
                        let key = (start.map(|it| it as u8), axis);
                        *number = *numbers
                            .entry(key)
                            .or_insert_with(|| patch.add(self.vertex(start, axis)));
                    }
                    patch.fill(corners, outline.needs_middle);
                }
            }
        }
        patch
    }

    /// Where the grid ends within the solid, the surface closes on the grid's border.
    fn vertex(&self, start: [usize; 3], axis: u8) -> (Vec3, Option<EdgeKey>) {
        let mut end = start;
        end[usize::from(axis)] += 1;
        let [from, to] = [start, end].map(|[x, y, z]| self.rows[z * SIDE + y][x]);
        let is_cut = !(self.is_on_grid(start) && self.is_on_grid(end));
        let share = if is_cut { 0.5 } else { (from / (from - to)).clamp(APART, 1.0 - APART) };
        let is_shared = start.iter().any(|&at| (at - FIRST_CUBE).is_multiple_of(CUBES as usize));
        let voxel = self.voxel(start);
        let position = voxel.as_vec3() + 0.5 + share * Vec3::AXES[usize::from(axis)];
        (position, is_shared.then_some((voxel, axis)))
    }
}

impl Patch {
    fn add(&mut self, vertex: (Vec3, Option<EdgeKey>)) -> u32 {
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }

    fn fill(&mut self, corners: &[u32], needs_middle: bool) {
        let (mut hub, mut rim) = (corners[0], &corners[1..]);
        if needs_middle {
            let sum: Vec3 = corners.iter().map(|&corner| self.vertices[corner as usize].0).sum();
            (hub, rim) = (self.add((sum / corners.len() as f32, None)), corners);
            self.triangles.push([hub, corners[corners.len() - 1], corners[0]]);
        }
        self.triangles.extend(rim.array_windows().map(|&[b, c]| [hub, b, c]));
    }
}

/// The mask with the 26 neighbours of each of its voxels. Its outermost voxels are not to be trusted.
fn grown(mut mask: Mask) -> Mask {
    mask.iter_mut().for_each(|bits| *bits |= *bits << 1 | *bits >> 1);
    for step in [1, SIDE] {
        let at = |index: usize| mask.get(index).copied().unwrap_or(0);
        mask =
            (0..mask.len()).map(|it| at(it.wrapping_sub(step)) | at(it) | at(it + step)).collect();
    }
    mask
}

fn ones(bits: u64) -> impl Iterator<Item = usize> {
    let rest = |bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
    std::iter::successors((bits != 0).then_some(bits), rest).map(|it| it.trailing_zeros() as usize)
}
