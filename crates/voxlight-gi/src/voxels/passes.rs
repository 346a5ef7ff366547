//! The kernels that voxelize a batch of dirty bricks, and their order.

use glam::UVec3;
use voxlight_plan::{Binding, FOLD, Groups, Kernel, Module, Plan, Shared, shared_struct};
use voxlight_voxel::pool::ATLAS;
use voxlight_voxel::{WALK, WalkList};

use super::{FRAGMENTS_HEADER_BYTES, RECORDS, Voxels};
use crate::bake::{BAKED_LINKS, BAKED_PAINT};
use crate::clipmap::{Clipmap, DirtyCells, MAX_LEVELS};
use crate::content::Content;
use crate::math::SAMPLING;

const CULL_THREADS: u32 = 64;
const SKIP_THREADS: u32 = 64;
const FRAGMENT_THREADS: u32 = 64;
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
static SURFELS: Module = Module::new(include_str!("surfels.wgsl")).imports(&[&DIRTY]);
static CULL: Module = Module::new(include_str!("cull.wgsl"))
    .imports(&[&DIRTY])
    .constants(&[("CULL_THREADS", CULL_THREADS)]);
static SKIPS: Module = Module::new(include_str!("skips.wgsl"))
    .imports(&[&DIRTY])
    .constants(&[("SKIP_THREADS", SKIP_THREADS)]);
static CURRENT: Module = Module::new(include_str!("current.wgsl")).imports(&[&DIRTY]);
static CLUSTERS: Module = Module::new(include_str!("clusters.wgsl")).imports(&[&CURRENT, &WALK]);
static FRAGMENT: Module = Module::new(include_str!("fragment.wgsl"))
    .imports(&[&DIRTY])
    .constants(&[("FRAGMENT_THREADS", FRAGMENT_THREADS)]);
static LISTING: Module = Module::new(include_str!("listing.wgsl")).imports(&[&CLUSTERS, &FRAGMENT]);
static CROSSINGS: Module =
    Module::new(include_str!("crossings.wgsl")).imports(&[&CLUSTERS, &FRAGMENT, &ATLAS, &SAMPLING]);
pub(crate) static BLOCKING: Module =
    Module::new(include_str!("blocking.wgsl")).imports(&[&RECORDS]);
pub(crate) static SUMS: Module = Module::new(include_str!("sums.wgsl")).imports(&[&RECORDS]);
static LINKS: Module = Module::new(include_str!("links.wgsl")).imports(&[&CROSSINGS, &BLOCKING]);
static PAINT: Module = Module::new(include_str!("paint.wgsl")).imports(&[&CROSSINGS, &SUMS]);

pub(crate) static CLEAR_BRICKS: Kernel = Kernel::new("clear_bricks", &SURFELS);
pub(crate) static CULL_CLUSTERS: Kernel = Kernel::new("cull_clusters", &CULL);
pub(crate) static RELEASE_SURFELS: Kernel = Kernel::new("release_surfels", &SURFELS);
pub(crate) static BUILD_SURFELS: Kernel = Kernel::new("build_surfels", &SURFELS);
pub(crate) static FIND_SKIPS: Kernel = Kernel::new("find_skips", &SKIPS);
pub(crate) static LIST_WALK: [Kernel; 2] = walk_of(&LISTING);
pub(crate) static LINKS_WALK: [Kernel; 2] = walk_of(&LINKS);
pub(crate) static PAINT_WALK: [Kernel; 2] = walk_of(&PAINT);
pub(crate) static LINK_FRAGMENTS: Kernel = Kernel::new("link_fragments", &LINKS);
pub(crate) static PAINT_FRAGMENTS: Kernel = Kernel::new("paint_fragments", &PAINT);

/// For small triangles, then for large ones.
const fn walk_of(module: &'static Module) -> [Kernel; 2] {
    [Kernel::new("walk_clusters", module), Kernel::new("walk_listed", module)]
}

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
        let run = |plan: &mut Plan, kernel, more: &[Binding], groups| {
            let dispatch = plan.dispatch(kernel).params(&params).bind_all(&self.bindings());
            let dispatch = dispatch.bind("listed_fragments", self.fragments);
            dispatch.bind_all(&content.bindings()).bind_all(more).run(groups);
        };
        let walk = |plan: &mut Plan,
                    kernels: &'static [Kernel; 2],
                    list: &WalkList,
                    groups: [Groups; 2]| {
            kernels
                .iter()
                .zip(groups)
                .for_each(|(kernel, groups)| run(plan, kernel, &list.bindings(), groups));
        };
        let bricks = Groups::folded(params.brick_count);
        let clusters =
            Groups::Direct(UVec3::new(params.cluster_groups, params.levels.ilog2() + 1, 1));
        let fragments = Groups::folded(self.fragment_capacity.div_ceil(FRAGMENT_THREADS));
        let on_overflow = [16, 32].map(|offset| Groups::Indirect(self.fragments, offset));
        let [first_list, second_list] = &self.large_triangles;

        plan.pass("gi.cull");
        self.large_triangles.iter().for_each(|list| list.reset(plan));
        plan.fill_buffer(self.fragments, FRAGMENTS_HEADER_BYTES, 0);
        run(plan, &CLEAR_BRICKS, &[], bricks);
        run(plan, &CULL_CLUSTERS, &[], Groups::folded(cluster_slots.div_ceil(CULL_THREADS)));
        walk(plan, &LIST_WALK, first_list, [clusters, WalkList::GROUPS]);

        plan.pass("gi.links");
        first_list.reset(plan);
        run(plan, &RELEASE_SURFELS, &[], Groups::folded(1));
        run(plan, &LINK_FRAGMENTS, &[], fragments);
        walk(plan, &LINKS_WALK, second_list, on_overflow);
        content.baked.iter().for_each(|baked| baked.merge(plan, &BAKED_LINKS, &self.bindings()));

        plan.pass("gi.surfels");
        run(plan, &BUILD_SURFELS, &[], bricks);

        // The longest dispatch follows the last barrier, so that later ones overlap it.
        plan.pass("gi.prepare");
        walk(plan, &PAINT_WALK, first_list, on_overflow);
        content.baked.iter().for_each(|baked| baked.merge(plan, &BAKED_PAINT, &self.bindings()));
        run(plan, &PAINT_FRAGMENTS, &[], fragments);
        run(plan, &FIND_SKIPS, &[], Groups::folded(8 * clipmap.brick_count() / SKIP_THREADS));
    }
}
