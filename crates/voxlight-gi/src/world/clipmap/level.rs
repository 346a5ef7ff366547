//! One level's window on its lattice, and which of its cells are out of date.

use glam::{DVec3, I64Vec3};

use super::lattice::GridBox;

/// A level waits until it is this many bricks off centre, so a swaying camera does not scroll it.
const SCROLL_SLACK: f64 = 0.75;

/// Links place a surface no better than to half a voxel.
const MAX_DRIFT: f64 = 0.5;
/// Frames. It bounds the lag of what turns within its box, which shows no drift.
const MAX_WAIT: u32 = 7;

pub(super) struct Level {
    /// Its least brick, once it has been voxelized.
    pub origin: Option<I64Vec3>,
    /// Frames for which its update has been put off.
    pub waited: u32,
    /// How far, in its voxels, things have moved in those frames.
    pub drift: f64,
    /// A bit for each brick that has cells to voxelize, by storage index.
    pub dirty: Vec<u32>,
    /// Those among them that now stand for another place, so their light is worthless.
    pub entering: Vec<u32>,
    /// For each brick, a bit for each cell to voxelize.
    dirty_cells: Vec<u64>,
    /// A box around those cells.
    pub dirty_box: Option<GridBox>,
    /// The scene's box and the focus that it was last placed for.
    placed_for: Option<(GridBox, DVec3)>,
    side: i64,
}

impl Level {
    pub fn new(side: i64) -> Self {
        let bits = vec![0; side.pow(3) as usize / 32];
        Self {
            origin: None,
            waited: 0,
            drift: 0.0,
            dirty: bits.clone(),
            entering: bits,
            dirty_cells: vec![0; side.pow(3) as usize],
            dirty_box: None,
            placed_for: None,
            side,
        }
    }

    pub fn window(&self) -> Option<GridBox> {
        self.origin.map(|origin| self.window_at(origin))
    }

    fn window_at(&self, origin: I64Vec3) -> GridBox {
        GridBox { start: origin, end: origin + self.side }
    }

    /// The box to place it by. What appears far away does not move it: it takes up the scene's
    /// new box only when the focus moves, or when the scene grows nearby.
    pub fn local_region(&mut self, focus: DVec3, region: GridBox) -> GridBox {
        let holds = |&(_, placed_focus): &(GridBox, DVec3)| {
            self.origin.is_some() && (focus - placed_focus).abs().max_element() <= SCROLL_SLACK
        };
        self.placed_for.insert(self.placed_for.filter(holds).unwrap_or((region, focus))).0
    }

    /// Centres on `focus`, but spends no bricks outside `region` and stays within `parent`.
    pub fn wanted_origin(&self, focus: DVec3, region: GridBox, parent: Option<GridBox>) -> I64Vec3 {
        let (a, b) = (region.start, region.end - self.side);
        let (least, greatest) = (a.min(b), a.max(b));
        let ideal = (focus - self.side as f64 / 2.0).clamp(least.as_dvec3(), greatest.as_dvec3());
        let mut origin = ideal.round().as_i64vec3();
        if let Some(current) = self.origin {
            let near = (current.as_dvec3() - ideal).abs().cmple(DVec3::splat(SCROLL_SLACK));
            let holds_region = current.cmple(a) & current.cmpge(b);
            origin = I64Vec3::select(near | holds_region, current, origin);
        }
        parent.map_or(origin, |parent| origin.clamp(2 * parent.start, 2 * parent.end - self.side))
    }

    /// The bricks of the window that keep their place if it moves to `origin`, and the cells that stay
    /// valid. A cell's surfels depend on the next cell up each axis, so the top layer is redone when
    /// it gains or loses a neighbour.
    fn kept(&self, origin: I64Vec3) -> Option<(GridBox, GridBox)> {
        let old = self.window()?;
        let same_place = old.intersection(self.window_at(origin));
        let top_layer = (origin - old.start).signum().abs();
        let GridBox { start, end } = same_place.to_cells();
        Some((same_place, GridBox { start, end: end - top_layer }))
    }

    /// At least as many bricks as an update at `origin` would voxelize.
    pub fn cost(&self, origin: I64Vec3) -> u32 {
        let all = self.side.pow(3);
        let whole = |(_, GridBox { start, end })| GridBox { start: start >> 2, end: end >> 2 };
        let kept = self.kept(origin).map(whole).map_or(0, GridBox::count);
        let dirty: u32 = self.dirty.iter().map(|word| word.count_ones()).sum();
        (all - kept + i64::from(dirty)).min(all) as u32
    }

