//! Merges baked voxels with those of triangles.

use std::collections::HashMap;

use glam::IVec3;
use voxlight_plan::{Binding, Buffer, Groups, Kernel, Module, Plan, wgsl};
use voxlight_scene::Bounds;

use crate::baked::{Baked, Header};
use crate::world::clipmap::{Clipmap, Lattice};

static MERGE: Module = wgsl!("merge.wgsl");
static LINKS: Module = wgsl!("links.wgsl");
static FEED: Module = wgsl!("feed.wgsl");
static ATTRIBUTES: Module = wgsl!("attributes.wgsl");
static OPAQUE: Module = wgsl!("opaque.wgsl");
pub(super) static BAKED_LINKS: Kernel = Kernel::new("merge_baked", &LINKS);
pub(super) static BAKED_ATTRIBUTES: Kernel = Kernel::new("merge_baked", &ATTRIBUTES);
pub(super) static BAKED_OPAQUE: Kernel = Kernel::new("merge_baked", &OPAQUE);

/// Baked voxels on the GPU.
pub(crate) struct BakedStore {
    pub bounds: Bounds,
    header: Header,
    /// Each brick's first record and their number, by its level and place.
    bricks: HashMap<(u32, IVec3), [u32; 2]>,
    records: Buffer,
    /// What `merge.wgsl` calls `baked_bricks`.
    batch: Vec<[u32; 4]>,
    batch_buffer: Buffer,
}

impl BakedStore {
    pub fn new(plan: &mut Plan, baked: &Baked) -> Self {
        let ranges = baked.bricks.iter().scan(0, |next, brick| {
            let first = std::mem::replace(next, *next + brick.records);
            Some(((brick.level, brick.place), [first, brick.records]))
        });
        Self {
            bounds: baked.bounds(),
            header: baked.header,
            bricks: ranges.collect(),
            records: plan.create_buffer_from("baked_records", &baked.records),
            batch: Vec::new(),
            batch_buffer: plan.create_buffer("baked_bricks", 0),
        }
    }

    pub fn area(&self) -> f64 {
        self.header.area
    }

    /// The lattice on the baked one that is most like `wanted`.
    pub fn lattice_like(&self, wanted: &Lattice, max_levels: u32, region: Bounds) -> Lattice {
        wanted.moved_onto(self.header.anchor, self.header.finest_voxel, max_levels, region)
    }

    /// Lists the batch's bricks that have baked surfels.
    pub fn choose(&mut self, plan: &mut Plan, clipmap: &Clipmap) {
        let skipped_levels =
            (clipmap.lattice.voxel_size(0) / self.header.finest_voxel).log2().round() as u32;
        self.batch.clear();
        self.batch.push([0; 4]);
        self.batch.extend(clipmap.batch_places().zip(0..).filter_map(|((level, place), slot)| {
            let [first, count] =
                *self.bricks.get(&(level + skipped_levels, place.try_into().ok()?))?;
            Some([slot, first, count, 0])
        }));
        self.batch[0][0] = self.batch.len() as u32 - 1;
        let bytes = size_of_val(self.batch.as_slice()) as u64;
        if self.batch_buffer.size() < bytes {
            plan.grow_buffer(
                "baked_bricks",
                &mut self.batch_buffer,
                16 + 16 * u64::from(clipmap.brick_count()),
            );
        }
        plan.write_buffer(self.batch_buffer, 0, &self.batch);
    }

    pub(super) fn merge(&self, plan: &mut Plan, kernel: &'static Kernel, voxels: &[Binding]) {
        let dispatch = plan.dispatch(kernel).bind_all(voxels).bind("baked_records", self.records);
        dispatch.bind("baked_bricks", self.batch_buffer).run(Groups::folded(self.batch[0][0]));
    }

    pub fn buffers(&self) -> [Buffer; 2] {
        [self.records, self.batch_buffer]
    }
}
