#ifndef VOXLIGHT_SPLIT_SUM_INCLUDED
#define VOXLIGHT_SPLIT_SUM_INCLUDED

#include "Packages/com.voxlight.unity/Runtime/Generated/Tables.hlsl"

// The share of uniform light that a GGX lobe reflects, over all scatterings. The floor is for an unbound table.
float3 VoxlightLobeAlbedo(float3 f0, float f90, float roughness, float nv)
{
    float2 dfg = voxlight_dfg_lookup(roughness, nv).xy;
    return (f0 * dfg.x + f90 * dfg.y) * (1.0 + f0 * (1.0 / max(dfg.x + dfg.y, 0.01) - 1.0));
}

#endif
