// For Custom Function nodes, and for shaders written by hand. Positions are in absolute world space.
// Light is radiance in the scene's units, with no exposure.
#ifndef VOXLIGHT_SHADER_GRAPH_INCLUDED
#define VOXLIGHT_SHADER_GRAPH_INCLUDED

#include "Packages/com.voxlight.unity/Runtime/Generated/Fog.hlsl"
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

Texture3D<float4> _VoxlightFogVolume0;
Texture3D<float4> _VoxlightFogVolume1;
SamplerState voxlight_fog_linear_clamp_sampler;
float4x4 _VoxlightViewFromWorld[2];
// x: the fog's reach, or 0 with no volume. y: 1 in perspective, and 0 where lines of sight start on the camera's plane.
float4 _VoxlightFogReach;

// The fog in front of any point, for a transparent surface. It needs the fog's At Any Depth.
void VoxlightFogBefore_float(float3 Position, out float3 Scattered, out float Through)
{
    float4 fog = float4(0.0, 0.0, 0.0, 1.0);
    float2 place = VoxlightViewportPoint(Position, VOXLIGHT_EYE);
    float away = length(mul(_VoxlightViewFromWorld[VOXLIGHT_EYE], float4(Position, 1.0)).xyz * float3(_VoxlightFogReach.yy, 1.0));
    if (_VoxlightFogReach.x > 0.0)
    {
        fog = VOXLIGHT_EYE == 0
            ? voxlight_fog_at(_VoxlightFogVolume0, voxlight_fog_linear_clamp_sampler, place, away, _VoxlightFogReach.x)
            : voxlight_fog_at(_VoxlightFogVolume1, voxlight_fog_linear_clamp_sampler, place, away, _VoxlightFogReach.x);
    }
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
    Reflectance = VoxlightDirectReflectance(Diffuse, F0, Roughness, Normal, View, ToLight);
}

#endif
