//! Exact distance at any point: trees of triangles in GPU memory, and the walks through them.

mod points;

use glam::{UVec3, Vec3};
use voxlight_plan::{Buffer, Groups, Kernel, Module, Plan, Shared, shared_struct, wgsl};

use crate::mesh::tree::{self, Tree, TreeNode, TreeTriangle};
use crate::scratch::Scratch;
use crate::{NEAREST, Triangles};
pub use points::{Closest, PointSearch};

/// Queries that one thread takes. They should be near each other.
pub(crate) const PACKET: u32 = 8;
/// The most queries in one walk.
pub(crate) const MOST_QUERIES: u32 = 1 << 18;
const SEARCH_THREADS: u32 = 64;
/// Keeps each buffer of a tree within 128 MiB.
const TREE_TRIANGLES: usize = 1 << 21;
/// A thread takes up to this many nodes to find a leaf, and then the threads beside it try theirs.
const ROUND_NODES: u32 = 6;
/// Mesa's software driver ends a kernel's loops after 65,535 turns in all.
const WALK_ROUNDS: u32 = 4096;
const LEAF_TRIANGLES: u32 = tree::LEAF_TRIANGLES as u32;
const NO_PLACE: u32 = u32::MAX;
/// What a query usually takes, in the steps of [`Plan::foresee`].
const QUERY_STEPS: f32 = 100.0;

shared_struct! {
    /// In the forest's space.
    pub(crate) struct Query {
        point: Vec3,
        /// Nothing farther than this, squared, is looked for.
        squared: f32,
        /// From the point to the nearest one that was found.
        way: Vec3,
        face: u32,
        place: u32,
        votes: i32,
        padding: glam::UVec2,
    }
}

shared_struct! {
    struct SearchParams {
        packets: u32,
        leaves: u32,
        triangles: u32,
        /// Which dispatch of a walk this is.
        turn: u32,
        axis: u32,
        both_ways: u32,
    }
}

/// WGSL for the struct `Query`.
pub(crate) static QUERY: Module = Module::new("").structs(&[Query::LAYOUT]).constants(&[
    ("PACKET", PACKET),
    ("NO_PLACE", NO_PLACE),
    ("SEARCH_THREADS", SEARCH_THREADS),
]);
static TREE: Module = wgsl!("tree.wgsl");
static CLOSEST: Module = wgsl!("closest.wgsl");
static VOTES: Module = wgsl!("votes.wgsl");
pub(crate) static FIND_CLOSEST: Kernel = Kernel::new("walk_tree", &CLOSEST);
pub(crate) static SETTLE_CLOSEST: Kernel = Kernel::new("settle_closest", &CLOSEST);
pub(crate) static COUNT_VOTES: Kernel = Kernel::new("walk_tree", &VOTES);

/// Triangles in GPU memory, in as many trees as they need.
#[derive(Debug)]
pub(crate) struct Forest {
    trees: Vec<GpuTree>,
    /// From the space of the mesh's positions to the trees', in which it is about 1 across. It is a
    /// power of two, and so rounds nothing.
    pub scale: f32,
}

#[derive(Debug)]
struct GpuTree {
    nodes: Buffer,
    triangles: Buffer,
    leaves: u32,
    count: u32,
}

impl Forest {
    /// What distance is measured to, with the scene's triangles as ids.
    pub fn of_boundary(plan: &mut Plan, mesh: &Triangles) -> Self {
        let boundary = mesh.boundary();
        Self::new(plan, mesh, 0..boundary.triangles.len(), |index| {
            let corners = boundary.triangles[index].map(|vertex| mesh.position(vertex));
            TreeTriangle::new(boundary.sources[index], corners)
        })
    }

    /// What winds round the inside.
    fn of_winding(plan: &mut Plan, mesh: &Triangles) -> Self {
        Self::new(plan, mesh, mesh.winding_triangles(), |index| mesh.tree_triangle(index as u32))
    }

