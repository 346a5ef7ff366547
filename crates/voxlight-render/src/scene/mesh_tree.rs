//! The hierarchy over one mesh's triangles.
//!
//! The box of a long, thin triangle that lies aslant is nearly all air. So such triangles are cut
//! across into pieces, whose leaves all name the whole triangle: Ernst and Greiner 2007, "Early Split
//! Clipping for Bounding Volume Hierarchies".

use glam::Vec3A;
use voxlight_scene::Mesh;

use super::bvh::{Aabb, Bvh, PADDING};

const TRIANGLES_PER_LEAF: usize = 4;
/// Cutting stops when a ray through the mesh's box meets this many boxes of thin triangles in vain.
const VAIN_TESTS: f32 = 3.0;
/// A piece stays this many times longer than its triangle is wide. Shorter ones would overlap more
/// than they save.
const LEAST_ASPECT: f32 = 2.0;

/// The triangles to cut, in order, and the pieces that each adds to its first.
pub struct Cuts(Vec<(u32, u32)>);

impl Cuts {
    /// Cutting in `n` leaves 1 / `n` of the area that a box wastes. The fewest pieces for a given
    /// total then go by the square root of each waste. Most meshes waste too little to get any.
    pub fn wanted(mesh: &Mesh) -> Self {
        // The GPU refits a posed mesh by whole triangles.
        if mesh.is_deformable() {
            return Self(Vec::new());
        }
        let (mut whole, mut thin) = (Aabb::EMPTY, Vec::new());
        for triangle in 0..mesh.triangles.len() {
            let corners @ [a, b, c] = corners(mesh, triangle);
            let (aabb, normal) = (box_around(corners), (b - a).cross(c - a));
            let longest =
                a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
            let most = longest / normal.length() / LEAST_ASPECT;
            let waste = aabb.half_area() - normal.abs().element_sum();
            if most >= 2.0 && most.is_finite() && waste > 0.0 {
                thin.push((triangle as u32, waste.sqrt(), most));
            }
            whole = whole.union(aabb);
        }
        // Pieces cannot share leaves, so cutting must gain more than sharing does.
        let wasted: f32 = thin.iter().map(|&(_, root, _)| root * root).sum();
        let allowed = VAIN_TESTS * whole.half_area();
        if wasted < TRIANGLES_PER_LEAF as f32 * allowed {
            return Self(Vec::new());
        }
        let roots: f32 = thin.iter().map(|&(_, root, _)| root).sum();
        let scale = roots / allowed;
        let added = |(triangle, root, most): (u32, f32, f32)| {
            (triangle, (root * scale - 1.0).clamp(0.0, most - 1.0) as u32)
        };
        Self(thin.into_iter().map(added).filter(|&(_, added)| added > 0).collect())
    }

    pub fn added_pieces(&self) -> usize {
        self.0.iter().map(|&(_, added)| added as usize).sum()
    }

    /// With only `share` of the added pieces.
    pub fn reduced(mut self, share: f32) -> Self {
        self.0.iter_mut().for_each(|(_, added)| *added = (*added as f32 * share) as u32);
        self
    }
}

pub struct MeshTree {
    /// Its primitives are the first piece of each triangle, and then the added pieces.
    pub bvh: Bvh,
    cuts: Cuts,
    triangle_count: usize,
    /// For each piece in the leaves' order, its triangle's place in [`Self::triangles`]. Empty if
    /// nothing is cut.
    places: Vec<u32>,
}

impl MeshTree {
    pub fn new(mesh: &Mesh, cuts: Cuts) -> Self {
        let triangle_count = mesh.triangles.len();
        let bvh = Bvh::build(&piece_boxes(mesh, &cuts), TRIANGLES_PER_LEAF, triangle_count);
        let mut tree = Self { bvh, cuts, triangle_count, places: Vec::new() };
        if tree.added_pieces() > 0 {
            let mut by_piece = vec![0; triangle_count];
            tree.triangles().zip(0..).for_each(|(triangle, place)| by_piece[triangle] = place);
            for &(triangle, added) in &tree.cuts.0 {
                by_piece.extend(std::iter::repeat_n(by_piece[triangle as usize], added as usize));
            }
            tree.places = tree.bvh.order.iter().map(|&piece| by_piece[piece as usize]).collect();
        }
        tree
    }

