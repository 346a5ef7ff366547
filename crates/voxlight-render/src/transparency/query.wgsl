// A point to find the indirect light of. Its last word is never zero.

import voxlight_gi::SAMPLING;

struct Query {
    position: vec3f,
    normal: vec3f,
    roughness: f32,
}

fn pack_query(query: Query) -> vec4u {
    return vec4u(bitcast<vec3u>(query.position), pack_normal(query.normal, 13u) | (u32(62.0 * saturate(query.roughness) + 1.5) << 26u));
}

fn unpack_query(words: vec4u) -> Query {
    return Query(bitcast<vec3f>(words.xyz), unpack_normal(words.w, 13u), f32((words.w >> 26u) - 1u) / 62.0);
}
