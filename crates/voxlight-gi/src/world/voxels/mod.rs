//! The clipmap's GPU storage, and keeping it up to date.

mod baked;
mod fragments;
mod passes;
pub(crate) mod sheets;

use self::fragments::FragmentList;
use self::sheets::Sheets;
use glam::UVec2;
use voxlight_plan::{Binding, Buffer, Capabilities, Module, Plan, Readback, shared_struct, wgsl};
use voxlight_scene::Bounds;
use voxlight_voxel::WalkList;

pub(crate) use baked::BakedStore;
pub(crate) use passes::KERNELS;

use crate::content::Content;
use crate::world::clipmap::{BRICK_CELLS, Clipmap, ClipmapUniform, DirtyBrick};

/// Two halves of `Links`, each with the start of a chain.
pub(crate) const CELL_BYTES: u64 = 32;
/// Albedo and normals are summed in steps of one over this.
pub(crate) const SUM_STEPS: u32 = 1023;
/// And planes in this many steps to a voxel.
const PLANE_STEPS: u32 = 256;
/// A bit of the second word of `Surface::lines`.
const HAS_WALL: u32 = 1 << 31;

/// Bits in the index of a surfel.
pub(crate) const SURFEL_BITS: u32 = 23;
/// Updates between two looks at how full the surfel pool is.
const DEMAND_INTERVAL: u32 = 16;

shared_struct! {
    pub(crate) struct Surfel {
        /// Its faces, by their links. None for a surfel that is not in use.
        pub links: UVec2,
        /// The next surfel in the chain, above three bits of face: twice the axis, plus 1 if it looks up.
        /// The top bit is `SURFEL_IS_MIXED`.
        pub next_and_face: u32,
        pub cell: u32,
    }
}

shared_struct! {
    /// Integer sums over a surfel's faces, which come out the same in any order.
    pub(crate) struct Surface {
        /// All that it scatters, light from its other side included.
        pub albedo: [u32; 3],
        pub weight: u32,
        /// The part of the albedo's luminance that keeps to the mirror direction.
        gloss: u32,
        pub normal: [i32; 3],
        /// The plain triangles' planes, which neither emit nor transmit: see `local_plane`.
        pub plane: i32,
        /// The faces that plain triangles cross, above a bit for each column that emits.
        pub crossings: u32,
        /// See `pack_lines`. An emitter adds the number of faces.
        pub lines: [u32; 2],
        /// One triangle's emission: each half of its RGBE, below the lot that it drew.
        emission: [u32; 2],
        /// The bits of the largest area of an emitter in it, and a point on one: see `pack_point`.
        emitter_area: u32,
        emitter_point: u32,
    }
}

impl Surface {
    /// Whether a ray might slip past one of its faces.
    pub fn has_edge(&self) -> bool {
        let [twins, links] = self.lines;
        links & HAS_WALL != 0 && links & twins & (twins >> 16) != 0xffff
    }
}

shared_struct! {
    /// A triangle and a cell that it overlaps.
    struct Fragment {
        /// Those that the triangle blocks along each axis, once they are found.
        links: [UVec2; 3],
        item: UVec2,
        cell: u32,
        padding: u32,
    }
}

shared_struct! {
    struct Brick {
        /// A bit for each cell that has blocked links.
        cells: [u32; 2],
        /// Four bits for each octant: the side of the empty cube of bricks that starts here.
        skips: u32,
        /// The layers of nodes on each side that have no blocked link: for each axis, five bits for those
        /// below and five for those above. An empty brick has none.
        margins: u32,
    }
}

shared_struct! {
    /// What comes before the list of fragments.
    struct FragmentCounts {
        listed: u32,
        /// Zero, unless the list overflows. They then dispatch `walk_overflow`.
        overflow_groups: [u32; 3],
    }
}

shared_struct! {
    /// What comes before the list of culled clusters.
    struct ClusterCounts {
        /// Frames count in turn, so that each can reset the other's counter.
        by_turn: [u32; 2],
        padding: [u32; 2],
    }
}

shared_struct! {
    struct CulledCluster {
        instance: u32,
        cluster: u32,
        /// A bit for each level to voxelize it in.
        levels: u32,
        padding: u32,
    }
}

shared_struct! {
    /// What comes before the ring of recycled surfels.
    struct PoolCounts {
        /// Surfels ever asked for that were not recycled. Past the capacity, the pool has to grow.
        issued: u32,
        taken: u32,
        freed: u32,
        available: u32,
    }
}

pub(crate) static RECORDS: Module = wgsl!("records.wgsl");

