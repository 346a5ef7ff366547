//! The kernels that voxelize a batch of dirty bricks, and their order.

use glam::UVec3;
use voxlight_plan::{FOLD, Groups, Kernel, Module, Plan, Shared, shared_struct};
use voxlight_voxel::pool::ATLAS;
use voxlight_voxel::{WALK, WalkList};

use super::{Fragment, RECORDS, Voxels};
use crate::bake::{BAKED_LINKS, BAKED_PAINT};
use crate::clipmap::{BRICK_CELLS, Clipmap, DirtyCells, MAX_LEVELS};
use crate::content::Content;
use crate::math::SAMPLING;

const CULL_THREADS: u32 = 64;
const SKIP_THREADS: u32 = 64;
const FRAGMENT_THREADS: u32 = 128;
/// The cells whose surfels one workgroup builds.
const BUILT_CELLS: u32 = 32;
/// Enough to fill the largest GPUs.
const MAX_CLUSTER_GROUPS: u32 = 2048;

shared_struct! {
    struct VoxelizeParams {
        brick_count: u32,
        /// A bit for each level that has dirty bricks.
        levels: u32,
        cluster_slots: u32,
        cluster_groups: u32,
        surfel_capacity: u32,
        recycled_mask: u32,
        /// 0 and 1 in turn.
        turn: u32,
        fragment_capacity: u32,
        dirty: [DirtyCells; MAX_LEVELS as usize],
    }
}

static DIRTY: Module = Module::new(include_str!("dirty.wgsl"))
    .imports(&[&RECORDS, &FOLD])
    .structs(&[VoxelizeParams::LAYOUT]);
static POOL: Module = Module::new(include_str!("pool.wgsl"));
static AIRS: Module = Module::new(include_str!("airs.wgsl")).imports(&[&RECORDS]);
static SURFELS: Module = Module::new(include_str!("surfels.wgsl"))
    .imports(&[&DIRTY, &AIRS, &POOL])
    .constants(&[("BUILT_CELLS", BUILT_CELLS)]);
static CULL: Module = Module::new(include_str!("cull.wgsl"))
    .imports(&[&FRAGMENT])
    .constants(&[("CULL_THREADS", CULL_THREADS)]);
static SKIPS: Module = Module::new(include_str!("skips.wgsl"))
    .imports(&[&DIRTY])
    .constants(&[("SKIP_THREADS", SKIP_THREADS)]);
static CURRENT: Module = Module::new(include_str!("current.wgsl")).imports(&[&DIRTY]);
static CLUSTERS: Module = Module::new(include_str!("clusters.wgsl")).imports(&[&CURRENT, &WALK]);
static FRAGMENT: Module = Module::new(include_str!("fragment.wgsl"))
    .imports(&[&DIRTY])
    .structs(&[Fragment::LAYOUT])
    .constants(&[("FRAGMENT_THREADS", FRAGMENT_THREADS)]);
static LISTING: Module = Module::new(include_str!("listing.wgsl")).imports(&[&CLUSTERS, &FRAGMENT]);
static AGAIN: Module = Module::new(include_str!("again.wgsl")).imports(&[&CLUSTERS]);
static CROSSINGS: Module =
    Module::new(include_str!("crossings.wgsl")).imports(&[&AGAIN, &FRAGMENT, &ATLAS, &SAMPLING]);
pub(crate) static BLOCKING: Module =
    Module::new(include_str!("blocking.wgsl")).imports(&[&RECORDS]);
pub(crate) static SUMS: Module = Module::new(include_str!("sums.wgsl")).imports(&[&RECORDS]);
static LINKS: Module =
    Module::new(include_str!("links.wgsl")).imports(&[&CROSSINGS, &BLOCKING, &POOL]);
static PAINT: Module = Module::new(include_str!("paint.wgsl")).imports(&[&CROSSINGS, &SUMS]);

pub(crate) static CLEAR_BRICKS: Kernel = Kernel::new("clear_bricks", &SURFELS);
pub(crate) static CULL_CLUSTERS: Kernel = Kernel::new("cull_clusters", &CULL);
pub(crate) static BUILD_SURFELS: Kernel = Kernel::new("build_surfels", &SURFELS);
pub(crate) static FIND_SKIPS: Kernel = Kernel::new("find_skips", &SKIPS);
pub(crate) static WALK_CLUSTERS: Kernel = Kernel::new("walk_clusters", &LISTING);
pub(crate) static WALK_LISTED: Kernel = Kernel::new("walk_listed", &LISTING);
pub(crate) static LINK_AGAIN: Kernel = Kernel::new("walk_again", &LINKS);
pub(crate) static PAINT_AGAIN: Kernel = Kernel::new("walk_again", &PAINT);
pub(crate) static LINK_FRAGMENTS: Kernel = Kernel::new("link_fragments", &LINKS);
pub(crate) static PAINT_FRAGMENTS: Kernel = Kernel::new("paint_fragments", &PAINT);

impl Voxels {
    pub(super) fn dispatch_all(&self, plan: &mut Plan, clipmap: &Clipmap, content: &Content) {
        let (batch, cluster_slots) = (&clipmap.batch, content.cluster_slots());
        let params = VoxelizeParams {
            brick_count: batch.bricks.len() as u32,
            levels: batch.levels,
            cluster_slots,
            cluster_groups: cluster_slots.min(MAX_CLUSTER_GROUPS),
            surfel_capacity: self.surfel_capacity,
            recycled_mask: self.surfel_capacity.next_power_of_two() - 1,
            turn: self.updates % 2,
            fragment_capacity: self.fragment_capacity,
            dirty: batch.cells,
        };
        let run = |plan: &mut Plan, kernel, groups| {
            (plan.dispatch(kernel).params(&params).bind_all(&self.bindings()))
                .bind("listed_fragments", self.fragments)
                .bind_all(&content.bindings())
                .bind_all(&self.large_triangles.bindings())
                .run(groups);
        };
        let clusters = UVec3::new(params.cluster_groups, params.levels.ilog2() + 1, 1);
        let fragments = self.fragment_capacity.div_ceil(FRAGMENT_THREADS);
        let on_overflow = Groups::Indirect(self.fragments, 16);

        // The longest dispatch after each barrier comes first, so that the others overlap it.
        plan.pass("gi.voxelize");
        run(plan, &CULL_CLUSTERS, Groups::folded(cluster_slots.div_ceil(CULL_THREADS).max(1)));
        self.large_triangles.reset(plan);
        run(plan, &WALK_CLUSTERS, Groups::Direct(clusters));
        run(plan, &CLEAR_BRICKS, Groups::folded(params.brick_count));
        run(plan, &WALK_LISTED, WalkList::GROUPS);

        run(plan, &LINK_FRAGMENTS, Groups::folded(fragments));
        run(plan, &LINK_AGAIN, on_overflow);
        content.baked.iter().for_each(|baked| baked.merge(plan, &BAKED_LINKS, &self.bindings()));
        run(plan, &BUILD_SURFELS, Groups::folded(params.brick_count * (BRICK_CELLS / BUILT_CELLS)));

        plan.pass("gi.prepare");
        run(plan, &PAINT_AGAIN, on_overflow);
        content.baked.iter().for_each(|baked| baked.merge(plan, &BAKED_PAINT, &self.bindings()));
        run(plan, &PAINT_FRAGMENTS, Groups::folded(2 * fragments));
        run(plan, &FIND_SKIPS, Groups::folded(8 * clipmap.brick_count() / SKIP_THREADS));
    }
}
