// Reads the G-buffer of each pipeline. VOXLIGHT_ARRAY and VOXLIGHT_MSAA say what kind of textures hold it.
#ifndef VOXLIGHT_GBUFFER_INCLUDED
#define VOXLIGHT_GBUFFER_INCLUDED

// Unity's translator refuses multisampled arrays on Metal, where no supported platform has a headset.
#if defined(VOXLIGHT_ARRAY) && defined(SHADER_API_METAL)
    #define VOXLIGHT_TARGET Texture2DArray
    #define VOXLIGHT_LOAD(target, pixel, eye, index) target.Load(int4(pixel, eye, 0))
#elif defined(VOXLIGHT_ARRAY) && defined(VOXLIGHT_MSAA)
    #define VOXLIGHT_TARGET Texture2DMSArray
    #define VOXLIGHT_LOAD(target, pixel, eye, index) target.Load(int3(pixel, eye), index)
#elif defined(VOXLIGHT_MSAA)
    #define VOXLIGHT_TARGET Texture2DMS
    #define VOXLIGHT_LOAD(target, pixel, eye, index) target.Load(int2(pixel), index)
#elif defined(VOXLIGHT_ARRAY)
    #define VOXLIGHT_TARGET Texture2DArray
    #define VOXLIGHT_LOAD(target, pixel, eye, index) target.Load(int4(pixel, eye, 0))
#else
    #define VOXLIGHT_TARGET Texture2D
    #define VOXLIGHT_LOAD(target, pixel, eye, index) target.Load(int3(pixel, 0))
#endif

// The members of GBufferLayout.
#define VOXLIGHT_BUILT_IN 0
#define VOXLIGHT_UNIVERSAL 1
#define VOXLIGHT_UNIVERSAL_OCTAHEDRAL 2
#define VOXLIGHT_HIGH_DEFINITION_14 3
#define VOXLIGHT_HIGH_DEFINITION_17 4

VOXLIGHT_TARGET<float> _VoxlightGBufferDepth;
VOXLIGHT_TARGET<float4> _VoxlightGBuffer0;
VOXLIGHT_TARGET<float4> _VoxlightGBuffer1;
VOXLIGHT_TARGET<float4> _VoxlightGBuffer2;
VOXLIGHT_TARGET<float4> _VoxlightGBuffer3;
// HDRP's own global.
Texture2D<float4> _ExposureTexture;

// x: the layout. y: the last sample. z: the depth of the sky. w: the factor that voxlight's results carry.
float4 _VoxlightGBuffer;

struct VoxlightSurface
{
    float3 diffuse;
    float3 f0;
    // Zero where no G-buffer pass drew.
    float3 normal;
    // Perceptual.
    float roughness;
    float occlusion;
};

float VoxlightGreatest(float3 color)
{
    return max(color.r, max(color.g, color.b));
}

uint4 VoxlightBytes(float4 texel)
{
    return (uint4)(texel * 255.0 + 0.5);
}

// Two 12-bit octahedral coordinates: their low bytes in x and y, and their high nibbles in z.
float3 VoxlightOctahedralNormal(float4 texel)
{
    uint4 bytes = VoxlightBytes(texel);
    float2 folded = float2(bytes.x + 256u * (bytes.z % 16u), bytes.y + 256u * (bytes.z / 16u)) * (2.0 / 4095.0) - 1.0;
    float z = 1.0 - abs(folded.x) - abs(folded.y);
    return normalize(float3(folded + min(z, 0.0) * (2.0 * step(0.0, folded) - 1.0), z));
}

VoxlightSurface VoxlightBuiltInSurface(float4 first, float4 second, float4 third)
{
    VoxlightSurface surface;
    surface.diffuse = first.rgb;
    surface.occlusion = first.a;
    surface.f0 = second.rgb;
    surface.roughness = 1.0 - second.a;
    surface.normal = any(third.xyz > 0.0) ? normalize(2.0 * third.xyz - 1.0) : float3(0.0, 0.0, 0.0);
    return surface;
}