pub(crate) struct Voxels {
    pub surfel_capacity: u32,
    /// No surfel is issued from this index on. It is under the capacity while a smaller pool is on trial.
    pub surfel_limit: u32,
    uniform: Buffer,
    bricks: Buffer,
    occupied_bricks: Buffer,
    cells: Buffer,
    surfels: Buffer,
    surfaces: Buffer,
    sheets: Sheets,
    /// What voxelizing did to each surfel, until the cache puts its rank there: see `records.wgsl`.
    surfel_status: Buffer,
    surfel_pool: Buffer,
    dirty_bricks: Buffer,
    culled: Buffer,
    fragments: FragmentList,
    large_triangles: WalkList,
    updates: u32,
    /// Updates since the pool's use was last asked for, and the answer.
    unchecked_updates: u32,
    demand: Option<Readback>,
    /// Whether to ask without waiting for the interval.
    is_demand_urgent: bool,
}

impl Voxels {
    pub fn max_surfels(capabilities: Capabilities) -> u32 {
        // The relighting queue takes as much for each, after a header.
        let bytes = capabilities.max_buffer_bytes.saturating_sub(256);
        (bytes / size_of::<Surface>() as u64).min(1 << SURFEL_BITS) as u32
    }

    /// With `whole`, every batch is the whole clipmap, and its fragments get room to match.
    pub fn new(plan: &mut Plan, clipmap: &Clipmap, surfel_capacity: u32, whole: bool) -> Self {
        let fragment_capacity = if whole { 2 * surfel_capacity } else { surfel_capacity / 4 };
        let mut empty = |label| plan.create_buffer(label, 0);
        let mut voxels = Self {
            surfel_capacity: 0,
            surfel_limit: 0,
            bricks: empty("bricks"),
            occupied_bricks: empty("occupied_bricks"),
            cells: empty("cells"),
            dirty_bricks: empty("dirty_bricks"),
            culled: empty("culled"),
            surfels: empty("surfels"),
            surfaces: empty("surfaces"),
            surfel_status: empty("surfel_status"),
            surfel_pool: empty("surfel_pool"),
            fragments: FragmentList::new(plan, fragment_capacity),
            sheets: Sheets::new(plan),
            uniform: plan.create_buffer("clipmap", size_of::<ClipmapUniform>() as u64),
            large_triangles: WalkList::new(plan, (surfel_capacity / 8).clamp(1 << 15, 1 << 18)),
            updates: 0,
            unchecked_updates: 0,
            demand: None,
            is_demand_urgent: false,
        };
        voxels.fit(plan, clipmap);
        voxels.resize_pool(plan, surfel_capacity, false);
        voxels
    }

    /// Makes room for all of `clipmap`'s levels.
    pub fn fit(&mut self, plan: &mut Plan, clipmap: &Clipmap) {
        let bricks = u64::from(clipmap.brick_count());
        plan.grow_buffer("bricks", &mut self.bricks, bricks * size_of::<Brick>() as u64);
        plan.grow_buffer("occupied_bricks", &mut self.occupied_bricks, bricks / 8);
        plan.grow_buffer("cells", &mut self.cells, bricks * u64::from(BRICK_CELLS) * CELL_BYTES);
        let batch_bytes = (bricks + bricks / 32) * size_of::<DirtyBrick>() as u64;
        plan.grow_buffer("dirty_bricks", &mut self.dirty_bricks, batch_bytes);
    }

    /// Issues no more than `limit` surfels, and asks soon how many have been. If that is fewer, the
    /// pool can be cut down to it: an earlier answer says nothing of the frames since.
    pub fn try_limit(&mut self, limit: u32) {
        self.surfel_limit = limit;
        self.is_demand_urgent = true;
    }

    /// Makes room for `capacity` surfels and keeps those in use. `ran_out` if all were taken.
    pub fn resize_pool(&mut self, plan: &mut Plan, capacity: u32, ran_out: bool) {
        let old = u64::from(std::mem::replace(&mut self.surfel_capacity, capacity));
        let new = u64::from(capacity);
        self.surfel_limit = capacity;
        plan.grow_buffer("surfels", &mut self.surfels, new * size_of::<Surfel>() as u64);
        plan.grow_buffer("surfaces", &mut self.surfaces, new * size_of::<Surface>() as u64);
        plan.grow_buffer("surfel_status", &mut self.surfel_status, 16 * new.div_ceil(4));
        let header = size_of::<PoolCounts>() as u64;
        let [old_ring, ring] = [old, new].map(|surfels| 4 * surfels.next_power_of_two());
        let resized = plan.create_buffer("surfel_pool", header + ring);
        let pool = std::mem::replace(&mut self.surfel_pool, resized);
        if old > 0 && ring >= old_ring {
            // With the old ring repeated, any count finds the surfel that it found before.
            plan.copy_buffer(pool, 0..header, resized, 0);
            for start in (0..ring).step_by(old_ring as usize) {
                plan.copy_buffer(pool, header..header + old_ring, resized, header + start);
            }
        } else {
            // Only a new pool shrinks, so it has few freed surfels to give up.
            plan.copy_buffer(pool, 0..4, resized, 0);
        }
        if ran_out {
            plan.write_buffer(resized, 0, &[old as u32 - 1]);
        }
        plan.free(pool);
    }

