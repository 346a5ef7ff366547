// Freed surfels queue in a ring. A dispatch takes only those that an earlier one freed.

import atomic struct crate::world::voxels::PoolCounts;

struct SurfelPool {
    counts: AtomicPoolCounts,
    recycled: array<u32>,
}

var<storage, read_write> surfel_pool: SurfelPool;

// For one thread, between the dispatches that free and take.
fn release_surfels() {
    let available = atomicLoad(&surfel_pool.counts.available);
    if i32(atomicLoad(&surfel_pool.counts.taken) - available) > 0 {
        atomicStore(&surfel_pool.counts.taken, available);
    }
    atomicStore(&surfel_pool.counts.available, atomicLoad(&surfel_pool.counts.freed));
}
