//! The kernels that voxelize a batch of dirty bricks, and their order.

use std::mem::offset_of;

use glam::UVec3;
use voxlight_plan::{Groups, Kernel, Module, Plan, shared_struct, wgsl};
use voxlight_voxel::WalkList;

use super::baked::{BAKED_ATTRIBUTES, BAKED_LINKS, BAKED_OPAQUE, BakedStore};
use super::sheets::{self, SHEET_THREADS};
use super::{FragmentCounts, Voxels};
use crate::content::Content;
use crate::settings::MAX_LEVELS;
use crate::world::clipmap::{BRICK_CELLS, Clipmap, DirtyCells};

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
        surfel_limit: u32,
        padding: u32,
        /// In voxel faces of level 0: see `current_is_wall`.
        least_wall_area: f32,
        /// Whether summing for sheets has come to the sheets themselves.
        takes_sheets: u32,
        dirty: [DirtyCells; MAX_LEVELS as usize],
    }
}

pub(super) static DIRTY: Module = wgsl!("dirty.wgsl");
static POOL: Module = wgsl!("pool.wgsl");
static COMPONENTS: Module = wgsl!("components.wgsl");
static SURFELS: Module = wgsl!("surfels.wgsl");
static CULL: Module = wgsl!("cull.wgsl");
static SKIPS: Module = wgsl!("skips.wgsl");
static CURRENT: Module = wgsl!("current.wgsl");
static CLUSTERS: Module = wgsl!("clusters.wgsl");
static FRAGMENT: Module = wgsl!("fragment.wgsl");
static LISTING: Module = wgsl!("listing.wgsl");
static OVERFLOW: Module = wgsl!("overflow.wgsl");
static CROSSINGS: Module = wgsl!("crossings.wgsl");
pub(super) static BLOCKING: Module = wgsl!("blocking.wgsl");
pub(super) static SUMS: Module = wgsl!("sums.wgsl");
pub(super) static CHAINS: Module = wgsl!("chains.wgsl");
pub(super) static FACES: Module = wgsl!("faces.wgsl");
static LINKS: Module = wgsl!("links.wgsl");
static ATTRIBUTES: Module = wgsl!("attributes.wgsl");

static CLEAR_BRICKS: Kernel = Kernel::new("clear_bricks", &SURFELS);
static CULL_CLUSTERS: Kernel = Kernel::new("cull_clusters", &CULL);
static BUILD_SURFELS: Kernel = Kernel::new("build_surfels", &SURFELS);
static FIND_SKIPS: Kernel = Kernel::new("find_skips", &SKIPS);
static WALK_CLUSTERS: Kernel = Kernel::new("walk_clusters", &LISTING);
static WALK_LISTED: Kernel = Kernel::new("walk_listed", &LISTING);
static LINK_OVERFLOW: Kernel = Kernel::new("walk_overflow", &LINKS);
static ACCUMULATE_OVERFLOW: Kernel = Kernel::new("walk_overflow", &ATTRIBUTES);
static LINK_FRAGMENTS: Kernel = Kernel::new("link_fragments", &LINKS);
static ACCUMULATE_ATTRIBUTES: Kernel = Kernel::new("accumulate_fragments", &ATTRIBUTES);

pub(crate) const KERNELS: &[&Kernel] = &[
    &CLEAR_BRICKS,
    &CULL_CLUSTERS,
    &WALK_CLUSTERS,
    &WALK_LISTED,
    &LINK_FRAGMENTS,
    &LINK_OVERFLOW,
    &BUILD_SURFELS,
    &FIND_SKIPS,
    &ACCUMULATE_ATTRIBUTES,
    &ACCUMULATE_OVERFLOW,
    &BAKED_LINKS,
    &BAKED_ATTRIBUTES,
    &BAKED_OPAQUE,
    &sheets::ACCUMULATE,
    &sheets::ACCUMULATE_OVERFLOW,
    &sheets::PUBLISH,
    &sheets::COPY,
];

