//! The triangle walker that every voxelizing kernel is built on. `walk.wgsl` describes its hooks.

use glam::UVec3;
use voxlight_plan::{Binding, Buffer, Groups, Module, Plan, wgsl};

/// Team sizes: 4 to 65,536 threads for one triangle.
const WALK_TEAMS: u32 = 8;
const WALK_THREADS: u32 = 128;
/// Enough to fill the largest GPUs.
const WALK_GROUPS: u32 = 2048;
const COUNTS_BYTES: u64 = 4 * WALK_TEAMS as u64;

static OVERLAP: Module = wgsl!("overlap.wgsl");

/// WGSL that visits the voxels of triangles: `walk_triangle`, and the entry point `walk_listed`.
///
/// A walk takes three steps, each with [`WalkList::bindings`]:
///
/// 1. [`WalkList::reset`].
/// 2. Any number of the importer's own kernels, which call `walk_triangle`.
/// 3. `Kernel::new("walk_listed", &IMPORTER)`, run with [`WalkList::GROUPS`].
pub static WALK: Module = wgsl!("walk.wgsl");

/// The GPU list of triangles that are too large for one thread. It takes one storage binding.
#[derive(Debug)]
pub struct WalkList {
    buffer: Buffer,
}

impl WalkList {
    /// The workgroups of `walk_listed`, whatever the list holds.
    pub const GROUPS: Groups = Groups::Direct(UVec3::new(WALK_GROUPS, 1, 1));
    /// The greatest capacity, at which the threads of all teams can still be counted in 32 bits.
    pub const MAX_CAPACITY: u32 = 1 << 21;

    /// An empty list for at least `capacity` triangles, at 16 bytes each. A triangle that finds it
    /// full is walked by its own thread: slowly, but completely.
    pub fn new(plan: &mut Plan, capacity: u32) -> Self {
        let capacity = capacity.clamp(1 << WALK_TEAMS, Self::MAX_CAPACITY).next_power_of_two();
        let buffer = plan.create_buffer("walk list", COUNTS_BYTES + 16 + 16 * u64::from(capacity));
        plan.write_buffer(buffer, COUNTS_BYTES, &[capacity]);
        Self { buffer }
    }

    /// Empties the list.
    pub fn reset(&self, plan: &mut Plan) {
        plan.fill_buffer(self.buffer, COUNTS_BYTES, 0);
    }

    /// What every kernel of a walk binds.
    pub fn bindings(&self) -> [Binding; 2] {
        [("walk_list", self.buffer.into()), ("walk_filled_list", self.buffer.into())]
    }

    /// Bytes of GPU memory.
    pub fn bytes(&self) -> u64 {
        self.buffer.size()
    }

    /// Releases the list.
    pub fn free(self, plan: &mut Plan) {
        plan.free(self.buffer);
    }
}
