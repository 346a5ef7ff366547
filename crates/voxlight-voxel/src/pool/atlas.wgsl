// Reads the material atlas. A material is its address.
// `uv_area` is the area in the mesh's texture coordinates that a sample stands for.

import crate::SRGB;
import self::RECORD_LAYOUT;

var<storage> atlas: array<vec4u>;

// `field` is a `MATERIAL_` or `TEXTURE_` offset, in words.
fn atlas_field(record: u32, field: u32) -> u32 {
    return atlas[record + field / 4u][field % 4u];
}

fn atlas_pair(record: u32, field: u32) -> vec2u {
    return vec2u(atlas_field(record, field), atlas_field(record, field + 1u));
}

// The most `uv_area` for a triangle with these corners. A wider sample would take in what lies beside
// it in an atlas or a trim sheet. It is the square of a quarter of its least height.
fn widest_sample(uvs: mat3x2f) -> f32 {
    let edges = mat3x2f(uvs[1] - uvs[0], uvs[2] - uvs[1], uvs[0] - uvs[2]);
    let longest = max(dot(edges[0], edges[0]), max(dot(edges[1], edges[1]), dot(edges[2], edges[2])));
    let twice_area = determinant(mat2x2f(edges[0], edges[1]));
    return twice_area * twice_area / max(16.0 * longest, 1e-30);
}

fn material_flags(material: u32) -> u32 {
    return atlas_field(material, MATERIAL_FLAGS);
}

fn material_specular(material: u32) -> f32 {
    return bitcast<f32>(atlas_field(material, MATERIAL_SPECULAR));
}

// What the specular lobe does to light from all sides.
struct Finish {
    // The share that is reflected untinted.
    coat: f32,
    metallic: f32,
    // 1 for a mirror, falling to 0 for a lobe as wide as a diffuse one.
    focus: f32,
}

fn material_finish(material: u32) -> Finish {
    let shares = unpack4x8unorm(atlas_field(material, MATERIAL_FINISH));
    return Finish(0.25 * shares.x, shares.y, shares.z);
}

fn material_emits(material: u32) -> bool {
    return any(atlas[material + MATERIAL_EMISSION_QUAD].xyz != vec3u());
}

fn albedo_texel(material: u32, uv: vec2f, uv_area: f32) -> vec4f {
    if (material_flags(material) & MATERIAL_HAS_ALBEDO_TEXTURE) == 0u {
        return vec4f(1.0);
    }
    return atlas_texel(material + MATERIAL_ALBEDO_TEXTURE_QUAD, uv, uv_area);
}

// Linear colour, before the vertex colour.
fn material_albedo(material: u32, uv: vec2f, uv_area: f32) -> vec3f {
    return albedo_factor(material) * linear_from_srgb(albedo_texel(material, uv, uv_area).rgb);
}

fn albedo_factor(material: u32) -> vec3f {
    return bitcast<vec3f>(atlas[material + MATERIAL_ALBEDO_QUAD].xyz);
}

fn material_emission(material: u32, uv: vec2f, uv_area: f32) -> vec3f {
    let factor = bitcast<vec3f>(atlas[material + MATERIAL_EMISSION_QUAD].xyz);
    if (material_flags(material) & MATERIAL_HAS_EMISSION_TEXTURE) == 0u {
        return factor;
    }
    return factor * linear_from_srgb(atlas_texel(material + MATERIAL_EMISSION_TEXTURE_QUAD, uv, uv_area).rgb);
}

// The share of the surface that is clear: it passes light straight on, tinted by the albedo.
fn material_transmission(material: u32, uv: vec2f, uv_area: f32) -> f32 {
    let factor = bitcast<f32>(atlas_field(material, MATERIAL_TRANSMISSION));
    if (material_flags(material) & MATERIAL_HAS_TRANSMISSION_TEXTURE) == 0u {
        return factor;
    }
    return factor * atlas_texel(material + MATERIAL_TRANSMISSION_TEXTURE_QUAD, uv, uv_area).a;
}

// The tint of light that scatters out of the other side, and the share of the surface that does so.
fn material_diffuse_transmission(material: u32) -> vec4f {
    return bitcast<vec4f>(atlas[material + MATERIAL_DIFFUSE_TRANSMISSION_QUAD]);
}

// The share of the surface that is not a hole.
fn material_coverage(material: u32, uv: vec2f, uv_area: f32, vertex_alpha: f32) -> f32 {
    if (material_flags(material) & MATERIAL_HAS_HOLES) == 0u {
        return 1.0;
    }
    return coverage_factor(material, vertex_alpha) * albedo_texel(material, uv, uv_area).a;
}

// For a material with holes, what multiplies its texture's alpha.
fn coverage_factor(material: u32, vertex_alpha: f32) -> f32 {
    let blended = bitcast<f32>(atlas_field(material, MATERIAL_ALPHA)) * vertex_alpha;
    let masked = step(bitcast<f32>(atlas_field(material, MATERIAL_VERTEX_CUTOFF)), vertex_alpha);
    return select(blended, masked, (material_flags(material) & MATERIAL_IS_MASKED) != 0u);
}

// One level of a texture.
struct AtlasMip {
    uv_from_mesh: mat3x2f,
    size: vec2u,
    wrap: vec2u,
    // Its first texel, from the quad `texels`.
    first: u32,
    texels: u32,
}

// The mip whose texels are closest to `uv_area`.
fn atlas_mip(record: u32, uv_area: f32) -> AtlasMip {
    let u_axis = bitcast<vec2f>(atlas_pair(record, TEXTURE_U_AXIS));
    let v_axis = bitcast<vec2f>(atlas_pair(record, TEXTURE_V_AXIS));
    var size = atlas_pair(record, TEXTURE_SIZE);
    var texels = uv_area * abs(u_axis.x * v_axis.y - u_axis.y * v_axis.x) * f32(size.x * size.y);
    var first = 0u;
    while texels > 2.0 && size.x * size.y > 1u {
        first += size.x * size.y;
        size = max(size / 2u, vec2u(1u));
        texels *= 0.25;
    }
    let uv_from_mesh = mat3x2f(u_axis, v_axis, bitcast<vec2f>(atlas_pair(record, TEXTURE_OFFSET)));
    return AtlasMip(uv_from_mesh, size, atlas_pair(record, TEXTURE_WRAP), first, atlas_field(record, TEXTURE_TEXELS));
}

fn nearest_texel(mip: AtlasMip, mesh_uv: vec2f) -> vec4f {
    let uv = mip.uv_from_mesh[0] * mesh_uv.x + mip.uv_from_mesh[1] * mesh_uv.y + mip.uv_from_mesh[2];
    let mirrored = 1.0 - abs(2.0 * fract(0.5 * uv) - 1.0);
    let repeated = select(fract(uv), mirrored, mip.wrap == vec2u(WRAP_MIRROR));
    let wrapped = select(repeated, saturate(uv), mip.wrap == vec2u(WRAP_CLAMP));
    let texel = min(vec2u(wrapped * vec2f(mip.size)), mip.size - 1u);
    let index = mip.first + texel.y * mip.size.x + texel.x;
    return unpack4x8unorm(atlas[mip.texels + index / 4u][index % 4u]);
}

fn atlas_texel(record: u32, mesh_uv: vec2f, uv_area: f32) -> vec4f {
    return nearest_texel(atlas_mip(record, uv_area), mesh_uv);
}
