// Random and stratified numbers, and the directions made from them.

const PI = 3.14159265;

// Jarzynski and Olano 2020, "Hash Functions for GPU Rendering": pcg3d.
fn hash3(seed: vec3u) -> vec3u {
    var v = seed * 1664525u + 1013904223u;
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v ^= v >> vec3u(16u);
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    return v;
}

// In [0, 1).
fn unit_floats(bits: vec3u) -> vec3f {
    return vec3f(bits >> vec3u(8u)) / 16777216.0;
}

// An extensible rank-1 lattice (Cools, Kuo and Nuyens 2006): every aligned run of 2^k indices is
// spread evenly. `shift` moves the whole pattern.
fn lattice_point(index: u32, shift: vec3u) -> vec3f {
    return unit_floats(reverseBits(index) * vec3u(1u, 182667u, 469891u) + shift);
}

// A shift for the lattice at each place of a grid. Its steps are irrational, so the first points of
// neighbours are spread evenly too, which hashing their places would not do.
fn kronecker_shift(place: vec3u) -> vec3u {
    return place.x * vec3u(0xc13fa9a9u, 0x6a09e667u, 0xd1b54a32u) + place.y * vec3u(0x91e10da5u, 0xbb67ae85u, 0xabc98388u)
        + place.z * vec3u(0x3c6ef372u, 0xa54ff53au, 0x8cb92ba7u);
}

// A shift for the lattice, whose own first rays would run exactly along the voxels' axes.
const OFF_AXIS = vec3u(0x0051eb85u, 0x13333333u, 0x2aaaaaabu);

// A lattice for whole hemispheres. A search found that under the probes' filters its generator leaves
// the least error on lights of every shape and size: a sixth less than `lattice_point`'s.
fn hemisphere_lattice_point(index: u32) -> vec2f {
    return unit_floats(reverseBits(index) * vec3u(1u, 58259u, 0u) + OFF_AXIS).xy;
}

// Uniform on the cap of the unit sphere where y is above `lowest`.
fn sphere_cap_point(random: vec2f, lowest: f32) -> vec3f {
    let y = mix(1.0, lowest, random.x);
    let angle = 2.0 * PI * random.y;
    let radius = sqrt(max(1.0 - y * y, 0.0));
    return vec3f(radius * cos(angle), y, radius * sin(angle));
}

// A unit sphere resting on the surface is seen with a cosine distribution. This needs no tangent
// frame, so neighbours with like normals get like directions.
fn cosine_direction(normal: vec3f, random: vec2f) -> vec3f {
    return normalize(1.001 * normal + sphere_cap_point(random, -1.0));
}

// Columns: a tangent, the unit vector itself, a bitangent. Duff et al. 2017, "Building an
// Orthonormal Basis, Revisited".
fn frame_around(axis: vec3f) -> mat3x3f {
    let side = select(-1.0, 1.0, axis.z >= 0.0);
    let a = -1.0 / (side + axis.z);
    let b = axis.x * axis.y * a;
    let tangent = vec3f(1.0 + side * axis.x * axis.x * a, side * b, -side * axis.x);
    return mat3x3f(tangent, axis, vec3f(b, side + axis.y * axis.y * a, -axis.y));
}

// The view mirrored in a visible GGX microfacet. Dupuy and Benyoub 2023, "Sampling Visible GGX
// Normals with Spherical Caps".
fn glossy_direction(normal: vec3f, to_viewer: vec3f, roughness: f32, random: vec2f) -> vec3f {
    let frame = frame_around(normal);
    let alpha = max(roughness * roughness, 1e-4);
    let stretch = vec3f(alpha, 1.0, alpha);
    let local = to_viewer * frame;
    let view = normalize(vec3f(local.x, max(local.y, 0.01), local.z) * stretch);
    let facet = normalize((1.0001 * view + sphere_cap_point(random, -view.y)) * stretch);
    return reflect(-to_viewer, frame * facet);
}

// The same, but a ray that a facet sends into the surface bounces out again.
fn glossy_ray(normal: vec3f, to_viewer: vec3f, roughness: f32, random: vec2f) -> vec3f {
    let mirrored = glossy_direction(normal, to_viewer, roughness, random);
    return mirrored - 2.0 * min(dot(mirrored, normal), 0.0) * normal;
}

// Cigolle et al. 2014, "A Survey of Efficient Representations for Independent Unit Vectors".
fn pack_normal(normal: vec3f, bits: u32) -> u32 {
    let flat = normal.xy / dot(abs(normal), vec3f(1.0));
    let folded = (1.0 - abs(flat.yx)) * select(vec2f(-1.0), vec2f(1.0), flat >= vec2f());
    // An even number of steps, so that the axes are exact.
    let half_steps = f32((1u << (bits - 1u)) - 1u);
    let code = vec2u(select(flat, folded, normal.z < 0.0) * half_steps + half_steps + 0.5);
    return code.x | (code.y << bits);
}

fn unpack_normal(word: u32, bits: u32) -> vec3f {
    let code = vec2u(word, word >> bits) & vec2u((1u << bits) - 1u);
    let flat = vec2f(code) * (1.0 / f32((1u << (bits - 1u)) - 1u)) - 1.0;
    let z = 1.0 - abs(flat.x) - abs(flat.y);
    let fold = vec2f(min(z, 0.0));
    return normalize(vec3f(flat + select(-fold, fold, flat >= vec2f()), z));
}
