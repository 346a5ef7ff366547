//! One level's window on its lattice, and which of its bricks are out of date.

use glam::{DVec3, I64Vec3};

use super::lattice::BrickBox;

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
    /// A bit for each brick to voxelize, by storage index.
    pub dirty: Vec<u32>,
    /// Those among them that now stand for another place, so their light is worthless.
    pub entering: Vec<u32>,
    /// A box around the dirty bricks.
    pub dirty_box: Option<BrickBox>,
    /// The scene's box and the focus that it was last placed for.
    placed_for: Option<(BrickBox, DVec3)>,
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
            dirty_box: None,
            placed_for: None,
            side,
        }
    }

    pub fn window(&self) -> Option<BrickBox> {
        self.origin.map(|origin| self.window_at(origin))
    }

    fn window_at(&self, origin: I64Vec3) -> BrickBox {
        BrickBox { start: origin, end: origin + self.side }
    }

    /// The box to place it by. What appears far away does not move it: it takes up the scene's
    /// new box only when the focus moves, or when the scene grows nearby.
    pub fn local_region(&mut self, focus: DVec3, region: BrickBox) -> BrickBox {
        let holds = |&(_, placed_focus): &(BrickBox, DVec3)| {
            self.origin.is_some() && (focus - placed_focus).abs().max_element() <= SCROLL_SLACK
        };
        self.placed_for.insert(self.placed_for.filter(holds).unwrap_or((region, focus))).0
    }

    /// Centres on `focus`, but spends no bricks outside `region` and stays within `parent`.
    pub fn wanted_origin(
        &self,
        focus: DVec3,
        region: BrickBox,
        parent: Option<BrickBox>,
    ) -> I64Vec3 {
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

    /// The bricks of the window that stay valid if it moves to `origin`. A cell's surfels depend on
    /// the next cell up each axis, so the old top layer is redone when it gains a neighbour.
    fn kept(&self, origin: I64Vec3) -> Option<(BrickBox, BrickBox)> {
        let old = self.window()?;
        let same_place = old.intersection(self.window_at(origin));
        let top_layer = (origin - old.start).clamp(I64Vec3::ZERO, I64Vec3::ONE);
        Some((same_place, BrickBox { end: same_place.end - top_layer, ..same_place }))
    }

    /// At least as many bricks as an update at `origin` would voxelize.
    pub fn cost(&self, origin: I64Vec3) -> u32 {
        let all = self.side.pow(3);
        let kept = self.kept(origin).map_or(0, |(_, valid)| valid.count());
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
            self.dirty.fill(!0);
            self.entering.fill(!0);
            self.dirty_box = Some(window);
            return;
        };
        for axis in 0..3 {
            for slab in slabs_beside(window, same_place, axis) {
                set_bits(&mut self.entering, self.side, slab);
            }
            for slab in slabs_beside(window, valid, axis) {
                self.mark(slab);
            }
        }
    }

    /// Notes that geometry changed in these bricks.
    pub fn note_change(&mut self, bricks: BrickBox) {
        let is_near = self.window().is_some_and(|BrickBox { start, end }| {
            BrickBox { start: start - self.side, end: end + self.side }.intersection(bricks).count()
                > 0
        });
        self.placed_for.take_if(|(region, _)| is_near && region.intersection(bricks) != bricks);
        self.mark(bricks);
    }

    fn mark(&mut self, bricks: BrickBox) {
        let within = self.window().map(|window| window.intersection(bricks));
        let Some(bricks) = within.filter(|bricks| bricks.count() > 0) else { return };
        set_bits(&mut self.dirty, self.side, bricks);
        let old = self.dirty_box.unwrap_or(bricks);
        self.dirty_box =
            Some(BrickBox { start: old.start.min(bricks.start), end: old.end.max(bricks.end) });
    }

    pub fn clean(&mut self) {
        self.dirty.fill(0);
        self.entering.fill(0);
        self.dirty_box = None;
        (self.waited, self.drift) = (0, 0.0);
    }
}

/// The parts of `window` below and above `inner` on one axis.
fn slabs_beside(window: BrickBox, inner: BrickBox, axis: usize) -> [BrickBox; 2] {
    let (mut below, mut above) = (window, window);
    below.end[axis] = inner.start[axis];
    above.start[axis] = inner.end[axis];
    [below, above]
}

/// Storage is toroidal: a brick's index is its place modulo the side, so scrolling moves no data.
fn set_bits(bits: &mut [u32], side: i64, bricks: BrickBox) {
    let wrap = |coordinate: i64| (coordinate & (side - 1)) as usize;
    let row = (bricks.start.x..bricks.end.x).fold(0, |row, x| row | 1 << wrap(x));
    for z in bricks.start.z..bricks.end.z {
        for y in bricks.start.y..bricks.end.y {
            let first = (wrap(z) * side as usize + wrap(y)) * side as usize;
            bits[first / 32] |= row << (first % 32);
        }
    }
}