    fn new(
        plan: &mut Plan,
        mesh: &Triangles,
        indices: std::ops::Range<usize>,
        triangle: impl Fn(usize) -> TreeTriangle + Sync,
    ) -> Self {
        let scale = (-mesh.bounds().size().max_element().log2().round()).exp2() as f32;
        let upload = |first: usize| {
            let tree = Tree::new(TREE_TRIANGLES.min(indices.end - first), |index| {
                let TreeTriangle { a, b, c, id, .. } = triangle(first + index as usize);
                TreeTriangle::new(id, [a, b, c].map(|corner| corner * scale))
            });
            GpuTree {
                nodes: plan.create_buffer_from("tree nodes", &tree.nodes),
                triangles: plan.create_buffer_from("tree triangles", &tree.triangles),
                leaves: tree.nodes.len() as u32 / 2,
                count: tree.triangles.len() as u32,
            }
        };
        Self { trees: indices.clone().step_by(TREE_TRIANGLES).map(upload).collect(), scale }
    }

    pub fn free(self, plan: &mut Plan) {
        self.trees.iter().flat_map(|it| [it.nodes, it.triangles]).for_each(|it| plan.free(it));
    }
}

/// Keeps the queries, and the working memory of their walks.
#[derive(Debug, Default)]
pub(crate) struct Searcher {
    queries: Scratch,
    walks: Scratch,
    groups: [Scratch; 2],
}

/// Whole packets of queries in GPU memory.
#[derive(Clone, Copy)]
pub(crate) struct Queries {
    pub buffer: Buffer,
    packets: u32,
}

impl Queries {
    /// A thread for each query.
    pub fn groups(self) -> Groups {
        Groups::Direct(UVec3::new((self.packets * PACKET).div_ceil(SEARCH_THREADS), 1, 1))
    }
}

impl Searcher {
    /// Room for `count` queries and for those that fill their last packet.
    pub fn queries(&mut self, plan: &mut Plan, count: u32) -> Queries {
        let packets = count.div_ceil(PACKET);
        let bytes = u64::from(packets * PACKET) * size_of::<Query>() as u64;
        Queries { buffer: self.queries.get(plan, "queries", bytes), packets }
    }

    /// Fills in each query's `way` and `face`.
    pub fn find_closest(&mut self, plan: &mut Plan, forest: &Forest, queries: Queries) {
        for tree in &forest.trees {
            let params = self.walk(plan, &FIND_CLOSEST, tree, queries, [0, 0]);
            let dispatch = plan.dispatch(&SETTLE_CLOSEST).params(&params);
            let dispatch = dispatch.bind("triangles", tree.triangles);
            dispatch.bind("queries", queries.buffer).run(queries.groups());
        }
    }

    fn count_votes(&mut self, plan: &mut Plan, forest: &Forest, queries: Queries, closed: bool) {
        for tree in &forest.trees {
            for axis in if closed { 2..3 } else { 0..3 } {
                self.walk(plan, &COUNT_VOTES, tree, queries, [axis, u32::from(!closed)]);
            }
        }
    }

    /// Plans as many dispatches as a walk through the whole tree would take. All but the first are
    /// usually empty.
    fn walk(
        &mut self,
        plan: &mut Plan,
        kernel: &'static Kernel,
        &GpuTree { nodes, triangles, leaves, count }: &GpuTree,
        Queries { buffer, packets }: Queries,
        [axis, both_ways]: [u32; 2],
    ) -> SearchParams {
        let params = SearchParams { packets, leaves, triangles: count, turn: 0, axis, both_ways };
        let turns = (leaves + 2 * leaves / ROUND_NODES + 1).div_ceil(WALK_ROUNDS);
        let walks = self.walks.get(plan, "walks", 8 * u64::from(packets));
        let bytes = 16 * u64::from(turns + 1);
        let groups = self.groups.each_mut().map(|it| it.filled(plan, "walk groups", bytes, 0));
        for turn in 0..turns {
            plan.foresee(QUERY_STEPS * (packets * PACKET) as f32);
            let [own, next] = [turn, turn + 1].map(|turn| groups[turn as usize % 2]);
            let dispatch = plan.dispatch(kernel).params(&SearchParams { turn, ..params });
            let dispatch = dispatch.bind("nodes", nodes).bind("triangles", triangles);
            dispatch.bind("queries", buffer).bind("walks", walks).bind("next_groups", next).run(
                match turn {
                    0 => Groups::Direct(UVec3::new(packets.div_ceil(SEARCH_THREADS), 1, 1)),
                    _ => Groups::Indirect(own, 16 * u64::from(turn)),
                },
            );
        }
        params
    }

    pub fn free(&mut self, plan: &mut Plan) {
        let scratch = [&mut self.queries, &mut self.walks].into_iter().chain(&mut self.groups);
        scratch.for_each(|scratch| scratch.free(plan));
    }
}