    /// Follows new positions of the same triangles.
    pub fn refit(&mut self, mesh: &Mesh) {
        let boxes = piece_boxes(mesh, &self.cuts);
        self.bvh.refit(|piece| boxes[piece]);
    }

    /// Each triangle once, in an order that makes neighbours of those that share a leaf.
    pub fn triangles(&self) -> impl Iterator<Item = usize> + Clone {
        self.bvh
            .order
            .iter()
            .map(|&piece| piece as usize)
            .filter(|&piece| piece < self.triangle_count)
    }

    /// From a place in the leaves' order to one in that of [`Self::triangles`].
    pub fn place_of_piece(&self, piece: usize) -> usize {
        self.places.get(piece).map_or(piece, |&place| place as usize)
    }

    pub fn added_pieces(&self) -> usize {
        self.bvh.order.len() - self.triangle_count
    }
}

fn corners(mesh: &Mesh, triangle: usize) -> [Vec3A; 3] {
    mesh.triangles[triangle].map(|index| mesh.positions[index as usize].to_vec3a())
}

fn box_around([a, b, c]: [Vec3A; 3]) -> Aabb {
    let finite = (a + b + c).is_finite();
    if finite { Aabb { min: a.min(b).min(c), max: a.max(b).max(c) } } else { Aabb::EMPTY }
}

fn piece_boxes(mesh: &Mesh, cuts: &Cuts) -> Vec<Aabb> {
    let mut boxes = Vec::with_capacity(mesh.triangles.len() + cuts.added_pieces());
    boxes.extend((0..mesh.triangles.len()).map(|triangle| box_around(corners(mesh, triangle))));
    for &(triangle, added) in &cuts.0 {
        let piece = cutter(corners(mesh, triangle as usize), added + 1);
        boxes[triangle as usize] = piece(0);
        boxes.extend((1..=added).map(piece));
    }
    boxes
}

/// Gives the box of each of `count` pieces, which are cut parallel to the shortest side.
fn cutter(corners: [Vec3A; 3], count: u32) -> impl Fn(u32) -> Aabb {
    let turned = |tip: usize| [0, 1, 2].map(|corner| corners[(tip + corner) % 3]);
    let base = |[_, left, right]: [Vec3A; 3]| left.distance_squared(right);
    let shorter = |a, b| if base(b) < base(a) { b } else { a };
    let ([tip, left, right], whole) =
        (shorter(shorter(turned(0), turned(1)), turned(2)), box_around(corners));
    let padding = PADDING * whole.min.abs().max(whole.max.abs());
    move |piece| {
        let [near, far] = [piece, piece + 1].map(|cut| {
            let [a, b] = [left, right].map(|end| tip.lerp(end, cut as f32 / count as f32));
            box_around([a, b, b])
        });
        let Aabb { min, max } = near.union(far);
        Aabb { min: (min - padding).max(whole.min), max: (max + padding).min(whole.max) }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn only_a_crowd_of_slanted_slivers_is_cut() {
        let added_to_slivers = |count: u32, along: Vec3| {
            let mut mesh = Mesh::default();
            for index in 0..count {
                let start = Vec3::Y * index as f32 / count as f32;
                mesh.positions.extend([start, start + along, start + Vec3::Y * 0.001]);
                mesh.triangles.push([0, 1, 2].map(|corner| 3 * index + corner));
            }
            Cuts::wanted(&mesh).added_pieces()
        };
        assert!(added_to_slivers(200, Vec3::ONE) > 2000);
        assert_eq!(added_to_slivers(12, Vec3::ONE), 0);
        assert_eq!(added_to_slivers(200, Vec3::X), 0);
        assert_eq!(Cuts::wanted(&Mesh::sphere(Vec3::ZERO, 1.0, 64)).added_pieces(), 0);
    }
}
