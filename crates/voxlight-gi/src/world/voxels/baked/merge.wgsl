// Copies baked surfels into dirty cells, beside whatever triangles put there. A workgroup takes a
// brick, and the importer's `merge_record` each surfel. `Record` in baked/file.rs is their format.

import crate::world::clipmap::BATCH;
import crate::world::voxels::RECORDS;
import voxlight_plan::FOLD;
import const crate::baked::HAS_LINES;

// x: how many there are. Then for each: the brick's slot in the batch, its first record and their number.
var<storage> baked_bricks: array<vec4u>;
var<storage> baked_records: array<array<u32, 5>>;

struct BakedSurfel {
    cell: u32,
    face: u32,
    links: vec2u,
    face_weight: u32,
    albedo: vec3u,
    normal: vec3i,
    // 0 if it is not known.
    plane: i32,
    lines: Lines,
}

@compute @workgroup_size(BRICK_CELLS)
fn merge_baked(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if folded_group(group) >= baked_bricks[0].x {
        return;
    }
    let brick = baked_bricks[1u + folded_group(group)];
    let dirty = dirty_brick(brick.x);
    for (var i = lane; i < brick.z; i += BRICK_CELLS) {
        let words = baked_records[brick.y + i];
        if !has_part(dirty.cells, words[2] & 63u) {
            continue;
        }
        var lines = Lines(0xffffu, vec2u(0xffffu), false);
        if (words[2] & HAS_LINES) != 0u {
            lines = unpack_lines(array(baked_records[brick.y + i + 1u][3], baked_records[brick.y + i + 1u][4]));
        }
        merge_record(BakedSurfel(
            dirty.address * BRICK_CELLS + (words[2] & 63u),
            (words[2] >> 6u) & 7u,
            vec2u(words[0], words[1]),
            (words[2] >> 9u) & 1023u,
            ten_bit_fields(words[3]),
            2 * vec3i(ten_bit_fields(words[4])) - 1022,
            i32(words[2]) >> 20u,
            lines,
        ));
    }
}
