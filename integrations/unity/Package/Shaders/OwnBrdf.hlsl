// The kernel that bakes the table of a BRDF of your own. Include it in a compute shader that has
//     #pragma kernel VoxlightBakeBrdf
// after defining
//     float3 Brdf(float3 toLight, float3 toViewer, float roughness)
// The normal is +z, the roughness is perceptual, and the BRDF is isotropic and has no cosine.
#ifndef VOXLIGHT_OWN_BRDF_INCLUDED
#define VOXLIGHT_OWN_BRDF_INCLUDED

#include "Packages/com.voxlight.unity/Runtime/Generated/Quadrature.hlsl"

RWStructuredBuffer<float4> _VoxlightTable;
// x: texels along a side.
float4 _VoxlightTableSize;

[numthreads(8, 8, 1)]
void VoxlightBakeBrdf(uint3 texel : SV_DispatchThreadID)
{
    uint side = (uint)_VoxlightTableSize.x;
    if (any(texel.xy >= side)) return;
    float nv = (texel.x + 0.5) / side, roughness = (texel.y + 0.5) / side;
    float3 albedo = float3(0.0, 0.0, 0.0);
    [loop] for (uint index = 0u; index < voxlight_quadrature_count(); index++)
    {
        float4 light = voxlight_quadrature_point(index, roughness, nv);
        if (light.w > 0.0) albedo += light.w * Brdf(light.xyz, float3(sqrt(1.0 - nv * nv), 0.0, nv), roughness);
    }
    _VoxlightTable[texel.y * side + texel.x] = float4(albedo, 1.0);
}

#endif
