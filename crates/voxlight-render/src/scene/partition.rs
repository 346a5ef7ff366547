//! Divides primitives among a node's children by the surface area heuristic, in bins: Wald 2007,
//! "On Fast Construction of SAH-based Bounding Volume Hierarchies".
//!
//! Builders that merge neighbours instead take quadratic time on repeated or nested boxes, and on
//! strips and fans, which real files hold. This one falls back to halving, so its depth stays
//! logarithmic.

use glam::Vec3A;

use super::bvh::Aabb;

const BINS: usize = 16;

pub struct Primitive {
    pub aabb: Aabb,
    pub index: u32,
}

impl Primitive {
    fn centre(&self) -> Vec3A {
        0.5 * self.aabb.min + 0.5 * self.aabb.max
    }
}

/// Neighbours in the order of all primitives, from `first` on.
pub struct Run<'a> {
    pub first: usize,
    pub primitives: &'a mut [Primitive],
    half_area: f32,
}

#[derive(Clone, Copy)]
struct Bin {
    aabb: Aabb,
    count: u32,
}

impl Bin {
    const EMPTY: Self = Self { aabb: Aabb::EMPTY, count: 0 };

    fn add(&mut self, other: Self) {
        *self = Self { aabb: self.aabb.union(other.aabb), count: self.count + other.count };
    }

    fn cost(self) -> f32 {
        if self.count == 0 { f32::INFINITY } else { self.aabb.half_area() * self.count as f32 }
    }
}

impl<'a> Run<'a> {
    pub fn new(first: usize, primitives: &'a mut [Primitive]) -> Self {
        let aabb =
            primitives.iter().fold(Aabb::EMPTY, |aabb, primitive| aabb.union(primitive.aabb));
        Self { first, primitives, half_area: aabb.half_area() }
    }

    /// Up to four parts, made by splitting the largest that is no leaf yet, or else any leaf.
    /// With `halve`, each split leaves equal numbers on its two sides.
    pub fn quarter(self, is_leaf: impl Fn(&[Primitive]) -> bool, halve: bool) -> Vec<Self> {
        let mut parts = vec![self];
        while parts.len() < 4 {
            let priority = |&i: &usize| {
                let Self { primitives, half_area, .. } = &parts[i];
                let size = if halve { primitives.len() } else { half_area.to_bits() as usize };
                (!is_leaf(primitives), size)
            };
            let divisible = (0..parts.len()).filter(|&i| parts[i].primitives.len() > 1);
            let Some(chosen) = divisible.max_by_key(priority) else { break };
            let Self { first, primitives, .. } = parts.swap_remove(chosen);
            let middle = split(primitives, halve);
            let (left, right) = primitives.split_at_mut(middle);
            parts.extend([Self::new(first, left), Self::new(first + middle, right)]);
        }
        // A shadow ray tries the last first, and the largest is the most likely to block it.
        parts.sort_by(|a, b| a.half_area.total_cmp(&b.half_area));
        parts
    }
}

/// Reorders two or more primitives, and returns how many go to the first side.
fn split(primitives: &mut [Primitive], halve: bool) -> usize {
    if primitives.len() == 2 {
        return 1;
    }
    let points = primitives.iter().map(Primitive::centre).map(|min| Aabb { min, max: min });
    let centres = points.fold(Aabb::EMPTY, Aabb::union);
    let extent = centres.max - centres.min;
    let bin_count = BINS.min(2 * primitives.len());
    let scale = bin_count as f32 / extent;
    // Along an axis with no extent this is NaN, which converts to the first bin.
    let bin_of = |primitive: &Primitive| {
        ((primitive.centre() - centres.min) * scale)
            .to_array()
            .map(|bin| (bin as u8 as usize).min(bin_count - 1))
    };
    let Some((axis, last_bin)) =
        (!halve).then(|| cheapest_cut(primitives, bin_count, bin_of)).flatten()
    else {
        let (axis, middle) = (extent.max_position(), primitives.len() / 2);
        primitives
            .select_nth_unstable_by(middle, |a, b| a.centre()[axis].total_cmp(&b.centre()[axis]));
        return middle;
    };
    let mut middle = 0;
    for next in 0..primitives.len() {
        let goes_first = bin_of(&primitives[next])[axis] <= last_bin;
        primitives.swap(middle, next);
        middle += usize::from(goes_first);
    }
    middle
}

/// The axis, and the last bin of the first side. `None` if no cut has primitives on both sides.
fn cheapest_cut(
    primitives: &[Primitive],
    bin_count: usize,
    bin_of: impl Fn(&Primitive) -> [usize; 3],
) -> Option<(usize, usize)> {
    let mut bins = [[Bin::EMPTY; BINS]; 3];
    for primitive in primitives {
        for (along_axis, bin) in bins.iter_mut().zip(bin_of(primitive)) {
            along_axis[bin].add(Bin { aabb: primitive.aabb, count: 1 });
        }
    }
    let (mut cheapest, mut least_cost) = (None, f32::INFINITY);
    for (axis, bins) in bins.iter().enumerate() {
        let (mut before, mut after, mut costs_after) = (Bin::EMPTY, Bin::EMPTY, [0.0; BINS]);
        for bin in (0..bin_count).rev() {
            costs_after[bin] = after.cost();
            after.add(bins[bin]);
        }
        for bin in 0..bin_count {
            before.add(bins[bin]);
            let cost = before.cost() + costs_after[bin];
            if cost < least_cost {
                (cheapest, least_cost) = (Some((axis, bin)), cost);
            }
        }
    }
    cheapest
}