    fn buffers(&self) -> [(&'static str, Buffer); 11] {
        [
            ("clipmap", self.uniform),
            ("bricks", self.bricks),
            ("occupied_bricks", self.occupied_bricks),
            ("cells", self.cells),
            ("surfels", self.surfels),
            ("surfaces", self.surfaces),
            ("surfel_status", self.surfel_status),
            ("surfel_pool", self.surfel_pool),
            ("dirty_bricks", self.dirty_bricks),
            ("culled", self.culled),
            ("fragments", self.fragments.buffer),
        ]
    }

    pub fn bindings(&self) -> [Binding; 12] {
        let buffers = self.buffers().map(|(name, buffer)| (name, buffer.into()));
        std::array::from_fn(|index| buffers.get(index).copied().unwrap_or(self.sheets.input()))
    }

    pub fn has_sheets(&self) -> bool {
        self.sheets.exist()
    }

    pub fn bytes(&self) -> u64 {
        self.buffers().iter().map(|(_, buffer)| buffer.size()).sum::<u64>()
            + self.large_triangles.bytes()
            + self.sheets.bytes()
    }

    pub fn free(self, plan: &mut Plan) {
        self.buffers().into_iter().for_each(|(_, buffer)| plan.free(buffer));
        self.large_triangles.free(plan);
        self.sheets.free(plan);
    }

    /// Makes room for as many fragments as batches keep having.
    pub fn fit_fragments(&mut self, plan: &mut Plan, brick_budget: u32) {
        self.fragments.follow_demand(plan, brick_budget);
    }

    /// The most surfels that were ever needed at once, when the GPU has answered.
    pub fn take_demand(&mut self) -> Option<u32> {
        let readback = self.demand.take_if(|readback| readback.bytes().is_some())?;
        readback.bytes().map(bytemuck::pod_read_unaligned)
    }

    /// Asks for the pool's demand, all its surfels and their surfaces.
    pub fn read_surfels(&self, plan: &mut Plan) -> [Readback; 3] {
        let parts = [
            (self.surfel_pool, 4),
            (self.surfels, self.surfels.size()),
            (self.surfaces, self.surfaces.size()),
        ];
        parts.map(|(buffer, bytes)| plan.read_buffer(buffer, 0..bytes))
    }

    /// Uploads what [`Self::voxelize`] and rays need to know of `clipmap`, whose geometry is in `region`.
    pub fn upload(
        &mut self,
        plan: &mut Plan,
        clipmap: &Clipmap,
        region: Bounds,
        content: &Content,
    ) {
        let batch = &clipmap.batch;
        if content.has_had_sheets {
            self.sheets.fit(plan, self.surfel_capacity);
        }
        let uniform = clipmap.uniform(region, self.has_sheets(), content.controls);
        plan.write_buffer(self.uniform, 0, &[uniform]);
        if batch.bricks.is_empty() {
            return;
        }
        let clusters = size_of::<CulledCluster>() * content.cluster_slots().max(1) as usize;
        let culled_bytes = (size_of::<ClusterCounts>() + clusters) as u64;
        if self.culled.size() < culled_bytes {
            plan.grow_buffer("culled", &mut self.culled, culled_bytes);
        }
        plan.write_buffer(self.dirty_bricks, 0, &batch.bricks);
        plan.write_buffer(self.dirty_bricks, size_of_val(&*batch.bricks) as u64, &batch.index);
        self.updates = self.updates.wrapping_add(1);
        self.unchecked_updates += 1;
        self.is_demand_urgent |= batch.scrolled_levels != 0;
    }

    /// Now and then, asks how full the updates so far have left the pool and the list of fragments.
    pub fn ask_demand(&mut self, plan: &mut Plan, is_resting: bool) {
        let is_due =
            (self.updates % DEMAND_INTERVAL == 1 || is_resting) && self.unchecked_updates > 0;
        if self.demand.is_none() && (is_due || self.is_demand_urgent) {
            self.demand = Some(plan.read_buffer(self.surfel_pool, 0..4));
            self.is_demand_urgent = false;
            if is_due {
                self.fragments.ask_demand(plan);
                self.unchecked_updates = 0;
            }
        }
    }
}
