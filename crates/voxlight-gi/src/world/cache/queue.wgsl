// The turns of this frame.

import crate::world::voxels::RECORDS;
import self::RECORDS;
import voxlight_plan::FOLD;
import const self::TURN_THREADS;
import struct self::CacheParams;
import struct self::TracedSample;
import struct self::Turn;
import atomic struct self::QueueCounts;

struct RelightQueue {
    counts: AtomicQueueCounts,
    turns: array<Turn>,
}

var<uniform> params: CacheParams;
var<storage, read_write> relight_queue: RelightQueue;

fn is_queued(slot: u32) -> bool {
    return slot < min(atomicLoad(&relight_queue.counts.queued), params.queue_capacity);
}

// A surfel's claim to a turn.
struct Rank {
    // 0 if it is not due.
    priority: u32,
    // Frames since a view's ray met it, up to 255.
    unseen: u32,
    // Of 16 bits, for breaking ties.
    lot: u32,
}

// As a surfel's status, with no change.
fn pack_rank(rank: Rank) -> u32 {
    return (rank.priority << 26u) | (rank.unseen << 18u) | (rank.lot << CHANGE_BITS);
}

fn unpack_rank(word: u32) -> Rank {
    return Rank(word >> 26u, (word >> 18u) & 0xffu, (word >> CHANGE_BITS) & 0xffffu);
}
