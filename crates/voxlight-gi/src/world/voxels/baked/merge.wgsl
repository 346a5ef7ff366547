// Copies baked surfels into dirty bricks, beside whatever triangles put there. A workgroup takes a
// brick, and the importer's `merge_record` each surfel. `Record` in baked/file.rs is their format.

import voxlight_plan::FOLD;

// x: how many there are. Then for each: the brick's address, its first record and their number.
var<storage> baked_bricks: array<vec4u>;
var<storage> baked_records: array<array<u32, 5>>;

struct BakedSurfel {
    cell: u32,
    face: u32,
    links: vec2u,
    face_weight: u32,
    albedo: vec3u,
    normal: vec3i,
}

fn ten_bit_fields(word: u32) -> vec3u {
    return (vec3u(word) >> vec3u(0u, 10u, 20u)) & vec3u(1023u);
}

@compute @workgroup_size(BRICK_CELLS)
fn merge_baked(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if folded_group(group) >= baked_bricks[0].x {
        return;
    }
    let brick = baked_bricks[1u + folded_group(group)];
    for (var i = lane; i < brick.z; i += BRICK_CELLS) {
        let words = baked_records[brick.y + i];
        merge_record(BakedSurfel(
            brick.x * BRICK_CELLS + (words[2] & 63u),
            (words[2] >> 6u) & 7u,
            vec2u(words[0], words[1]),
            words[2] >> 9u,
            ten_bit_fields(words[3]),
            2 * vec3i(ten_bit_fields(words[4])) - 1022,
        ));
    }
}
