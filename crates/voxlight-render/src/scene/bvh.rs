//! Four-wide bounding volume hierarchies, over a mesh's triangles or over instances.

use std::ops::Range;

use glam::{UVec4, Vec3A, Vec4};
use rayon::prelude::*;
use voxlight_plan::{Module, shared_struct, wgsl};

use super::partition::{Primitive, Run};

/// Below this many levels nodes are balanced, which bounds the depth of any hierarchy.
const UNBALANCED_LEVELS: u32 = 16;
/// Those, and the balanced levels over the most primitives that a link can name.
pub const MAX_LEVELS: usize = (UNBALANCED_LEVELS + LEAF_COUNT_SHIFT / 2 + 1) as usize;
/// Set in a link that names primitives instead of a node.
pub const LEAF: u32 = 1 << 31;
/// A leaf link holds its first primitive below this bit, and their number from it up.
pub const LEAF_COUNT_SHIFT: u32 = 28;
/// A box that was worked out grows by this share of its coordinates, a few roundings of an f32.
pub const PADDING: f32 = 4.0 * f32::EPSILON;
/// The link in a node's unused places: a leaf of nothing.
const NO_CHILD: u32 = LEAF;

shared_struct! {
    pub struct Node {
        /// The children's least x, y and z, then their greatest.
        planes: [Vec4; 6],
        links: UVec4,
    }
}

/// WGSL for nodes and their links.
pub static LINKS: Module = wgsl!("links.wgsl");

/// An axis-aligned box in single precision.
#[derive(Clone, Copy, Debug)]
pub struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Aabb {
    /// No ray enters it, as its near planes lie beyond its far ones.
    pub const EMPTY: Self = Self { min: Vec3A::splat(1e30), max: Vec3A::splat(-1e30) };

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// Half its surface area, to which the chance that a ray meets it is proportional.
    pub fn half_area(self) -> f32 {
        let size = (self.max - self.min).max(Vec3A::ZERO);
        size.x * size.y + size.z * (size.x + size.y)
    }
}

impl Node {
    fn child_box(&self, child: usize) -> Aabb {
        let plane =
            |first: usize| Vec3A::from_array([0, 1, 2].map(|i| self.planes[first + i][child]));
        Aabb { min: plane(0), max: plane(3) }
    }

    fn bounds(&self) -> Aabb {
        let axes = [0, 1, 2];
        Aabb {
            min: axes.map(|axis| self.planes[axis].min_element()).into(),
            max: axes.map(|axis| self.planes[3 + axis].max_element()).into(),
        }
    }
}

/// The whole of a hierarchy, or what is under one child of one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subtree {
    Whole,
    Child { node: u32, child: u8 },
}

/// Nodes level by level, from the root.
pub struct Bvh {
    nodes: Vec<Node>,
    level_starts: Vec<u32>,
    /// The primitives, in the order that leaves count them.
    pub order: Vec<u32>,
}

impl Bvh {
    /// Leaves hold up to `leaf_size` of the first `sociable` primitives, which is at most 7, or one
    /// of the others.
    pub fn build(boxes: &[Aabb], leaf_size: usize, sociable: usize) -> Self {
        let is_leaf = |primitives: &[Primitive]| {
            let may_share = |primitive: &Primitive| (primitive.index as usize) < sociable;
            primitives.len() <= 1
                || primitives.len() <= leaf_size && primitives.iter().all(may_share)
        };
        let mut primitives: Vec<_> =
            boxes.iter().zip(0..).map(|(&aabb, index)| Primitive { aabb, index }).collect();
        let (mut nodes, mut level_starts) = (Vec::new(), vec![0]);
        let mut level = vec![Run::new(0, &mut primitives)];
        let mut depth = 0;
        while !level.is_empty() {
            let next_level_start = nodes.len() + level.len();
            let quarter = |run| Run::quarter(run, is_leaf, depth >= UNBALANCED_LEVELS);
            let families: Vec<_> = level.par_drain(..).map(quarter).collect();
            for children in families {
                let mut links = UVec4::splat(NO_CHILD);
                for (place, child) in children.into_iter().enumerate() {
                    links[place] = if is_leaf(child.primitives) {
                        leaf_link(child.first..child.first + child.primitives.len())
                    } else {
                        level.push(child);
                        (next_level_start + level.len() - 1) as u32
                    };
                }
                nodes.push(Node { planes: [Vec4::ZERO; 6], links });
            }
            level_starts.push(next_level_start as u32);
            depth += 1;
        }
        let order = primitives.iter().map(|primitive| primitive.index).collect();
        let mut bvh = Self { nodes, level_starts, order };
        bvh.refit(|primitive| boxes[primitive]);
        bvh
    }

    /// Fits the nodes around primitives that have moved.
    pub fn refit(&mut self, primitive_box: impl Fn(usize) -> Aabb) {
        for node in (0..self.nodes.len()).rev() {
            self.refit_node(node, &primitive_box);
        }
    }

