//! A bounding volume hierarchy with no links, which is walked with no stack.
//!
//! The root is node 1, and node `n` has the children `2n` and `2n + 1`. All leaves are on the last
//! level and take [`LEAF_TRIANGLES`] in turn, so the last ones may be empty.

use glam::{DVec2, DVec3, Vec3, Vec3A, Vec3Swizzles};
use rayon::prelude::*;
use voxlight_plan::shared_struct;

pub(crate) const LEAF_TRIANGLES: usize = 4;
/// Fewer items than this are not worth another thread.
pub(super) const LEAST_SHARE: usize = 4096;

shared_struct! {
    pub(crate) struct TreeNode {
        pub low: Vec3,
        /// The second child's triangles have their middles past `split` on this axis.
        pub axis: u32,
        pub high: Vec3,
        pub split: f32,
    }
}

shared_struct! {
    pub(crate) struct TreeTriangle {
        pub a: Vec3,
        /// Whatever its maker knows it by.
        pub id: u32,
        pub b: Vec3,
        pub b_padding: u32,
        pub c: Vec3,
        pub c_padding: u32,
    }
}

impl TreeNode {
    /// Far from everything, yet its distance can be squared.
    const EMPTY: Self =
        Self { low: Vec3::splat(1e18), axis: 0, high: Vec3::splat(-1e18), split: f32::MAX };
}

impl TreeTriangle {
    pub fn new(id: u32, [a, b, c]: [Vec3; 3]) -> Self {
        Self { a, id, b, b_padding: 0, c, c_padding: 0 }
    }

    #[inline]
    pub fn corners(&self) -> [DVec3; 3] {
        [self.a.into(), self.b.into(), self.c.into()]
    }

    /// Its least and its greatest corner.
    #[inline]
    pub fn extent(&self) -> [Vec3A; 2] {
        let (a, b, c) = (Vec3A::from(self.a), Vec3A::from(self.b), Vec3A::from(self.c));
        [a.min(b).min(c), a.max(b).max(c)]
    }
}

/// Whether two boxes meet.
#[inline]
pub(super) fn meet([low, high]: [Vec3A; 2], [other_low, other_high]: [Vec3A; 2]) -> bool {
    (low.cmple(other_high) & other_low.cmple(high)).all()
}

/// The box around `boxes`.
pub(super) fn around(boxes: impl Iterator<Item = [Vec3A; 2]>) -> [Vec3A; 2] {
    let empty = [TreeNode::EMPTY.low, TreeNode::EMPTY.high].map(Vec3A::from);
    boxes.fold(empty, |[low, high], [min, max]| [low.min(min), high.max(max)])
}

/// Moves the `count` items that are least along the longest side of their box to the front. Returns
/// that axis and the place on it where they end, unless they are all.
pub(crate) fn halve<T>(items: &mut [(Vec3, T)], count: usize) -> Option<(usize, f32)> {
    /// Enough to tell the longest side.
    const SAMPLES: usize = 64;
    (count < items.len()).then(|| {
        let samples = items.iter().step_by(items.len().div_ceil(SAMPLES));
        let [low, high] = around(samples.map(|item| [item.0.into(); 2]));
        let axis = (high - low).max_position();
        let first_beyond = match axis {
            0 => items.select_nth_unstable_by(count, |a, b| a.0.x.total_cmp(&b.0.x)),
            1 => items.select_nth_unstable_by(count, |a, b| a.0.y.total_cmp(&b.0.y)),
            _ => items.select_nth_unstable_by(count, |a, b| a.0.z.total_cmp(&b.0.z)),
        };
        (axis, first_beyond.1.0[axis])
    })
}

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub nodes: Vec<TreeNode>,
    /// In the order of the leaves.
    pub triangles: Vec<TreeTriangle>,
}

impl Tree {
    /// Each node's triangles are halved by their middles.
    pub fn new(count: usize, triangle: impl Fn(u32) -> TreeTriangle + Sync) -> Self {
        let leaves = count.div_ceil(LEAF_TRIANGLES).next_power_of_two();
        let middle = |index| {
            let [low, high] = triangle(index).extent();
            (Vec3::from(low.midpoint(high)), index)
        };
        let indices = (0..count as u32).into_par_iter().with_min_len(LEAST_SHARE);
        let mut middles: Vec<_> = indices.map(middle).collect();
        let mut nodes = vec![TreeNode::EMPTY; 2 * leaves];
        for first in (0..leaves.ilog2()).map(|level| 1 << level) {
            let span = LEAF_TRIANGLES * leaves / first;
            let level = middles.par_chunks_mut(span).zip(&mut nodes[first..2 * first]);
            level.with_min_len(LEAST_SHARE.div_ceil(span)).for_each(|(middles, node)| {
                if let Some((axis, split)) = halve(middles, span / 2) {
                    (node.axis, node.split) = (axis as u32, split);
                }
            });
        }
        let ordered = middles.par_iter().with_min_len(LEAST_SHARE);
        let triangles: Vec<_> = ordered.map(|&(_, index)| triangle(index)).collect();
        for (node, leaf) in nodes[leaves..].iter_mut().zip(triangles.chunks(LEAF_TRIANGLES)) {
            [node.low, node.high] = around(leaf.iter().map(TreeTriangle::extent)).map(Vec3::from);
        }
        for parent in (1..leaves).rev() {
            let [first, second] = [nodes[2 * parent], nodes[2 * parent + 1]];
            nodes[parent].low = first.low.min(second.low);
            nodes[parent].high = first.high.max(second.high);
        }
        Self { nodes, triangles }
    }

