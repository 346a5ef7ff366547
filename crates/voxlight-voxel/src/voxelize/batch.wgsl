// The triangles of a batch.

var<storage> positions: array<vec4f>;
// Three 21-bit vertex numbers a triangle.
var<storage> indices: array<vec2u>;

fn corner_indices(triangle: u32) -> vec3u {
    let packed = indices[triangle];
    return vec3u(packed.x, (packed.x >> 21u) | (packed.y << 11u), packed.y >> 10u) & vec3u(0x1fffffu);
}
