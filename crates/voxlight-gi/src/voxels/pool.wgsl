// Freed surfels queue in `recycled`. A dispatch takes only those that an earlier one freed.
struct SurfelPool {
    // Surfels ever asked for that were not recycled. Past the capacity, the pool has to grow.
    issued: atomic<u32>,
    taken: atomic<u32>,
    freed: atomic<u32>,
    available: u32,
    recycled: array<u32>,
}

var<storage, read_write> surfel_pool: SurfelPool;

// For one thread, between the dispatches that free and take.
fn release_surfels() {
    if i32(atomicLoad(&surfel_pool.taken) - surfel_pool.available) > 0 {
        atomicStore(&surfel_pool.taken, surfel_pool.available);
    }
    surfel_pool.available = atomicLoad(&surfel_pool.freed);
}
