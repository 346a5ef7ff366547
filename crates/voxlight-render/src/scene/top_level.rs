//! The hierarchy over instances.
//!
//! Files often hold one mesh for each material, spread over the whole scene, and a ray would enter
//! them all. So the largest instances are opened, and their subtrees sorted in with everything
//! else: Benthin et al. 2017, "Improved Two-Level BVHs using Partial Re-Braiding".

use std::collections::BinaryHeap;

use glam::{DVec3, UVec2};
use voxlight_plan::{Buffer, Plan};
use voxlight_scene::Bounds;

use super::bvh::{Aabb, Bvh, LEAF, PADDING, Subtree};
use super::geometry::{Geometry, create, write};
use super::shapes::Shapes;

/// Entries that opening may add to the one that each instance has.
const EXTRA_ENTRIES: usize = 2048;
/// Refitting gives way to a new build when it has made rays this many times dearer.
const REBUILD_COST_RATIO: f32 = 1.5;
/// About this many nodes are uploaded in the time that one more copy command takes.
const NODES_PER_COPY: usize = 16;

struct Entry {
    slot: usize,
    subtree: Subtree,
    aabb: Aabb,
}

pub struct TopLevel {
    /// For each leaf, an instance and a link into its mesh's hierarchy.
    pub entry_buffer: Buffer,
    /// The origin of the boxes, near the instances so that f32 resolves them.
    pub anchor: DVec3,
    entries: Vec<Entry>,
    bvh: Bvh,
    /// The node above each entry, and above each node.
    parents: (Vec<u32>, Vec<u32>),
    /// Scratch space for `update`: the nodes to refit, and by node whether it is one.
    stale: Vec<usize>,
    is_stale: Vec<bool>,
    cost_when_built: f32,
    added_cost: f32,
}

impl TopLevel {
    /// The most entries, and so the most nodes, that it has.
    pub fn capacity(instances: usize) -> usize {
        instances + EXTRA_ENTRIES
    }

    pub fn new(plan: &mut Plan, shapes: Shapes) -> Self {
        let buffer = create::<UVec2>(plan, "render.entries", Self::capacity(shapes.slots.len()));
        Self::build(plan, buffer, shapes)
    }

    fn build(plan: &mut Plan, entry_buffer: Buffer, shapes: Shapes) -> Self {
        let (geometry, count) = (shapes.geometry, shapes.slots.len());
        let boxes = (0..count).map(|slot| shapes.world_box(slot, Subtree::Whole));
        let bounds = boxes.fold(Bounds::EMPTY, Bounds::union);
        let anchor = if bounds.is_empty() { DVec3::ZERO } else { bounds.centre() };
        let aabb = |slot: usize, subtree| relative(shapes.world_box(slot, subtree), anchor);

        // The bits of an area order as the area does.
        let by_area = |slot, subtree| (aabb(slot, subtree).half_area().to_bits(), slot, subtree);
        let mut open: BinaryHeap<_> =
            (0..count).map(|slot| by_area(slot, Subtree::Whole)).collect();
        let mut chosen = Vec::new();
        let budget = if count > 1 { Self::capacity(count) } else { 0 };
        while let Some((_, slot, subtree)) = open.pop() {
            match shapes.children(slot, subtree) {
                Some(children) if open.len() + chosen.len() + 4 <= budget => {
                    open.extend(children.map(|child| by_area(slot, child)));
                }
                _ => chosen.push(Entry { slot, subtree, aabb: aabb(slot, subtree) }),
            }
        }
        let bvh = Bvh::build(&chosen.iter().map(|entry| entry.aabb).collect::<Vec<_>>(), 1, 0);
        let links = bvh.order.iter().map(|&index| {
            let Entry { slot, subtree, .. } = chosen[index as usize];
            UVec2::new(slot as u32, shapes.link(slot, subtree))
        });
        write(plan, entry_buffer, 0, links);
        upload(plan, geometry, &bvh, 0..bvh.node_count());
        Self {
            entry_buffer,
            anchor,
            entries: chosen,
            parents: bvh.parents(),
            stale: Vec::new(),
            is_stale: vec![false; bvh.node_count()],
            cost_when_built: bvh.cost(),
            added_cost: 0.0,
            bvh,
        }
    }

    /// Follows the instances whose slots are `changed`. Only the nodes above them are touched.
    pub fn update(&mut self, plan: &mut Plan, shapes: Shapes, changed: &[bool]) {
        let geometry = shapes.geometry;
        let (stale, (of_entries, of_nodes)) = (&mut self.stale, &self.parents);
        stale.clear();
        for (entry, &parent) in
            self.entries.iter_mut().zip(of_entries).filter(|(it, _)| changed[it.slot])
        {
            entry.aabb = relative(shapes.world_box(entry.slot, entry.subtree), self.anchor);
            let mut node = parent as usize;
            while !std::mem::replace(&mut self.is_stale[node], true) {
                stale.push(node);
                node = of_nodes[node] as usize;
            }
        }
        // Children come after their parents.
        stale.sort_unstable();
        for &node in stale.iter().rev() {
            self.added_cost += self.bvh.refit_node(node, |entry| self.entries[entry].aabb);
            self.is_stale[node] = false;
        }
        if self.added_cost > (REBUILD_COST_RATIO - 1.0) * self.cost_when_built {
            *self = Self::build(plan, self.entry_buffer, shapes);
        } else if stale.len() * NODES_PER_COPY > self.bvh.node_count() {
            upload(plan, geometry, &self.bvh, 0..self.bvh.node_count());
        } else {
            upload(plan, geometry, &self.bvh, stale.iter().copied());
        }
    }

    /// A box around every instance.
    pub fn bounds(&self) -> Bounds {
        let aabb = self.bvh.bounds(Subtree::Whole);
        if aabb.is_empty() {
            return Bounds::EMPTY;
        }
        Bounds { min: self.anchor + aabb.min.as_dvec3(), max: self.anchor + aabb.max.as_dvec3() }
    }
}

fn upload(plan: &mut Plan, geometry: &Geometry, bvh: &Bvh, nodes: impl IntoIterator<Item = usize>) {
    let first = geometry.first_spare_node;
    for node in nodes {
        let placed = bvh.node(node, |link| if link & LEAF == 0 { first + link } else { link });
        write(plan, geometry.nodes, first as usize + node, [placed]);
    }
}

fn relative(bounds: Bounds, anchor: DVec3) -> Aabb {
    let [min, max] = [bounds.min, bounds.max].map(|corner| (corner - anchor).as_vec3a());
    let padding = PADDING * min.abs().max(max.abs()).max_element();
    if padding.is_finite() { Aabb { min: min - padding, max: max + padding } } else { Aabb::EMPTY }
}
