// Decides which faces of a cell may share their light.

import crate::world::voxels::RECORDS;

// Those of `nodes` that open links join to one of them, within one cell. Lone nodes come last, such as
// those that lie inside a slanted wall.
fn connected_component(nodes: vec2u, links: Links) -> vec2u {
    let open_x = ~axis_links(links, 0u) & BELOW_TOP_X;
    let open_y = ~axis_links(links, 1u) & BELOW_TOP_Y;
    let open_z = ~axis_links(links, 2u) & BELOW_TOP_Z;
    let paired = nodes & (((nodes >> vec2u(1u)) & open_x) | ((nodes >> vec2u(4u)) & open_y) | (step_up(nodes, vec2u(), 2u) & open_z));
    let seeds = select(nodes, paired, any_part(paired));
    let lowest = seeds & (~seeds + 1u);
    var component = vec2u(lowest.x, select(0u, lowest.y, seeds.x == 0u));
    for (var i = 0u; i < 64u && any_part(nodes & ~component); i++) {
        let before = component;
        component |= ((component & open_x) << vec2u(1u)) | ((component >> vec2u(1u)) & open_x);
        component |= ((component & open_y) << vec2u(4u)) | ((component >> vec2u(4u)) & open_y);
        let rising = component & open_z;
        component |= (rising << vec2u(16u)) | vec2u(0u, rising.x >> 16u) | (step_up(component, vec2u(), 2u) & open_z);
        if all(component == before) {
            break;
        }
    }
    return component & nodes;
}

// Cells here are as wide as doors. In finer levels, parting gains little.
const FIRST_SPLIT_LEVEL = 3u;

fn spare_components(faces: vec2u, links: Links) -> u32 {
    var spare = MAX_COMPONENTS;
    for (var rest = faces; spare != 0u && any_part(rest); spare--) {
        rest &= ~connected_component(rest, links);
    }
    return spare;
}

// A floor that runs through a door is in one component, but in such a cell it would carry daylight metres
// into the room. So this keeps of `component` what lies past the longest wall that stands on any of `faces`,
// or past a gap along their own axis, as between a floor and the roof.
fn past_doorway(component: vec2u, faces: vec2u, face_axis: u32, links: Links) -> vec2u {
    var past = component;
    var longest = 0u;
    for (var axis = 0u; axis < 3u; axis++) {
        let walls = axis_links(links, axis) & faces & step_up(faces, vec2u(), axis);
        // Each turn leaves one layer fewer.
        var up_to = vec2u(~0u);
        for (var turn = 0u; turn < 3u; turn++) {
            up_to = step_up(up_to, vec2u(), axis);
            let layer = up_to & ~step_up(up_to, vec2u(), axis);
            let length = select(count_parts(walls & layer), u32(!any_part(component & layer)), axis == face_axis);
            if length > longest && any_part(component & up_to) && any_part(component & ~up_to) {
                longest = length;
                past = component & ~up_to;
            }
        }
    }
    return past;
}
