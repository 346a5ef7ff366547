// How much empty space lies ahead of a node. It is the inner loop of every ray, so a node's coordinates
// are packed in one word, ten bits each, and worked on together.

import self::NODES;

// Each `Brick`, to load at once.
var<storage> bricks: array<vec4u>;

// Coordinates are below this power of two, so flipping their bits mirrors them.
const MIRROR = 1024u;
const FIELDS = vec3u(1u, MIRROR, MIRROR * MIRROR);
// Times this, a number is in all three.
const ALL_FIELDS = FIELDS.x + FIELDS.y + FIELDS.z;
const AXIS_BITS = vec3u(1u, 2u, 4u);

fn unpack_node(word: u32) -> vec3u {
    return (vec3u(word) >> vec3u(0u, 10u, 20u)) & vec3u(MIRROR - 1u);
}

// A box of nodes with no blocked link, from a ray's node onward, or else that node alone.
struct EmptyBox {
    // Its last node within the brick.
    last: u32,
    // The side of the cube of empty bricks that it fills, or 0.
    bricks: u32,
    // The links of a lone node, as `AXIS_BITS`.
    blocked: u32,
}

// Bit by bit.
fn either_bits(if_clear: u32, if_set: u32, mask: u32) -> u32 {
    return (if_clear & ~mask) | (if_set & mask);
}

// As `part_index`, of each coordinate's two bits from `first` on. The product brings them together.
fn gathered_part(place: u32, first: u32) -> u32 {
    return ((place & ((3u * ALL_FIELDS) << first)) * (0x04040400u >> first)) >> 26u;
}

// Whether the aligned 2 × 2 × 2 parts around `index` are all clear, in the word that holds it.
fn octet_is_empty(word: u32, index: u32) -> bool {
    return ((word >> (index & 10u)) & 0x00330033u) == 0u;
}

// As `brick_address`.
fn packed_brick_address(level: u32, place: u32) -> u32 {
    let bits = vec3u(0u, 1u, 2u) * clipmap.brick_bits;
    let wrapped = (vec3u(place) >> (vec3u(4u, 14u, 24u) - bits)) & (vec3u((1u << bits.y) - 1u) << bits);
    return (level << (3u * bits.y)) | wrapped.x | wrapped.y | wrapped.z;
}

// Where a node lies among a brick's `margins`.
struct Margin {
    is_within: bool,
    // The last node before the ray could meet what the brick holds, or else leaves the brick.
    last: u32,
}

fn margin_at(margins: u32, node: u32, flip: u32) -> Margin {
    const LOW = 15u * ALL_FIELDS;
    const CARRY = 16u * ALL_FIELDS;
    let place = node ^ flip;
    // Each margin carries if the node is in it, and is left with the layers of it that lie farther in.
    let sums = margins + (~place & LOW) + ((place & LOW) << 5u);
    let ahead = either_bits(sums, sums >> 5u, flip);
    let stops_short = (ahead & CARRY) - ((ahead & CARRY) >> 4u);
    return Margin((sums & (CARRY | (CARRY << 5u))) != 0u, either_bits(node | LOW, node + (ahead & LOW), stops_short));
}

// `node` is mirrored by `flip`, so that the ray rises. `octant` is where its nibble lies in `Brick::skips`.
fn empty_box_at(level: u32, node: u32, flip: u32, octant: u32) -> EmptyBox {
    let place = node ^ flip;
    let address = packed_brick_address(level, place);
    let words = bricks[address];
    let brick = Brick(array(words.x, words.y), words.z, words.w);
    let cell = gathered_part(place, 2u);
    let cell_bits = select(brick.cells[0], brick.cells[1], cell >= 32u);
    let empty_bricks = (brick.skips >> octant) & 15u;
    let margin = margin_at(brick.margins, node, flip);
    let is_clear = margin.is_within | (empty_bricks != 0u);
    var box = EmptyBox(select(node | (3u * ALL_FIELDS), margin.last, is_clear), empty_bricks, 0u);
    if !is_clear & (((cell_bits >> (cell & 31u)) & 1u) != 0u) {
        let voxel = gathered_part(place, 0u);
        let links = cells[2u * (address * BRICK_CELLS + cell) + voxel / 32u].xyz;
        box.blocked = dot((links >> vec3u(voxel & 31u)) & vec3u(1u), AXIS_BITS);
        box.last = select(node, node | ALL_FIELDS, octet_is_empty(links.x | links.y | links.z, voxel));
    }
    return box;
}
