// Sums the colour, normal and emission of triangles into surfels. Each face
// counts once, so the result follows area and not tessellation.

import self::FACES;
import self::SUMS;

// Where both skins of a thin wall cross one link, each side takes the one that faces it.
const FRONT_WEIGHT = 32u;

fn takes_material(material: u32) -> bool {
    return true;
}

fn accumulate(surfel: u32, faces: vec2u, is_front: bool, look: Look) {
    let weight = count_parts(faces) * select(1u, FRONT_WEIGHT, is_front);
    let normal = vec3i(round(f32(SUM_STEPS) * normalize(current.normal)));
    add_faces(surfel, weight, in_steps(look.reflected + look.diffused), select(-normal, normal, is_front));
    add_gloss(surfel, weight * in_steps(vec3f(look.gloss)).x);
    if look.emission != 0u && (is_front || (material_flags(look.material) & MATERIAL_DOUBLE_SIDED) != 0u) {
        add_emission(surfel, weight, look.emission, instance_tag(current.instance));
    }
}
