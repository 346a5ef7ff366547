// `Fragments` in listing.wgsl, when it is complete.
struct ListedFragments {
    counts: vec4u,
    walk_instead: vec4u,
    items: array<Fragment>,
}

// None, if there were too many to list.
fn listed_count(counts: vec4u) -> u32 {
    return select(0u, counts.x, counts.x <= params.fragment_capacity);
}
