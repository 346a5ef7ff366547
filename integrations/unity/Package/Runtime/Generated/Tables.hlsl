// Generated from voxlight's WGSL by scripts/generate-unity.
#ifndef VOXLIGHT_GENERATED_TABLES
#define VOXLIGHT_GENERATED_TABLES
// Reads voxlight's terms table. Sample it linearly, clamped, with no sRGB and no mips.
// Axes: each channel has its own; texel i holds i / (size - 1)
// Channels: Smith's root sqrt(v^2 (1 - u^4) + u^4), at u = perceptual roughness, v = a cosine; log2 D of GGX, at u = perceptual roughness, v = (1 - n.h^2)^(1/4); Schlick's weight (1 - u)^5, at u = l.h; 0.4 of Disney's factor for one direction, at u = its cosine, v = fd90 / 2.5

Texture2D<float4> voxlight_terms_table;
SamplerState samplervoxlight_terms_table;

float4 voxlight_terms_texel(float2 uv) {
    return voxlight_terms_table.SampleLevel(samplervoxlight_terms_table, uv, 0.0);
}

static const float voxlight_TERMS_SIDE = 256.0;
static const float voxlight_TERMS_LOG_SCALE = 1.0;
static const float voxlight_TERMS_LOG_BIAS = 0.0;
static const float voxlight_TERMS_EPSILON = 0.0;

// The table's first and last texels hold the two ends of each axis.
float4 voxlight_terms_at(float x, float y) {
    return voxlight_terms_texel((float2(x, y) * (voxlight_TERMS_SIDE - 1.0) + 0.5) / voxlight_TERMS_SIDE);
}

// Smith's masking and shadowing, over 4 nl nv. Roughness is perceptual, from 0.045 to 1.
float voxlight_terms_visibility(float roughness, float nv, float nl) {
    return 0.5 / (nl * voxlight_terms_at(roughness, nv).r + nv * voxlight_terms_at(roughness, nl).r + voxlight_TERMS_EPSILON);
}

// GGX. sin_squared is 1 - nh * nh; the squared length of cross(n, h) keeps it exact at the peak.
float voxlight_terms_distribution(float roughness, float sin_squared) {
    return exp2(voxlight_terms_at(roughness, sqrt(sqrt(sin_squared))).g * voxlight_TERMS_LOG_SCALE + voxlight_TERMS_LOG_BIAS);
}

// Schlick's weight: reflectance is f0 + (f90 - f0) times this.
float voxlight_terms_fresnel(float lh) {
    return voxlight_terms_at(lh, 0.0).b;
}

// Disney's factor on Lambert's term.
float voxlight_terms_diffuse(float roughness, float nv, float nl, float lh) {
    float row = 0.2 + 0.8 * lh * lh * roughness;
    return 6.25 * voxlight_terms_at(nv, row).a * voxlight_terms_at(nl, row).a;
}
// Reads voxlight's dfg table. Sample it linearly, clamped, with no sRGB and no mips.
// Axes: u = sqrt(n.v), v = perceptual roughness; texel i holds i / (size - 1)
// Channels: B, the scale on f90 (GGX, height-correlated Smith); A + B, for multiple scattering; Disney diffuse albedo / 1.03571 - 0.5

Texture2D<float4> voxlight_dfg_table;
SamplerState samplervoxlight_dfg_table;

float4 voxlight_dfg_texel(float2 uv) {
    return voxlight_dfg_table.SampleLevel(samplervoxlight_dfg_table, uv, 0.0);
}

static const float voxlight_DFG_SIDE = 64.0;
static const bool voxlight_DFG_SPANNING = true;
static const bool voxlight_DFG_TRANSPOSED = false;
static const bool voxlight_DFG_HOLDS_TOTAL = true;

// A, B and the table's third channel. In one scattering, a GGX lobe reflects f0 A + f90 B of
// uniform light. Multiply by 1 + f0 (1 / (A + B) - 1) for all scatterings. Roughness is perceptual.
float3 voxlight_dfg_lookup(float roughness, float nv) {
    float2 uv = float2(nv, roughness);
    if (voxlight_DFG_SPANNING) {
        uv = (float2(sqrt(max(nv, 0.0)), roughness) * (voxlight_DFG_SIDE - 1.0) + 0.5) / voxlight_DFG_SIDE;
    }
    if (voxlight_DFG_TRANSPOSED) {
        uv = uv.yx;
    }
    float3 texel = voxlight_dfg_texel(uv).xyz;
    if (voxlight_DFG_HOLDS_TOTAL) {
        texel = float3(texel.y - texel.x, texel.x, texel.z);
    }
    return texel;
}
#endif
