// For Custom Function nodes, and for shaders written by hand. Positions are in absolute world space.
// Light is radiance in the scene's units, with no exposure.
#ifndef VOXLIGHT_SHADER_GRAPH_INCLUDED
#define VOXLIGHT_SHADER_GRAPH_INCLUDED

#include "Packages/com.voxlight.unity/Shaders/Screen.hlsl"
#include "Packages/com.voxlight.unity/Shaders/SplitSum.hlsl"

#if defined(UNITY_STEREO_INSTANCING_ENABLED) || defined(UNITY_STEREO_MULTIVIEW_ENABLED)
    #define VOXLIGHT_EYE ((int)unity_StereoEyeIndex)
#else
    #define VOXLIGHT_EYE 0
#endif

// Multiply by the diffuse colour.
void VoxlightIndirect_float(float3 Position, out float3 Light)
{
    Light = VoxlightDiffuseAt(VoxlightPixel(Position, VOXLIGHT_EYE), VOXLIGHT_EYE) * _VoxlightScreen.z;
}

// Multiply by VoxlightSplitSum's reflectance.
void VoxlightReflection_float(float3 Position, out float3 Light)
{
    Light = VoxlightSpecularAt(VoxlightPixel(Position, VOXLIGHT_EYE), VOXLIGHT_EYE) * _VoxlightScreen.z;
}

// The visible share of each of the component's four shadow lights.
void VoxlightShadow_float(float3 Position, out float4 Visible)
{
    Visible = VoxlightShadowsAt(VoxlightPixel(Position, VOXLIGHT_EYE), VOXLIGHT_EYE);
}

void VoxlightOcclusion_float(float3 Position, out float Open, out float3 BentNormal)
{
    float4 occlusion = VoxlightOcclusionAt(VoxlightPixel(Position, VOXLIGHT_EYE), VOXLIGHT_EYE);
    Open = occlusion.a;
    BentNormal = occlusion.xyz;
}

// The fog in front of the opaque surface at this pixel. Show Color * Through + Scattered.
void VoxlightFog_float(float3 Position, out float3 Scattered, out float Through)
{
    float4 fog = VoxlightFogAt(VoxlightPixel(Position, VOXLIGHT_EYE), VOXLIGHT_EYE);
    Scattered = fog.rgb * _VoxlightScreen.z;
    Through = fog.a;
}

// The share of uniform light that the specular lobe reflects, from the dfg table.
void VoxlightSplitSum_float(float3 F0, float Roughness, float3 Normal, float3 View, out float3 Reflectance)
{
    Reflectance = VoxlightLobeAlbedo(F0, 1.0, Roughness, saturate(dot(Normal, View)));
}

// One light's reflection from the terms table, cosine included. Multiply by its irradiance: pi times its
// colour in the Built-in pipeline and URP.
void VoxlightTerms_float(float3 Diffuse, float3 F0, float Roughness, float3 Normal, float3 View, float3 ToLight, out float3 Reflectance)
{
    float3 halfway = normalize(View + ToLight);
    float3 across = cross(Normal, halfway);
    float roughness = max(Roughness, 0.045);
    float nv = clamp(dot(Normal, View), 1e-4, 1.0);
    float nl = saturate(dot(Normal, ToLight));
    float lh = saturate(dot(ToLight, halfway));
    float lobe = voxlight_terms_distribution(roughness, saturate(dot(across, across))) * voxlight_terms_visibility(roughness, nv, nl);
    float3 fresnel = F0 + (1.0 - F0) * voxlight_terms_fresnel(lh);
    Reflectance = (Diffuse * (voxlight_terms_diffuse(roughness, nv, nl, lh) / 3.14159265) + fresnel * lobe) * nl;
}

#endif