// URP keeps the kind of material in the stencil, which does not last until here. The data tell them apart as well.
VoxlightSurface VoxlightUniversalSurface(float4 first, float4 second, float4 third, bool octahedral)
{
    uint flags = VoxlightBytes(first).a;
    bool highlightsOff = (flags & 2u) != 0u;
    bool specularSetup = (flags & 8u) != 0u;
    bool unlit = !highlightsOff && !specularSetup && all(second.rgb == 0.0) && third.a == 0.0;
    bool simpleLit = !specularSetup && (second.r == 0.0 || any(second.gb > 0.0));

    VoxlightSurface surface;
    surface.diffuse = unlit ? float3(0.0, 0.0, 0.0) : first.rgb;
    surface.f0 = float3(0.0, 0.0, 0.0);
    if (!simpleLit)
    {
        float reflectivity = VoxlightGreatest(second.rgb);
        surface.diffuse *= 1.0 - reflectivity;
        surface.f0 = specularSetup ? second.rgb : lerp(float3(0.04, 0.04, 0.04), first.rgb, saturate((reflectivity - 0.04) / 0.96));
    }
    surface.occlusion = second.a;
    surface.roughness = 1.0 - third.a;
    surface.normal = octahedral ? VoxlightOctahedralNormal(third) : third.xyz * rsqrt(max(dot(third.xyz, third.xyz), 1e-8));
    return surface;
}

// `feature` is 0 for standard Lit, 1 to 3 with subsurface scattering or transmission, and above that a metallic kind.
VoxlightSurface VoxlightHighDefinitionSurface(float4 first, float4 second, float4 third, float4 fourth, uint feature)
{
    float metallic = feature > 3u ? (VoxlightBytes(third).b % 32u) / 31.0 : 0.0;
    VoxlightSurface surface;
    surface.diffuse = first.rgb * (1.0 - metallic);
    surface.f0 = lerp(float3(0.04, 0.04, 0.04), first.rgb, metallic);
    if (feature == 0u)
        surface.f0 = step(0.001, third.rgb) * pow(abs(third.rgb + 0.055) / 1.055, 2.4);
    surface.roughness = second.a;
    surface.normal = any(second > 0.0) ? VoxlightOctahedralNormal(second) : float3(0.0, 0.0, 0.0);
    // With no baked light or emission to store, HDRP puts occlusion between these two marks.
    surface.occlusion = fourth.x == 2048.0 && fourth.z == 1024.0 ? fourth.y : 1.0;
    return surface;
}

VoxlightSurface VoxlightLoadSurface(int2 pixel, int eye, int index)
{
    int kind = (int)_VoxlightGBuffer.x;
    float4 first = VOXLIGHT_LOAD(_VoxlightGBuffer0, pixel, eye, index);
    float4 second = VOXLIGHT_LOAD(_VoxlightGBuffer1, pixel, eye, index);
    float4 third = VOXLIGHT_LOAD(_VoxlightGBuffer2, pixel, eye, index);
    VoxlightSurface surface;
    if (kind == VOXLIGHT_BUILT_IN)
    {
        surface = VoxlightBuiltInSurface(first, second, third);
    }
    else if (kind < VOXLIGHT_HIGH_DEFINITION_14)
    {
        surface = VoxlightUniversalSurface(first, second, third, kind == VOXLIGHT_UNIVERSAL_OCTAHEDRAL);
    }
    else
    {
        uint code = VoxlightBytes(third).a;
        uint feature = kind == VOXLIGHT_HIGH_DEFINITION_14 ? code / 32u : code % 8u;
        surface = VoxlightHighDefinitionSurface(first, second, third, VOXLIGHT_LOAD(_VoxlightGBuffer3, pixel, eye, index), feature);
    }
    return surface;
}

// The depth of a point that is `factor` times as far away, in perspective.
float VoxlightScaleDepth(float depth, float factor)
{
    return _VoxlightGBuffer.z + (depth - _VoxlightGBuffer.z) / factor;
}

// What turns one of voxlight's results into the units of the camera's colour buffer.
float VoxlightToCameraUnits()
{
    float exposure = (int)_VoxlightGBuffer.x >= VOXLIGHT_HIGH_DEFINITION_14 ? _ExposureTexture.Load(int3(0, 0, 0)).x : 1.0;
    return exposure / _VoxlightGBuffer.w;
}

#endif
