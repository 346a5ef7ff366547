import const self::LEAF;
import const self::LEAF_COUNT_SHIFT;
import struct self::Node;

// The first of a leaf's items, and the one past its last.
fn leaf_items(link: u32) -> vec2u {
    let first = extractBits(link, 0u, LEAF_COUNT_SHIFT);
    return vec2u(first, first + ((link - LEAF) >> LEAF_COUNT_SHIFT));
}

fn leaf_without_first(link: u32) -> u32 {
    return link + 1u - (1u << LEAF_COUNT_SHIFT);
}