    /// Gives `each` the triangles of the leaves whose boxes are `wanted`, with their places.
    #[inline]
    pub(super) fn visit(
        &self,
        wanted: impl Fn([Vec3A; 2]) -> bool,
        mut each: impl FnMut(usize, &TreeTriangle),
    ) {
        let (leaves, mut node) = (self.nodes.len() / 2, 1);
        loop {
            let TreeNode { low, high, .. } = self.nodes[node];
            if wanted([low.into(), high.into()]) {
                if node < leaves {
                    node *= 2;
                    continue;
                }
                let first = (node - leaves) * LEAF_TRIANGLES;
                for place in first..self.triangles.len().min(first + LEAF_TRIANGLES) {
                    each(place, &self.triangles[place]);
                }
            }
            node = (node + 1) >> node.trailing_ones();
            if node == 1 {
                return;
            }
        }
    }

    /// For each triangle near the lines through `points` along `axis`, gives `each` a vote for every
    /// point: 1 if it is behind the triangle, -1 if in front, and 0 if its line misses. These are the
    /// votes that `voxelize/inside.rs` explains. Returns how many triangles were tried.
    ///
    /// The points share one walk, so they should be close together.
    pub(super) fn votes<const N: usize>(
        &self,
        points: [DVec3; N],
        axis: usize,
        mut each: impl FnMut(&TreeTriangle, [i32; N]),
    ) -> usize {
        let (mut lines, mut tried) = (around(points.iter().map(|it| [it.as_vec3a(); 2])), 0);
        (lines[0][axis], lines[1][axis]) = (f32::MIN, f32::MAX);
        let turn = |v: DVec3| match axis {
            0 => v.yzx(),
            1 => v.zxy(),
            _ => v,
        };
        let points = points.map(turn);
        let try_triangle = |_, triangle: &TreeTriangle| {
            tried += 1;
            if meet(triangle.extent(), lines) {
                let [a, b, c] =
                    [turn(triangle.a.into()), turn(triangle.b.into()), turn(triangle.c.into())];
                let mut votes = [0; N];
                votes.iter_mut().zip(points).for_each(|(it, p)| *it = vote(a - p, b - p, c - p));
                each(triangle, votes);
            }
        };
        self.visit(|extent| meet(extent, lines), try_triangle);
        tried
    }

    /// Whether a ray meets no triangle.
    pub(super) fn escapes(&self, origin: DVec3, direction: DVec3) -> bool {
        let (start, pace) = (origin.as_vec3a(), direction.as_vec3a().recip());
        let blocked = std::cell::Cell::new(false);
        let enters = |[low, high]: [Vec3A; 2]| {
            let [near, far] = [low, high].map(|corner| (corner - start) * pace);
            let spans = near.min(far).max_element().max(0.0) <= near.max(far).min_element();
            spans && low.x <= high.x && !blocked.get()
        };
        self.visit(enters, |_, triangle| {
            let [a, b, c] = triangle.corners().map(|corner| corner - origin);
            let height = a.dot(b.cross(c));
            let is_within = |(p, q): (DVec3, DVec3)| p.cross(q).dot(direction) * height > 0.0;
            blocked.set(blocked.get() || [(a, b), (b, c), (c, a)].into_iter().all(is_within));
        });
        !blocked.get()
    }
}

/// A triangle's vote for the origin, along z.
#[inline]
fn vote(a: DVec3, b: DVec3, c: DVec3) -> i32 {
    let side = turns_left(a.xy(), b.xy());
    let crosses = turns_left(b.xy(), c.xy()) == side && turns_left(c.xy(), a.xy()) == side;
    let height = if crosses { a.dot(b.cross(c)) } else { 0.0 };
    i32::from(height > 0.0) - i32::from(height < 0.0)
}

/// Whether the way from `p` to `q` goes left round the origin. A tie moves the origin a little.
#[inline]
fn turns_left(p: DVec2, q: DVec2) -> bool {
    (p.x * q.y, p.y, q.x) > (p.y * q.x, q.y, p.x)
}
