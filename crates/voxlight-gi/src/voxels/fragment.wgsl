// A triangle and a cell that it overlaps.
struct Fragment {
    item: vec2u,
    cell: u32,
    // Those that the triangle crosses, once they are found.
    links: Links,
}

// `Fragments` in listing.wgsl, when it is complete.
struct ListedFragments {
    header: array<vec4u, 3>,
    items: array<Fragment>,
}

// Each fragment has a thread, unless there were too many to list.
fn is_listed(slot: u32, count: u32) -> bool {
    return slot < count && count <= params.fragment_capacity;
}
