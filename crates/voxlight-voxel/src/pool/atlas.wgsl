// Reads the material atlas. A material is its address; `MaterialRecord` in atlas.rs is its layout.
// `uv_area` is the area in the mesh's texture coordinates that a sample stands for.

var<storage> atlas: array<vec4u>;

const ALBEDO_TEXTURE = 2u;
const EMISSION_TEXTURE = 5u;

fn material_flags(material: u32) -> u32 {
    return atlas[material + 1u].w;
}

fn material_emits(material: u32) -> bool {
    return any(atlas[material + 1u].xyz != vec3u());
}

// Linear colour, before the vertex colour.
fn material_albedo(material: u32, uv: vec2f, uv_area: f32) -> vec3f {
    let texel = atlas_texel(material + ALBEDO_TEXTURE, uv, uv_area);
    return bitcast<vec3f>(atlas[material].xyz) * linear_from_srgb(texel.rgb);
}

fn material_emission(material: u32, uv: vec2f, uv_area: f32) -> vec3f {
    let texel = atlas_texel(material + EMISSION_TEXTURE, uv, uv_area);
    return bitcast<vec3f>(atlas[material + 1u].xyz) * linear_from_srgb(texel.rgb);
}

// The share of the surface that is not a hole.
fn material_coverage(material: u32, uv: vec2f, uv_area: f32, vertex_alpha: f32) -> f32 {
    if (material_flags(material) & MATERIAL_HAS_HOLES) == 0u {
        return 1.0;
    }
    let cutoff = bitcast<f32>(atlas[material + ALBEDO_TEXTURE].w);
    let blended = bitcast<f32>(atlas[material].w) * vertex_alpha;
    let factor = select(blended, step(cutoff, vertex_alpha), cutoff > 0.0);
    return factor * atlas_texel(material + ALBEDO_TEXTURE, uv, uv_area).a;
}

// The nearest texel of the mip whose texels are closest to `uv_area`.
fn atlas_texel(record: u32, mesh_uv: vec2f, uv_area: f32) -> vec4f {
    let header = atlas[record];
    if header.x == 0u {
        return vec4f(1.0);
    }
    let axes = bitcast<vec4f>(atlas[record + 1u]);
    let placement = atlas[record + 2u];
    var size = header.yz;
    var texels = uv_area * abs(axes.x * axes.w - axes.y * axes.z) * f32(size.x * size.y);
    var first = 0u;
    while texels > 2.0 && size.x * size.y > 1u {
        first += size.x * size.y;
        size = max(size / 2u, vec2u(1u));
        texels *= 0.25;
    }

    let uv = axes.xy * mesh_uv.x + axes.zw * mesh_uv.y + bitcast<vec2f>(placement.xy);
    let mirrored = 1.0 - abs(2.0 * fract(0.5 * uv) - 1.0);
    let repeated = select(fract(uv), mirrored, placement.zw == vec2u(WRAP_MIRROR));
    let wrapped = select(repeated, saturate(uv), placement.zw == vec2u(WRAP_CLAMP));
    let texel = min(vec2u(wrapped * vec2f(size)), size - 1u);
    let index = first + texel.y * size.x + texel.x;
    return unpack4x8unorm(atlas[header.x + index / 4u][index % 4u]);
}
