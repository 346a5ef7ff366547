// The list of fragments, once it is complete.

import self::DIRTY;
import const self::FRAGMENT_THREADS;
import struct crate::world::voxels::Fragment;
import struct crate::world::voxels::FragmentCounts;

struct ListedFragments {
    counts: FragmentCounts,
    items: array<Fragment>,
}

// None, if there were too many to list.
fn listed_count(listed: u32) -> u32 {
    return select(0u, listed, listed <= params.fragment_capacity);
}
