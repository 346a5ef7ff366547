// Sums the colour, normal, plane and emission of triangles into surfels. Each face
// counts once, so the result follows area and not tessellation.

import self::FACES;
import self::SUMS;

// Where both skins of a thin wall cross one link, each side takes the one that faces it.
const FRONT_WEIGHT = 32u;
const BACK_NORMAL_WEIGHT = 8u;
// So few that an emitter does not tilt the plane of a wall that it lies on.
const EMITTER_NORMAL_STEPS = 16u;

fn takes_material(material: u32) -> bool {
    return true;
}

fn accumulate(cell: vec3i, surfel: u32, faces: vec2u, is_front: bool, look: Look) {
    let count = count_parts(faces);
    let normal = normalize(current.normal) * select(-1.0, 1.0, is_front);
    let weight = count * select(1u, FRONT_WEIGHT, is_front);
    let normal_steps = select(max(weight, count * BACK_NORMAL_WEIGHT) * SUM_STEPS, count * EMITTER_NORMAL_STEPS, look.emission != 0u);
    add_faces(surfel, weight, in_steps(look.reflected + look.diffused), vec3i(round(f32(normal_steps) * normal)));
    add_gloss(surfel, weight * in_steps(vec3f(look.gloss)).x);
    let plane = dot(normal, current.corners[0] - vec3f(4 * cell + 2));
    if look.emission == 0u && !is_sheet(look.material) {
        add_plane(surfel, count, i32(round(f32(PLANE_STEPS) * plane)));
    }
    if look.emission != 0u && (is_front || (material_flags(look.material) & MATERIAL_DOUBLE_SIDED) != 0u) {
        note_faces(surfel, surfels[surfel].links);
        let axis = surfel_face(surfels[surfel]) / 2u;
        let node = vec3f(part_place(first_part(faces)) - 2);
        let up = vec3f(axis_step(axis));
        let point = node + up * saturate((plane - dot(normal, node)) / dot(normal, up));
        // Each wins by its share of the faces: Efraimidis and Spirakis 2006, "Weighted Random Sampling".
        let random = unit_floats(hash3(vec3u(cell_address(current.level, cell), faces))).x;
        add_emission(surfel, columns_of(faces, axis), look.emission, pow(random, 1.0 / f32(count)), instance_tag(current.instance), point);
    }
}

fn columns_of(faces: vec2u, axis: u32) -> u32 {
    var columns = 0u;
    for (var rest = faces; any_part(rest); rest &= ~part_bit(first_part(rest))) {
        columns |= 1u << column_of(part_place(first_part(rest)), axis);
    }
    return columns;
}

fn has_edge(address: u32) -> bool {
    return cells[2u * address].w > CELL_HAS_EDGE;
}

// Every triangle counts, even one that blocks no link: it may close the gap between two that do.
fn note_lines(address: u32) {
    var words = array<vec2u, 3>();
    for (var axis = 0u; axis < 3u; axis++) {
        words[axis] = pack_lines(met_lines(cell_place(address), axis));
    }
    var indices = vec2u(chain_start(cells[2u * address].w), chain_start(cells[2u * address + 1u].w));
    for (var i = 0u; i < clipmap.max_chain && any(indices != vec2u()); i++) {
        for (var side = 0u; side < 2u; side++) {
            let surfel = surfels[indices[side]];
            add_lines(indices[side], words[surfel_face(surfel) / 2u] * u32(indices[side] != 0u));
            indices[side] = surfel_next(surfel);
        }
    }
}

// Of three workgroups, two take the sides of some fragments and the third their lines.
@compute @workgroup_size(FRAGMENT_THREADS)
fn accumulate_fragments(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = folded_group(group) / 3u * FRAGMENT_THREADS;
    let role = folded_group(group) % 3u;
    if role < 2u {
        accumulate_side(2u * first + role * FRAGMENT_THREADS + lane);
    } else if first + lane < listed_count(fragments.counts.listed) {
        let fragment = fragments.items[first + lane];
        if has_edge(fragment.cell) {
            make_current(fragment.item);
            note_lines(fragment.cell);
        }
    }
}

fn visit_cell(item: vec2u, cell: vec3i) {
    accumulate_sides(cell);
    if has_edge(cell_address(current.level, cell)) {
        note_lines(cell_address(current.level, cell));
    }
}
