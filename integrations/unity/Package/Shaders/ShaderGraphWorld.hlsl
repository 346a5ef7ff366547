// Light at any point, on screen or not: for transparent surfaces and particles. It reads buffers, so a
// shader written by hand needs `#pragma target 4.5`.
#ifndef VOXLIGHT_SHADER_GRAPH_WORLD_INCLUDED
#define VOXLIGHT_SHADER_GRAPH_WORLD_INCLUDED

#include "Packages/com.voxlight.unity/Runtime/Generated/Lighting.hlsl"
#include "Packages/com.voxlight.unity/Shaders/Screen.hlsl"

// Multiply by the diffuse colour. A zero normal takes light from all round. Needs World Probes.
void VoxlightIrradiance_float(float3 Position, float3 Normal, out float3 Light)
{
    Light = float3(0.0, 0.0, 0.0);
#if !defined(SHADERGRAPH_PREVIEW)
    Light = voxlight_irradiance(Position, Normal);
#endif
}

// Multiply by VoxlightSplitSum's reflectance. A smooth surface traces one ray for each pixel. Needs World Probes.
void VoxlightGlossy_float(float3 Position, float3 Normal, float3 View, float Roughness, out float3 Light)
{
    Light = float3(0.0, 0.0, 0.0);
#if !defined(SHADERGRAPH_PREVIEW)
    Light = voxlight_glossy(Position, Normal, View, Roughness);
#endif
}

// A blurred reflection, and the share of it that met nothing and should show the sky. Needs Pyramid.
void VoxlightCone_float(float3 Position, float3 Normal, float3 View, float Roughness, out float3 Light, out float Open)
{
    float4 cone = float4(0.0, 0.0, 0.0, 1.0);
#if !defined(SHADERGRAPH_PREVIEW)
    cone = voxlight_cone(Position, Normal, reflect(-View, Normal), Roughness * Roughness);
#endif
    Light = cone.rgb * _VoxlightScreen.z;
    Open = cone.a;
}

#endif
