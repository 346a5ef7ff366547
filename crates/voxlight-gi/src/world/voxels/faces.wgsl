// Gives the importer's `accumulate(cell, surfel, faces, is_front, look)` the faces that each triangle has
// in each surfel, if the importer `takes_material`.

import self::CHAINS;
import self::CROSSINGS;

var<storage> fragments: ListedFragments;

// What a triangle does with light, where it crosses a cell.
struct Look {
    // The shares that it scatters back, scatters onward, and passes straight on.
    reflected: vec3f,
    diffused: vec3f,
    passed: vec3f,
    // The share that it reflects as a mirror would.
    gloss: f32,
    // As RGBE.
    emission: u32,
    material: u32,
}

// The mean place of a cell's nodes, from how many have each bit of each coordinate set.
fn mean_place(nodes: vec2u) -> vec3f {
    let ones = vec3u(count_parts(nodes & vec2u(0xaaaaaaaau)), count_parts(nodes & vec2u(0xf0f0f0f0u)), count_parts(nodes & vec2u(0xffff0000u)));
    let twos = vec3u(count_parts(nodes & vec2u(0xccccccccu)), count_parts(nodes & vec2u(0xff00ff00u)), countOneBits(nodes.y));
    return vec3f(ones + 2u * twos) / f32(count_parts(nodes));
}

// A thread takes one side of a fragment, which halves the longest search for surfels.
fn accumulate_side(thread: u32) {
    if thread / 2u < listed_count(fragments.counts.listed) {
        let fragment = fragments.items[thread / 2u];
        let links = links_of(fragment.links[0], fragment.links[1], fragment.links[2]);
        if any_part(linked_nodes(links)) {
            make_current(fragment.item);
            accumulate_faces(cell_place(fragment.cell), links, vec2u(thread % 2u));
        }
    }
}

const ROUNDING_MARGIN = 0.0;

// For the importer's `visit_cell`.
fn accumulate_sides(cell: vec3i) {
    let links = blocked_in(cell).links;
    if any_part(linked_nodes(links)) {
        accumulate_faces(cell, links, vec2u(0u, 1u));
    }
}

fn look_in(cell: vec3i, nodes: vec2u, material: u32) -> Look {
    let weights = weights_near(vec3f(4 * cell) + mean_place(nodes));
    let paint = triangle_paint(current.instance, current.triangle);
    let uv = paint.uvs * weights;
    let faces = f32(count_parts(nodes));
    let uv_area = faces_uv_area(paint, faces);
    let base = saturate(material_albedo(material, uv, uv_area) * (paint.colors * weights).rgb);
    let finish = material_finish(material);
    let gloss = finish.focus * mix(finish.metallic * luminance(base), 1.0, finish.coat);
    var look = Look(mix(base, vec3f(1.0), finish.coat), vec3f(), vec3f(), gloss, 0u, material);
    if material_emits(material) {
        let glow = paint_for(MATERIAL_EMISSION_ON_SECOND_UVS, paint, current.instance, current.triangle);
        look.emission = pack_rgbe(material_emission(material, glow.uvs * weights, faces_uv_area(glow, faces)));
    }
    if is_sheet(material) {
        let pane = paint_for(MATERIAL_TRANSMISSION_ON_SECOND_UVS, paint, current.instance, current.triangle);
        let clear = material_transmission(material, pane.uvs * weights, faces_uv_area(pane, faces));
        let translucent = material_diffuse_transmission(material);
        look.passed = base * clear;
        look.diffused = saturate(translucent.rgb) * translucent.a * (1.0 - clear);
        look.reflected *= (1.0 - translucent.a) * (1.0 - clear);
        look.gloss *= (1.0 - translucent.a) * (1.0 - clear);
    }
    return look;
}

fn is_sheet(material: u32) -> bool {
    return (material_flags(material) & (MATERIAL_IS_CLEAR | MATERIAL_IS_TRANSLUCENT)) != 0u;
}

fn in_steps(share: vec3f) -> vec3u {
    return vec3u(f32(SUM_STEPS) * saturate(share) + 0.5);
}

// `sides` are the first and the last to paint.
fn accumulate_faces(cell: vec3i, links: Links, sides: vec2u) {
    let material = instance_material(current.instance);
    if !takes_material(material) {
        return;
    }
    let look = look_in(cell, linked_nodes(links), material);
    for (var side = sides.x; side <= sides.y; side++) {
        var faces_left = count_parts(axis_links(links, 0u)) + count_parts(axis_links(links, 1u)) + count_parts(axis_links(links, 2u));
        var index = chain_start(cells[2u * cell_address(current.level, cell) + side].w);
        for (var i = 0u; i < MAX_CHAIN && index != 0u && faces_left != 0u; i++) {
            let surfel = surfels[index];
            let axis = surfel_face(surfel) / 2u;
            let faces = surfel.links & axis_links(links, axis);
            if any_part(faces) {
                accumulate(cell, index, faces, (dot(current.normal, vec3f(axis_step(axis))) > 0.0) == (side == 1u), look);
            }
            faces_left -= count_parts(faces);
            index = surfel_next(surfel);
        }
    }
}
