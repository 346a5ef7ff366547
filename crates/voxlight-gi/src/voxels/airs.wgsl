// Decides which faces of a cell may share their light.

// Those of `nodes` that open links join to the first of them, within one cell.
fn connected_air(nodes: vec2u, links: Links) -> vec2u {
    let open_x = ~axis_links(links, 0u) & BELOW_TOP_X;
    let open_y = ~axis_links(links, 1u) & BELOW_TOP_Y;
    let open_z = ~axis_links(links, 2u) & BELOW_TOP_Z;
    let lowest = nodes & (~nodes + 1u);
    var air = vec2u(lowest.x, select(0u, lowest.y, nodes.x == 0u));
    for (var i = 0u; i < 64u && any_part(nodes & ~air); i++) {
        let before = air;
        air |= ((air & open_x) << vec2u(1u)) | ((air >> vec2u(1u)) & open_x);
        air |= ((air & open_y) << vec2u(4u)) | ((air >> vec2u(4u)) & open_y);
        let rising = air & open_z;
        air |= (rising << vec2u(16u)) | vec2u(0u, rising.x >> 16u) | (step_up(air, vec2u(), 2u) & open_z);
        if all(air == before) {
            break;
        }
    }
    return air & nodes;
}

// Cells here are as large as rooms. In finer levels, parting gains little and dims emitters on walls.
const FIRST_PARTED_LEVEL = 5u;

fn spare_airs(faces: vec2u, links: Links) -> u32 {
    var spare = MAX_AIRS;
    for (var rest = faces; spare != 0u && any_part(rest); spare--) {
        rest &= ~connected_air(rest, links);
    }
    return spare;
}

// A floor that runs through a door is in one air, but in such a cell it would carry daylight metres
// into the room. So this keeps of `air` what lies past the last wall that stands on any of `faces`.
fn past_doorway(air: vec2u, faces: vec2u, links: Links) -> vec2u {
    for (var axis = 0u; axis < 3u; axis++) {
        let walls = axis_links(links, axis) & faces & step_up(faces, vec2u(), axis);
        // Each turn leaves one layer fewer.
        var up_to = vec2u(~0u);
        for (var turn = 0u; turn < 3u; turn++) {
            up_to = step_up(up_to, vec2u(), axis);
            let layer = up_to & ~step_up(up_to, vec2u(), axis);
            if any_part(walls & layer) && any_part(air & up_to) && any_part(air & ~up_to) {
                return air & ~up_to;
            }
        }
    }
    return air;
}
