// Sums the colour, normal and emission of triangles into surfels. Each face
// counts once, so the result follows area and not tessellation.

import self::CROSSINGS;
import self::SUMS;

var<storage> fragments: ListedFragments;

// Where both skins of a thin wall cross one link, each side takes the one that faces it.
const FRONT_WEIGHT = 32u;

// The mean place of a cell's nodes, from how many have each bit of each coordinate set.
fn mean_place(nodes: vec2u) -> vec3f {
    let ones = vec3u(count_parts(nodes & vec2u(0xaaaaaaaau)), count_parts(nodes & vec2u(0xf0f0f0f0u)), count_parts(nodes & vec2u(0xffff0000u)));
    let twos = vec3u(count_parts(nodes & vec2u(0xccccccccu)), count_parts(nodes & vec2u(0xff00ff00u)), countOneBits(nodes.y));
    return vec3f(ones + 2u * twos) / f32(count_parts(nodes));
}

// A thread takes one side of a fragment, which halves the longest search for surfels.
@compute @workgroup_size(FRAGMENT_THREADS)
fn accumulate_attributes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = (folded_group(group) * FRAGMENT_THREADS + lane) / 2u;
    if slot < listed_count(fragments.counts.listed) {
        let fragment = fragments.items[slot];
        let links = Links(fragment.low, fragment.high);
        if any_part(linked_nodes(links)) {
            make_current(fragment.item);
            accumulate_faces(cell_place(fragment.cell), links, vec2u(lane % 2u));
        }
    }
}

const ROUNDING_MARGIN = 0.0;

fn visit_cell(item: vec2u, cell: vec3i) {
    let links = blocked_in(cell);
    if any_part(linked_nodes(links)) {
        accumulate_faces(cell, links, vec2u(0u, 1u));
    }
}

// `sides` are the first and the last to paint.
fn accumulate_faces(cell: vec3i, links: Links, sides: vec2u) {
    let nodes = linked_nodes(links);
    let weights = weights_near(vec3f(4 * cell) + mean_place(nodes));
    let paint = triangle_paint(current.instance, current.triangle);
    let material = instance_material(current.instance);
    let uv = paint.uvs * weights;
    let uv_area = faces_uv_area(paint, f32(count_parts(nodes)));
    let albedo = vec3u(f32(SUM_STEPS) * saturate(material_albedo(material, uv, uv_area) * (paint.colors * weights).rgb) + 0.5);
    let normal = vec3i(round(f32(SUM_STEPS) * normalize(current.normal)));
    var emission = 0u;
    if material_emits(material) {
        emission = pack_rgbe(material_emission(material, uv, uv_area));
    }
    let double_sided = (material_flags(material) & MATERIAL_DOUBLE_SIDED) != 0u;

    for (var side = sides.x; side <= sides.y; side++) {
        var faces_left = count_parts(axis_links(links, 0u)) + count_parts(axis_links(links, 1u)) + count_parts(axis_links(links, 2u));
        var index = cells[2u * cell_address(current.level, cell) + side].w;
        for (var i = 0u; i < MAX_CHAIN && index != 0u && faces_left != 0u; i++) {
            let surfel = surfels[index];
            let axis = surfel_face(surfel) / 2u;
            let faces = count_parts(surfel.links & axis_links(links, axis));
            if faces != 0u {
                let front = (dot(current.normal, vec3f(axis_step(axis))) > 0.0) == (side == 1u);
                let weight = faces * select(1u, FRONT_WEIGHT, front);
                add_faces(index, weight, albedo, select(-normal, normal, front));
                if emission != 0u && (front || double_sided) {
                    add_emission(index, weight, emission, instance_tag(current.instance));
                }
            }
            faces_left -= faces;
            index = surfel_next(surfel);
        }
    }
}