impl Voxels {
    /// Reads the triangles, and writes the links, surfels, sheets, surfaces and skips of the batch's bricks.
    /// It takes as many dispatches for any scene.
    pub fn voxelize(
        &self,
        plan: &mut Plan,
        clipmap: &Clipmap,
        content: &Content,
        baked: Option<&BakedStore>,
    ) {
        let (batch, cluster_slots) = (&clipmap.batch, content.cluster_slots());
        if batch.bricks.is_empty() {
            return;
        }
        let params = VoxelizeParams {
            brick_count: batch.bricks.len() as u32,
            levels: batch.levels,
            cluster_slots,
            cluster_groups: cluster_slots.min(MAX_CLUSTER_GROUPS),
            surfel_capacity: self.surfel_capacity,
            recycled_mask: self.surfel_capacity.next_power_of_two() - 1,
            turn: self.updates % 2,
            fragment_capacity: self.fragments.capacity,
            surfel_limit: self.surfel_limit,
            padding: 0,
            // A bake does not say where it closes the gaps between triangles.
            least_wall_area: baked.map_or(clipmap.lattice.least_wall_area, |_| f32::MAX / 4.0),
            takes_sheets: 0,
            dirty: batch.cells,
        };
        let run_with = |plan: &mut Plan, kernel, params: &VoxelizeParams, groups| {
            (plan.dispatch(kernel).params(params).bind_all(&self.bindings()))
                .bind_all(&content.bindings())
                .bind_all(&self.large_triangles.bindings())
                .bind_all(&[self.sheets.output()])
                .run(groups);
        };
        let run = |plan: &mut Plan, kernel, groups| run_with(plan, kernel, &params, groups);
        let clusters = UVec3::new(params.cluster_groups, params.levels.ilog2() + 1, 1);
        let fragments = self.fragments.capacity.div_ceil(FRAGMENT_THREADS);
        let on_overflow = Groups::Indirect(
            self.fragments.buffer,
            offset_of!(FragmentCounts, overflow_groups) as u64,
        );

        plan.pass("gi.voxelize.fragments");
        run(plan, &CULL_CLUSTERS, Groups::folded(cluster_slots.div_ceil(CULL_THREADS).max(1)));
        self.large_triangles.reset(plan);
        run(plan, &WALK_CLUSTERS, Groups::Direct(clusters));
        run(plan, &CLEAR_BRICKS, Groups::folded(params.brick_count));
        run(plan, &WALK_LISTED, WalkList::GROUPS);

        plan.pass("gi.voxelize.links");
        run(plan, &LINK_FRAGMENTS, Groups::folded(fragments));
        run(plan, &LINK_OVERFLOW, on_overflow);
        if let Some(baked) = baked {
            baked.merge(plan, &BAKED_LINKS, &self.bindings());
        }

        plan.pass("gi.voxelize.surfels");
        run(plan, &BUILD_SURFELS, Groups::folded(params.brick_count * (BRICK_CELLS / BUILT_CELLS)));

        if self.sheets.exist() {
            plan.pass("gi.voxelize.sheets");
            if let Some(baked) = baked {
                baked.merge(plan, &BAKED_OPAQUE, &self.bindings());
            }
            for params in [params, VoxelizeParams { takes_sheets: 1, ..params }] {
                run_with(plan, &sheets::ACCUMULATE_OVERFLOW, &params, on_overflow);
                run_with(plan, &sheets::ACCUMULATE, &params, Groups::folded(2 * fragments));
            }
            let surfels = Groups::folded(self.surfel_capacity.div_ceil(SHEET_THREADS));
            run(plan, &sheets::PUBLISH, surfels);
        }

        plan.pass("gi.voxelize.attributes");
        if let Some(baked) = baked {
            baked.merge(plan, &BAKED_ATTRIBUTES, &self.bindings());
        }
        run(plan, &ACCUMULATE_ATTRIBUTES, Groups::folded(3 * fragments));
        run(plan, &ACCUMULATE_OVERFLOW, on_overflow);

        plan.pass("gi.voxelize.skips");
        run(plan, &FIND_SKIPS, Groups::folded(8 * clipmap.brick_count() / SKIP_THREADS));
    }
}