    /// Fits one node around its children, and returns what that adds to [`Self::cost`].
    pub fn refit_node(&mut self, node: usize, primitive_box: impl Fn(usize) -> Aabb) -> f32 {
        let boxes = self.nodes[node].links.to_array().map(|link| match leaf_range(link) {
            Some(range) => (self.order[range].iter())
                .fold(Aabb::EMPTY, |aabb, &i| aabb.union(primitive_box(i as usize))),
            None => self.nodes[link as usize].bounds(),
        });
        let node = &mut self.nodes[node];
        let before = node.bounds().half_area();
        node.planes = std::array::from_fn(|plane| {
            boxes.map(|aabb| if plane < 3 { aabb.min[plane] } else { aabb.max[plane - 3] }).into()
        });
        node.bounds().half_area() - before
    }

    /// The node that holds each primitive, and the one that holds each node. The root holds itself.
    pub fn parents(&self) -> (Vec<u32>, Vec<u32>) {
        let (mut of_primitives, mut of_nodes) =
            (vec![0; self.order.len()], vec![0; self.nodes.len()]);
        for (parent, node) in (0..).zip(&self.nodes) {
            for link in node.links.to_array() {
                match leaf_range(link) {
                    Some(range) => {
                        self.order[range].iter().for_each(|&i| of_primitives[i as usize] = parent)
                    }
                    None => of_nodes[link as usize] = parent,
                }
            }
        }
        (of_primitives, of_nodes)
    }

    /// The first node of each level, and then the number of nodes.
    pub fn level_starts(&self) -> &[u32] {
        &self.level_starts
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Proportional to the nodes that a random ray visits.
    pub fn cost(&self) -> f32 {
        self.nodes.iter().map(|node| node.bounds().half_area()).sum()
    }

    pub fn bounds(&self, subtree: Subtree) -> Aabb {
        match subtree {
            Subtree::Whole => self.nodes[0].bounds(),
            Subtree::Child { node, child } => self.nodes[node as usize].child_box(child.into()),
        }
    }

    /// The link to the top of `subtree`.
    pub fn link(&self, subtree: Subtree) -> u32 {
        match subtree {
            Subtree::Whole => 0,
            Subtree::Child { node, child } => self.nodes[node as usize].links[child.into()],
        }
    }

    /// The parts of `subtree`, unless it is a leaf.
    pub fn children(&self, subtree: Subtree) -> Option<impl Iterator<Item = Subtree>> {
        let node = self.link(subtree);
        let all = (0..4).map(move |child| Subtree::Child { node, child });
        (node & LEAF == 0).then(|| all.filter(|&child| self.link(child) != NO_CHILD))
    }

    /// A node as the GPU reads it, with its links changed to suit the buffers that hierarchies share.
    pub fn node(&self, node: usize, relink: impl Fn(u32) -> u32) -> Node {
        Node { links: self.nodes[node].links.map(relink), ..self.nodes[node] }
    }
}

pub fn leaf_link(primitives: Range<usize>) -> u32 {
    LEAF | (primitives.len() << LEAF_COUNT_SHIFT | primitives.start) as u32
}

pub fn leaf_range(link: u32) -> Option<Range<usize>> {
    let first = (link & ((1 << LEAF_COUNT_SHIFT) - 1)) as usize;
    let count = ((link & !LEAF) >> LEAF_COUNT_SHIFT) as usize;
    (link & LEAF != 0).then_some(first..first + count)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn depth(bvh: &Bvh, subtree: Subtree) -> u32 {
        bvh.children(subtree)
            .into_iter()
            .flatten()
            .map(|child| 1 + depth(bvh, child))
            .max()
            .unwrap_or(0)
    }

    #[test]
    fn repeated_nested_empty_and_overflowing_boxes_give_a_shallow_hierarchy_of_them_all() {
        const COUNT: u32 = 4u32.pow(7);
        let shapes: [fn(f32) -> Aabb; 4] = [
            |_| Aabb { min: Vec3A::ZERO, max: Vec3A::ONE },
            |i| Aabb { min: Vec3A::ZERO, max: Vec3A::splat(1.004f32.powf(i - 8000.0)) },
            |_| Aabb::EMPTY,
            |i| Aabb { min: Vec3A::splat(-3e38), max: Vec3A::splat(i * 1e34) },
        ];
        for shape in shapes {
            let boxes: Vec<_> = (0..COUNT).map(|i| shape(i as f32)).collect();
            let bvh = Bvh::build(&boxes, 1, 0);
            assert!(depth(&bvh, Subtree::Whole) <= UNBALANCED_LEVELS + 7);
            let links = bvh.nodes.iter().flat_map(|node| node.links.to_array());
            let mut reached: Vec<_> =
                links.filter_map(leaf_range).flatten().map(|i| bvh.order[i]).collect();
            reached.sort();
            assert!(reached.into_iter().eq(0..COUNT));
        }
    }
}
