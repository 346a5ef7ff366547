// Runs twice: to mark the links of opaque triangles, and to sum what sheets transmit along the others.

import crate::world::voxels::passes::FACES;
import self::SHEET_SUMS;

fn takes_material(material: u32) -> bool {
    return is_sheet(material) == (params.takes_sheets != 0u);
}

@compute @workgroup_size(FRAGMENT_THREADS)
fn accumulate_sheets(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    accumulate_side(folded_group(group) * FRAGMENT_THREADS + lane);
}

fn visit_cell(item: vec2u, cell: vec3i) {
    accumulate_sides(cell);
}

fn accumulate(cell: vec3i, surfel: u32, faces: vec2u, is_front: bool, look: Look) {
    if params.takes_sheets == 0u {
        add_opaque_faces(surfel, faces);
        return;
    }
    let crossings = count_parts(faces & ~vec2u(atomicLoad(&surfaces[surfel].opaque[0]), atomicLoad(&surfaces[surfel].opaque[1])));
    let passed = in_steps(look.passed);
    let diffused = in_steps(look.diffused);
    atomicAdd(&surfaces[surfel].crossings, crossings);
    atomicAdd(&surfaces[surfel].specular, crossings * in_steps(vec3f(material_specular(look.material))).x);
    for (var i = 0u; i < 3u; i++) {
        atomicAdd(&surfaces[surfel].passed[i], crossings * passed[i]);
        atomicAdd(&surfaces[surfel].diffused[i], crossings * diffused[i]);
    }
}
