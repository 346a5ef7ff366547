// Reflectance from the two BRDF tables.
#ifndef VOXLIGHT_SPLIT_SUM_INCLUDED
#define VOXLIGHT_SPLIT_SUM_INCLUDED

#include "Packages/com.voxlight.unity/Runtime/Generated/Tables.hlsl"

// The share of uniform light that a GGX lobe reflects, over all scatterings. The floor is for an unbound table.
float3 VoxlightLobeAlbedo(float3 f0, float f90, float roughness, float nv)
{
    float2 dfg = voxlight_dfg_lookup(roughness, nv).xy;
    return (f0 * dfg.x + f90 * dfg.y) * (1.0 + f0 * (1.0 / max(dfg.x + dfg.y, 0.01) - 1.0));
}

// One light's reflectance from the terms table, cosine included.
float3 VoxlightDirectReflectance(float3 diffuse, float3 f0, float roughness, float3 normal, float3 view, float3 toLight)
{
    float3 halfway = (view + toLight) * rsqrt(max(dot(view + toLight, view + toLight), 1e-12));
    float3 across = cross(normal, halfway);
    roughness = max(roughness, 0.045);
    float nv = clamp(dot(normal, view), 1e-4, 1.0);
    float nl = saturate(dot(normal, toLight));
    float lh = saturate(dot(toLight, halfway));
    float lobe = voxlight_terms_distribution(roughness, saturate(dot(across, across))) * voxlight_terms_visibility(roughness, nv, nl);
    float3 fresnel = f0 + (1.0 - f0) * voxlight_terms_fresnel(lh);
    return (diffuse * (voxlight_terms_diffuse(roughness, nv, nl, lh) / 3.14159265) + fresnel * lobe) * nl;
}

#endif