    /// Whether an update would hardly show.
    pub fn can_wait(&self) -> bool {
        self.drift < MAX_DRIFT && self.waited < MAX_WAIT
    }

    pub fn scroll_to(&mut self, origin: I64Vec3) {
        let kept = self.kept(origin);
        self.origin = Some(origin);
        let window = self.window_at(origin);
        let Some((same_place, valid)) = kept.filter(|(same_place, _)| same_place.count() > 0)
        else {
            self.entering.fill(!0);
            return self.mark(window.to_cells());
        };
        for axis in 0..3 {
            for slab in slabs_beside(window, same_place, axis) {
                set_bits(&mut self.entering, self.side, slab);
            }
            for slab in slabs_beside(window.to_cells(), valid, axis) {
                self.mark(slab);
            }
        }
    }

    /// Notes that geometry changed in these cells.
    pub fn note_change(&mut self, cells: GridBox) {
        let bricks = cells.to_bricks();
        let is_near = self.window().is_some_and(|GridBox { start, end }| {
            GridBox { start: start - self.side, end: end + self.side }.intersection(bricks).count()
                > 0
        });
        self.placed_for.take_if(|(region, _)| is_near && region.intersection(bricks) != bricks);
        self.mark(cells);
    }

    fn mark(&mut self, cells: GridBox) {
        let within = self.window().map(|window| window.to_cells().intersection(cells));
        let Some(cells) = within.filter(|cells| cells.count() > 0) else { return };
        let bricks = cells.to_bricks();
        set_bits(&mut self.dirty, self.side, bricks);
        let side = self.side;
        for z in bricks.start.z..bricks.end.z {
            let layers = slices_within(cells, 2, z);
            for y in bricks.start.y..bricks.end.y {
                let rows = layers & slices_within(cells, 1, y);
                let stored = &mut self.dirty_cells[storage_index(I64Vec3::new(0, y, z), side)..];
                for x in bricks.start.x..bricks.end.x {
                    stored[(x & (side - 1)) as usize] |= rows & slices_within(cells, 0, x);
                }
            }
        }
        self.dirty_box = Some(self.dirty_box.map_or(cells, |old| old.union(cells)));
    }

    /// Hands over a brick's dirty cells.
    pub fn take_cells(&mut self, index: usize) -> u64 {
        std::mem::take(&mut self.dirty_cells[index])
    }

    pub fn clean(&mut self) {
        self.dirty.fill(0);
        self.entering.fill(0);
        self.dirty_box = None;
        (self.waited, self.drift) = (0, 0.0);
    }
}

/// The cells of a brick that lie within `cells` on one axis, along which the brick is at `place`.
fn slices_within(cells: GridBox, axis: usize, place: i64) -> u64 {
    /// On each axis, the cells in its first 0 to 4 slices.
    const BELOW: [[u64; 5]; 3] = [
        [0, 0x1111_1111_1111_1111, 0x3333_3333_3333_3333, 0x7777_7777_7777_7777, !0],
        [0, 0x000f_000f_000f_000f, 0x00ff_00ff_00ff_00ff, 0x0fff_0fff_0fff_0fff, !0],
        [0, 0xffff, 0xffff_ffff, 0xffff_ffff_ffff, !0],
    ];
    let below = |cell: i64| BELOW[axis][(cell - 4 * place).clamp(0, 4) as usize];
    below(cells.end[axis]) & !below(cells.start[axis])
}

/// The parts of `window` below and above `inner` on one axis.
fn slabs_beside(window: GridBox, inner: GridBox, axis: usize) -> [GridBox; 2] {
    let (mut below, mut above) = (window, window);
    below.end[axis] = inner.start[axis];
    above.start[axis] = inner.end[axis];
    [below, above]
}

/// Storage is toroidal: a brick's index is its place modulo the side, so scrolling moves no data.
fn storage_index(brick: I64Vec3, side: i64) -> usize {
    (brick & (side - 1)).dot(I64Vec3::new(1, side, side * side)) as usize
}

fn set_bits(bits: &mut [u32], side: i64, bricks: GridBox) {
    let row = (bricks.start.x..bricks.end.x).fold(0, |row, x| row | 1 << (x & (side - 1)));
    for z in bricks.start.z..bricks.end.z {
        for y in bricks.start.y..bricks.end.y {
            let first = storage_index(I64Vec3::new(0, y, z), side);
            bits[first / 32] |= row << (first % 32);
        }
    }
}
